"""The embedded store: one SQLite file."""

from graphengine.stores.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
