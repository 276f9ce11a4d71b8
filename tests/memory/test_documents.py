"""Episodes with one `source` are versions of a document."""

from itertools import permutations

from tests.memory.helpers import objects, settled, spans

VERSIONS = {
    "2024-01-01": "holds Atlas uses Redis\nholds Atlas uses Kafka\nholds Atlas price 10",
    "2024-02-01": "holds Atlas uses Kafka\nholds Atlas price 12",
    "2024-03-01": "holds Atlas uses Kafka\nholds Atlas uses Redis",
}


def publish(memory, day, text=None, source="wiki/atlas"):
    return memory.add(text or VERSIONS[day], at=day, role="document", source=source, id=day)


def test_a_version_ends_what_it_no_longer_states_in_any_order_of_arrival(memory):
    for number, arrival in enumerate(permutations(VERSIONS)):
        one = memory.in_space(f"{memory.space}-{number}")
        for day in arrival:
            publish(one, day)
            if number % 2:
                one.flush()
        assert sorted(spans(one.timeline())) == [
            ("10", "2024-01-01", "2024-02-01"),
            ("12", "2024-02-01", "2024-03-01"),
            ("Kafka", "2024-01-01", None),
            ("Redis", "2024-01-01", "2024-02-01"),
            ("Redis", "2024-03-01", None),
        ]


def test_history_stays_and_other_sources_are_untouched(memory):
    publish(memory, "2024-01-01")
    publish(memory, "2024-01-15", "holds Borealis uses Redis", source="wiki/borealis")
    before = settled(memory)
    publish(memory, "2024-02-01", "This page was emptied.")
    assert [fact.subject for fact in memory.facts()] == ["Borealis"]
    assert len(memory.facts("Atlas", known_at=before)) == 3
    assert len(memory.facts("Atlas", as_of="2024-01-20")) == 3
    (end,) = memory.explain(memory.timeline("Atlas")[0].id).ended_by
    assert end.episode_id == "2024-02-01"


def test_a_dropped_announcement_is_called_off_and_a_past_event_stays(memory):
    first = "starts Atlas hosted_on Nimbus from 2024-06\nhappened Atlas won Prize from 2023"
    publish(memory, "2024-01-01", first)
    publish(memory, "2024-02-01", "Nothing is planned.")
    assert objects(memory.timeline()) == ["Prize"]


def test_forgetting_a_version_joins_those_around_it(memory):
    for day in VERSIONS:
        publish(memory, day)
    memory.flush()
    memory.forget("2024-02-01")
    assert sorted(spans(memory.timeline())) == [
        ("10", "2024-01-01", "2024-03-01"),
        ("Kafka", "2024-01-01", None),
        ("Redis", "2024-01-01", None),
    ]
