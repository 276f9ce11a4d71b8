"""A small space beside a large one of similar episodes. GRAPHENGINE_TEST_FULL=1 makes it larger."""

import os
import random

import numpy as np

from graphengine import Memory
from graphengine.model.episodes import Vector
from graphengine.stores.neo4j import writer
from graphengine.stores.neo4j.keys import Keys, vector_index
from graphengine.stores.protocol import EpisodeFilter
from tests.fakes import HashEmbedder, RuleExtractor
from tests.stores.records import ANY, day, days, dumped

IS_FULL = bool(os.environ.get("GRAPHENGINE_TEST_FULL"))
CROWD = 20_000 if IS_FULL else 500
DIMENSIONS = 384 if IS_FULL else 48
EMBEDDER = HashEmbedder(DIMENSIONS)


def notes(count, owner):
    chance = random.Random(owner)
    return [
        {
            "text": f"the parcel number n{i % 20} holds "
            + " ".join(f"w{chance.randrange(300)}" for _ in range(6)),
            "id": f"{owner} {i}",
            "at": day(i),
        }
        for i in range(count)
    ]


def test_neither_space_crowds_or_reaches_the_other(db, store, space, run, monkeypatch):
    if not IS_FULL:
        monkeypatch.setattr(writer, "LARGE_SPACE", 300)
    stages = {"extractor": RuleExtractor(), "embedder": EMBEDDER}
    with Memory(db, space=space, **stages) as small, Memory(":memory:", **stages) as alone:
        large = small.in_space(f"{space} large")
        crowd = notes(CROWD, "large")
        for start in range(0, CROWD, 2_000):
            large.add_many(crowd[start : start + 2_000])
        large.flush()
        for memory in (small, alone):
            memory.add_many(notes(20, "small"))
        for number in range(0, 20, 1 if IS_FULL else 7):
            query = f"what does parcel n{number} hold"
            found, expected = (
                [passage.episode_id for passage in memory.search(query).passages]
                for memory in (small, alone)
            )
            assert found[0] == f"small {number}"
            assert found == expected
            assert {p.episode_id[:5] for p in large.search(query).passages} == {"large"}

    label = Keys(large.space).vector_label(DIMENSIONS)
    run("CALL db.awaitIndex($index)", index=vector_index(label))
    filters = [ANY, *(EpisodeFilter(as_of=days(0, CROWD // share)) for share in (2, 10, 100))]
    for name in (space, large.space):
        recalls = [recall(store.space(name), where) for where in filters]
        print(f"recall of the exact top ten in {name}: {recalls}")
        assert min(recalls) >= 0.98
    store.drop_space(large.space)


def recall(reader, where):
    """The share of the exact ten nearest, among the episodes that pass, that `nearest` finds."""
    passing = {episode.id for episode in reader.episodes(where)}
    vectors = [row for row in dumped(reader, Vector, 5_000) if row.episode_id in passing]
    matrix = np.array([np.frombuffer(row.data, "<f4") for row in vectors])
    found = []
    for query in EMBEDDER.embed([note["text"] for note in notes(10, "query")]):
        exact = np.sort(matrix @ query)[-10:]
        hits = reader.nearest(query.astype("<f4").tobytes(), where, 10)
        assert len(hits) == len(exact)
        assert {hit.episode.id for hit in hits} <= passing
        found += [hit.score >= exact[0] - 1e-4 for hit in hits]
    return sum(found) / len(found)
