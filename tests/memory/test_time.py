"""Valid time: intervals, cardinality, precision and zones."""

from datetime import UTC, date, datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

from graphengine import Relation
from tests.memory.helpers import objects, settled, spans


def test_a_then_b_then_a_is_three_intervals_in_any_order_of_arrival(memory):
    homes = [("Oslo", "2018-01-01"), ("Riga", "2020-01-01"), ("Oslo", "2022-01-01")]
    for number, arrival in enumerate(permutations(homes)):
        one = memory.in_space(f"{memory.space}-{number}")
        for town, day in arrival:
            one.add(f"holds Ada lives_in {town}", at=day)
            one.flush()
        assert spans(one.timeline()) == [
            ("Oslo", "2018-01-01", "2020-01-01"),
            ("Riga", "2020-01-01", "2022-01-01"),
            ("Oslo", "2022-01-01", None),
        ]
        assert objects(one.facts()) == ["Oslo"]


def test_at_a_handover_one_holder_is_valid_and_a_period_sees_both(memory):
    handover = datetime(2024, 3, 15, tzinfo=UTC)
    memory.add_facts([("Ada", "leads", "Atlas", "2020"), ("Atlas", "led by", "Bram", handover)])

    def leads(as_of):
        return [fact.subject for fact in memory.facts(None, "leads", "Atlas", as_of=as_of)]

    assert leads(handover - timedelta(microseconds=1)) == leads(date(2024, 3, 14)) == ["Ada"]
    assert leads(handover) == leads(date(2024, 3, 15)) == leads(None) == ["Bram"]
    assert leads("2024-03") == leads("March 2024") == ["Ada", "Bram"]
    assert leads("2019") == []
    assert [fact.subject for fact in memory.facts("Atlas", "ledBy")] == ["Bram"]


def test_values_coexist_unless_the_relation_or_the_wording_holds_one(memory):
    lines = [
        "holds Ada has_pet Rex",
        "holds Ada has_pet Tom",
        "holds Ada juggles clubs",
        "holds Ada juggles rings",
        "holds Ada locker 12 only",
        "holds Ada locker 40 only",
        "holds Ada works_at Norde",
        "holds Ada works_at Oakum also",
        "holds Ada owns kayak",
        "ends Ada owns kayak",
    ]
    memory.add_many({"text": text, "at": f"2024-01-{n}"} for n, text in enumerate(lines, 10))
    assert objects(memory.facts()) == ["Rex", "Tom", "clubs", "rings", "40", "Norde", "Oakum"]
    assert spans(memory.timeline("Ada", "owns")) == [("kayak", "2024-01-18", "2024-01-19")]


def test_a_one_to_one_edge_ends_when_either_side_moves_on(memory):
    memory.add_facts(
        [("Ada", "married_to", "Bram", "2010"), ("Cleo", "married_to", "Bram", "2018")]
    )
    assert spans(memory.timeline("Ada")) == [("Bram", "2010-01-01", "2018-01-01")]
    assert [fact.subject for fact in memory.facts("Bram", "married_to")] == ["Cleo"]


def test_overlapping_ranges_are_both_kept(memory):
    memory.add_fact("Ada", "works_at", "Norde", valid_at="2015", invalid_at="2019")
    memory.add_fact("Ada", "works_at", "Oakum", valid_at="2017", invalid_at="2021")
    assert objects(memory.facts(as_of="2018")) == ["Norde", "Oakum"]


def test_how_a_structured_end_is_read(memory):
    cases = {
        "year": ("2020", "2021", "2022-01-01"),
        "month": ("2020", "2021-03", "2021-04-01"),
        "day": ("2020", "2021-03-05", "2021-03-05"),
        "date": ("2020", date(2021, 3, 5), "2021-03-05"),
        "never": ("2020", date.max, None),
        "event in a year": ("2020", "2020", "2021-01-01"),
        "event on a day": ("2020-05-06", datetime(2020, 5, 6), "2020-05-07"),
    }
    memory.add_facts(("Ada", "saw", name, start, end) for name, (start, end, _) in cases.items())
    facts = memory.timeline()
    assert {name: end for name, _, end in spans(facts)} == {n: c[2] for n, c in cases.items()}
    assert [fact.object for fact in facts if fact.is_event] == ["event in a year", "event on a day"]


def test_coarse_bounds_give_way_to_what_is_known_more_finely(memory):
    memory.add("holds Ada lives_in Oslo", at="2023-04-10")
    memory.add("starts Ada lives_in Riga from 2023", at="2024-02-01")
    oslo, riga = memory.timeline("Ada")
    assert (oslo.valid_at_stated, riga.valid_at_stated) == (False, True)
    assert oslo.valid_at < oslo.invalid_at == riga.valid_at and riga.valid_at_precision == "year"

    memory.add_fact("Bram", "works_at", "Norde", valid_at="2015", invalid_at="2019")
    memory.add_fact("Bram", "works_at", "Oakum", valid_at="2019-06")
    assert spans(memory.timeline("Bram"))[0] == ("Norde", "2015-01-01", "2019-06-01")


def test_an_announcement_takes_effect_on_its_date_unless_called_off(memory):
    memory.add("holds Ada lives_in Oslo", at="2024-01-01")
    memory.add("starts Ada lives_in Riga from 2024-09-01", at="2024-02-01")
    assert objects(memory.facts(now="2024-08-31")) == ["Oslo"]
    assert objects(memory.facts(now="2024-09-01")) == ["Riga"]
    memory.add("retracts Ada lives_in Riga", at="2024-03-01")
    assert spans(memory.timeline()) == [("Oslo", "2024-01-01", None)]


def test_a_late_report_or_repeat_never_outranks_a_later_change(memory):
    memory.add("starts Ada lives_in Riga from 2022", at="2022-06-01")
    memory.add("starts Ada lives_in Oslo from 2015", at="2024-01-01")
    memory.add("holds Ada lives_in Oslo", at="2020-01-01")
    assert objects(memory.facts()) == ["Riga"]


def test_a_late_arrival_is_context_for_what_was_read_without_it(memory):
    memory.add("holds they lives_in Oslo", at="2024-01-02", thread="t")
    assert not memory.timeline()
    memory.add("holds Ada likes tea", at="2024-01-01", thread="t")
    assert objects(memory.facts("Ada")) == ["tea", "Oslo"]


def test_naive_times_are_in_the_spaces_zone_which_is_stored(open_memory):
    first = open_memory(timezone=ZoneInfo("America/Denver"))
    first.add("Winter", at=datetime(2024, 1, 10, 23))
    later = open_memory()
    later.add("Summer", at="2024-07-01")
    later.add("Elsewhere", at="2024-08-01T08:00+09:00")
    assert later.status().timezone == "America/Denver"
    assert [one.at.isoformat() for one in later.episodes()] == [
        "2024-01-10T23:00:00-07:00",
        "2024-07-01T00:00:00-06:00",
        "2024-08-01T08:00:00+09:00",
    ]
    assert [one.text for one in later.episodes(until="2024-01-10")] == ["Winter"]


def test_phrases_count_from_their_own_moment_but_bare_dates_do_not(memory):
    late = datetime.fromisoformat("2024-03-10T23:00-07:00")
    memory.add_fact("Ada", "works_at", "Norde", valid_at="yesterday", at=late)
    assert memory.facts()[0].valid_at.isoformat() == "2024-03-09T00:00:00-07:00"
    memory.add_fact("Ada", "owns", "kayak", valid_at="2024-03-11T03:00Z")
    assert objects(memory.facts(None, "owns", as_of="today", now=late)) == ["kayak"]
    assert objects(memory.facts(None, "owns", as_of="2024-03-10", now=late)) == []


def test_times_far_from_now(memory):
    memory.add_fact("Ada", "lives_in", "Ur", valid_at="0001-01-01", at=datetime(1, 1, 1))
    memory.add_fact("Ada", "lives_in", "Luna", valid_at="9998", at="9000")
    assert objects(memory.facts(as_of="1066")) == objects(memory.facts(as_of=date.min)) == ["Ur"]
    assert objects(memory.facts(as_of="9999-01")) == ["Luna"]
    assert len(memory.changes(datetime.min)) == 3


def test_a_changed_relation_is_derived_again_but_not_in_the_past(memory, open_memory):
    memory.add_facts([("Ada", "parks_in", "Bay 1", "2020"), ("Ada", "parks_in", "Bay 2", "2021")])
    before = settled(memory)
    strict = open_memory(relations=[Relation(name="parks_in", cardinality="many_to_one")])
    strict.add_fact("Bram", "likes", "tea")
    assert objects(memory.facts("Ada")) == ["Bay 2"]
    assert objects(memory.facts("Ada", known_at=before)) == ["Bay 1", "Bay 2"]
    memory.add_fact("Ada", "parks_in", "Bay 3", valid_at="2022")
    assert objects(memory.facts("Ada")) == ["Bay 3"]
