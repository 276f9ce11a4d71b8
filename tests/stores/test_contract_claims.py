"""Every store: claims, slots and links."""

import random
from datetime import timedelta

from graphengine.model.periods import Period, micros
from graphengine.stores.protocol import ClaimFilter, SlotQuery
from tests.stores.records import claim, day, days, ids, link, mention, put


def named(*names):
    return frozenset(mention(name).id for name in names)


def test_claims_are_filtered_and_ordered(store, space):
    reader = put(
        store,
        space,
        claim("c", "Ada", "Bo", recorded=1, relation="knows", relies_on=("x", "y")),
        claim("b", "Bo", "Rome", recorded=1, episode_id="other", relies_on=("y",)),
        claim("d", "Ada", None, recorded=0, kind="ends"),
        claim("a", "Cy", "Cy", recorded=2),
    )
    for where, expected in [
        (ClaimFilter(), "dbca"),
        (ClaimFilter(ids=["a", "b", "unknown"]), "ba"),
        (ClaimFilter(episode_ids=["other"]), "b"),
        (ClaimFilter(relies_on=["x"]), "c"),
        (ClaimFilter(relies_on=["x", "y"]), "bc"),
        (ClaimFilter(mention_ids=named("Bo")), "bc"),
        (ClaimFilter(mention_ids=named("Ada", "Bo", "Cy")), "dbca"),
        (ClaimFilter(relations=["knows"]), "c"),
        (ClaimFilter(mention_ids=named("Bo"), relations=["lives_in"], relies_on=["y"]), "b"),
        (ClaimFilter(ids=["b", "c"], episode_ids=["e"]), "c"),
        *(
            (ClaimFilter(**{field: []}), "")
            for field in ("ids", "episode_ids", "relies_on", "mention_ids", "relations")
        ),
    ]:
        assert "".join(ids(reader.claims(where))) == expected, where


def test_claims_and_links_come_back_as_they_looked_then(store, space):
    lives = [(1, 3), (3, 5), (7, None)]
    reader = put(
        store,
        space,
        [claim("c", recorded=start, expired=end) for start, end in lives],
        [link("Ada", "ada", start, end) for start, end in lives],
    )
    for known_at, history, expected in [
        (None, False, [(7, None)]),
        (None, True, lives),
        (0, True, []),
        (1, False, [(1, None)]),
        (3, False, [(3, None)]),
        (3, True, [(1, 3), (3, None)]),
        (5, False, []),
    ]:
        view = {"known_at": day(known_at), "history": history}
        for rows in reader.claims(ClaimFilter(**view)), reader.links(**view):
            times = [(row.recorded_at, row.expired_at) for row in rows]
            assert times == [(day(start), day(end)) for start, end in expected], view


def test_a_slot_holds_the_unexpired_claims_of_its_relation_and_holders(store, space):
    reader = put(
        store,
        space,
        claim("a", "Ada", "Oslo"),
        claim("b", "Addie", "Rome"),
        claim("c", "Ada", None, kind="ends"),
        claim("d", "Ada", "Lima", exclusive=True),
        claim("e", "Ada", "Lima", corrects=True),
        claim("f", "Bo", "Oslo"),
        claim("g", None, "Oslo", kind="retracts"),
        claim("expired", "Ada", "Oslo", expired=1),
        claim("unrelated", "Ada", "Oslo", relation="visited"),
    )
    expected = {
        SlotQuery("lives_in", "subject", named("Ada", "Addie")): "abcde",
        SlotQuery("lives_in", "subject", named("Ada", "Addie"), named("Rome")): "bcde",
        SlotQuery("lives_in", "subject", named("Ada"), named()): "cde",
        SlotQuery("lives_in", "object", named("Oslo")): "afg",
        SlotQuery("lives_in", "object", named("Oslo"), named("Bo")): "fg",
        SlotQuery("lives_in", "object", named("Ada")): "",
        SlotQuery("lives_in", "subject", named()): "",
    }
    slots = reader.slots(list(expected))
    assert ["".join(sorted(ids(claims))) for claims in slots] == list(expected.values())
    assert reader.slots([]) == []


def test_around_is_half_open(store, space):
    rows = [claim(str(n), kind="during", start=days(n, n + 1)) for n in range(7)]
    reader = put(store, space, rows)
    around = micros(day(3)), micros(day(4))
    queries = [SlotQuery("lives_in", "subject", named("Ada"), None, around, n) for n in (0, 2, 9)]
    slots = reader.slots(queries)
    assert ["".join(sorted(ids(claims))) for claims in slots] == ["3", "12345", "0123456"]


def test_around_agrees_with_a_scan_for_reaches_of_every_length(store, space):
    chance = random.Random(1)

    def stretch():
        start = day(0) + timedelta(seconds=chance.choice([-1, 1]) * 10 ** chance.uniform(0, 9))
        return Period(start=start, end=start + timedelta(seconds=10 ** chance.uniform(-3, 10)))

    rows = [
        claim(
            f"c{n}",
            chance.choice(["Ada", "Addie", "Bo"]),
            chance.choice(["Oslo", "Rome"]),
            start=stretch(),
            exclusive=chance.choice([None] * 8 + [True, False]),
            expired=chance.choice([None] * 4 + [1]),
        )
        for n in range(200)
    ]
    queries = [
        SlotQuery("lives_in", side, holders, values, stretch().bounds, chance.randrange(4))
        for side, holders, value in [
            ("subject", named("Ada", "Addie"), named("Oslo")),
            ("object", named("Rome"), named("Bo", "Ada")),
        ]
        for values in (None, value)
        for _ in range(10)
    ]
    for query, claims in zip(queries, put(store, space, rows).slots(queries), strict=True):
        other_side = "object" if query.side == "subject" else "subject"
        slot = [
            row
            for row in rows
            if not row.expired_at and getattr(row, query.side).id in query.holders
            if not query.values or row.is_slot_wide or getattr(row, other_side).id in query.values
        ]
        start, end = query.around
        earlier = sorted((r for r in slot if r.reach[1] <= start), key=lambda r: -r.reach[1])
        later = sorted((r for r in slot if r.reach[0] >= end), key=lambda r: r.reach[0])
        expected = [row for row in slot if row.reach[0] < end and row.reach[1] > start]
        expected += earlier[: query.margin] + later[: query.margin]
        assert sorted(ids(claims)) == sorted(ids(expected)), query


def test_mentions_in_use_are_on_either_side_of_an_unexpired_claim(store, space):
    reader = put(store, space, claim("a", "Ada", "Oslo"), claim("b", "Ada", "Rome", expired=1))
    assert reader.mentions_in_use(named("Ada", "Oslo", "Rome", "Lima")) == named("Ada", "Oslo")
    assert reader.mentions_in_use([]) == set()


def test_links_are_filtered_and_ordered(store, space):
    same_time = [link("Ada", "ada", 1, keys=("a", "b")), link("Addie", "ada", 1, keys=("b",))]
    first, old = link("Bo", "bo", 0, keys=()), link("Cy", "ada", 0, 1, keys=("a",))
    reader = put(store, space, same_time, first, old)
    in_order = sorted(same_time, key=lambda row: row.mention.id)
    assert reader.links() == [first, *in_order]
    assert reader.links(mention_ids=named("Bo", "Cy")) == [first]
    assert reader.links(entity_ids=["ada"]) == reader.links(keys=["a", "b", "c"]) == in_order
    assert reader.links(keys=["a"], history=True) == [old, same_time[0]]
    assert reader.links(keys=["b"], entity_ids=["ada"], mention_ids=named("Addie")) == same_time[1:]
    for field in ("mention_ids", "entity_ids", "keys"):
        assert reader.links(**{field: []}) == []


def test_entities_are_listed_by_name_then_id(store, space):
    names = {"5": "Zoe", "3": "ada", "4": "ada", "2": "Émile", "1": "\uff21", "0": "😀"}
    reader = put(
        store,
        space,
        [link(f"m{id}", id, 1, entity_name=name) for id, name in names.items()],
        link("alias", "3", 1, entity_name="ada"),
        link("Oslo", "6", 0, 2, entity_name="Oslo", entity_type="place"),
    )
    assert reader.entity_ids() == reader.entity_ids(type="") == list(names)
    assert reader.entity_ids(limit=2, offset=1) == ["3", "4"]
    assert reader.entity_ids(type="place") == []
    assert reader.entity_ids(type="place", known_at=day(1)) == ["6"]
    assert reader.entity_ids(known_at=day(0)) == ["6"]
