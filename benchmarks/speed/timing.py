"""Times calls in turn with their baseline, so that other load on the machine hits both alike."""

import resource
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Clock = Callable[[], float]


class Side(NamedTuple):
    """`call` is timed. `before` runs first, with the same item, and is not."""

    call: Callable[[Any], object]
    before: Callable[[Any], object] = lambda item: None


def cpu_clock() -> float:
    """The CPU seconds of this process and its finished children. A server's are not among them."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def in_turn(
    clock: Clock, items: Sequence[Any], *sides: Side, block: int = 1, warm_up: int = 0
) -> list[list[float]]:
    """Each side's seconds for each item, but for the first `warm_up` items.

    The sides take `block` items at a go, and take turns to be first.
    """
    seconds: list[list[float]] = [[] for _ in sides]
    turns = list(zip(sides, seconds, strict=True))
    for first in range(0, len(items), block):
        for side, taken in turns:
            for item in items[first : first + block]:
                side.before(item)
                began = clock()
                side.call(item)
                taken.append(clock() - began)
        turns.reverse()
    return [taken[warm_up:] for taken in seconds]
