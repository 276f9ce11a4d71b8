"""System time: corrections, `retract`, `changes` and `explain`."""

from datetime import timedelta

import pytest

from graphengine import NotFoundError
from tests.memory.helpers import objects, settled, spans


@pytest.fixture
def moved(memory):
    """Ada has moved from Oslo to Riga. Gives the system time after each report."""
    memory.add("holds Ada lives_in Oslo", at="2023-01-01", id="oslo")
    first = settled(memory)
    memory.add("News!\nstarts Ada lives_in Riga from 2024-03", at="2024-04-01", id="riga")
    return first, settled(memory)


def test_a_change_makes_a_new_version_under_the_same_id(memory, moved):
    (then,) = memory.timeline(known_at=moved[0])
    now = memory.timeline()[0]
    assert (then.id, then.invalid_at, then.expired_at) == (now.id, None, None)
    assert now.recorded_at == moved[1] and spans([now]) == [("Oslo", "2023-01-01", "2024-03-01")]
    assert not memory.timeline(known_at=then.recorded_at - timedelta(microseconds=1))


def test_a_correction_was_never_true_and_takes_the_mistakes_dates(memory, moved):
    (mistake,) = memory.facts()
    memory.add("holds Ada lives_in Quito sorry", at="2024-04-02", id="sorry")
    assert spans(memory.timeline()) == [
        ("Oslo", "2023-01-01", "2024-03-01"),
        ("Quito", "2024-03-01", None),
    ]
    assert memory.facts(known_at=moved[1]) == [mistake]
    why = memory.explain(mistake.id)
    assert why.fact.expired_at and [one.episode_id for one in why.retracted_by] == ["sorry"]


def test_retract_reopens_what_the_fact_had_closed(memory, moved):
    (fact,) = memory.facts()
    retraction = memory.retract(fact.id)
    assert spans(memory.timeline()) == [("Oslo", "2023-01-01", None)]
    assert memory.facts(known_at=moved[1]) == [fact]
    assert memory.episode(retraction).kind == "retract"
    assert memory.retract(fact.id) == retraction
    memory.forget(retraction)
    assert objects(memory.facts()) == ["Riga"]


def test_a_later_statement_asserts_a_retracted_fact_again(memory, moved):
    memory.retract(memory.facts()[0].id)
    memory.add("holds Ada lives_in Riga", at="2024-06-01", id="again")
    (fact,) = memory.facts()
    assert spans([fact]) == [("Riga", "2024-06-01", None)] and fact.episode_ids == ("again",)


def test_retract_spares_another_interval_that_the_same_episode_told_of(memory):
    stints = [("Norde", 2010), ("Oakum", 2014), ("Norde", 2018)]
    memory.add("\n".join(f"starts Ada works_at {firm} from {year}" for firm, year in stints))
    memory.retract(memory.timeline()[0].id)
    memory.reprocess()
    assert spans(memory.timeline()) == [
        ("Oakum", "2014-01-01", "2018-01-01"),
        ("Norde", "2018-01-01", None),
    ]


def test_changes_in_system_time(memory, moved):
    def told(*period, **options):
        return [(one.kind, one.fact.object) for one in memory.changes(*period, **options)]

    memory.retract(memory.facts()[0].id)
    everything = [
        ("added", "Oslo"),
        ("revised", "Oslo"),
        ("added", "Riga"),
        ("revised", "Oslo"),
        ("retracted", "Riga"),
    ]
    assert told("2000") == everything
    assert told("2000", moved[1]) == told("2000", known_at=moved[1]) == everything[:3]
    assert told(moved[1]) == everything[1:]
    assert told("2000", "2001") == []


def test_changes_in_valid_time(memory, moved):
    def told(*period, **options):
        found = memory.changes(*period, axis="valid", **options)
        return [(one.at.date().isoformat(), one.kind, one.fact.object) for one in found]

    assert told("2024") == [("2024-03-01", "ended", "Oslo"), ("2024-03-01", "started", "Riga")]
    assert told("2023", "2024-02") == [("2023-01-01", "started", "Oslo")]
    assert told("2024", known_at=moved[0]) == []


def test_explain_quotes_what_supports_and_what_ended_a_fact(memory, moved):
    oslo, riga = memory.timeline()
    why = memory.explain(oslo.id)
    assert why.fact == oslo and [one.recorded_at for one in why.versions] == list(moved)
    assert [one.quote for one in why.supported_by] == ["holds Ada lives_in Oslo"]
    (end,) = why.ended_by
    assert end.quote == memory.episode("riga").text[end.start : end.end]
    assert (end.quote, end.author) == ("starts Ada lives_in Riga from 2024-03", "user")
    assert memory.explain(oslo.id, known_at=moved[0]).ended_by == ()
    with pytest.raises(NotFoundError):
        memory.explain(riga.id, known_at=moved[0])


def test_the_loser_of_a_tie_has_no_interval_and_shows_in_explain(memory):
    for town, seq in (("Oslo", 2), ("Riga", 1)):
        memory.add(f"holds Ada lives_in {town}", at="2024-01-01", seq=seq, id=town)
    (fact,) = memory.timeline()
    assert fact.object == "Oslo"
    assert [one.episode_id for one in memory.explain(fact.id).outranked] == ["Riga"]
