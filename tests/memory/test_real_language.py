"""Faults that users of memory engines report, on the default extractor and embedder."""

from datetime import datetime

import pytest

from tests.memory.helpers import objects, spans, traces


@pytest.fixture
def memory(open_memory):
    return open_memory(extractor=None, embedder=None)


def test_an_unrelated_fact_closes_nothing(memory):
    memory.add("I work at Norde.", at="2024-01-10")
    memory.add("I run the chess club.", at="2024-05-10")
    work, club = memory.facts("user")
    assert work.object == "Norde" and "chess club" in club.object


def test_a_sale_closes_ownership_with_nothing_in_its_place(memory):
    memory.add("I own a kayak.", at="2024-01-10")
    memory.add("I sold the kayak.", at="2024-05-10")
    assert spans(memory.timeline("user", "owns")) == [("kayak", "2024-01-10", "2024-05-10")]
    assert not memory.facts()


def test_a_return_home_that_arrives_first_is_still_current(memory):
    memory.add("I moved back to Oslo.", at="2022-03-01")
    memory.add("I live in Oslo.", at="2018-03-01")
    memory.add("I moved to Riga.", at="2020-03-01")
    assert objects(memory.timeline("user", "lives_in")) == ["Oslo", "Riga", "Oslo"]
    assert objects(memory.facts("user", "lives_in")) == ["Oslo"]


def test_a_default_search_gives_no_superseded_fact(memory):
    memory.add("My favourite colour is red.", at="2024-01-10")
    memory.add("My favourite colour is green.", at="2024-05-10")
    assert objects(memory.search("favourite colour red").facts) == ["green"]
    assert objects(memory.search("favourite colour", as_of="2024-02").facts) == ["red"]


def test_relative_days_count_from_the_episodes_own_time_and_offset(memory):
    memory.add("I joined Norde yesterday.", at=datetime(2023, 6, 15, 12))
    memory.add("I moved to Riga today.", at="2024-03-10T23:00-07:00")
    assert [fact.valid_at.isoformat() for fact in memory.facts("user")] == [
        "2023-06-14T00:00:00+00:00",
        "2024-03-10T00:00:00-07:00",
    ]


def test_one_fact_reworded_in_eight_threads_has_eight_sources(memory):
    wordings = [
        "I work at Norde.",
        "I work for Norde.",
        "I'm working at Norde.",
        "I am employed by Norde.",
        "My employer is Norde.",
        "I still work at Norde.",
        "i work at norde",
        "I have a job at Norde.",
    ]
    ids = memory.add_many({"text": text, "thread": text} for text in wordings)
    (fact,) = memory.timeline()
    assert set(fact.episode_ids) == set(ids)


def test_near_identical_ids_are_two_entities(memory):
    memory.add("The status of order MO-7781-041 is shipped.")
    memory.add("The status of order MO-7781-042 is delayed.")
    first, second = memory.facts()
    assert (first.object, second.object) == ("shipped", "delayed")
    assert "041" in first.subject and "042" in second.subject


def test_the_assistants_words_are_no_facts_about_the_user(memory):
    memory.add("I live in Oslo.", at="2024-01-10")
    memory.add("You live in Riga. I live in Quito.", at="2024-01-11", role="assistant")
    assert objects(memory.timeline("user")) == ["Oslo"]


def test_a_forgotten_secret_is_in_no_row_and_no_byte(memory, db):
    memory.add("I live in Oslo.")
    secret = memory.add("My sister Zyxquork works at Vrellmont.")
    memory.add("She moved to Riga last week.")
    memory.add("She has a dog called Rex.")
    assert objects(memory.facts("Zyxquork", "lives_in")) == ["Riga"]
    memory.forget(secret)
    memory.flush()
    assert not traces(memory, db, "Zyxquork") and not traces(memory, db, "Vrellmont")
    assert objects(memory.facts("user", "lives_in")) == ["Oslo"]
