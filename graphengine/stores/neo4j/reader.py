"""The reading half of the store protocol."""

from collections.abc import Collection, Sequence
from datetime import datetime

from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.stores.neo4j import episodes, facts, passages, records, slots, versions
from graphengine.stores.neo4j.dump import dump
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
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


class Neo4jReader:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._keys = scope, scope.keys

    @property
    def name(self) -> str:
        return self._scope.name

    def last_time(self) -> datetime | None:
        rows = self._scope.query(cypher("spaces.last_time"))
        return records.moment(rows[0][0]) if rows else None

    def settings(self, *, history: bool = False) -> list[Settings]:
        rows = self._scope.query(cypher("spaces.settings"), limit=row_limit(None if history else 1))
        return [records.read(Settings, record) for (record,) in reversed(rows)]

    def episodes(
        self,
        where: EpisodeFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Episode]:
        return episodes.episodes(self._scope, where, limit, offset, newest_first)

    def count_episodes(self, where: EpisodeFilter) -> int:
        return episodes.count_episodes(self._scope, where)

    def surroundings(
        self, episode_ids: Collection[str], before: int, after: int, where: EpisodeFilter
    ) -> dict[str, tuple[list[Episode], list[Episode]]]:
        return episodes.surroundings(self._scope, episode_ids, before, after, where)

    def last_seqs(self, threads: Collection[str | None]) -> dict[str | None, int]:
        by_key = self._keys.lookup(threads)
        rows = self._scope.query(cypher("episodes.last_seqs"), keys=list(by_key)) if by_key else []
        return {by_key[key]: seq for key, seq in rows}

    def speakers(self, known_at: datetime | None = None) -> list[Speaker]:
        rows = self._scope.query(cypher("episodes.speakers"), known=records.known_micros(known_at))
        found = (Speaker(*row) for row in rows)
        return sorted(found, key=lambda one: (one.name, one.key is not None, one.key, one.role))

    def forgotten(self, id_hashes: Collection[str]) -> set[str]:
        return self._among(id_hashes, cypher("rows.existing", label=records.label_of(Tombstone)))

    def chunks(self, where: EpisodeFilter, *, limit: int | None = None) -> list[Hit]:
        return passages.chunks(self._scope, where, limit)

    def matching(self, terms: Collection[str], where: EpisodeFilter, limit: int) -> list[Hit]:
        return passages.matching(self._scope, terms, where, limit)

    def nearest(self, vector: bytes, where: EpisodeFilter, limit: int) -> list[Hit]:
        return passages.nearest(self._scope, vector, where, limit)

    def vectors(self, episode_ids: Collection[str]) -> list[Vector]:
        rows = self._scope.collected(cypher("chunks.vectors"), keys=self._keys.each(episode_ids))
        return [records.read_vector(*row) for row in rows]

    def term_counts(self, terms: Collection[str]) -> TermCounts:
        return passages.term_counts(self._scope, terms)

    def claims(self, where: ClaimFilter) -> list[Claim]:
        return versions.claims(self._scope, where)

    def slots(self, queries: Sequence[SlotQuery]) -> list[list[Claim]]:
        return slots.slots(self._scope, queries)

    def mentions_in_use(self, mention_ids: Collection[str]) -> set[str]:
        return self._among(mention_ids, cypher("claims.in_use"))

    def links(
        self,
        *,
        mention_ids: Ids = None,
        entity_ids: Ids = None,
        keys: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Link]:
        return versions.links(self._scope, mention_ids, entity_ids, keys, known_at, history)

    def entity_ids(
        self,
        *,
        type: str | None = None,
        known_at: datetime | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[str]:
        return versions.entity_ids(self._scope, type, known_at, limit, offset)

    def facts(
        self,
        where: FactFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Fact]:
        return facts.facts(self._scope, where, limit, offset, newest_first)

    def count_facts(self, where: FactFilter) -> int:
        return facts.count_facts(self._scope, where)

    def edges(
        self, entity_ids: Collection[str], where: FactFilter, limit_each: int
    ) -> dict[str, list[Fact]]:
        return facts.edges(self._scope, entity_ids, where, limit_each)

    def evidence(
        self,
        *,
        fact_ids: Ids = None,
        episode_ids: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Evidence]:
        return versions.evidence(self._scope, fact_ids, episode_ids, known_at, history)

    def pending(self, recorded_by: datetime | None = None) -> int:
        known = records.known_micros(recorded_by)
        rows = self._scope.query(cypher("jobs.pending"), queue=self._keys.space, known=known)
        return int(rows[0][0])

    def failures(self) -> list[Job]:
        queue = self._keys.failed_queue
        rows = self._scope.query(cypher("jobs.failures"), queue=queue, known=records.LATEST)
        return [records.read(Job, record) for (record,) in rows]

    def dump(self, kind: type[Row], after: str | None, limit: int) -> tuple[list[Row], str | None]:
        return dump(self._scope, kind, after, limit)

    def _among(self, ids: Collection[str], statement: str, **parameters: object) -> set[str]:
        """Those of the ids whose keys the statement returns."""
        by_key = self._keys.lookup(ids)
        rows = self._scope.query(statement, keys=list(by_key), **parameters) if by_key else []
        return {by_key[key] for (key,) in rows}
