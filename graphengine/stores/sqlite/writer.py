"""One write transaction on one space."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from graphengine.errors import StoreError
from graphengine.model.claims import Claim
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.periods import DAWN, micros
from graphengine.stores.protocol import Row
from graphengine.stores.sqlite import decode, jobs
from graphengine.stores.sqlite.bands import EXPIRED
from graphengine.stores.sqlite.cache import PassageCache
from graphengine.stores.sqlite.changes import Changes
from graphengine.stores.sqlite.database import Database
from graphengine.stores.sqlite.faults import FAULTS, explained
from graphengine.stores.sqlite.reader import SqliteReader
from graphengine.stores.sqlite.sql import Scope

Version = Claim | Link | Fact | Evidence


def _key(row: Version) -> tuple[str, str, tuple[str, ...]]:
    """Its table, and the condition and values that find it among those recorded with it."""
    if isinstance(row, Evidence):
        condition = "fact_id = ? AND role = ? AND claim_id = ?"
        return "evidence", condition, (row.fact_id, row.role, row.claim_id)
    if isinstance(row, Link):
        return "links", "mention_id = ?", (row.mention.id,)
    return "claims" if isinstance(row, Claim) else "facts", "id = ?", (row.id,)


class SqliteWriter(SqliteReader):
    def __init__(
        self, database: Database, cache: PassageCache, name: str, connection: sqlite3.Connection
    ) -> None:
        super().__init__(database, cache, name)
        state = "number, last_time, serial, erasures, generation"
        number, last, *counters = (
            connection.execute(f"SELECT {state} FROM spaces WHERE name = ?", (name,)).fetchall()
            or connection.execute(
                f"INSERT INTO spaces (name) VALUES (?) RETURNING {state}", (name,)
            ).fetchall()
        )[0]
        self._own = Scope(connection, number, name)
        self._changes = Changes(self._own, *counters)
        self._time = self._last = max(jobs.clock(), (DAWN if last is None else last) + 1)
        self._is_open = True

    @contextmanager
    def _scope(self) -> Iterator[Scope]:
        # After some faults SQLite rolls back by itself, and would commit each later statement.
        if not (self._is_open and self._own.connection.in_transaction):
            raise StoreError("This transaction has ended. Start another write.")
        try:
            yield self._own
        except FAULTS as fault:
            raise explained(fault, self._database.path) from fault

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._scope() as scope:
            self.save(with_time=False)
            yield scope.connection

    def save(self, *, with_time: bool = True) -> None:
        changes = self._changes
        with self._scope() as scope:
            scope.connection.execute(
                "UPDATE spaces SET last_time = coalesce(?1, last_time), serial = ?2, erasures = ?3,"
                " generation = ?4 WHERE number = ?5"
                " AND (?1 IS NOT NULL OR (serial, erasures, generation) != (?2, ?3, ?4))",
                (
                    self._last if with_time else None,
                    *(changes.serial, changes.erasures, changes.generation, scope.number),
                ),
            )

    def end(self) -> None:
        self._is_open = False

    @property
    def time(self) -> datetime:
        return decode.system_time(self._time)

    def carry_time(self, moment: datetime) -> None:
        self._last = max(self._last, micros(moment))

    def insert(self, rows: Iterable[Row]) -> None:
        with self._scope():
            self._changes.insert(rows)

    def expire(self, rows: Iterable[Version]) -> None:
        with self._scope() as scope:
            for row in rows:
                table, condition, key = _key(row)
                band = f", band = {EXPIRED}" if isinstance(row, Claim | Fact) else ""
                scope.connection.execute(
                    f"UPDATE {table} SET expired = ?{band}"
                    f" WHERE space = ? AND recorded = ? AND {condition}",
                    (self._time, scope.number, micros(row.recorded_at), *key),
                )

    def delete(self, rows: Iterable[Version]) -> None:
        with self._scope() as scope:
            for row in rows:
                table, condition, key = _key(row)
                scope.connection.execute(
                    f"DELETE FROM {table} WHERE space = ? AND recorded = ? AND {condition}",
                    (scope.number, micros(row.recorded_at), *key),
                )

    def delete_episodes(self, episode_ids: Collection[str]) -> None:
        with self._scope():
            self._changes.erase_episodes(episode_ids, text_only=False)

    def erase_text(self, episode_ids: Collection[str]) -> None:
        with self._scope():
            self._changes.erase_episodes(episode_ids, text_only=True)

    def delete_vectors(self) -> None:
        with self._scope():
            self._changes.delete_vectors()

    def delete_space(self) -> None:
        with self._scope():
            self._changes.delete_space()

    def finish(self, worker: str, episode_ids: Collection[str]) -> set[str]:
        with self._scope() as scope:
            return jobs.finish(scope, worker, episode_ids)
