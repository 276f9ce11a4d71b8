"""The rows that need a new process: cold starts, and memory."""

import multiprocessing
import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed.bench import MANY_TURNS, Bench, Place
from benchmarks.speed.corpus import Row
from benchmarks.speed.report import Figure
from benchmarks.speed.timing import Clock, Side, in_turn


def cold(bench: Bench) -> Iterator[Figure]:
    if bench.url:
        return
    with bench.scratch() as place:
        with place.open() as memory:
            memory.add("I live in Berlin.", at="2025-01-10")
            memory.add("We moved to Lisbon last weekend.", at="2025-03-04")
            memory.flush()
        flags = "--db", place.db, "--space", place.space

        def compare(command: list[str], modules: str, runs: int) -> list[list[float]]:
            ours = Side(lambda _: _python("-m", "graphengine", *command, *flags, prints="Lisbon"))
            theirs = Side(lambda _: _python("-c", f"import {modules}"))
            ours.call(None)  # It compiles the package, as installing it would.
            return in_turn(bench.clock, range(max(runs, 1)), ours, theirs)

        yield Figure(
            "`graphengine facts` from a cold start, against importing pydantic and numpy",
            *compare(["facts"], "pydantic, numpy", bench.samples // 5),
            limit=3,
        )
        yield Figure(
            "`graphengine ask` answered from the graph, from a cold start, against importing "
            "sentence-transformers",
            *compare(["ask", "Where do I live?"], "sentence_transformers", bench.samples // 30),
            limit=1,
        )
        with place.open() as memory:
            memory.add("any good running routes round here? bored of mine", at="2025-04-12")
            memory.flush()
        yield Figure(
            "The same `graphengine ask` when other text makes it load the reader",
            *compare(["ask", "Where do I live?"], "sentence_transformers", bench.samples // 30),
        )


def _python(*arguments: str, prints: str = "") -> None:
    variables = {key: value for key, value in os.environ.items() if "DONTWRITEBYTECODE" not in key}
    done = subprocess.run(
        [sys.executable, *arguments], env=variables, capture_output=True, text=True, check=False
    )
    if done.returncode or prints not in done.stdout:
        raise RuntimeError(f"python {' '.join(arguments)} gave: {done.stdout}{done.stderr}")


def footprint(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(MANY_TURNS), bench.filled(bench.turns(MANY_TURNS))
    with place.open(worker=False) as memory:
        episodes = memory.status().episodes
    turns = list(history.rows(episodes, bench.samples))
    questions = bench.corpus.questions(max(bench.samples // 10, 1))
    peak = _in_new_process(_use, place, turns, questions, history.said_at(history.size // 2))
    measure = f"Peak memory of a process that adds, searches and asks at {history.size:,} passages"
    yield Figure(measure, [peak], unit="bytes")
    if not bench.url:
        size = os.path.getsize(place.db) / (episodes + len(turns))
        yield Figure("On disk for each episode, with its vector and facts", [size], unit="bytes")


def _use(place: Place, turns: list[Row], questions: list[str], as_of: datetime) -> int:
    with place.open() as memory:
        memory.add_many(turns)
        for question in questions:
            memory.search(question, as_of=as_of)
            memory.ask(question)
    return _peak_bytes()


def long(bench: Bench) -> Iterator[Figure]:
    if bench.url:
        return
    sizes = bench.scaled(1_000_000), bench.scaled(100_000)
    for kind, has_stops in (("prose", True), ("words with no punctuation", False)):
        costs = []
        for size in sizes:
            with bench.scratch() as place:
                text = _document(bench, size, has_stops)
                costs.append(_in_new_process(_add_document, place, text, bench.clock))
        (seconds, growth), (less_seconds, less_growth) = costs
        measure = f"an episode of {sizes[0]:,} bytes of {kind}, against {sizes[1]:,}"
        yield Figure(f"Time to add and read {measure}", [seconds], [less_seconds])
        yield Figure(f"Rise in peak memory for {measure}", [growth], [less_growth], unit="bytes")


def _document(bench: Bench, size: int, has_stops: bool) -> str:
    """The turns, end to end. Each lap skips other words, since a repeat is parsed only once."""
    words = " ".join(turn["text"] for turn in bench.corpus.turns).split()
    text, laps = "", count()
    while len(text) < size:
        lap = next(laps)
        more = " ".join(word for i, word in enumerate(words) if not lap or (i + lap) % 9)
        text += " " + (more if has_stops else re.sub(r"[^\w ]", "", more))
    return text.encode()[:size].decode(errors="ignore")


def _add_document(place: Place, text: str, clock: Clock) -> tuple[float, int]:
    with place.open() as memory:
        memory.add("I keep bees in Ghent, and this sentence loads the models.")
        memory.flush()
        before, began = _peak_bytes(), clock()
        memory.add(text)
        memory.flush()
        if failures := memory.status().failed:
            raise RuntimeError(f"The long episode was not read: {failures}")
        return clock() - began, _peak_bytes() - before


def _in_new_process(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _peak_bytes() -> int:
    # On Linux, `ru_maxrss` starts at the parent's peak.
    status = Path("/proc/self/status")
    if status.exists():
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
