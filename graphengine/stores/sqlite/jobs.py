"""The queue of episodes that wait to be read."""

import sqlite3
import time
from collections.abc import Collection, Sequence
from datetime import datetime

from graphengine.model.episodes import Job
from graphengine.model.periods import DAWN, micros
from graphengine.stores.protocol import Ids, Lease
from graphengine.stores.sqlite import decode
from graphengine.stores.sqlite.encode import iso
from graphengine.stores.sqlite.sql import Query, Scope, horizon

# Hops from each space in the queue's index to the next, without reading a backlog.
_SPACES_WITH_JOBS = """
    WITH RECURSIVE queued (space) AS (
        SELECT ?1 UNION ALL
        SELECT (SELECT min(space) FROM jobs WHERE failed = 0 AND space > queued.space)
        FROM queued WHERE space IS NOT NULL
    ) SELECT space FROM queued
"""


def clock() -> int:
    return time.time_ns() // 1000


def insert(scope: Scope, jobs: Sequence[Job]) -> None:
    scope.connection.executemany(
        "INSERT OR REPLACE INTO jobs SELECT number, space, recorded, id, ?, ?, ?, ?, ?, ?,"
        " NULL, NULL FROM episodes WHERE space = ? AND id = ?",
        [
            (
                *(job.again, job.attempts, job.failed, job.cause),
                *(micros(job.not_before) if job.not_before else DAWN, iso(job.not_before)),
                *(scope.number, job.episode_id),
            )
            for job in jobs
        ],
    )


def pending(scope: Scope, recorded_by: datetime | None) -> int:
    (count,) = scope.connection.execute(
        "SELECT count(*) FROM jobs WHERE failed = 0 AND space = ? AND recorded <= ?",
        (scope.number, horizon(recorded_by)),
    ).fetchone()
    return int(count)


def failures(scope: Scope) -> list[Job]:
    rows = scope.connection.execute(
        f"SELECT {decode.JOB} FROM jobs WHERE failed = 1 AND space = ? ORDER BY recorded, number",
        (scope.number,),
    )
    return [*map(decode.job, rows)]


def finish(scope: Scope, worker: str, episode_ids: Collection[str]) -> set[str]:
    query = Query(scope)
    return set(
        query.column(
            f"DELETE FROM jobs NOT INDEXED WHERE worker = {query.bind(worker)} AND number IN"
            f" (SELECT number FROM episodes INDEXED BY episodes_key WHERE space = ?1"
            f" AND {query.among('id', episode_ids)}) RETURNING episode_id"
        )
    )


def next_space(connection: sqlite3.Connection, worker: str, spaces: Ids) -> Scope | None:
    """The space with a due job whose turn it is."""
    query = Query(Scope(connection, 0, ""))
    named = f"number IN ({_SPACES_WITH_JOBS})" if spaces is None else query.among("name", spaces)
    now = query.bind(clock())
    rows = query.rows(
        f"SELECT number, name FROM spaces s WHERE {named}"
        " AND EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_in_order"
        f" WHERE failed = 0 AND space = s.number AND due <= {now})"
        " AND NOT EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_leased WHERE space = s.number"
        f" AND leased_until > {now} AND worker IS NOT NULL AND worker != {query.bind(worker)})"
        " ORDER BY turn, number LIMIT 1"
    )
    return Scope(connection, *rows[0]) if rows else None


def lease(scope: Scope, worker: str, limit: int, seconds: float) -> Lease:
    connection, now = scope.connection, clock()
    rows = connection.execute(
        f"SELECT {decode.JOB}, number FROM jobs WHERE failed = 0 AND space = ? AND due <= ?"
        " ORDER BY recorded, number LIMIT ?",
        (scope.number, now, limit),
    ).fetchall()
    connection.executemany(
        "UPDATE jobs SET worker = ?, leased_until = ? WHERE number = ?",
        [(worker, now + int(seconds * 1e6), row[-1]) for row in rows],
    )
    connection.execute("UPDATE spaces SET turn = ? WHERE number = ?", (now, scope.number))
    return Lease(scope.name, [*map(decode.job, rows)])


def holds_any(connection: sqlite3.Connection, worker: str) -> bool:
    statement = "SELECT 1 FROM jobs INDEXED BY jobs_leased WHERE worker = ? LIMIT 1"
    return bool(connection.execute(statement, (worker,)).fetchall())


def renew(connection: sqlite3.Connection, worker: str, seconds: float) -> None:
    connection.execute(
        "UPDATE jobs INDEXED BY jobs_leased SET leased_until = ? WHERE worker = ?",
        (clock() + int(seconds * 1e6), worker),
    )
