"""Writes: what is stored, and what a repeat does."""

from datetime import UTC, datetime

import pytest

from graphengine import ConflictError, Relation
from tests.memory.helpers import objects, rows, settled


def test_an_episode_comes_back_as_it_was_given(memory):
    given = {
        "text": "  Olá\x00 🌧\r\n'; DROP TABLE episodes; --",
        "at": datetime.fromisoformat("2024-02-29T23:00:00.000001-07:00"),
        "speaker": "Ines",
        "speaker_id": "crm/7",
        "role": "document",
        "thread": "t",
        "seq": -4,
        "id": "a/b c",
        "metadata": {"n": [1, 2.5, None, 10**30], "deep": {"é": True}},
        "source": "notes.md",
    }
    assert memory.add(**given) == "a/b c"
    episode = memory.episode("a/b c")
    assert episode.model_dump(include=set(given)) == given
    assert episode.at.utcoffset() == given["at"].utcoffset()


def test_the_defaults(memory):
    before = datetime.now(UTC)
    ids = [memory.add("Hello"), memory.add("Hello"), memory.add("Hi", role="assistant", thread="t")]
    episodes = memory.episodes()
    assert [one.id for one in episodes] == ids and len(set(ids)) == 3
    assert [(one.speaker, one.seq) for one in episodes] == [
        ("user", 1),
        ("user", 2),
        ("assistant", 1),
    ]
    assert before <= episodes[0].at <= datetime.now(UTC)


def test_the_same_id_and_content_again_is_a_no_op(memory):
    memory.add("holds Ada likes tea", at="2024-01-05", id="e", metadata={"k": (1, 2)})
    settled(memory)
    stored = rows(memory)
    assert memory.add("holds Ada likes tea", at="2024-01-05", id="e", metadata={"k": (1, 2)}) == "e"
    assert memory.add("holds Ada likes tea", id="e", metadata={"k": [1, 2]}) == "e"
    assert rows(memory) == stored


def test_the_same_id_with_other_content_is_refused(memory):
    first = {"text": "Hello", "at": "2024-01-05", "id": "e"}
    memory.add(**first)
    others = {"text": "Bye", "at": "2024-01-06", "speaker": "Bram", "role": "tool", "thread": "t"}
    for name, value in (others | {"metadata": {"k": 1}, "seq": 9}).items():
        with pytest.raises(ConflictError, match=r"'e'.*new id"):
            memory.add(**first | {name: value})
    with pytest.raises(ConflictError):
        memory.add_fact("Ada", "likes", "tea", id="e")
    with pytest.raises(ConflictError):
        memory.add_many([{"text": "One", "id": "twice"}, {"text": "Two", "id": "twice"}])
    assert [one.text for one in memory.episodes()] == ["Hello"]


def test_a_structured_fact_is_in_the_graph_with_no_worker(open_memory):
    memory = open_memory(worker=False)
    episode_id = memory.add_fact("Ada", "Lives in", "Oslo", valid_at="2020-03", at="2021-01-01")
    (fact,) = memory.facts("Ada", "livesIn")
    ada, oslo = memory.entities()
    assert fact.model_dump(exclude={"id", "recorded_at"}) == {
        "space": memory.space,
        "subject": "Ada",
        "relation": "lives_in",
        "object": "Oslo",
        "subject_id": ada.id,
        "object_id": oslo.id,
        "text": "Ada lives in Oslo",
        "valid_at": datetime(2020, 3, 1, tzinfo=UTC),
        "valid_at_precision": "month",
        "valid_at_stated": True,
        "invalid_at": None,
        "invalid_at_precision": None,
        "invalid_at_stated": False,
        "is_event": False,
        "expired_at": None,
        "author": "user",
        "episode_ids": (episode_id,),
    }


def test_a_structured_facts_id_is_a_hash_of_its_arguments(memory, open_memory):
    def add(into=memory, **options):
        return into.add_fact("Ada", "parks_in", "Bay 4", **options)

    first = add(valid_at="2024-01")
    reworded = Relation(name="parks_in", template="{subject} leaves the car in {object}")
    assert add(valid_at="2024-01") == add(open_memory(relations=[reworded]), valid_at="2024-01")
    others = [add(valid_at="Q1 2024"), add(), add(at="2024"), add(metadata={"k": 1})]
    assert len({first, *others}) == len(memory.episodes()) == 5


def test_bulk_writes_take_several_shapes_and_give_ids_in_order(memory):
    texts = ["holds Ada likes tea", {"text": "holds Ada likes figs", "id": 7}]
    ids = memory.add_many(text for text in texts)
    facts = [
        ("Ada", "likes", "jam", "2020"),
        {"subject": "Ada", "relation": "likes", "object": 42},
        ("Ada", "likes", "jam", "2020"),
    ]
    fact_ids = memory.add_facts(facts)
    assert ids[1] == "7" and memory.episode(ids[0]).text == texts[0]
    assert fact_ids[0] == fact_ids[2] != fact_ids[1]
    assert sorted(objects(memory.facts("Ada"))) == ["42", "figs", "jam", "tea"]
    assert memory.add_many([]) == memory.add_facts([]) == []


def test_one_fact_from_eight_threads_has_eight_sources_and_one_version(memory):
    wordings = ["Ada lives_in Oslo", "ada livesIn OSLO", "Oslo home_of Ada"]
    ids = []
    for number in range(8):
        text = f"holds {wordings[number % 3]}"
        ids.append(memory.add(text, at=f"2024-01-0{number + 1}", thread=f"t{number}"))
        (fact,) = memory.timeline()
        if number == 1:
            versions = len(memory.explain(fact.id).versions)
    assert set(fact.episode_ids) == set(ids)
    assert len(memory.explain(fact.id).versions) == versions


def test_messages_are_read_once_however_often_the_chat_is_sent(memory):
    chat = [
        {"role": "system", "content": "holds Ada likes rules"},
        {"role": "user", "content": [{"type": "text", "text": "holds Ada likes tea"}]},
        {"role": "assistant", "content": "Noted."},
    ]
    first = memory.add_messages(chat, thread="t", speaker="Ada")
    again = memory.add_messages([*chat, ("human", "Thanks")], thread="t", speaker="Ada")
    assert again[:2] == first
    said = [(one.speaker, one.role) for one in memory.episodes(thread="t")]
    assert said == [("Ada", "user"), ("assistant", "assistant"), ("Ada", "user")]
    assert objects(memory.facts()) == ["tea"]
