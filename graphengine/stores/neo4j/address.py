"""Where the server is and how to sign in, with the password kept out of all that is shown."""

import os
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from graphengine.errors import InputError


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None


def parse_address(
    url: str, username: str | None, password: str | None, database: str | None
) -> Address:
    """Each part comes from its argument, or else the URL, or else the environment."""
    scheme, _, rest = url.partition("://")
    # Split by hand: a pasted password may hold "/", "?" or "#".
    credentials, _, location = rest.rpartition("@")
    name, _, secret = credentials.partition(":")
    try:
        parts = urlsplit(f"//{location}")
        is_valid = bool(parts.hostname) and parts.port != 0 and not parts.fragment
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(
            "The Neo4j URL has no usable host and port. "
            "Write it like bolt://user:password@localhost:7687."
        )
    return Address(
        uri=f"{scheme.lower()}://{parts.netloc}" + (f"?{parts.query}" if parts.query else ""),
        username=username or unquote(name) or os.environ.get("NEO4J_USERNAME") or "neo4j",
        password=password or unquote(secret) or os.environ.get("NEO4J_PASSWORD") or None,
        database=(
            database or unquote(parts.path.strip("/")) or os.environ.get("NEO4J_DATABASE") or None
        ),
    )
