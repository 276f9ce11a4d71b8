"""Every row of a space, a page at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphengine.errors import InputError
from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.stores.protocol import Row
from graphengine.stores.sqlite import decode
from graphengine.stores.sqlite.sql import Scope, horizon

_EPISODE_OF_CHUNK = "CROSS JOIN episodes e ON e.number = c.episode"


def _source(kind: type[Row], space: str) -> tuple[str, str, str, Callable[[Any], Row]]:
    """The columns, the tables, the alias of the one that is paged, and the decoder."""
    latest = horizon(None)
    sources: dict[type[Row], tuple[str, str, str, Callable[[Any], Row]]] = {
        Settings: (decode.SETTINGS, "settings s", "s", decode.settings),
        Episode: (decode.EPISODE, "episodes e", "e", partial(decode.episode, space=space)),
        Chunk: (
            f"{decode.CHUNK}, e.id",
            f"chunks c {_EPISODE_OF_CHUNK}",
            "c",
            lambda row: decode.chunk(row, row[-2]),
        ),
        Vector: (
            decode.VECTOR,
            f"vectors v CROSS JOIN chunks c ON c.number = v.chunk {_EPISODE_OF_CHUNK}",
            "v",
            decode.vector,
        ),
        Job: (decode.JOB, "jobs j", "j", decode.job),
        Tombstone: ("id_hash", "tombstones t", "t", lambda row: Tombstone(id_hash=row[0])),
        Claim: (decode.CLAIM, "claims c", "c", partial(decode.claim, horizon=latest)),
        Link: (decode.LINK, "links l", "l", partial(decode.link, horizon=latest)),
        Fact: (decode.FACT, "facts f", "f", partial(decode.fact, space=space, horizon=latest)),
        Evidence: (decode.EVIDENCE, "evidence v", "v", partial(decode.evidence, horizon=latest)),
    }
    return sources[kind]


def page(
    scope: Scope, kind: type[Row], after: str | None, limit: int
) -> tuple[list[Row], str | None]:
    if limit < 1 or not (after is None or after.isdecimal()):
        raise InputError("A page needs a limit of at least 1, and the cursor of the page before.")
    columns, tables, paged, decoder = _source(kind, scope.name)
    first, last = scope.numbers
    rows = scope.connection.execute(
        f"SELECT {columns}, {paged}.number FROM {tables}"
        f" WHERE {paged}.number > ? AND {paged}.number < ? ORDER BY {paged}.number LIMIT ?",
        (first + int(after or 0), last, limit + 1),
    ).fetchall()
    cursor = str(rows[limit - 1][-1] - first) if len(rows) > limit else None
    return [*map(decoder, rows[:limit])], cursor
