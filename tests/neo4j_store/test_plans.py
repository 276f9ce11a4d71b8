"""What the server does for a call: no scans, and no more work as a space grows."""

import pytest

from graphengine import Memory
from graphengine.model.episodes import Job
from graphengine.model.periods import micros
from graphengine.stores.neo4j import server
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter, SlotQuery
from tests.stores.records import (
    ANY,
    claim,
    day,
    days,
    direction,
    evidence,
    fact,
    link,
    mention,
    passage,
    put,
)

ADA = frozenset([mention("Ada").id])
CALLS = {
    "episode by id": lambda r: r.episodes(EpisodeFilter(ids=["e5"])),
    "first episodes": lambda r: r.episodes(ANY, limit=3),
    "a thread's last": lambda r: r.episodes(
        EpisodeFilter(threads=[None]), limit=3, newest_first=True
    ),
    "surroundings": lambda r: r.surroundings(["e10"], 2, 2, ANY),
    "last seqs": lambda r: r.last_seqs([None]),
    "speakers": lambda r: r.speakers(),
    "newest chunks": lambda r: r.chunks(ANY, limit=3),
    "chunks of a day": lambda r: r.chunks(EpisodeFilter(said=days(4, 5))),
    "matching": lambda r: r.matching(["w3"], EpisodeFilter(as_of=days(2, 4)), 3),
    "vectors": lambda r: r.vectors(["e5"]),
    "nearest of a few": lambda r: r.nearest(direction(0), EpisodeFilter(ids=["e5"]), 3),
    "nearest as of a day": lambda r: r.nearest(direction(0), EpisodeFilter(as_of=days(2, 4)), 3),
    "aliases": lambda r: r.claims(ClaimFilter(mention_ids=ADA, relations=["same_as"])),
    "claims of an episode": lambda r: r.claims(ClaimFilter(episode_ids=["e5"])),
    "in use": lambda r: r.mentions_in_use(ADA),
    "slot value": lambda r: r.slots(
        [SlotQuery("lives_in", "subject", ADA, frozenset([mention("town 5").id]))]
    ),
    "slot stretch": lambda r: r.slots(
        [SlotQuery("lives_in", "subject", ADA, None, (micros(day(9)), micros(day(10))), 2)]
    ),
    "links": lambda r: r.links(keys=["key of town 5"]),
    "first entities": lambda r: r.entity_ids(limit=3),
    "fact by id": lambda r: r.facts(FactFilter(ids=["f5"])),
    "current fact": lambda r: r.facts(
        FactFilter(subject_ids=["ada"], relations=["lives_in"], valid=days(9000, 9001))
    ),
    "facts of an object": lambda r: r.facts(FactFilter(entity_ids=["town 5"])),
    "facts of an episode": lambda r: r.facts(FactFilter(evidence=EpisodeFilter(ids=["e5"]))),
    "facts that began": lambda r: r.facts(FactFilter(bounded=days(4, 5))),
    "newest facts": lambda r: r.facts(FactFilter(), limit=3, newest_first=True),
    "a hub's edges": lambda r: r.edges(["ada"], FactFilter(), 3),
    "pending": lambda r: r.pending(day(3)),
}


@pytest.fixture
def plans(monkeypatch):
    """Each statement that the store sends from now on, with the operators that ran it."""
    found = []

    def operators(plan):
        return [plan, *(one for child in plan.get("children", ()) for one in operators(child))]

    async def profiled(runner, step):
        text, parameters = step.request()
        result = await runner.run(f"PROFILE {text}", parameters)
        rows = [tuple(record) async for record in result]
        found.append((step.statement, operators((await result.consume()).profile)))
        return rows

    def start():
        monkeypatch.setattr(server, "fetch", profiled)
        return found

    return start


def moves(count):
    """Ada moves every day."""
    return [
        row
        for n in range(count)
        for row in (
            *passage(f"e{n}", f"moved w{n}", n, at=n, seq=n, recorded=n),
            Job(episode_id=f"e{n}"),
            claim(f"c{n}", object=f"town {n}", at=n, episode_id=f"e{n}"),
            link(f"town {n}", f"town {n}"),
            fact(f"f{n}", object=f"town {n}", valid=(n, None), expired=1),
            fact(f"f{n}", object=f"town {n}", valid=(n, n + 1), recorded=1),
            evidence(f"f{n}", f"e{n}"),
        )
    ]


def scans(plans):
    return [
        (statement, operator["operatorType"])
        for statement, operators in plans
        for operator in operators
        if "Scan" in operator["operatorType"] and "GeSpace(turn)" not in statement
    ]


def test_a_read_costs_no_more_in_a_space_twenty_times_the_size(store, space, plans):
    small, large = put(store, space, moves(20)), put(store, f"{space} large", moves(400))
    seen = plans()

    def work(call, reader):
        first = len(seen)
        call(reader)
        return sum(
            one.get("dbHits", 0) + one.get("rows", 0) for _, ran in seen[first:] for one in ran
        )

    costs = {name: (work(call, small), work(call, large)) for name, call in CALLS.items()}
    assert {name: pair for name, pair in costs.items() if pair[1] > 1.2 * pair[0]} == {}
    assert scans(seen) == []
    for reader in (small, large):
        store.drop_space(reader.name)


def test_no_write_scans(memory, store, space, plans):
    seen = plans()
    first = memory.add("starts Ada lives_in Oslo", at="2020-01-01")
    memory.flush()
    memory.add("starts they lives_in Lima", at="2021-01-01")
    memory.flush()
    memory.forget(first)
    memory.flush()
    store.drop_space(space)
    assert len({statement for statement, _ in seen}) > 30
    assert scans(seen) == []


def test_an_add_is_two_statements(neo4j_url, space, plans):
    with Memory(neo4j_url, space=space, worker=False) as memory:
        memory.add("The first also stores the settings.")
        seen = plans()
        memory.add("Lock, and write.")
        assert len(seen) == 2
        memory.add("Another thread's last seq has to be read.", thread="other")
        memory.add("And then the first one's.")
        assert [episode.seq for episode in memory.episodes()] == [1, 2, 1, 3]
