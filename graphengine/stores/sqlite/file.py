"""Opening the file: whether it is ours, and creating it if it is new."""

import os
import sqlite3
import time
from pathlib import Path

from graphengine.errors import InputError, StoreError, StoreFormatError
from graphengine.stores.protocol import FORMAT_VERSION
from graphengine.stores.sqlite.faults import not_ours, primary_code, read_only

APPLICATION_ID = int.from_bytes(b"grEn")
BUSY_SECONDS = 60.0
IN_MEMORY = ":memory:"


def checked_path(path: str) -> str:
    """The absolute path, so that connections opened after a change of folder find the same file."""
    if not path or "\0" in path:
        raise InputError(f"{path!r} is not a path. Name a file, such as 'memory.db'.")
    real = os.path.realpath(os.path.expanduser(path))
    folder = os.path.dirname(real)
    if not os.path.isdir(folder):
        raise StoreError(f"The folder {folder} does not exist. Create it, or give another path.")
    if os.path.isdir(real):
        raise StoreError(f"{real} is a folder. Name a file in it, such as 'memory.db'.")
    if os.path.exists(real):
        # SQLite takes a file of one byte for an empty one, and would overwrite it.
        if os.path.getsize(real) == 1 or not os.path.isfile(real):
            raise not_ours(real)
        if not os.access(real, os.W_OK):
            raise read_only(real)
    return real


def connect(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
    )
    try:
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            "PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864;"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def prepare(connection: sqlite3.Connection, path: str) -> None:
    """Check the format, or create it. Several processes may do this at once."""
    is_new = _is_new(connection, path)
    _use_wal(connection)
    if is_new:
        connection.execute("BEGIN IMMEDIATE")
        if _is_new(connection, path):
            _create(connection)
        connection.execute("COMMIT")


def _is_new(connection: sqlite3.Connection, path: str) -> bool:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return True
    if application != APPLICATION_ID:
        raise not_ours(path)
    if version > FORMAT_VERSION:
        raise StoreFormatError(
            f"{path} has format version {version}, which is newer than this release reads "
            f"({FORMAT_VERSION}). Upgrade graphengine."
        )
    return False


def _use_wal(connection: sqlite3.Connection) -> None:
    # This is the one statement that does not wait for a lock by itself.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as fault:
            if primary_code(fault) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _create(connection: sqlite3.Connection) -> None:
    # `executescript` would commit first, and so give up the lock.
    statement = ""
    for line in Path(__file__).with_name("schema.sql").read_text("utf-8").splitlines(True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
