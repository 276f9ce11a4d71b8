"""Faults that users of other memory engines report, from text to the graph."""

from datetime import UTC, date, datetime
from itertools import permutations

import pytest


def objects(facts):
    return [fact.object for fact in facts]


def test_a_second_role_does_not_end_a_job(memory):
    memory.add("I work at Norde.", at="2024-01-05")
    memory.add("I run the chess club.", at="2024-03-05")
    assert sorted(objects(memory.facts("user"))) == ["Norde", "chess club"]


def test_a_sale_closes_with_nothing_in_its_place(memory):
    memory.add("I own a kayak.", at="2024-01-05")
    memory.add("I sold the kayak.", at="2024-03-05")
    [fact] = memory.timeline("user")
    assert (fact.object, fact.invalid_at.date()) == ("kayak", date(2024, 3, 5))
    assert not memory.facts("user")


MOVES = [
    ("I live in Graz.", "2021-01-05"),
    ("I moved to Turin.", "2022-03-05"),
    ("I moved back to Graz.", "2023-06-05"),
]


@pytest.mark.parametrize("moves", list(permutations(MOVES)))
def test_a_return_is_three_intervals_in_any_order_of_arrival(memory, moves):
    for text, at in moves:
        memory.add(text, at=at)
        memory.flush()
    assert objects(memory.timeline("user", "lives_in")) == ["Graz", "Turin", "Graz"]
    assert objects(memory.facts("user")) == ["Graz"]


def test_a_default_search_gives_no_superseded_fact(memory):
    memory.add("My favourite colour is red.", at="2024-01-05")
    memory.add("My favourite colour is green.", at="2024-03-05")
    assert objects(memory.search("favourite colour").facts) == ["green"]


def test_yesterday_counts_from_when_it_was_said(memory):
    memory.add("I joined Norde yesterday", at="2023-03-01T09:00:00+00:00")
    [fact] = memory.facts("user", "works_at")
    assert fact.valid_at == datetime(2023, 2, 28, tzinfo=UTC)


def test_today_is_the_local_day_among_naive_and_aware_times(memory):
    memory.add("I live in Reno.", at=datetime(2024, 1, 5, 12))
    memory.add("I moved to Fresno today.", at="2024-06-30T23:00:00-07:00")
    [fact] = memory.facts("user", "lives_in")
    assert (fact.object, fact.valid_at.isoformat()) == ("Fresno", "2024-06-30T00:00:00-07:00")


def test_one_fact_reworded_in_eight_threads_has_eight_sources(memory):
    wordings = [
        "I work at Norde.",
        "I work for Norde.",
        "I'm employed by Norde.",
        "My employer is Norde.",
        "I have a job at Norde.",
        "still working at norde btw",
        "Norde employs me.",
        "Norde is my employer.",
    ]
    ids = [
        memory.add(text, at=f"2024-03-0{day}", thread=f"thread {day}")
        for day, text in enumerate(wordings, 1)
    ]
    [fact] = memory.timeline("user")
    assert (fact.relation, sorted(fact.episode_ids)) == ("works_at", sorted(ids))


def test_near_identical_ids_stay_apart(memory):
    memory.add("Order MO-7781-041 was shipped today.", at="2024-03-05")
    memory.add("Order MO-7781-042 was cancelled today.", at="2024-03-06")
    statuses = {fact.subject: fact.object for fact in memory.facts(relation="status")}
    assert statuses == {"MO-7781-041": "shipped", "MO-7781-042": "cancelled"}


def test_a_correction_shows_only_at_an_earlier_system_time(memory):
    memory.add("I moved to Lisbon on 3 March.", at="2024-03-05")
    [mistake] = memory.facts("user")
    memory.add("Sorry, I meant Porto.", at="2024-03-06")
    [fact] = memory.timeline("user")
    assert (fact.object, fact.valid_at) == ("Porto", mistake.valid_at)
    assert objects(memory.facts("user", known_at=mistake.recorded_at)) == ["Lisbon"]


def test_an_announcement_takes_effect_unless_it_is_called_off(memory):
    memory.add("I live in Graz. I'm moving to Turin on 1 June.", at="2024-03-05")
    assert objects(memory.facts("user", as_of="2024-05-31")) == ["Graz"]
    assert objects(memory.facts("user", as_of="2024-06-02")) == ["Turin"]
    memory.add("The move fell through.", at="2024-04-05")
    assert objects(memory.facts("user", as_of="2024-06-02")) == ["Graz"]


def test_a_late_report_fills_in_the_past(memory):
    memory.add("I work at Norde.", at="2024-03-05")
    memory.add("I worked at Quillon from 2016 to 2019.", at="2024-04-05")
    assert objects(memory.timeline("user")) == ["Quillon", "Norde"]
    assert objects(memory.facts("user")) == ["Norde"]


def test_a_renamed_project_keeps_its_history(memory):
    memory.add("Ines Duarte leads Atlas.", at="2024-01-05")
    memory.add("Atlas was renamed Borealis.", at="2024-02-05")
    memory.add("Bo Lindgren took over Borealis today.", at="2024-03-05")
    leads = memory.timeline(relation="leads", object="Atlas")
    assert [fact.subject for fact in leads] == ["Ines Duarte", "Bo Lindgren"]


def test_forgetting_a_name_drops_what_a_pronoun_drew_from_it(memory):
    named = memory.add("My sister Zenobia is a pilot.", at="2024-01-05")
    memory.add("She lives in Graz.", at="2024-01-06")
    assert objects(memory.facts("Zenobia", "lives_in")) == ["Graz"]
    memory.forget(named)
    assert "Zenobia" not in [entity.name for entity in memory.entities()]


@pytest.mark.parametrize(
    "text",
    [
        "((( ))) ,,, ... --- ::: \"\" '' ** #",
        "我住在北京。 I live in 北京.",
        "Name: \nStatus: ()\nOwner: ->\n: x",
        "and , but so 's n't I",
        "I " * 400,
        "Sorry, I meant . Correction: * not , not",
        "My 's is to from at. He she it there. Since until yesterday tomorrow.",
    ],
    ids=range(7),
)
def test_odd_text_fails_no_episode(memory, text):
    memory.add("I live in Graz.")
    memory.add(text)
    memory.flush()
    assert not memory.status().failures


@pytest.mark.parametrize("joint", [", then", ",", ", afterwards", " and"])
def test_each_place_in_a_list_keeps_its_own_dates(memory, joint):
    memory.add(f"I lived in Graz from 2016 to 2020{joint} in Turin from 2021 to 2023.", at="2025")
    years = [(one.object, one.valid_at.year) for one in memory.timeline("user", "lives_in")]
    assert years == [("Graz", 2016), ("Turin", 2021)]
