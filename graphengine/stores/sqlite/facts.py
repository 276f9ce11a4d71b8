"""Queries on facts and their evidence."""

from collections.abc import Collection
from datetime import datetime

from pydantic_core import from_json

from graphengine.model.facts import Evidence, Fact
from graphengine.model.periods import DAWN, DOOM, Period
from graphengine.stores.protocol import FactFilter, Ids
from graphengine.stores.sqlite import decode, episodes
from graphengine.stores.sqlite.bands import EXPIRED, bands, in_band
from graphengine.stores.sqlite.sql import Query, Scope, all_of, horizon, order_by

_ORDER = ("f.start", "f.subject", "f.relation", "f.object", "f.id", "f.recorded")
_SIDES = ("subject", "object")
_FEW = 200


class _Selection:
    """A filter as SQL on a table named `f`."""

    def __init__(self, scope: Scope, where: FactFilter) -> None:
        self.query = query = Query(scope)
        self._where = where
        self._seen = query.bind(horizon(where.known_at))
        self._conditions = self._all_conditions()

    def supporting(self, join: str = "") -> str:
        """FROM and WHERE for the evidence of `f`: as last known, or in its last microsecond."""
        moment = f"min({self._seen}, f.expired - 1)"
        return (
            f"FROM evidence v INDEXED BY evidence_key {join} WHERE v.space = ?1"
            " AND v.fact_id = f.id AND v.role = 'supports'"
            f" AND v.recorded <= {moment} AND v.expired > {moment}"
        )

    def _all_conditions(self) -> str:
        query, where = self.query, self._where
        parts = ["f.space = ?1", *query.known("f", where.known_at, where.history)]
        # A plus keeps a condition from being used with an index: `numbers` decides that.
        parts += query.matches("+f", id=where.ids, relation=where.relations)
        parts += query.matches("+f", subject_id=where.subject_ids, object_id=where.object_ids)
        if where.entity_ids is not None:
            sides = (query.among(f"+f.{side}_id", where.entity_ids) for side in _SIDES)
            parts.append(f"({' OR '.join(sides)})")
        if where.valid is not None:
            start, stop = map(query.bind, where.valid.bounds)
            parts.append(f"+f.start < {stop} AND f.stop > {start}")
        if where.changed is not None:
            start, stop = map(query.bind, where.changed.bounds)
            parts.append(
                f"(+f.recorded >= {start} AND +f.recorded < {stop} OR +f.expired >= {start}"
                f" AND +f.expired < {stop} AND +f.expired <= {self._seen})"
            )
        if where.bounded is not None:
            start, stop = map(query.bind, where.bounded.bounds)
            parts.append(
                f"(+f.start >= {start} AND +f.start < {stop} AND +f.start > {DAWN}"
                f" OR f.stop >= {start} AND f.stop < {stop})"
            )
        if where.evidence is not None:
            join = "CROSS JOIN episodes e INDEXED BY episodes_key ON e.id = v.episode_id"
            passes = episodes.conditions(query, where.evidence)
            parts.append(f"EXISTS (SELECT 1 {self.supporting(join)} AND {passes})")
        return all_of(parts)

    def _anchored(
        self, side: str | None, entities: str, newest_first: bool, most: int | None
    ) -> str:
        """The numbers of the facts that pass and have one of the entities (a SELECT) on that side.

        Each entity, relation and band is one range of an index, which is in order, so with `most`
        no more than that many are read of each.
        """
        query, where = self.query, self._where
        names, loops, ranges = [], [], []
        if side is not None:
            names.append(side)
            loops.append(f"({entities}) AS one")
            ranges.append(f"f.{side}_id = one.value")
        if where.relations is not None:
            names.append("relation")
            loops.append(f"({query.each(set(where.relations))}) AS r")
            ranges.append("f.relation = r.value")
        is_latest = where.known_at is None and not where.history
        loops.append(bands(with_expired=not is_latest, by_bounds=where.bounded is not None))
        start, stop = (where.bounded or where.valid or Period()).bounds
        ranges.append(in_band("f", query.bind(start), query.bind(stop)))
        each = " CROSS JOIN ".join(loops)
        found = (
            f"facts f INDEXED BY facts_by_{'_'.join(names) or 'time'}"
            f" WHERE {all_of(ranges)} AND {self._conditions}"
        )
        if most is None:
            return f"SELECT f.number FROM {each} CROSS JOIN {found}"
        return (
            f"SELECT top.number FROM {each} CROSS JOIN facts top ON top.number IN (SELECT f.number"
            f" FROM {found} {order_by(_ORDER, newest_first)} LIMIT {query.bind(min(most, DOOM))})"
        )

    def _named(self, ids: str) -> str:
        return (
            f"SELECT f.number FROM facts f INDEXED BY facts_key WHERE f.id IN ({ids})"
            f" AND {self._conditions}"
        )

    def _changed(self, period: Period) -> str:
        start, stop = map(self.query.bind, period.bounds)
        return " UNION ".join(
            f"SELECT f.number FROM facts f INDEXED BY facts_by_{time}"
            f" WHERE {only} AND f.{time} >= {start} AND f.{time} < {stop} AND {self._conditions}"
            for time, only in (("recorded", "1"), ("expired", f"f.band = {EXPIRED}"))
        )

    def _has_few(self, side: str, ids: Collection[str]) -> bool:
        query = Query(self.query.scope)
        return not query.rows(
            f"SELECT 1 FROM facts INDEXED BY facts_by_{side} WHERE space = ?1"
            f" AND {query.among(f'{side}_id', ids)} LIMIT 1 OFFSET {_FEW}"
        )

    def numbers(self, newest_first: bool = False, most: int | None = None) -> str:
        """The numbers of the facts that pass, or of at least the first `most`."""
        query, where = self.query, self._where
        if where.ids is not None:
            return self._named(query.each(where.ids))
        if where.evidence is not None and where.evidence.ids is not None:
            return self._named(
                "SELECT fact_id FROM evidence INDEXED BY evidence_by_episode"
                f" WHERE space = ?1 AND {query.among('episode_id', where.evidence.ids)}"
            )
        subjects, objects = where.subject_ids, where.object_ids
        if objects is not None and (subjects is None or self._has_few("object", objects)):
            anchors = {"object": objects}
        elif subjects is not None:
            anchors = {"subject": subjects}
        elif where.entity_ids is not None:
            anchors = dict.fromkeys(_SIDES, where.entity_ids)
        elif where.changed is not None:
            return self._changed(where.changed)
        else:
            return self._anchored(None, "", newest_first, most)
        return " UNION ".join(
            self._anchored(side, query.each(set(ids)), newest_first, most)
            for side, ids in anchors.items()
        )

    def newest_of(self, entity: str, most: int) -> str:
        """The numbers of the newest facts that have the entity, an SQL expression, on a side."""
        sides = " UNION ALL ".join(
            self._anchored(side, f"SELECT {entity} AS value", True, most) for side in _SIDES
        )
        return (
            f"SELECT f.number FROM facts f WHERE f.number IN ({sides})"
            f" {order_by(_ORDER, True)} {self.query.page(most)}"
        )


def _load(
    selection: _Selection, where: FactFilter, source: str, newest_first: bool, label: str = "''"
) -> list[tuple[str, Fact]]:
    rows = selection.query.rows(
        f"SELECT {decode.FACT}, (SELECT json_group_array(v.episode_id) {selection.supporting()}),"
        f" {label} FROM {source} {order_by(_ORDER, newest_first)}"
    )
    space, seen = selection.query.scope.name, horizon(where.known_at)
    return [
        (row[-1], decode.fact(row, space, seen, tuple(sorted(set(from_json(row[-2]))))))
        for row in rows
    ]


def listed(
    scope: Scope, where: FactFilter, limit: int | None, offset: int, newest_first: bool
) -> list[Fact]:
    selection = _Selection(scope, where)
    numbers = selection.numbers(newest_first, None if limit is None else max(limit, 0) + offset)
    if limit is not None or offset:
        numbers = (
            f"SELECT f.number FROM facts f WHERE f.number IN ({numbers})"
            f" {order_by(_ORDER, newest_first)} {selection.query.page(limit, offset)}"
        )
    source = f"facts f WHERE f.number IN ({numbers})"
    return [fact for _, fact in _load(selection, where, source, newest_first)]


def count(scope: Scope, where: FactFilter) -> int:
    selection = _Selection(scope, where)
    return int(selection.query.column(f"SELECT count(*) FROM ({selection.numbers()})")[0])


def edges(
    scope: Scope, entity_ids: Collection[str], where: FactFilter, limit_each: int
) -> dict[str, list[Fact]]:
    found: dict[str, list[Fact]] = {entity_id: [] for entity_id in entity_ids}
    selection = _Selection(scope, where)
    source = (
        f"({selection.query.each(found)}) AS entity CROSS JOIN facts f"
        f" ON f.number IN ({selection.newest_of('entity.value', max(limit_each, 0))})"
    )
    for entity_id, fact in _load(selection, where, source, True, "entity.value"):
        found[entity_id].append(fact)
    return found


def evidence(
    scope: Scope, fact_ids: Ids, episode_ids: Ids, known_at: datetime | None, history: bool
) -> list[Evidence]:
    query = Query(scope)
    parts = query.matches("v", fact_id=fact_ids, episode_id=episode_ids)
    parts += query.known("v", known_at, history)
    index = "evidence_key" if episode_ids is None else "evidence_by_episode"
    rows = query.rows(
        f"SELECT {decode.EVIDENCE} FROM evidence v INDEXED BY {index} WHERE v.space = ?1"
        f" AND {all_of(parts)} ORDER BY v.recorded, v.fact_id, v.claim_id, v.role"
    )
    seen = horizon(known_at)
    return [decode.evidence(row, seen) for row in rows]
