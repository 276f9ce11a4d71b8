"""The rows that time reads."""

import random
import statistics
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import numpy as np

from benchmarks.speed import fixtures
from benchmarks.speed.baselines import PlainHybrid, plain_hybrid
from benchmarks.speed.bench import MANY_TURNS, READ_TURNS, Bench, say
from benchmarks.speed.corpus import History
from benchmarks.speed.report import Figure
from benchmarks.speed.timing import Side, in_turn
from graphengine import Memory, Period
from graphengine.language.embedding import default_embedder, unit_vectors
from graphengine.stores import open_store
from graphengine.stores.protocol import EpisodeFilter

# Each side's threads spin for a while after a call, and would slow the other's next one.
_BLOCK = 10
_KEPT = (0.6, 0.1, 0.01)
_TOP = 10


def _hybrid(bench: Bench, size: int) -> PlainHybrid:
    return plain_hybrid(bench.file(bench.turns(size)))


def _keeping(history: History, share: float) -> datetime:
    return history.said_at(round(share * history.size))


def search(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(READ_TURNS), bench.filled(bench.turns(READ_TURNS))
    hybrid, questions = _hybrid(bench, READ_TURNS), bench.corpus.questions(bench.calls)
    with place.open() as memory:
        ours, theirs = bench.time(questions, Side(memory.search), Side(hybrid.search), block=_BLOCK)
    measure = f"`search` at {history.size:,} passages, against the plain hybrid"
    yield Figure(measure, ours, theirs, bench.pick(1, 3))


def as_of(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(MANY_TURNS), bench.filled(bench.turns(MANY_TURNS))
    hybrid, questions = _hybrid(bench, MANY_TURNS), bench.corpus.questions(bench.calls * len(_KEPT))
    default_embedder().embed(questions[:1])
    with place.open() as memory:
        (first,) = in_turn(bench.clock, questions[:1], Side(memory.search))
        yield Figure(f"The first `search` after opening, at {history.size:,} passages", first)
        for number, share in enumerate(_KEPT):
            moment = _keeping(history, share)
            sides = (Side(partial(one.search, as_of=moment)) for one in (memory, hybrid))
            ours, theirs = bench.time(questions[number :: len(_KEPT)], *sides, block=_BLOCK)
            yield Figure(
                f"`search` at {history.size:,} passages with an `as_of` that keeps {share:.0%}, "
                "against the plain hybrid",
                ours,
                theirs,
                None if number else bench.pick(0.5, 3),
            )


def after_add(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(MANY_TURNS), bench.filled(bench.turns(MANY_TURNS))
    questions = bench.corpus.questions(bench.calls)
    with place.open() as memory:
        turns = history.rows(memory.status().episodes, 2 * bench.calls)

        def add_and_read(_: str) -> None:
            memory.add(**next(turns))
            memory.flush()

        ours, quiet = bench.time(questions, Side(memory.search, add_and_read), Side(memory.search))
        (waiting,) = bench.time(questions, Side(memory.search, lambda _: memory.add(**next(turns))))
    measure = f"`search` right after an `add` at {history.size:,} passages"
    yield Figure(f"{measure}, extraction aside, against a quiet one", ours, quiet, 2)
    yield Figure(f"{measure}, with the wait for its extraction", waiting)


def facts(bench: Bench) -> Iterator[Figure]:
    many, few = bench.scaled(bench.pick(1_000_000, 200_000)), bench.scaled(10_000)
    moment = datetime(fixtures.FIRST_YEAR + 4, 6, 1, tzinfo=UTC)

    def look_up(memory: Memory, size: int, share: float) -> None:
        name = fixtures.person(int(share * (size // fixtures.FACTS_EACH)))
        if len(memory.facts(name, as_of=moment)) != 2:
            raise RuntimeError(f"{name} should have one home and one employer.")

    dice = random.Random(0)
    with (
        bench.filled(fixtures.graph(many)).open() as large,
        bench.filled(fixtures.graph(few)).open() as small,
    ):
        sides = Side(partial(look_up, large, many)), Side(partial(look_up, small, few))
        ours, theirs = bench.time([dice.random() for _ in range(5 * bench.calls)], *sides)
    sizes = f"{bench.scaled(1_000_000):,} facts (Neo4j: {bench.scaled(200_000):,})"
    yield Figure(f"`facts(subject, as_of=…)` at {sizes}, against {few:,}", ours, theirs, 2)


def spaces(bench: Bench) -> Iterator[Figure]:
    if bench.url and not bench.spare_url:
        say("The row 'spaces' is left out for Neo4j: its baseline needs --spare-neo4j.")
        return
    count = bench.scaled(1_000)
    with (
        bench.filled(bench.crowd(count)).open() as among,
        bench.filled(bench.crowd(1), bench.spare_url).open() as alone,
    ):
        questions = bench.corpus.questions(bench.calls)
        for question in questions * 3 if bench.url else ():
            alone.search(question)  # The spare server has had no other rows to warm up on.
        ours, theirs = bench.time(questions, Side(among.search), Side(alone.search))
    measure = f"`search` in one small space among {count:,}, against alone"
    yield Figure(measure, ours, theirs, bench.pick(1.5, 2))


def ask(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(READ_TURNS), bench.filled(bench.turns(READ_TURNS))
    with place.open() as memory:
        reading, plain = bench.time(
            bench.corpus.questions(bench.warm_up + max(bench.samples // 2, 1)),
            Side(memory.ask),
            Side(partial(memory.ask, reader=False)),
        )
    yield Figure(f"`ask` at {history.size:,} passages, with the reader", reading)
    yield Figure(f"`ask` at {history.size:,} passages, without the reader", plain)


def recall(bench: Bench) -> Iterator[Figure]:
    history, place = bench.history(MANY_TURNS), bench.filled(bench.turns(MANY_TURNS))
    hybrid = _hybrid(bench, MANY_TURNS)
    vectors = unit_vectors(default_embedder(), bench.corpus.questions(max(bench.samples // 2, 1)))
    with closing(open_store(place.db)) as store:
        for share in (1.0, *_KEPT):
            moment = _keeping(history, share)
            where = EpisodeFilter(as_of=Period.instant(moment) if share < 1 else None)
            # The file and the server each gain turns of their own in other rows.
            is_kept = hybrid.said < moment.timestamp()
            found = []
            for vector in vectors:
                exact = np.sort((hybrid.matrix @ np.frombuffer(vector, "<f4"))[is_kept])[-_TOP:]
                hits = store.space(place.space).nearest(vector, where, _TOP)
                close = sum(hit.score >= exact[0] - 1e-4 for hit in hits) if len(exact) else 0
                found.append(min(close / len(exact), 1) if len(exact) else 1)
            kept = f"an `as_of` that keeps {share:.0%}" if share < 1 else "no time filter"
            measure = f"Of the exact ten nearest among {history.size:,}, found with {kept}"
            yield Figure(measure, [statistics.fmean(found)], unit="share")
