"""Reads the versioned rows that are nodes: claims, links and evidence."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Generic

from graphengine.model.claims import Claim
from graphengine.model.facts import Evidence, Link
from graphengine.model.periods import DAWN
from graphengine.stores.neo4j.records import V, known_micros, label_of, read_version
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import ClaimFilter, Ids


class _Listing(Generic[V]):
    """Of the filters that are given, the first picks the index and the others become conditions."""

    def __init__(
        self, scope: Scope, kind: type[V], known_at: datetime | None, history: bool
    ) -> None:
        self._scope, self._kind, self._label = scope, kind, label_of(kind)
        self._known = known_micros(known_at)
        self._entry = ""
        self._conditions = [cypher("rows.if_known")]
        self._where: dict[str, Any] = {
            "known": self._known,
            "standing": DAWN if history else self._known,
            "values": [scope.keys.space],
        }

    def with_ids(self, ids: Ids) -> None:
        """It comes first, since it is the narrowest."""
        self.add(ids, "", cypher("rows.by_prefix", label=self._label), "")

    def with_property(self, name: str, values: Ids) -> None:
        entry = cypher("rows.by_property", label=self._label, property=name)
        self.add(values, name, entry, cypher("rows.if_property", property=name))

    def with_lookups(self, values: Ids) -> None:
        entry = cypher("rows.by_lookup", label=self._label)
        self.add(values, "lookups", entry, cypher("rows.if_lookup"))

    def add(self, values: Ids, name: str, entry: str, condition: str) -> None:
        if values is None:
            return
        self._where[name if self._entry else "values"] = self._scope.keys.each(values)
        if self._entry:
            self._conditions.append(condition)
        self._entry = self._entry or entry

    def rows(self, order: Callable[[V], Any]) -> list[V]:
        if not all(value for value in self._where.values() if isinstance(value, list)):
            return []
        entry = self._entry or cypher("rows.by_prefix", label=self._label)
        statement = cypher("rows.list", entry=entry, conditions="\n".join(self._conditions))
        found = self._scope.query(statement, where=self._where)
        rows = (read_version(self._kind, text, expired, self._known) for text, expired in found)
        return sorted(rows, key=order)


def claims(scope: Scope, where: ClaimFilter) -> list[Claim]:
    listing = _Listing(scope, Claim, where.known_at, where.history)
    listing.with_ids(where.ids)
    listing.with_property("episode_key", where.episode_ids)
    listing.with_lookups(where.relies_on)
    relation = (
        cypher("claims.any_relation")
        if where.relations is None
        else cypher("rows.if_property", property="relation_key")
    )
    by_mention = cypher("claims.by_mention", relation=relation)
    listing.add(where.mention_ids, "mentions", by_mention, cypher("claims.if_mention"))
    listing.with_property("relation_key", where.relations)
    return listing.rows(lambda claim: (claim.recorded_at, claim.id))


def links(
    scope: Scope,
    mention_ids: Ids,
    entity_ids: Ids,
    keys: Ids,
    known_at: datetime | None,
    history: bool,
) -> list[Link]:
    listing = _Listing(scope, Link, known_at, history)
    listing.with_ids(mention_ids)
    listing.with_property("entity_key", entity_ids)
    listing.with_lookups(keys)
    return listing.rows(lambda link: (link.recorded_at, link.mention.id))


def evidence(
    scope: Scope, fact_ids: Ids, episode_ids: Ids, known_at: datetime | None, history: bool
) -> list[Evidence]:
    listing = _Listing(scope, Evidence, known_at, history)
    listing.with_ids(fact_ids)
    listing.with_property("episode_key", episode_ids)
    return listing.rows(lambda row: (row.recorded_at, row.fact_id, row.claim_id, row.role))


def entity_ids(
    scope: Scope, type_: str | None, known_at: datetime | None, limit: int | None, offset: int
) -> list[str]:
    known = known_micros(known_at)
    conditions = cypher("rows.if_known")
    if type_ is not None:
        conditions += "\n" + cypher("rows.if_property", property="entity_type")
    rows = scope.query(
        cypher("entities.ids", conditions=conditions),
        where={"known": known, "standing": known, "entity_type": [type_]},
        limit=row_limit(limit),
        offset=row_limit(offset),
    )
    return [entity_id for (entity_id,) in rows]
