"""Filters and paging."""

from functools import partial

from tests.memory.helpers import settled


def test_every_listing_can_be_paged(memory):
    memory.add_facts(("Ada", "friend", f"Friend {n}", "2020") for n in range(4))
    memory.add_facts((f"Pal {n}", "friend", "Ada", "2020") for n in range(3))
    for listing in (
        memory.facts,
        partial(memory.facts, "Ada", "friend"),
        memory.timeline,
        memory.episodes,
        partial(memory.episodes, newest_first=True),
        memory.entities,
        partial(memory.changes, "2000"),
        partial(memory.changes, "2000", axis="valid"),
    ):
        whole = listing()
        assert len(whole) in (7, 8)
        assert [row for start in (0, 3, 6) for row in listing(limit=3, offset=start)] == whole
        assert listing(offset=5) == whole[5:]
        assert listing(limit=0) == listing(offset=8) == []


def test_episodes_are_filtered_and_in_the_order_said(memory):
    memory.add("Third", at="2024-03-01", speaker="Ada", thread="t")
    early = settled(memory)
    memory.add("First", at="2024-01-01", speaker="Bram", thread="t")
    memory.add("Second", at="2024-02-29T23:59Z", role="document", source="notes")

    def texts(**filters):
        return [one.text for one in memory.episodes(wait=0, **filters)]

    assert texts() == texts(newest_first=True)[::-1] == ["First", "Second", "Third"]
    assert texts(thread="t") == ["First", "Third"]
    assert texts(speaker="Ada") == texts(known_at=early) == texts(since="2024-03") == ["Third"]
    assert texts(role="document") == texts(source="notes") == ["Second"]
    assert texts(since="2024-02", until="2024-02") == ["Second"]
