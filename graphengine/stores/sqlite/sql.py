"""Building queries. Values only ever reach SQLite as parameters."""

import json
import sqlite3
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from graphengine.model.periods import DOOM, micros

SERIAL_BITS = 36

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Scope(NamedTuple):
    """One space, inside one transaction. A space that was never written has the number 0."""

    connection: sqlite3.Connection
    number: int
    name: str

    @property
    def numbers(self) -> tuple[int, int]:
        """Its rows' numbers lie strictly between these."""
        return self.number << SERIAL_BITS, (self.number + 1) << SERIAL_BITS


class Query:
    """The parameters of one statement, and the conditions that use them. `?1` is the space."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._values: list[object] = [scope.number]

    def bind(self, value: object) -> str:
        self._values.append(value)
        return f"?{len(self._values)}"

    def rows(self, statement: str) -> list[Any]:
        return self.scope.connection.execute(statement, self._values).fetchall()

    def column(self, statement: str) -> list[Any]:
        return [row[0] for row in self.rows(statement)]

    def each(self, values: Collection[str] | Collection[int]) -> str:
        """A SELECT of the values, in a column named `value`, however many there are."""
        plain = to_json(list(values))
        if "\\u0000" not in plain:
            return f"SELECT value FROM json_each({self.bind(plain)})"
        # SQLite's JSON reader ends a string at a NUL.
        odd = {value for value in values if "\0" in str(value)}
        rest = self.bind(to_json([value for value in values if value not in odd]))
        listed = ", ".join(f"({self.bind(value)})" for value in odd)
        extra = f" UNION ALL VALUES {listed}" if odd else ""
        return f"SELECT value FROM json_each({rest}){extra}"

    def among(self, column: str, values: Collection[str] | Collection[int]) -> str:
        if len(values) == 1:
            return f"{column} = {self.bind(next(iter(values)))}"
        return f"{column} IN ({self.each(values)})"

    def matches(self, table: str, **columns: Collection[str] | None) -> list[str]:
        """A condition for each column that is filtered."""
        return [
            self.among(f"{table}.{column}", values)
            for column, values in columns.items()
            if values is not None
        ]

    def known(self, table: str, known_at: datetime | None, history: bool = False) -> list[str]:
        """The conditions on system time."""
        if known_at is None:
            return [] if history else [f"{table}.expired = {DOOM}"]
        moment = self.bind(micros(known_at))
        recorded = f"{table}.recorded <= {moment}"
        return [recorded] if history else [recorded, f"{table}.expired > {moment}"]

    def page(self, limit: int | None, offset: int = 0) -> str:
        most = -1 if limit is None else max(0, min(limit, DOOM))
        return f"LIMIT {self.bind(most)} OFFSET {self.bind(min(offset, DOOM))}"


def all_of(conditions: list[str]) -> str:
    return " AND ".join(conditions) or "1"


def order_by(columns: tuple[str, ...], descending: bool) -> str:
    return "ORDER BY " + ", ".join(f"{name} DESC" if descending else name for name in columns)


def horizon(known_at: datetime | None) -> int:
    """The last system time that a read sees: an expiry after it has not happened yet."""
    return DOOM - 1 if known_at is None else micros(known_at)
