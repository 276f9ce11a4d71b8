"""Four worker processes share a queue, while one is killed and the server goes away once.

The outage is a cut relay. With GRAPHENGINE_TEST_FULL=1 there are 2,000 episodes, and the test
starts and restarts a server of its own.
"""

import os
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from graphengine import Memory
from tests.fakes import HashEmbedder, RuleExtractor
from tests.stores.records import day

IS_FULL = bool(os.environ.get("GRAPHENGINE_TEST_FULL"))
EPISODES = 2_000 if IS_FULL else 120
ROOT = Path(__file__).parents[2]

WORKER = """
import os, sys, time
from graphengine import Memory
from graphengine.ingest import worker
from graphengine.stores.neo4j.writer import Neo4jWriter
from tests.fakes import HashEmbedder, RuleExtractor

role, *spaces = sys.argv[1:]
if not os.environ.get("GRAPHENGINE_TEST_FULL"):
    worker._BATCH_EPISODES, worker._LEASE_SECONDS, worker._RENEW_SECONDS = 10, 3.0, 1.0
if role == "doomed":
    def hang(writer):
        print("holding a lease and a lock", flush=True)
        time.sleep(600)
    Neo4jWriter.commit = hang
with Memory(os.environ["URL"], extractor=RuleExtractor(), embedder=HashEmbedder(),
            space=spaces[0]) as memory:
    for name in spaces:
        memory.in_space(name)
    sys.stdin.read()
"""


@pytest.fixture
def server(request, tmp_path):
    """A URL, and a function that takes the server away and brings it back."""
    if not IS_FULL:
        relay = request.getfixturevalue("relay")
        yield relay.url, lambda: (relay.cut(), time.sleep(0.5), relay.mend())
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    settings = {"GRAPHENGINE_NEO4J_HOME": str(tmp_path), "GRAPHENGINE_NEO4J_PORT": port}

    def run_neo4j(verb):
        command = [ROOT / "docker" / "run-neo4j", verb]
        return subprocess.check_output(command, env=os.environ | settings, text=True).strip()

    yield run_neo4j("start"), lambda: run_neo4j("restart")
    run_neo4j("stop")


def story(count, seed):
    """Changes of home and of pets, which arrive out of order."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        kind = chance.choice(["starts", "starts", "holds", "ends"])
        relation = chance.choice(["lives_in", "has_pet"])
        text = f"{kind} P{chance.randrange(8)} {relation} V{chance.randrange(5)}"
        rows.append({"text": text, "id": f"e{number}", "at": day(number), "seq": number})
    chance.shuffle(rows)
    return rows


def timeline(memory):
    return [
        (fact.subject, fact.relation, fact.object, fact.valid_at, fact.invalid_at, fact.episode_ids)
        for fact in memory.timeline()
    ]


def test_the_timelines_equal_those_of_a_quiet_run(server, space):
    url, outage = server
    shared, *own = names = [f"{space} {number}" for number in range(5)]
    stories = {name: story(EPISODES // 8, seed) for seed, name in enumerate(own)}
    stories[shared] = story(EPISODES // 2, "shared")
    workers = []

    def start(role):
        command = [sys.executable, "-c", WORKER, role, *names]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        workers.append(subprocess.Popen(command, cwd=ROOT, env=os.environ | {"URL": url}, **pipes))
        return workers[-1]

    with Memory(url, space=shared, worker=False) as memory:
        handles = {name: memory.in_space(name) for name in names}
        try:
            for name, rows in stories.items():
                handles[name].add_many(rows[::2])
            doomed = start("doomed")
            assert doomed.stdout.readline() == b"holding a lease and a lock\n"
            for _ in range(3):
                start("healthy")
            doomed.kill()
            while not any(handle.timeline(wait=0) for handle in handles.values()):
                time.sleep(0.1)
            for name, rows in stories.items():
                handles[name].add_many(rows[1::2])
            outage()
            for handle in handles.values():
                handle.flush(timeout=600)
            assert [worker.poll() for worker in workers[1:]] == [None] * 3
        finally:
            for worker in workers:
                worker.kill()
                worker.communicate()
        with Memory(":memory:", extractor=RuleExtractor(), embedder=HashEmbedder()) as quiet:
            for name, rows in stories.items():
                quiet.in_space(name).add_many(rows)
                assert timeline(handles[name]) == timeline(quiet.in_space(name)) != []
                status = handles[name].status()
                assert (status.episodes, status.pending, status.failed) == (len(rows), 0, 0)
