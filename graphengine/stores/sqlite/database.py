"""Connections and transactions: one writer, and a pool of readers that never wait for it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from graphengine.errors import StoreError, StoreUnavailableError
from graphengine.stores.sqlite.faults import FAULTS, explained
from graphengine.stores.sqlite.file import IN_MEMORY, checked_path, connect, prepare
from graphengine.stores.sqlite.locks import FairLock, write_lock

_IDLE_READERS = 8
# Otherwise each statement of a large write copies the pages that it changes to a temporary file.
_JOURNALS_IN_MEMORY = "PRAGMA temp_store = MEMORY"


class Database:
    def __init__(self, path: str) -> None:
        self._in_memory = path == IN_MEMORY
        self.path = path if self._in_memory else checked_path(path)
        self._lock = FairLock() if self._in_memory else write_lock(self.path)
        self._readers: list[sqlite3.Connection] = []
        self._readers_guard = threading.Lock()
        self._closed = False
        self._changes_at_begin = 0
        try:
            self._writer = connect(self.path)
            try:
                prepare(self._writer, self.path)
                self._writer.execute(_JOURNALS_IN_MEMORY)
            except BaseException:
                self._writer.close()
                raise
        except FAULTS as fault:
            raise explained(fault, self.path) from fault

    def is_writing(self, connection: sqlite3.Connection) -> bool:
        """Whether the connection may see rows that are not committed yet."""
        return connection is self._writer and connection.total_changes != self._changes_at_begin

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One snapshot, taken at the first query."""
        if self._in_memory:
            # Memory has no WAL, so its one connection is shared.
            if self._lock.is_mine:
                yield self._writer
            else:
                with self.writing() as connection:
                    yield connection
            return
        try:
            connection = self._take_reader()
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                self._return_reader(connection)
        except FAULTS as fault:
            raise explained(fault, self.path) from fault

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One durable transaction, undone by any exception."""
        with self._alone() as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
                self._changes_at_begin = connection.total_changes
                yield connection
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def scrub(self) -> None:
        with self._alone() as connection:
            # FTS5 only marks a deleted entry, until its segments are merged.
            connection.execute("INSERT INTO chunk_index (chunk_index) VALUES ('optimize')")
            # `secure_delete` misses the copies that a page keeps of rows moved to another page.
            connection.execute("PRAGMA temp_store = DEFAULT")  # The copy may not fit in memory.
            try:
                connection.execute("VACUUM")
            finally:
                connection.execute(_JOURNALS_IN_MEMORY)
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreUnavailableError(
                    f"The rows are erased, but another program is reading {self.path}, so their "
                    "bytes are still in its log. They go once every program has closed the file."
                )

    def close(self) -> None:
        if self._closed:
            return
        self._refuse_nesting()
        with self._lock, self._readers_guard:
            self._closed = True
            while self._readers:
                self._readers.pop().close()
            self._writer.close()

    @contextmanager
    def _alone(self) -> Iterator[sqlite3.Connection]:
        self._refuse_nesting()
        with self._lock:
            self._refuse_closed()
            try:
                yield self._writer
            except (sqlite3.Error, UnicodeEncodeError) as fault:
                raise explained(fault, self.path) from fault

    def _take_reader(self) -> sqlite3.Connection:
        with self._readers_guard:
            self._refuse_closed()
            if self._readers:
                return self._readers.pop()
        return connect(self.path)

    def _return_reader(self, connection: sqlite3.Connection) -> None:
        connection.rollback()
        with self._readers_guard:
            if not self._closed and len(self._readers) < _IDLE_READERS:
                self._readers.append(connection)
                return
        connection.close()

    def _refuse_closed(self) -> None:
        if self._closed:
            raise StoreError(f"The store at {self.path} is closed. Open it again.")

    def _refuse_nesting(self) -> None:
        if self._lock.is_mine:
            raise StoreError("This thread is inside a write to the store. Finish that one first.")
