"""Reads facts, and turns a fact filter into Cypher."""

from collections.abc import Collection
from typing import Any

from graphengine.model.facts import Fact
from graphengine.model.periods import DAWN, DOOM, Period
from graphengine.stores.neo4j.episodes import EpisodeSelection
from graphengine.stores.neo4j.keys import ID_KEY_LENGTH, Keys
from graphengine.stores.neo4j.records import known_micros, read_fact
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import FactFilter

_KEYED = ("ids", "subject_ids", "object_ids", "entity_ids", "relations")
_SIDES = ("subject", "object")


class _FactSelection:
    """A filter as conditions, and the maps `$f` and `$e` that they read."""

    def __init__(self, keys: Keys, where: FactFilter) -> None:
        self._where = where
        self.known = known_micros(where.known_at)
        given: dict[str, Any] = {
            name: keys.each(ids) for name in _KEYED if (ids := getattr(where, name)) is not None
        }
        given["valid"] = list((where.valid or Period()).bounds)
        # Neither an open bound nor an expiry that was not yet known lies in any period.
        for name, period, last in (
            ("changed", where.changed, self.known + 1),
            ("bounded", where.bounded, DOOM),
        ):
            if period is not None:
                given[name] = [max(period.bounds[0], DAWN + 1), min(period.bounds[1], last)]
        is_latest = where.known_at is None and not where.history
        names = [*given, "latest" if is_latest else "known"]
        self._conditions = {name: cypher(f"facts.if_{name}") for name in names}
        standing = DAWN if where.history else self.known
        self.parameters: dict[str, Any] = {
            "f": given | {"known": self.known, "standing": standing, "id_length": ID_KEY_LENGTH}
        }
        if where.evidence is not None:
            episodes = EpisodeSelection(keys, where.evidence)
            self.parameters["e"] = episodes.values
            self._conditions["evidence"] = cypher("facts.if_evidence", episodes=episodes.conditions)

    def conditions(self, *, but: str = "") -> str:
        return "\n".join(text for name, text in self._conditions.items() if name != but)

    @property
    def entry(self) -> str:
        """Enter by the index that is likely to leave the fewest facts to check."""
        where = self._where
        if where.ids is not None:
            return cypher("facts.by_id", conditions=self.conditions(but="ids"))
        if where.evidence is not None and where.evidence.ids is not None:
            return cypher("facts.by_evidence", conditions=self.conditions())
        for side in _SIDES:
            if f"{side}_ids" in self._conditions:
                return self._by_side(side, f"{side}_ids")
        if where.entity_ids is not None:
            return _either(*(self._by_side(side, "entity_ids") for side in _SIDES))
        if where.changed is not None:
            return self._by_times("changed", "recorded_us", "expired_us")
        if where.bounded is not None:
            return self._by_times("bounded", "valid_us", "invalid_us")
        name = "facts.by_space" if where.relations is None else "facts.by_relation"
        return cypher(name, conditions=self.conditions())

    def _by_side(self, side: str, entities: str) -> str:
        conditions = self.conditions(but=entities)
        if self._where.relations is None:
            # A composite index serves only a query that mentions all of its properties.
            conditions += "\n" + cypher("facts.any_relation")
        return cypher("facts.by_side", side=side, entities=entities, conditions=conditions)

    def _by_times(self, period: str, *times: str) -> str:
        conditions = self.conditions(but=period)
        return _either(
            *(cypher("facts.by_time", time=t, period=period, conditions=conditions) for t in times)
        )


def _either(first: str, second: str) -> str:
    return cypher("facts.by_either", first=first, second=second)


def facts(
    scope: Scope, where: FactFilter, limit: int | None, offset: int, newest_first: bool
) -> list[Fact]:
    chosen = _FactSelection(scope.keys, where)
    rows = scope.query(
        cypher("facts.list", entry=chosen.entry, direction="DESC" if newest_first else "ASC"),
        limit=row_limit(limit),
        offset=row_limit(offset),
        **chosen.parameters,
    )
    return [read_fact(scope.name, chosen.known, *row) for row in rows]


def count_facts(scope: Scope, where: FactFilter) -> int:
    chosen = _FactSelection(scope.keys, where)
    return int(scope.query(cypher("facts.count", entry=chosen.entry), **chosen.parameters)[0][0])


def edges(
    scope: Scope, entity_ids: Collection[str], where: FactFilter, limit_each: int
) -> dict[str, list[Fact]]:
    chosen = _FactSelection(scope.keys, where)
    first, second = (
        cypher("facts.newest_on_side", side=side, conditions=chosen.conditions(), direction="DESC")
        for side in _SIDES
    )
    ids = scope.keys.lookup(entity_ids)
    found: dict[str, list[Fact]] = {entity_id: [] for entity_id in entity_ids}
    statement = cypher("facts.edges", first=first, second=second, direction="DESC")
    limit = row_limit(limit_each)
    for key, *row in scope.query(statement, keys=list(ids), limit=limit, **chosen.parameters):
        if row[0]:
            found[ids[key]].append(read_fact(scope.name, chosen.known, *row))
    return found
