"""The lock on which a process's writers queue."""

import threading
from collections import deque
from weakref import WeakValueDictionary


class FairLock:
    """First come, first served. With a plain lock, a thread in a loop starves the others."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._queue: deque[threading.Lock] = deque()
        self._owner: int | None = None

    @property
    def is_mine(self) -> bool:
        return self._owner == threading.get_ident()

    def __enter__(self) -> None:
        ticket = threading.Lock()
        try:
            with self._guard:
                if self._queue:
                    ticket.acquire()
                self._queue.append(ticket)
            ticket.acquire()
        except BaseException:  # Ctrl-C while waiting must not leave a ticket that nobody holds.
            self._leave(ticket)
            raise
        self._owner = threading.get_ident()

    def __exit__(self, *_: object) -> None:
        self._owner = None
        self._leave(self._queue[0])

    def _leave(self, ticket: threading.Lock) -> None:
        with self._guard:
            if ticket in self._queue:
                was_first = self._queue[0] is ticket
                self._queue.remove(ticket)
                if was_first and self._queue:
                    self._queue[0].release()


_locks: WeakValueDictionary[str, FairLock] = WeakValueDictionary()
_locks_guard = threading.Lock()


def write_lock(real_path: str) -> FairLock:
    """The one lock that all of this process's stores on a file share."""
    with _locks_guard:
        return _locks.setdefault(real_path, FairLock())
