"""Queries on episodes and their chunks."""

from collections.abc import Collection
from datetime import datetime

from graphengine.model.episodes import Episode, Vector
from graphengine.model.periods import micros
from graphengine.stores.protocol import EpisodeFilter, Hit, Speaker
from graphengine.stores.sqlite import decode
from graphengine.stores.sqlite.encode import tag
from graphengine.stores.sqlite.sql import Query, Scope, all_of, horizon, order_by

_ORDER = ("e.at", "e.seq", "e.id")


def conditions(query: Query, where: EpisodeFilter) -> str:
    """The filter, on a table named `e`."""
    parts = query.matches(
        "e",
        id=where.ids,
        kind=where.kinds,
        speaker=where.speakers,
        speaker_id=where.speaker_ids,
        role=where.roles,
        source=where.sources,
    )
    if where.sources is not None:
        parts.append("e.source IS NOT NULL")
    if where.threads is not None:
        parts.append(_in_threads(query, where.threads))
    if where.known_at is not None:
        parts.append(f"e.recorded <= {query.bind(micros(where.known_at))}")
    if where.said is not None:
        start, stop = map(query.bind, where.said.bounds)
        parts.append(f"e.at >= {start} AND e.at < {stop}")
    for key, values in where.metadata.items():
        tags = query.each([tag(key, value) for value in values])
        parts.append(f"e.tags != '' AND EXISTS ({tags} WHERE instr(e.tags, value))")
    if where.as_of is not None:
        start, stop = map(query.bind, where.as_of.bounds)
        known = query.known("sv", where.known_at) + query.known("sf", where.known_at)
        parts.append(
            f"(e.at < {stop} OR EXISTS (SELECT 1 FROM evidence sv INDEXED BY evidence_by_episode"
            " CROSS JOIN facts sf INDEXED BY facts_key ON sf.space = ?1 AND sf.id = sv.fact_id"
            " WHERE sv.space = ?1 AND sv.episode_id = e.id AND sv.role = 'supports'"
            f" AND sf.start < {stop} AND sf.stop > {start} AND {all_of(known)}))"
        )
    return all_of(["e.space = ?1", *parts])


def _in_threads(query: Query, threads: Collection[str | None]) -> str:
    named = [thread for thread in threads if thread is not None]
    if None not in threads:
        return query.among("e.thread", named)
    if not named:
        return "e.thread IS NULL"
    return f"(e.thread IS NULL OR {query.among('e.thread', named)})"


def passing(query: Query, where: EpisodeFilter, join: str = "") -> str:
    """FROM and WHERE. The index is named, since SQLite has no statistics to choose one by."""
    if where.ids is not None:
        index = "episodes_key"
    elif where.sources is not None:
        index = "episodes_by_source"
    elif where.threads is not None and (None not in where.threads or len(where.threads) == 1):
        index = "episodes_by_thread"
    else:
        index = "episodes_in_order"
    return f"FROM episodes e INDEXED BY {index} {join} WHERE {conditions(query, where)}"


def listed(
    scope: Scope, where: EpisodeFilter, limit: int | None, offset: int, newest_first: bool
) -> list[Episode]:
    query = Query(scope)
    rows = query.rows(
        f"SELECT {decode.EPISODE} {passing(query, where)}"
        f" {order_by(_ORDER, newest_first)} {query.page(limit, offset)}"
    )
    return [decode.episode(row, scope.name) for row in rows]


def count(scope: Scope, where: EpisodeFilter) -> int:
    query = Query(scope)
    return int(query.column(f"SELECT count(*) {passing(query, where)}")[0])


def _by_number(scope: Scope, numbers: Collection[int]) -> dict[int, Episode]:
    query = Query(scope)
    rows = query.rows(
        f"SELECT {decode.EPISODE}, e.number FROM episodes e"
        f" WHERE {query.among('e.number', numbers)}"
    )
    return {row[-1]: decode.episode(row, scope.name) for row in rows}


def surroundings(
    scope: Scope, episode_ids: Collection[str], before: int, after: int, where: EpisodeFilter
) -> dict[str, tuple[list[Episode], list[Episode]]]:
    query = Query(scope)
    passes = conditions(query, where)

    def nearest(is_earlier: bool, limit: int) -> str:
        return (
            "(SELECT group_concat(number) FROM (SELECT e.number"
            f" FROM episodes e INDEXED BY episodes_by_thread WHERE e.thread IS a.thread"
            f" AND (e.at, e.seq, e.id) {'<' if is_earlier else '>'} (+a.at, +a.seq, +a.id)"
            f" AND {passes} {order_by(_ORDER, is_earlier)} LIMIT {query.bind(max(limit, 0))}))"
        )

    rows = query.rows(
        f"SELECT a.id, {nearest(True, before)}, {nearest(False, after)}"
        " FROM episodes a INDEXED BY episodes_key"
        f" WHERE a.space = ?1 AND {query.among('a.id', episode_ids)}"
    )
    sides = {row[0]: [[*map(int, s.split(","))] if s else [] for s in row[1:]] for row in rows}
    found = _by_number(scope, {n for earlier, later in sides.values() for n in earlier + later})

    def in_order(numbers: list[int]) -> list[Episode]:
        return sorted((found[number] for number in numbers), key=lambda episode: episode.order)

    return {id: (in_order(earlier), in_order(later)) for id, (earlier, later) in sides.items()}


def last_seqs(scope: Scope, threads: Collection[str | None]) -> dict[str | None, int]:
    statement = (
        "SELECT seq FROM episodes INDEXED BY episodes_by_seq WHERE space = ? AND thread IS ?"
        " ORDER BY seq DESC LIMIT 1"
    )
    return {
        thread: seq
        for thread in threads
        for (seq,) in scope.connection.execute(statement, (scope.number, thread))
    }


def speakers(scope: Scope, known_at: datetime | None) -> list[Speaker]:
    rows = scope.connection.execute(
        "SELECT name, iif(has_key, key, NULL), role FROM speakers WHERE space = ? AND recorded <= ?"
        " ORDER BY name, has_key, key, role",
        (scope.number, horizon(known_at)),
    )
    return [Speaker(*row) for row in rows]


def hits(scope: Scope, numbers: Collection[int]) -> dict[int, Hit]:
    """The chunks with these numbers. A long episode is read only once."""
    query = Query(scope)
    rows = query.rows(
        f"SELECT {decode.CHUNK}, c.episode, c.number FROM chunks c"
        f" WHERE {query.among('c.number', numbers)}"
    )
    episodes = _by_number(scope, {row[-2] for row in rows})
    return {
        row[-1]: Hit(decode.chunk(row, episode.id), episode)
        for row in rows
        for episode in [episodes[row[-2]]]
    }


def chunks(scope: Scope, where: EpisodeFilter, limit: int | None) -> list[Hit]:
    query = Query(scope)
    join = "CROSS JOIN chunks c ON c.episode = e.number"
    numbers = query.column(
        f"SELECT c.number {passing(query, where, join)}"
        f" {order_by(_ORDER, True)}, c.start {query.page(limit)}"
    )
    found = hits(scope, numbers)
    return [found[number] for number in numbers]


def vectors(scope: Scope, episode_ids: Collection[str]) -> list[Vector]:
    query = Query(scope)
    join = "CROSS JOIN chunks c ON c.episode = e.number CROSS JOIN vectors v ON v.chunk = c.number"
    found = passing(query, EpisodeFilter(ids=episode_ids), join)
    return [*map(decode.vector, query.rows(f"SELECT {decode.VECTOR} {found} ORDER BY 1, 2"))]
