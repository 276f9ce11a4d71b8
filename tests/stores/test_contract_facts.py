"""Every store: facts, edges and evidence."""

import random
from datetime import timedelta

from graphengine.model.periods import DAWN, Period, micros
from graphengine.stores.protocol import EpisodeFilter, FactFilter
from tests.stores.records import day, days, episode, evidence, fact, ids, inside, put


def test_facts_are_filtered(store, space):
    reader = put(
        store,
        space,
        fact("a", "ada", "oslo", (None, 2)),
        fact("b", "ada", "rome", (2, 4), recorded=1),
        fact("c", "bo", "ada", (3, None), recorded=2, relation="knows"),
        fact("d", "bo", "rome", (5, 6), recorded=1, expired=3),
    )
    for where, expected in [
        (FactFilter(), "abc"),
        (FactFilter(ids=["a", "d", "unknown"]), "a"),
        (FactFilter(subject_ids=["ada"]), "ab"),
        (FactFilter(object_ids=["ada", "rome"]), "bc"),
        (FactFilter(entity_ids=["ada", "bo"]), "abc"),
        (FactFilter(entity_ids=["rome"], subject_ids=["ada"]), "b"),
        (FactFilter(subject_ids=["bo"], object_ids=["rome"], history=True), "d"),
        (FactFilter(relations=["knows"]), "c"),
        (FactFilter(valid=Period.instant(day(2))), "b"),
        (FactFilter(valid=days(1, 3)), "ab"),
        (FactFilter(valid=days(None, -999)), "a"),
        (FactFilter(valid=days(4, None)), "c"),
        (FactFilter(valid=Period()), "abc"),
        (FactFilter(bounded=days(2, 3)), "ab"),
        (FactFilter(bounded=days(4, None)), "b"),
        (FactFilter(bounded=days(None, 2)), ""),
        (FactFilter(changed=days(1, 2), history=True), "bd"),
        (FactFilter(changed=days(3, None), history=True), "d"),
        (FactFilter(changed=days(2, None), history=True, known_at=day(2)), "c"),
        (FactFilter(known_at=day(1)), "abd"),
        (FactFilter(known_at=day(3)), "abc"),
        *(
            (FactFilter(**{field: []}), "")
            for field in ("ids", "subject_ids", "object_ids", "entity_ids", "relations")
        ),
    ]:
        assert "".join(ids(reader.facts(where))) == expected, where
        assert reader.count_facts(where) == len(expected), where


def test_facts_are_ordered_and_paged(store, space):
    rows = [
        fact("z", "z", valid=(None, 1)),
        fact("y", "B", "z", relation="z"),
        fact("x", "a", "z", relation="a"),
        fact("w", "a", "a"),
        fact("u", "a", "b", recorded=5),
        fact("v", "a", "b", expired=1),
        fact("v", "a", "b", (0, 3), recorded=1),
        fact("a", "a", valid=(1, 2)),
    ]
    reader, where = put(store, space, rows[::-1]), FactFilter(history=True)
    rows = [inside(space, row) for row in rows]
    assert reader.facts(where) == rows
    assert reader.facts(where, newest_first=True) == rows[::-1]
    assert reader.facts(where, limit=3, offset=2) == rows[2:5]
    assert reader.facts(where, limit=2, offset=1, newest_first=True) == rows[::-1][1:3]
    assert reader.facts(where, offset=6) == rows[6:]
    assert reader.facts(where, limit=0) == []


def test_versions_and_their_episodes_come_back_as_they_looked_then(store, space):
    reader = put(
        store,
        space,
        [episode(name) for name in "abcx"],
        [fact("f", recorded=1, expired=4), fact("f", valid=(0, 9), recorded=4)],
        [evidence("f", "b", 1, 4), evidence("f", "a", 2), evidence("f", "a", 2, claim_id="again")],
        [evidence("f", "c", 4), evidence("f", "x", 1, role="ends")],
    )
    for known_at, history, expected in [
        (None, False, [(None, "ac")]),
        (None, True, [(4, "ab"), (None, "ac")]),
        (0, True, []),
        (1, False, [(None, "b")]),
        (3, True, [(None, "ab")]),
        (4, True, [(4, "ab"), (None, "ac")]),
    ]:
        where = FactFilter(known_at=day(known_at), history=history)
        seen = [(row.expired_at, row.episode_ids) for row in reader.facts(where)]
        assert seen == [(day(expired), tuple(names)) for expired, names in expected], where

    for name, known_at, count in ("a", None, 1), ("a", 1, 0), ("b", None, 0), ("b", 3, 1):
        where = FactFilter(evidence=EpisodeFilter(ids=[name]), known_at=day(known_at))
        assert reader.count_facts(where) == count, where
    assert reader.facts(FactFilter(evidence=EpisodeFilter(ids=["x"]))) == []


def test_edges_are_the_newest_on_either_side(store, space):
    reader = put(
        store,
        space,
        fact("a", "ada", "oslo", (None, None)),
        fact("b", "bo", "ada", (1, None), relation="knows"),
        fact("c", "ada", "ada", (2, None), relation="knows"),
        fact("d", "ada", "rome", (3, 4)),
        [episode("e"), evidence("d", "e")],
    )

    def hop(entity_ids, where, limit):
        edges = reader.edges(entity_ids, where, limit)
        return {entity: "".join(ids(facts)) for entity, facts in edges.items() if facts}

    assert hop(["ada", "bo", "unknown"], FactFilter(), 9) == {"ada": "dcba", "bo": "b"}
    assert hop(["ada", "oslo"], FactFilter(), 2) == {"ada": "dc", "oslo": "a"}
    assert hop(["ada"], FactFilter(valid=days(0, 2)), 1) == {"ada": "b"}
    assert hop(["ada"], FactFilter(relations=["lives_in"]), 2) == {"ada": "da"}
    assert hop(["ada"], FactFilter(subject_ids=["bo"]), 2) == {"ada": "b"}
    assert hop([], FactFilter(), 2) == hop(["ada"], FactFilter(), 0) == {}
    assert reader.edges(["rome"], FactFilter(), 1)["rome"][0].episode_ids == ("e",)


def test_facts_and_edges_agree_with_a_scan_for_intervals_of_every_length(store, space):
    chance, people = random.Random(2), ["ada", "bo", "cy", "di"]

    def stretch():
        start = day(0) + timedelta(seconds=chance.choice([-1, 1]) * 10 ** chance.uniform(0, 9))
        end = start + timedelta(seconds=10 ** chance.uniform(-3, 10))
        return Period(
            start=chance.choice([start] * 5 + [None]), end=chance.choice([end] * 5 + [None])
        )

    rows = [
        fact(
            f"f{n}",
            *chance.choices(people, k=2),
            relation=chance.choice("xyz"),
            valid_at=valid.start,
            invalid_at=valid.end,
            recorded=chance.randrange(2),
            expired=chance.choice([None, None, 2, 3]),
        )
        for n, valid in enumerate(stretch() for _ in range(200))
    ]
    rows.sort(
        key=lambda r: (
            micros(r.valid_at) if r.valid_at else DAWN,
            *(r.subject, r.relation, r.object, r.id),
        )
    )
    reader = put(store, space, rows)
    for _ in range(40):
        period, known_at = stretch(), day(chance.choice([None, None, 0, 2]))
        side = chance.choice([{}, {"subject_ids": people[:2]}, {"object_ids": people[:1]}])
        relations = chance.choice([None, "x", "xy"])
        where = FactFilter(
            valid=period, known_at=known_at, relations=relations and list(relations), **side
        )
        passing = [
            row
            for row in rows
            if row.is_known_at(known_at) and period.overlaps(row.valid_at, row.invalid_at)
            if row.relation in (relations or "xyz")
            if row.subject in (where.subject_ids or people)
            if row.object in (where.object_ids or people)
        ]
        assert ids(reader.facts(where)) == ids(passing), where
        assert ids(reader.facts(where, limit=4, offset=2)) == ids(passing[2:6]), where
        edges = reader.edges(people, where, 3)
        for person in people:
            touching = [row for row in passing[::-1] if person in (row.subject, row.object)]
            assert ids(edges.get(person, [])) == ids(touching[:3]), where


def test_evidence_is_filtered_and_ordered(store, space):
    rows = [
        evidence("g", "x", 0, expired=2),
        evidence("f", "y", 1, claim_id="a"),
        evidence("f", "x", 1, claim_id="b", role="ends"),
        evidence("f", "x", 1, claim_id="b"),
        # No fact has this id: it is that of a claim that was struck out.
        evidence("struck", "y", 1, role="retracts"),
    ]
    reader = put(store, space, fact("f"), fact("g"), episode("x"), episode("y"), rows[::-1])
    assert reader.evidence() == rows[1:]
    assert reader.evidence(history=True) == rows
    assert reader.evidence(fact_ids=["struck", "g"]) == rows[4:]
    assert reader.evidence(episode_ids=["x"], fact_ids=["f"]) == rows[2:4]
    assert reader.evidence(known_at=day(0)) == [evidence("g", "x", 0)]
    assert reader.evidence(episode_ids=["x"], known_at=day(2), history=True) == rows[:1] + rows[2:4]
    assert reader.evidence(fact_ids=[]) == reader.evidence(episode_ids=[]) == []
