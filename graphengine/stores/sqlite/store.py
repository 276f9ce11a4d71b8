"""The store protocol on one SQLite file."""

import os
from collections.abc import Callable

from graphengine.stores.protocol import Ids, Lease, SpaceReader, SpaceWriter, T
from graphengine.stores.sqlite import jobs
from graphengine.stores.sqlite.cache import PassageCache
from graphengine.stores.sqlite.database import Database
from graphengine.stores.sqlite.reader import SqliteReader
from graphengine.stores.sqlite.writer import SqliteWriter


class SqliteStore:
    """Threads and processes may share the file. ":memory:" gives a store that no other can open."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._database = Database(os.fspath(path))
        self._cache = PassageCache()

    def __repr__(self) -> str:
        return f"SqliteStore({self._database.path!r})"

    def space(self, name: str) -> SpaceReader:
        return SqliteReader(self._database, self._cache, name)

    def write(self, name: str, work: Callable[[SpaceWriter], T]) -> T:
        with self._database.writing() as connection:
            writer = SqliteWriter(self._database, self._cache, name, connection)
            try:
                result = work(writer)
                writer.save()
            finally:
                writer.end()
        return result

    def spaces(self) -> list[str]:
        with self._database.reading() as connection:
            return [name for (name,) in connection.execute("SELECT name FROM spaces ORDER BY name")]

    def drop_space(self, name: str) -> None:
        with self._database.writing() as connection:
            SqliteWriter(self._database, self._cache, name, connection).delete_space()

    def scrub(self) -> None:
        self._database.scrub()

    def lease(self, worker: str, spaces: Ids, limit: int, seconds: float) -> Lease | None:
        # An idle worker asks often, and must not take the write lock to learn that nothing is due.
        with self._database.reading() as connection:
            if limit < 1 or not jobs.next_space(connection, worker, spaces):
                return None
        with self._database.writing() as connection:
            scope = jobs.next_space(connection, worker, spaces)
            return None if scope is None else jobs.lease(scope, worker, limit, seconds)

    def renew(self, worker: str, seconds: float) -> None:
        with self._database.reading() as connection:
            if not jobs.holds_any(connection, worker):
                return
        with self._database.writing() as connection:
            jobs.renew(connection, worker, seconds)

    def close(self) -> None:
        self._database.close()
        self._cache.clear()
