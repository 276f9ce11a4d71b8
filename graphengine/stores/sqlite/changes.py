"""Inserting and erasing a space's rows, with all that is derived from them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from pydantic_core import from_json

from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import micros
from graphengine.stores.protocol import ROW_TYPES, Row
from graphengine.stores.sqlite import encode, fulltext, jobs
from graphengine.stores.sqlite.sql import Query, Scope, to_json

_TABLES = ("settings", "tombstones", "episodes", "jobs", "claims", "links", "facts", "evidence")
_SPEAKER = "space, speaker, speaker_id IS NOT NULL, coalesce(speaker_id, ''), role"


class Changes:
    """One transaction's changes. The counters are those of the `spaces` table."""

    def __init__(self, scope: Scope, serial: int, erasures: int, generation: int) -> None:
        self._scope, self._connection = scope, scope.connection
        self.serial, self.erasures, self.generation = serial, erasures, generation

    def _numbers(self, count: int) -> range:
        first = self._scope.numbers[0] + self.serial + 1
        self.serial += count
        return range(first, first + count)

    def insert(self, rows: Iterable[Row]) -> None:
        by_type: dict[type[Row], list[Any]] = {}
        for row in rows:
            by_type.setdefault(type(row), []).append(row)
        for kind in sorted(by_type, key=ROW_TYPES.index):
            _INSERTERS[kind](self, by_type[kind])

    def _put(self, table: str, rows: Sequence[encode.Columns]) -> range:
        numbers = self._numbers(len(rows))
        # REPLACE may abort, so for each row SQLite would first copy every page that it changes.
        if not self._try(table, numbers, rows, "IGNORE"):
            self._try(table, numbers, rows, "REPLACE")
        return numbers

    def _try(self, table: str, numbers: range, rows: Sequence[encode.Columns], clash: str) -> bool:
        """Whether all of the rows went in."""
        space = self._scope.number
        cursor = self._connection.executemany(
            f"INSERT OR {clash} INTO {table} VALUES (?, ?{', ?' * len(rows[0])})",
            [(number, space, *row) for number, row in zip(numbers, rows, strict=True)],
        )
        return cursor.rowcount == len(rows)

    def _put_children(
        self, table: str, numbers: range, values: Iterable[Iterable[str]], parent: str
    ) -> None:
        # A later row of the same batch may have replaced the parent.
        self._connection.executemany(
            f"INSERT OR IGNORE INTO {table} SELECT number, space, ? FROM {parent} WHERE number = ?",
            [(item, n) for n, items in zip(numbers, values, strict=True) for item in items],
        )

    def _settings(self, rows: list[Settings]) -> None:
        self._put("settings", [(micros(row.recorded_at), row.document) for row in rows])

    def _tombstones(self, rows: list[Tombstone]) -> None:
        self._put("tombstones", [(row.id_hash,) for row in rows])

    def _claims(self, rows: list[Claim]) -> None:
        numbers = self._put("claims", [*map(encode.claim, rows)])
        self._put_children("reliances", numbers, (row.relies_on for row in rows), "claims")

    def _links(self, rows: list[Link]) -> None:
        numbers = self._put("links", [*map(encode.link, rows)])
        self._put_children("link_keys", numbers, (row.keys for row in rows), "links")

    def _facts(self, rows: list[Fact]) -> None:
        self._put("facts", [*map(encode.fact, rows)])

    def _evidence(self, rows: list[Evidence]) -> None:
        self._put("evidence", [*map(encode.evidence, rows)])

    def _jobs(self, rows: list[Job]) -> None:
        jobs.insert(self._scope, rows)

    def _episodes(self, rows: list[Episode]) -> None:
        columns, numbers = [*map(encode.episode, rows)], self._numbers(len(rows))
        if not self._try("episodes", numbers, columns, "IGNORE"):
            self._replace_episodes(columns)
            return
        self._connection.execute(
            f"INSERT INTO speakers SELECT {_SPEAKER}, recorded FROM episodes"
            " WHERE number >= ? AND number < ? AND kind = 'text' ON CONFLICT"
            " DO UPDATE SET recorded = excluded.recorded WHERE excluded.recorded < recorded",
            (numbers.start, numbers.stop),
        )

    def _replace_episodes(self, rows: list[encode.Columns]) -> None:
        """They keep their numbers, and so their chunks and jobs."""
        values = ", ".join(f"?{place + 2}" for place in range(len(rows[0])))
        self._connection.executemany(
            f"INSERT OR REPLACE INTO episodes SELECT number, space, {values} FROM episodes"
            " WHERE space = ?1 AND id = ?2",
            [(self._scope.number, *row) for row in rows],
        )
        self._connection.execute(
            "UPDATE jobs SET recorded = (SELECT recorded FROM episodes WHERE number = jobs.number)"
            " WHERE number > ? AND number < ?",
            self._scope.numbers,
        )
        self._recount_speakers()
        self.generation += 1

    def _recount_speakers(self) -> None:
        self._connection.execute("DELETE FROM speakers WHERE space = ?", (self._scope.number,))
        self._connection.execute(
            f"INSERT INTO speakers SELECT {_SPEAKER}, min(recorded) FROM episodes"
            " WHERE number > ? AND number < ? AND kind = 'text' GROUP BY 1, 2, 3, 4, 5",
            self._scope.numbers,
        )

    def _chunks(self, rows: list[Chunk]) -> None:
        execute, indexed = self._connection.execute, []
        for row in {(row.episode_id, row.start): row for row in rows}.values():
            found = execute(
                "SELECT e.number, c.number, c.terms FROM episodes e INDEXED BY episodes_key"
                " LEFT JOIN chunks c ON c.episode = e.number AND c.start = ?"
                " WHERE e.space = ? AND e.id = ?",
                (row.start, self._scope.number, row.episode_id),
            ).fetchone()
            if found is None:
                continue
            episode, replaced, old_terms = found
            (number,) = self._numbers(1)
            execute(
                "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)",
                (number, episode, row.start, row.end, len(row.terms), to_json(row.terms)),
            )
            if replaced is not None:
                fulltext.remove(self._scope, [(replaced, from_json(old_terms))])
                execute(
                    "UPDATE vectors SET number = ?1, chunk = ?1 WHERE chunk = ?2",
                    (number, replaced),
                )
                self.erasures += 1
            indexed.append((number, row.terms))
        fulltext.add(self._scope, indexed)

    def _vectors(self, rows: list[Vector]) -> None:
        execute = self._connection.execute
        for row in rows:
            found = execute(
                "SELECT c.number, v.data FROM episodes e INDEXED BY episodes_key"
                " CROSS JOIN chunks c ON c.episode = e.number AND c.start = ?"
                " LEFT JOIN vectors v ON v.chunk = c.number WHERE e.space = ? AND e.id = ?",
                (row.start, self._scope.number, row.episode_id),
            ).fetchone()
            if found is None or found[1] == row.data:
                continue
            self.erasures += found[1] is not None
            values = (*self._numbers(1), found[0], row.data)
            execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", values)

    def _delete_chunks(self, query: Query, which: str) -> None:
        chunks = query.rows(f"SELECT number, terms FROM chunks WHERE {which} ORDER BY number")
        fulltext.remove(self._scope, ((number, from_json(terms)) for number, terms in chunks))
        query.rows(f"DELETE FROM vectors WHERE chunk IN (SELECT number FROM chunks WHERE {which})")
        query.rows(f"DELETE FROM chunks WHERE {which}")
        self.erasures += 1

    def erase_episodes(self, episode_ids: Collection[str], *, text_only: bool) -> None:
        query = Query(self._scope)
        numbers = (
            "(SELECT number FROM episodes INDEXED BY episodes_key"
            f" WHERE space = ?1 AND {query.among('id', episode_ids)})"
        )
        self._delete_chunks(query, f"episode IN {numbers}")
        query.rows(f"DELETE FROM jobs WHERE number IN {numbers}")
        if text_only:
            query.rows(f"UPDATE episodes SET text = '' WHERE number IN {numbers}")
            return
        erases_a_first = query.rows(
            "SELECT 1 FROM episodes e CROSS JOIN speakers s ON s.space = ?1 AND s.name = e.speaker"
            f" AND s.recorded = e.recorded WHERE e.number IN {numbers} LIMIT 1"
        )
        query.rows(f"DELETE FROM episodes WHERE number IN {numbers}")
        if erases_a_first:
            self._recount_speakers()

    def delete_vectors(self) -> None:
        statement = "DELETE FROM vectors WHERE number > ? AND number < ?"
        self._connection.execute(statement, self._scope.numbers)
        self.erasures += 1

    def delete_space(self) -> None:
        query = Query(self._scope)
        first, last = map(query.bind, self._scope.numbers)
        inside = f"number > {first} AND number < {last}"
        self._delete_chunks(query, inside)
        for table in _TABLES:
            query.rows(f"DELETE FROM {table} WHERE {inside}")
        self._recount_speakers()
        self._connection.execute("DELETE FROM spaces WHERE number = ?", (self._scope.number,))


_INSERTERS: dict[type[Row], Callable[[Changes, list[Any]], None]] = {
    Settings: Changes._settings,
    Episode: Changes._episodes,
    Chunk: Changes._chunks,
    Vector: Changes._vectors,
    Tombstone: Changes._tombstones,
    Claim: Changes._claims,
    Link: Changes._links,
    Fact: Changes._facts,
    Evidence: Changes._evidence,
    Job: Changes._jobs,
}
