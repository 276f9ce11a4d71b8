"""One space, and the way that statements reach it: each alone, or inside a transaction."""

from collections.abc import Callable
from typing import Any

from graphengine.model.periods import DOOM
from graphengine.stores.neo4j.keys import Keys
from graphengine.stores.neo4j.server import Rows, Step


class Scope:
    def __init__(self, name: str, send: Callable[[Step], Rows], *, is_writing: bool) -> None:
        self.name, self.keys, self.is_writing = name, Keys(name), is_writing
        self._send = send

    def step(self, statement: str, **parameters: Any) -> Step:
        return Step(statement, {"space": self.keys.space, "never": DOOM, **parameters})

    def query(self, statement: str, **parameters: Any) -> Rows:
        return _whole(self._send(self.step(statement, **parameters)))

    def collected(self, statement: str, **parameters: Any) -> Rows:
        """For a statement that returns its rows as one list. The driver is slow for each row."""
        [(rows,)] = self._send(self.step(statement, **parameters))
        return _whole(rows)


def _whole(rows: Rows) -> Rows:
    """Reads take no snapshot, so a row that is being erased can come back with no properties."""
    return [row for row in rows if row[0] is not None]


def row_limit(limit: int | None) -> int:
    """A value for LIMIT or SKIP. The server sorts with 32-bit counts."""
    most = 2**30 - 1
    return most if limit is None else max(0, min(limit, most))
