import itertools
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.service.servers import running
from tests.service.with_fakes import FakeMemory

# The full check: GRAPHENGINE_TEST_LOAD_SECONDS=60.
LOAD_SECONDS = float(os.environ.get("GRAPHENGINE_TEST_LOAD_SECONDS", "3"))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Low limits, and no worker, so a queue stays as it is."""
    flags = "--no-worker --max-body 2000 --max-queue 3 --rate-limit 100"
    with running(tmp_path_factory.mktemp("small"), "serve", *flags.split()) as server:
        yield server


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_large_body_is_refused_with_or_without_a_length(small, space):
    with small.client(small.key(space), space) as client:
        for body in (b"x" * 2001, iter([b"x" * 900] * 3)):
            response = client.post("/episodes", content=body)
            assert refusal(response) == (413, "too_large") and "2,000 bytes" in response.text


def test_a_full_queue_refuses_only_its_own_space(small, space):
    key = small.key(metrics=True)
    with small.client(key, space) as client, small.client(key, f"{space}-2") as other:
        rows = [{"text": f"Line {number}."} for number in range(4)]
        assert refusal(client.post("/episodes/batch", json=rows)) == (413, "too_large")
        before = queued_in_all(client, small)
        assert client.post("/episodes/batch", json=rows[:3]).status_code == 202
        full = client.post("/episodes", json=rows[3])
        assert refusal(full) == (429, "queue_full") and full.headers["Retry-After"]
        assert other.post("/episodes", json=rows[3]).status_code == 202
        assert client.get("/status").json()["episodes"] == 3
        assert queued_in_all(client, small) == before + 4


def queued_in_all(client, server):
    lines = client.get(f"{server.url}/metrics").text.splitlines()
    return next(float(one.split()[1]) for one in lines if one.startswith("graphengine_queued"))


def test_reads_wait_only_when_asked(small, space):
    with small.client(small.key(space), space) as client:
        added = client.post("/episodes?wait=0.05", json={"text": "holds Ada lives_in Oslo"})
        assert (added.status_code, added.json()["state"]) == (202, "queued")
        assert client.get("/facts").json()["items"] == []
        assert client.post("/search", json={"query": "Oslo"}).json()["passages"]
        assert refusal(client.get("/facts?wait=0.05")) == (409, "still_queued")


def test_those_who_wait_on_one_space_hold_up_no_other(small, space):
    with small.client(small.key(space), space) as client, ThreadPoolExecutor(60) as pool:
        client.post("/episodes", json={"text": "holds Ada lives_in Oslo"})
        waiting = [pool.submit(client.get, "/facts?wait=200") for _ in range(60)]
        with small.client(small.key("calm"), "calm") as other:
            assert {other.get("/facts").status_code for _ in range(20)} == {200}
        assert not any(one.done() for one in waiting)
        with FakeMemory(small.folder / "memory.db", space=space) as worker:
            worker.flush()
        assert {one.result().json()["items"][0]["object"] for one in waiting} == {"Oslo"}


def test_a_backlog_does_not_starve_another_space(tmp_path):
    with FakeMemory(tmp_path / "memory.db", space="busy", worker=False) as busy:
        busy.add_many(f"holds P{number} likes tea" for number in range(400))
        calm = busy.in_space("calm")
        calm.add("holds Ada lives_in Oslo")
        with running(tmp_path, "serve", keys=False):
            busy.flush(200)
            calm.flush(200)
        [fact] = calm.facts()
        assert fact.recorded_at < max(one.recorded_at for one in busy.facts())


def test_each_key_has_its_own_rate(small, space):
    with small.client(small.key(space), space) as client:
        responses = (client.get("/status") for _ in range(5000))
        count, over = next((n, one) for n, one in enumerate(responses) if one.status_code != 200)
        assert count >= 100 and refusal(over) == (429, "rate_limited")
        assert int(over.headers["Retry-After"]) >= 1
        assert client.get(f"{small.url}/healthz").status_code == 200
    assert small.client(small.key(space), space).get("/status").status_code == 200


def test_sigterm_loses_nothing(tmp_path):
    acknowledged, busy = [], threading.Event()

    def write(name):
        with server.client(space="s") as client, pytest.raises(httpx.TransportError):
            for number in itertools.count():
                row = {"text": f"holds {name} likes T{number}"}
                acknowledged.append(client.post("/episodes", json=row).json()["id"])
                if len(acknowledged) >= 60:
                    busy.set()

    with running(tmp_path, "serve", keys=False) as server, ThreadPoolExecutor(4) as pool:
        writers = pool.map(write, ["Ada", "Bo", "Cy", "Di"])
        busy.wait(120)
        server.process.terminate()
        assert server.process.wait(60) == 0
        list(writers)
    with FakeMemory(tmp_path / "memory.db", space="s") as memory:
        memory.flush()
        supported = {one for fact in memory.facts() for one in fact.episode_ids}
    assert len(acknowledged) >= 60 and supported >= set(acknowledged)


def test_a_wait_that_outlasts_sigterm_is_told_to_try_again(tmp_path):
    with (
        running(tmp_path, "serve", "--no-worker", keys=False) as server,
        server.client(space="s") as client,
        ThreadPoolExecutor(1) as pool,
    ):
        waiting = pool.submit(client.post, "/episodes?wait=300", json={"text": "Hi", "id": "hi"})
        while client.get("/episodes/hi").status_code == 404:
            time.sleep(0.05)
        server.process.terminate()
        assert refusal(waiting.result()) == (503, "stopping")
        assert server.process.wait(60) == 0


def test_sixteen_clients_get_no_errors_and_lose_nothing(tmp_path, db, space):
    names = [f"{space}/{number}" for number in range(4)]

    def mix(number):
        choose, codes, ids = random.Random(number), Counter(), []
        with server.client(key, names[number % 4]) as client:
            while time.monotonic() < deadline or not ids:
                who, town = f"P{choose.randrange(30)}", f"T{choose.randrange(30)}"
                year = choose.randrange(1990, 2025)
                said = {"text": f"starts {who} lives_in {town} from {year}"}
                method, path, body = choose.choice([
                    ("POST", "/episodes", said),
                    ("POST", "/episodes", said),
                    ("POST", "/episodes/batch", [said, {"text": f"holds {who} likes {town}"}]),
                    ("POST", "/facts", {"subject": who, "relation": "owns", "object": town}),
                    ("POST", "/search", {"query": f"{who} {town}"}),
                    ("POST", "/ask", {"question": f"Where did {who} live in {year}?"}),
                    ("POST", "/context", {"query": who}),
                    ("GET", f"/facts?as_of={year}", None),
                    ("GET", f"/timeline?subject={who}", None),
                ])  # fmt: skip
                response = client.request(method, path, json=body)
                codes[response.status_code] += 1
                if response.status_code == 202:
                    ids += response.json().get("ids") or [response.json()["id"]]
        return codes, ids

    # The server's own worker would also read the other tests' queues on the shared Neo4j.
    is_shared = "://" in db
    flags = ["--rate-limit", "0", *["--no-worker"] * is_shared]
    with (
        FakeMemory(db, space=space, worker=is_shared) as memory,
        running(tmp_path, "serve", *flags, db=db) as server,
    ):
        spaces = [memory.in_space(name) for name in names]
        key, deadline = server.key(*names), time.monotonic() + LOAD_SECONDS
        with ThreadPoolExecutor(16) as pool:
            results = list(pool.map(mix, range(16)))
        codes = sum((codes for codes, _ in results), Counter())
        assert set(codes) == {200, 202}, codes
        for name in names:
            status = server.client(key, name).post("/flush?timeout=200").json()
            assert (status["pending"], status["failed"]) == (0, 0)
        for number, (_, ids) in enumerate(results):
            assert set(ids) <= {one.id for one in spaces[number % 4].episodes()}
    print(f"{dict(codes)}, {sum(len(ids) for _, ids in results)} episodes acknowledged")
