"""Which spaces' passages stay in memory."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphengine.stores.sqlite.passages import Passages

MAX_BYTES = 512 * 1024 * 1024


class PassageCache:
    """The spaces searched last, up to `MAX_BYTES`. The very last stays, whatever its size."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._spaces: OrderedDict[str, Passages] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self.size = 0

    @contextmanager
    def borrow(self, name: str) -> Iterator["Passages"]:
        from graphengine.stores.sqlite.passages import Passages

        with self._guard:
            passages = self._spaces.get(name) or self._spaces.setdefault(name, Passages())
            self._spaces.move_to_end(name)
        with passages.lock:
            try:
                yield passages
            except BaseException:
                passages.discard()
                raise
            finally:
                self._account(name, passages)

    def _account(self, name: str, passages: "Passages") -> None:
        size = passages.size
        with self._guard:
            if self._spaces.get(name) is passages:
                self.size += size - self._sizes.get(name, 0)
                self._sizes[name] = size
            while self.size > MAX_BYTES and len(self._spaces) > 1:
                oldest, _ = self._spaces.popitem(last=False)
                self.size -= self._sizes.pop(oldest, 0)

    def clear(self) -> None:
        with self._guard:
            self._spaces.clear()
            self._sizes.clear()
            self.size = 0
