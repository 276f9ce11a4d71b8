"""Keeps each space's queue bounded, and stops one space from taking every thread."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from graphengine.errors import LimitError
from graphengine.interfaces.service.refusals import RefusalError
from graphengine.memory import Memory

THREADS, _THREADS_A_SPACE = 256, 32


def backlog(memory: Memory) -> int:
    """`status().pending`, without the cost of counting all episodes and facts."""
    return memory._session.intake(memory.space).reader.pending()


class Queues:
    def __init__(self, memory: Memory, limit: int) -> None:
        self._memory, self._limit = memory, limit
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        # The spaces that may have a backlog, once `total` has first been asked for.
        self._watched: set[str] | None = None
        self._counting = threading.Lock()

    def turn(self, space: str) -> asyncio.Semaphore:
        """Held for a request, since one that waits for a backlog keeps its thread."""
        return self._turns.setdefault(space, asyncio.Semaphore(_THREADS_A_SPACE))

    @contextmanager
    def room(self, memory: Memory, count: int) -> Iterator[None]:
        """Around a write that queues so many episodes. Concurrent writes may overshoot a little."""
        if count > self._limit:
            raise LimitError(
                f"{count:,} episodes are more than a space's queue holds ({self._limit:,}). "
                "Send them in smaller batches."
            )
        if (pending := backlog(memory)) + count > self._limit:
            message = (
                f"This space has {pending:,} episodes waiting to be read, and the limit is "
                f"{self._limit:,}. Nothing was added. Try again later, or run more workers."
            )
            raise RefusalError(429, "queue_full", message, 5)
        yield
        if self._watched is not None:
            self._watched.add(memory.space)

    def total(self) -> int:
        """Episodes queued in spaces that had a backlog at first, or were written here since."""
        with self._counting:
            if self._watched is None:
                self._watched = set()
                self._watched.update(self._memory.spaces())
            total = 0
            for space in list(self._watched):
                # Dropped before it is counted, so that a write in between is not missed.
                self._watched.discard(space)
                if pending := backlog(self._memory.in_space(space)):
                    self._watched.add(space)
                    total += pending
            return total
