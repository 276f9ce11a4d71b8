"""Threads, processes and event loops."""

import asyncio
import inspect
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from graphengine import AsyncMemory, InputError, Memory, async_memory
from tests.fakes import HashEmbedder, RuleExtractor
from tests.memory.helpers import PATIENCE, objects

_WRITER = """
import os, sys
from tests.memory.test_concurrency import HashEmbedder, Memory, RuleExtractor, move

stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
with Memory(os.environ["WRITER_DB"], space=sys.argv[1], **stages) as memory:
    print("ready", flush=True)
    for number in range(0, 30, 2):
        move(memory, number)
    memory.flush()
"""


def move(memory, number):
    at = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)
    memory.add(f"starts Ada lives_in Town{number}", at=at, id=f"e{number}", thread=f"t{number}")


def check_moves(memory, count):
    memory.flush(PATIENCE)
    facts = memory.timeline()
    assert [(fact.object, fact.episode_ids) for fact in facts] == [
        (f"Town{number}", (f"e{number}",)) for number in range(count)
    ]
    assert [fact.invalid_at for fact in facts] == [*(fact.valid_at for fact in facts[1:]), None]
    assert memory.status().episodes == count


def test_threads_share_one_memory_and_each_reads_its_own_writes(memory):
    def write_and_read(number):
        move(memory, number)
        assert memory.timeline(object=f"Town{number}")
        assert len(memory.facts("Ada")) == 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write_and_read, [*range(20), *range(20)]))
    check_moves(memory, 20)


def test_two_processes_write_one_slot(memory, db, pytestconfig):
    with subprocess.Popen(
        [sys.executable, "-c", _WRITER, memory.space],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"WRITER_DB": db},
        stdout=subprocess.PIPE,
    ) as other:
        assert other.stdout.readline()
        for number in [*range(1, 30, 2), 28]:
            move(memory, number)
    assert other.returncode == 0
    check_moves(memory, 30)


def test_memory_works_inside_a_running_event_loop(open_memory):
    async def cell():
        with open_memory() as memory:
            memory.add("holds Ada likes tea")
            return memory.search("tea").facts

    assert objects(asyncio.run(cell())) == ["tea"]


def test_async_memory_has_every_method_with_the_same_signature():
    for name, method in inspect.getmembers(Memory, inspect.isfunction):
        if not name.startswith("_") or name == "__init__":
            twin = getattr(AsyncMemory, name)
            assert inspect.signature(twin) == inspect.signature(method), name
            assert inspect.iscoroutinefunction(twin) == (name not in ("__init__", "in_space"))


def test_the_loop_runs_while_async_memory_opens_and_waits(db, space, gate, monkeypatch):
    opened_on = []

    def opening(*arguments, **options):
        opened_on.append(threading.current_thread())
        return Memory(*arguments, **options)

    monkeypatch.setattr(async_memory, "Memory", opening)

    async def main():
        async with AsyncMemory(db, space=space, extractor=gate, embedder=HashEmbedder()) as memory:
            await memory.add("holds Ada likes tea")
            # More readers than asyncio has threads of its own.
            readers = [asyncio.create_task(memory.facts()) for _ in range(40)]
            try:
                assert await asyncio.to_thread(gate.entered.wait, PATIENCE)
                assert (await memory.status()).pending == 1
                assert not any(task.done() for task in readers)
                readers.pop().cancel()
            finally:
                gate.opened.set()
            return await asyncio.gather(*readers)

    assert [objects(facts) for facts in asyncio.run(main())] == [["tea"]] * 39
    assert len(opened_on) == 1 and opened_on != [threading.current_thread()]


def test_async_memory_needs_no_with_and_no_one_loop(db, space):
    memory = AsyncMemory(db, space=space, extractor=RuleExtractor(), embedder=HashEmbedder())
    other = memory.in_space(f"{space}-other")
    try:
        asyncio.run(other.add("holds Ada likes tea"))
        asyncio.run(other.close())
        assert [fact.space for fact in asyncio.run(other.facts())] == [other.space]
        assert asyncio.run(memory.facts()) == []
        with pytest.raises(InputError, match="empty"):
            asyncio.run(memory.add(""))
    finally:
        asyncio.run(memory.close())
