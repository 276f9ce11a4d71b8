"""The reads of one space. Each is one snapshot."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode, Job, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.stores.protocol import (
    ClaimFilter,
    EpisodeFilter,
    FactFilter,
    Hit,
    Ids,
    Row,
    SlotQuery,
    Speaker,
    TermCounts,
)
from graphengine.stores.sqlite import claims, decode, dump, episodes, facts, jobs
from graphengine.stores.sqlite.cache import PassageCache
from graphengine.stores.sqlite.database import Database
from graphengine.stores.sqlite.sql import Query, Scope

if TYPE_CHECKING:
    from graphengine.stores.sqlite.passages import Passages


class SqliteReader:
    def __init__(self, database: Database, cache: PassageCache, name: str) -> None:
        self._database, self._cache, self._name = database, cache, name

    @property
    def name(self) -> str:
        return self._name

    def _connection(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._database.reading()

    @contextmanager
    def _scope(self) -> Iterator[Scope]:
        with self._connection() as connection:
            found = connection.execute("SELECT number FROM spaces WHERE name = ?", (self._name,))
            yield Scope(connection, (found.fetchone() or [0])[0], self._name)

    @contextmanager
    def _searching(self) -> Iterator[tuple[Scope, "Passages"]]:
        with self._connection() as connection:
            # Rows that may yet be rolled back must stay out of the shared cache.
            cache = PassageCache() if self._database.is_writing(connection) else self._cache
            with cache.borrow(self._name) as passages:
                number, *state = connection.execute(
                    "SELECT number, serial, erasures, generation FROM spaces WHERE name = ?",
                    (self._name,),
                ).fetchone() or (0, 0, 0, 0)
                scope = Scope(connection, number, self._name)
                passages.refresh(scope, *state)
                yield scope, passages

    def last_time(self) -> datetime | None:
        with self._connection() as connection:
            found = connection.execute("SELECT last_time FROM spaces WHERE name = ?", (self._name,))
            (last,) = found.fetchone() or [None]
        return None if last is None else decode.system_time(last)

    def settings(self, *, history: bool = False) -> list[Settings]:
        with self._scope() as scope:
            order = "recorded" if history else "recorded DESC LIMIT 1"
            statement = f"SELECT {decode.SETTINGS} FROM settings WHERE space = ?1 ORDER BY {order}"
            return [*map(decode.settings, Query(scope).rows(statement))]

    def episodes(
        self,
        where: EpisodeFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Episode]:
        with self._scope() as scope:
            return episodes.listed(scope, where, limit, offset, newest_first)

    def count_episodes(self, where: EpisodeFilter) -> int:
        with self._scope() as scope:
            return episodes.count(scope, where)

    def surroundings(
        self, episode_ids: Collection[str], before: int, after: int, where: EpisodeFilter
    ) -> dict[str, tuple[list[Episode], list[Episode]]]:
        with self._scope() as scope:
            return episodes.surroundings(scope, episode_ids, before, after, where)

    def last_seqs(self, threads: Collection[str | None]) -> dict[str | None, int]:
        with self._scope() as scope:
            return episodes.last_seqs(scope, threads)

    def speakers(self, known_at: datetime | None = None) -> list[Speaker]:
        with self._scope() as scope:
            return episodes.speakers(scope, known_at)

    def forgotten(self, id_hashes: Collection[str]) -> set[str]:
        with self._scope() as scope:
            query = Query(scope)
            named = query.among("id_hash", id_hashes)
            return set(query.column(f"SELECT id_hash FROM tombstones WHERE space = ?1 AND {named}"))

    def chunks(self, where: EpisodeFilter, *, limit: int | None = None) -> list[Hit]:
        with self._scope() as scope:
            return episodes.chunks(scope, where, limit)

    def matching(self, terms: Collection[str], where: EpisodeFilter, limit: int) -> list[Hit]:
        from graphengine.stores.sqlite import ranking

        with self._searching() as (scope, passages):
            return ranking.matching(scope, passages, terms, where, limit)

    def nearest(self, vector: bytes, where: EpisodeFilter, limit: int) -> list[Hit]:
        from graphengine.stores.sqlite import ranking

        with self._searching() as (scope, passages):
            return ranking.nearest(scope, passages, vector, where, limit)

    def vectors(self, episode_ids: Collection[str]) -> list[Vector]:
        with self._scope() as scope:
            return episodes.vectors(scope, episode_ids)

    def term_counts(self, terms: Collection[str]) -> TermCounts:
        from graphengine.stores.sqlite import ranking

        with self._searching() as (scope, passages):
            return ranking.term_counts(scope, passages, terms)

    def claims(self, where: ClaimFilter) -> list[Claim]:
        with self._scope() as scope:
            return claims.listed(scope, where)

    def slots(self, queries: Sequence[SlotQuery]) -> list[list[Claim]]:
        with self._scope() as scope:
            return [claims.slot(scope, query) for query in queries]

    def mentions_in_use(self, mention_ids: Collection[str]) -> set[str]:
        with self._scope() as scope:
            return claims.mentions_in_use(scope, mention_ids)

    def links(
        self,
        *,
        mention_ids: Ids = None,
        entity_ids: Ids = None,
        keys: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Link]:
        with self._scope() as scope:
            return claims.links(scope, mention_ids, entity_ids, keys, known_at, history)

    def entity_ids(
        self,
        *,
        type: str | None = None,
        known_at: datetime | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[str]:
        with self._scope() as scope:
            return claims.entity_ids(scope, type, known_at, limit, offset)

    def facts(
        self,
        where: FactFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Fact]:
        with self._scope() as scope:
            return facts.listed(scope, where, limit, offset, newest_first)

    def count_facts(self, where: FactFilter) -> int:
        with self._scope() as scope:
            return facts.count(scope, where)

    def edges(
        self, entity_ids: Collection[str], where: FactFilter, limit_each: int
    ) -> dict[str, list[Fact]]:
        with self._scope() as scope:
            return facts.edges(scope, entity_ids, where, limit_each)

    def evidence(
        self,
        *,
        fact_ids: Ids = None,
        episode_ids: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Evidence]:
        with self._scope() as scope:
            return facts.evidence(scope, fact_ids, episode_ids, known_at, history)

    def pending(self, recorded_by: datetime | None = None) -> int:
        with self._scope() as scope:
            return jobs.pending(scope, recorded_by)

    def failures(self) -> list[Job]:
        with self._scope() as scope:
            return jobs.failures(scope)

    def dump(self, kind: type[Row], after: str | None, limit: int) -> tuple[list[Row], str | None]:
        with self._scope() as scope:
            return dump.page(scope, kind, after, limit)
