"""The embedded store does no more work as it grows. Work is counted in SQLite's own steps."""

import subprocess
import sys
from contextlib import closing

import pytest

from graphengine.model.episodes import Job
from graphengine.model.periods import Period, micros
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter, SlotQuery
from graphengine.stores.sqlite import SqliteStore, cache
from tests.stores.records import (
    ANY,
    claim,
    day,
    days,
    direction,
    evidence,
    fact,
    found,
    link,
    mention,
    passage,
    put,
)

THEN = Period.instant(day(50))
ADA, TOWN = frozenset([mention("Ada").id]), frozenset([mention("town 0").id])
AROUND = micros(day(50)), micros(day(51))


def history(length):
    """One thread, one long timeline and one hub, on either side of day 0."""
    for n in range(-length // 2, length // 2):
        name, town = f"e{n}", f"town {n}"
        yield from passage(name, f"common {name}", n, at=n, recorded=n, thread="t", seq=n)
        yield claim(name, "Ada", town, at=n, episode_id=name, relies_on=(f"e{n - 1}",))
        yield link(town, town)
        yield fact(name, "ada", town, (n, None), recorded=n, expired=n + 1)
        yield fact(name, "ada", town, (n, n + 1), recorded=n + 1)
        yield fact(f"fan{n}", f"fan {n}", "hub", (min(n, 0), None), recorded=n, relation="likes")
        yield evidence(name, name)
        yield Job(episode_id=name)


@pytest.fixture(scope="module")
def stores():
    with closing(SqliteStore(":memory:")) as small, closing(SqliteStore(":memory:")) as large:
        for store, length in (small, 200), (large, 2000):
            put(store, "s", list(history(length)))
            put(store, "tiny", passage("e", "common"), Job(episode_id="e"))
        yield small, large


def steps(store, call):
    count = 0

    def tick():
        nonlocal count
        count += 1

    assert call(store, store.space("s")), "It finds nothing, so it would show nothing."
    store._database._writer.set_progress_handler(tick, 10)
    call(store, store.space("s"))
    store._database._writer.set_progress_handler(None, 0)
    return count


def search_after_a_write(store, reader):
    put(store, "s", passage(f"new {reader.last_time()}", "common", at=5000))
    where = EpisodeFilter(as_of=THEN)
    return reader.nearest(direction(0), where, 5) + reader.matching(["common"], where, 5)


def search_a_small_space_from_cold(store, _):
    store._cache.clear()
    tiny = store.space("tiny")
    return tiny.nearest(direction(0), ANY, 5) + tiny.matching(["common"], ANY, 5)


CALLS = {
    "facts then": lambda _, r: r.facts(FactFilter(subject_ids=["ada"], valid=THEN)),
    "facts of a relation": lambda _, r: r.facts(FactFilter(relations=["lives_in"], valid=THEN)),
    "facts between two": lambda _, r: r.facts(
        FactFilter(subject_ids=["ada"], object_ids=["town 0"])
    ),
    "newest facts": lambda _, r: r.facts(
        FactFilter(entity_ids=["ada", "hub"]), limit=5, newest_first=True
    ),
    "facts of an episode": lambda _, r: r.facts(FactFilter(evidence=EpisodeFilter(ids=["e0"]))),
    "facts bounded": lambda _, r: r.facts(FactFilter(bounded=days(50, 52))),
    "facts changed": lambda _, r: r.facts(FactFilter(changed=days(50, 52), history=True)),
    "edges": lambda _, r: r.edges(["hub", "ada"], FactFilter(valid=THEN), 5)["hub"],
    "slot around": lambda _, r: r.slots([SlotQuery("lives_in", "subject", ADA, None, AROUND, 3)])[
        0
    ],
    "slot of two holders": lambda _, r: r.slots(
        [SlotQuery("lives_in", "subject", ADA | TOWN, None, AROUND, 3)]
    )[0],
    "slot values": lambda _, r: r.slots([SlotQuery("lives_in", "subject", ADA, TOWN)])[0],
    "claims of a mention": lambda _, r: r.claims(ClaimFilter(mention_ids=TOWN, history=True)),
    "claims that rely": lambda _, r: r.claims(ClaimFilter(relies_on=["e0"])),
    "mentions in use": lambda _, r: r.mentions_in_use(ADA),
    "links": lambda _, r: r.links(keys=["key of town 0"]),
    "evidence": lambda _, r: r.evidence(episode_ids=["e0"]) + r.evidence(fact_ids=["e0"]),
    "surroundings": lambda _, r: r.surroundings(["e0"], 2, 2, EpisodeFilter(kinds=["text"])),
    "newest chunks": lambda _, r: r.chunks(ANY, limit=5),
    "last seqs": lambda _, r: r.last_seqs(["t"]),
    "speakers": lambda _, r: r.speakers(),
    "pending": lambda s, _: s.space("tiny").pending(),
    "lease": lambda s, _: s.lease("w", ["s"], 5, 0) and s.lease("w", None, 1, 0),
    "finish": lambda s, _: s.write("s", lambda writer: writer.finish("none", ["e0"])) == set(),
    "search after a write": search_after_a_write,
    "a small space": search_a_small_space_from_cold,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_ten_times_the_history_costs_about_the_same(stores, call):
    small, large = (steps(store, call) for store in stores)
    assert large <= 1.5 * small + 10


def test_the_cache_keeps_to_its_budget_and_reloads_what_it_dropped(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    with closing(SqliteStore(":memory:")) as store:
        readers = [put(store, f"s{n}", passage(f"e{n}", "word")) for n in range(20)]
        for reader in readers * 2:
            assert found(reader.nearest(direction(0), ANY, 5)) == [f"e{reader.name[1:]}"]
            assert 0 < store._cache.size <= 20_000


def test_only_a_search_imports_numpy():
    script = (
        "import sys; from graphengine.stores import open_store, protocol;"
        "open_store(':memory:').space('s').facts(protocol.FactFilter());"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_passage_that_was_found_before_follows_a_change_to_its_episode():
    with closing(SqliteStore(":memory:")) as store:
        reader = put(store, "s", passage("e", "word", thread="old"), passage("gone", "word"))
        assert len(reader.matching(["word"], ANY, 5)) == 2
        store.write("s", lambda writer: writer.erase_text(["gone"]))
        assert found(reader.matching(["word"], ANY, 5)) == ["e"]
        put(store, "s", passage("e", "word", thread="new")[:1])
        assert [hit.episode.thread for hit in reader.matching(["word"], ANY, 5)] == ["new"]
