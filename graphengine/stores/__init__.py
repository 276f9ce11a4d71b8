"""Where records are kept: one protocol, on SQLite or Neo4j."""

import os

from graphengine.errors import InputError
from graphengine.stores.protocol import Store

_NEO4J_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")


def open_store(
    db: str | os.PathLike[str],
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Store:
    """Open or create the store at a path or a Neo4j URL."""
    location = os.fspath(db)
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        from graphengine.stores.sqlite import SqliteStore

        return SqliteStore(location)
    if scheme.lower() not in _NEO4J_SCHEMES:
        raise InputError(
            f"'{scheme}://' is not a store that graphengine knows. "
            "Give a file path, or a Neo4j URL such as bolt://localhost:7687."
        )
    from graphengine.stores.neo4j import Neo4jStore

    return Neo4jStore(location, username=username, password=password, database=database)
