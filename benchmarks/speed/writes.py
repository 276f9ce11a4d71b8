"""The rows that time writes."""

import random
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.speed import fixtures
from benchmarks.speed.baselines import SENTENCE_TRANSFORMER, bare_commit
from benchmarks.speed.bench import MANY_TURNS, Bench
from benchmarks.speed.corpus import Row
from benchmarks.speed.report import Figure
from benchmarks.speed.timing import Side, in_turn
from graphengine import Memory

_SHORT_TIMELINES = 20
# After a batch, the worker looks at the queue once more before it rests.
_LAST_LOOK_SECONDS = 0.01


def ingest(bench: Bench) -> Iterator[Figure]:
    conversations = [turns[: bench.scaled(len(turns))] for turns in bench.corpus.conversations]
    adds: list[float] = []
    with bench.scratch() as place, place.open() as memory:

        def add_all(item: tuple[int, list[Row]]) -> None:
            space = memory.in_space(f"{place.space}/{item[0]}")
            (seconds,) = in_turn(bench.clock, item[1], Side(lambda turn: space.add(**turn)))
            space.flush()
            adds.extend(seconds if item[0] else ())

        embed = Side(lambda item: SENTENCE_TRANSFORMER.embed([turn["text"] for turn in item[1]]))
        # The first, short one loads the models.
        items = [*enumerate([conversations[-1][: bench.warm_up], *conversations])]
        ours, theirs = in_turn(bench.clock, items, Side(add_all), embed, warm_up=1)
    yield Figure(
        f"Ingest of {len(adds):,} turns by single `add` calls, against sentence-transformers "
        "embedding them",
        [sum(ours)],
        [sum(theirs)],
        bench.pick(3, 5),
    )
    yield Figure("`add` during that ingest", adds)


def add(bench: Bench) -> Iterator[Figure]:
    turns = [bench.corpus.turn(index) for index in range(bench.calls)]
    with bench.scratch() as place, place.open() as memory, bare_commit(place) as commit:

        def until_idle(_: Row) -> None:
            memory.flush()
            time.sleep(_LAST_LOOK_SECONDS)

        ours, theirs = bench.time(
            turns,
            Side(lambda turn: memory.add(**turn), until_idle),
            Side(lambda turn: commit(turn["text"]), until_idle),
        )
    yield Figure("`add` with the worker idle, against a bare durable commit", ours, theirs, 5)


def episode(bench: Bench) -> Iterator[Figure]:
    history, large_place = bench.history(MANY_TURNS), bench.filled(bench.turns(MANY_TURNS))
    short = bench.history(1_000)

    def add_and_read(memory: Memory, turn: Row) -> None:
        memory.add(**turn)
        memory.flush()

    with (
        large_place.open() as large,
        bench.scratch(bench.turns(1_000)) as small_place,
        small_place.open() as small,
    ):
        turns = list(history.rows(large.status().episodes, bench.calls))
        ours, theirs = bench.time(turns, *(Side(partial(add_and_read, m)) for m in (large, small)))
    measure = f"One more episode, added and read, at {history.size:,}, against at {short.size:,}"
    yield Figure(measure, ours, theirs, 1.5)


def timeline(bench: Bench) -> Iterator[Figure]:
    many, few = bench.scaled(10_000), bench.scaled(100)
    dice = random.Random(0)
    # The short side has several timelines, so that none grows by much.
    with (
        bench.filled(fixtures.timelines(1, many)).open(worker=False) as long,
        bench.scratch(fixtures.timelines(_SHORT_TIMELINES, few)) as place,
        place.open(worker=False) as short,
    ):

        def changer(memory: Memory, people: int, is_late: bool) -> Side:
            length = memory.status().episodes // people

            def add_change(call: int) -> None:
                day = dice.randrange(length) + dice.random() if is_late else length + call // people
                subject, (*fact, start) = fixtures.person(call % people), fixtures.change(day)
                # An id of its own, or a change that an earlier run made would be a no-op.
                memory.add_fact(subject, *fact, valid_at=start, id=f"{length}-{is_late}-{call}")

            return Side(add_change)

        for is_late in (False, True):
            sides = changer(long, 1, is_late), changer(short, _SHORT_TIMELINES, is_late)
            ours, theirs = bench.time([*range(bench.calls)], *sides)
            where = "at a random place in" if is_late else "at the end of"
            measure = f"One more fact {where} a timeline of {many:,} changes, against {few:,}"
            yield Figure(measure, ours, theirs, 3)
