"""File, Neo4j and file again give the same answers. GRAPHENGINE_TEST_FULL=1 tries more times."""

import os
import random
from contextlib import ExitStack

import graphengine
from graphengine import Memory
from tests.fakes import HashEmbedder, RuleExtractor
from tests.properties.oracle import RELATIONS, day
from tests.properties.stories import RELATION_NAMES, any_write

IS_FULL = bool(os.environ.get("GRAPHENGINE_TEST_FULL"))
WRITES, DAYS = (120, 400) if IS_FULL else (40, 100)
TIMES = 12 if IS_FULL else 2


class Unused(RuleExtractor):
    def extract(self, readings, ontology):
        raise AssertionError("A copy is not read again.")


def live(memory, chance):
    """Late reports and corrections, with a retraction, an erasure and a merge among them."""
    for number in range(WRITES):
        method, arguments = any_write(chance, number, chance.choice(RELATION_NAMES), DAYS)
        getattr(memory, method)(**arguments)
        memory.flush()
        if number == WRITES // 4:
            memory.retract(chance.choice(memory.timeline()).id)
        elif number == WRITES // 2:
            memory.forget("e3")
        elif number == 3 * WRITES // 4:
            memory.merge("Riga", "Quito")


def answers(memory, as_of, known_at):
    times = {"as_of": as_of, "known_at": known_at}
    # The limit is past the number of passages, so the stores may break ties in their own ways.
    found = memory.search("Ada Oslo", now=day(DAYS), limit=2 * WRITES, **times)
    return memory.facts(**times), found.facts, [one.episode_id for one in found.passages]


def test_the_answers_are_the_same_at_every_time(neo4j_url, space, tmp_path):
    chance, first, last = random.Random(3), tmp_path / "first.db", tmp_path / "last.db"
    options = {"space": space, "embedder": HashEmbedder()}
    with Memory(first, relations=RELATIONS, extractor=RuleExtractor(), **options) as memory:
        live(memory, chance)
        recorded = [episode.recorded_at for episode in memory.episodes()]
    graphengine.copy(first, neo4j_url)
    graphengine.copy(neo4j_url, last, spaces=[space])

    with ExitStack() as stack:
        original, *copies = (
            stack.enter_context(Memory(db, extractor=Unused(), **options))
            for db in (first, neo4j_url, last)
        )
        valid_times = [None, "2020-02", *map(day, chance.sample(range(DAYS), TIMES))]
        distinct = set()
        for known_at in (None, *chance.sample(recorded, TIMES)):
            for listing in (Memory.timeline, Memory.entities, Memory.episodes):
                expected = listing(original, known_at=known_at)
                assert [listing(copy, known_at=known_at) for copy in copies] == [expected] * 2
            for as_of in valid_times:
                expected = answers(original, as_of, known_at)
                assert [answers(copy, as_of, known_at) for copy in copies] == [expected] * 2
                distinct.add(tuple(fact.id for fact in expected[0]))
        assert len(distinct) > 2 * TIMES
        for copy in copies:
            assert copy.status() == original.status()
