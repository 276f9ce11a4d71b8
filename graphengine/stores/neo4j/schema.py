"""Checks the server and the stored format, and sets up an empty database."""

import re

from graphengine.errors import StoreFormatError, StoreUnavailableError
from graphengine.stores.neo4j.faults import OLDEST_SERVER, PassingFault, unsupported_server
from graphengine.stores.neo4j.server import Server, Step
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import FORMAT_VERSION


def prepare(server: Server) -> None:
    try:
        # No patience yet: a wrong address should be reported at once.
        found = server.once(Step(cypher("schema.server_version"), {}))
    except PassingFault as fault:
        raise StoreUnavailableError(str(fault)) from None
    version = found[0][0] if found else "of an unknown version"
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER:
        raise unsupported_server(server.address, f"Neo4j {version}")
    formats = server.query(Step(cypher("schema.format"), {}))
    if not formats:
        server.patiently(lambda: _create(server))
    elif formats != [(FORMAT_VERSION,)]:
        raise StoreFormatError(
            f"The graph at {server.address.uri} has format {formats[0][0]!r}, and this release "
            f"reads format {FORMAT_VERSION}. Upgrade graphengine."
        )


def _create(server: Server) -> None:
    """The format is marked last, so an interrupted set-up is finished by the next opening."""
    with server.transaction() as transaction:
        transaction.commit([Step(text, {}) for text in cypher("schema.create").split(";")])
    names = [name for (name,) in server.once(Step(cypher("schema.unready_indexes"), {}))]
    server.once(Step(cypher("schema.await_indexes"), {"names": names}))
    server.once(Step(cypher("schema.set_format"), {"version": FORMAT_VERSION}), writes=True)
