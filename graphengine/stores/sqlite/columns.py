"""A table's rows as numpy arrays that can grow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphengine.stores.sqlite.sql import Scope

Array = NDArray[Any]


def integers(listed: str | None) -> Array:
    """Parse the result of `group_concat`: much faster than fetching a row for each."""
    return np.fromstring(listed or "", dtype=np.int64, sep=",")


def stored_numbers(scope: Scope, table: str, index: str, key: str) -> Array:
    """The numbers of the space's rows, from an index that is far smaller than the table."""
    statement = (
        f"SELECT group_concat(number) FROM {table} INDEXED BY {index} WHERE {key} > ? AND {key} < ?"
    )
    return integers(scope.connection.execute(statement, scope.numbers).fetchone()[0])


class Columns:
    """Arrays of one length, with room at the end, so that appending a row does not copy them."""

    def __init__(self, *names: str) -> None:
        self._arrays: dict[str, Array] = {name: np.empty(0, np.int64) for name in names}
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name][: self._length]

    @property
    def size(self) -> int:
        """The bytes in use. The room at the end takes no memory until it is written."""
        return sum(self[name].nbytes for name in self._arrays)

    def append(self, expected: int = 0, **columns: Array) -> None:
        """`expected` is how many rows are about to come, these included."""
        length = self._length + len(columns["number"])
        for name, values in columns.items():
            if length > len(self._arrays[name]) or not self._length:
                room = max(length, self._length + expected) * 3 // 2 + 16
                grown = np.empty((room, *values.shape[1:]), values.dtype)
                if self._length:
                    grown[: self._length] = self[name]
                self._arrays[name] = grown
            self._arrays[name][self._length : length] = values
        self._length = length

    def keep(self, numbers: Array) -> None:
        """Drop the rows with any other number, in place and in order."""
        kept = np.flatnonzero(np.isin(self["number"], numbers))
        first_moved = int(np.searchsorted(kept - np.arange(len(kept)), 1))
        for array in self._arrays.values():
            for start in range(first_moved, len(kept), 4096):
                block = kept[start : start + 4096]
                array[start : start + len(block)] = array[block]
        self._length = len(kept)
