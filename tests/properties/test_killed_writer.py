"""A writer that is killed at random moments loses no acknowledged episode, and doubles none."""

import random
import subprocess
import sys
import time

from graphengine.memory import Memory
from tests.fakes import HashEmbedder, RuleExtractor
from tests.properties.oracle import RELATIONS, day

# It starts again from the last id that it had acknowledged, as a client that is unsure would.
_WRITER = """
import itertools, os, sys
from graphengine.ingest import worker
from tests.properties.test_killed_writer import add, open_memory

worker._LEASE_SECONDS = 0.05
memory = open_memory(os.environ["WRITER_DB"], sys.argv[1])
for number in itertools.count(int(sys.argv[2])):
    add(memory, number)
    os.write(1, f"{number}\\n".encode())
"""


def open_memory(db, space):
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
    return Memory(db, space=space, relations=RELATIONS, **stages)


def add(memory, number):
    memory.add(f"starts Ada many_to_one Town{number}", at=day(number), id=f"e{number}")


def test_a_killed_writer_loses_and_doubles_nothing(db, space, pytestconfig, monkeypatch):
    monkeypatch.setenv("WRITER_DB", db)
    chance, last = random.Random(0), 0
    for _ in range(3):
        command = [sys.executable, "-c", _WRITER, space, str(last)]
        with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE) as writer:
            try:
                lines = [writer.stdout.readline() for _ in range(chance.randint(2, 25))]
                time.sleep(chance.uniform(0, 0.03))
            finally:
                writer.kill()
            assert all(lines), "The writer stopped by itself."
            last = int([*lines, *writer.stdout][-1])

    with open_memory(db, space) as memory:
        memory.flush(60)
        episodes, facts, status = memory.episodes(), memory.timeline(), memory.status()
        passages = memory.search("Ada", limit=len(episodes) + 1).passages
    # The last write may have committed without being acknowledged.
    assert len(episodes) in (last + 1, last + 2)
    ids = [f"e{number}" for number in range(len(episodes))]
    assert [episode.id for episode in episodes] == ids
    assert sorted(passage.episode_id for passage in passages) == sorted(ids)
    assert [(fact.object, fact.valid_at, fact.invalid_at, fact.episode_ids) for fact in facts] == [
        (f"Town{n}", day(n), day(n + 1) if id != ids[-1] else None, (id,))
        for n, id in enumerate(ids)
    ]
    assert not status.pending and not status.failed
