"""Queries on claims, and on the links of their mentions."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from graphengine.model.claims import Claim
from graphengine.model.facts import Link
from graphengine.model.periods import DOOM
from graphengine.stores.protocol import ClaimFilter, Ids, SlotQuery
from graphengine.stores.sqlite import decode
from graphengine.stores.sqlite.bands import bands, in_band
from graphengine.stores.sqlite.sql import Query, Scope, all_of, horizon

_SIDES = ("subject", "object")


def listed(scope: Scope, where: ClaimFilter) -> list[Claim]:
    query = Query(scope)
    parts = query.matches("c", id=where.ids, episode_id=where.episode_ids, relation=where.relations)
    parts += query.known("c", where.known_at, where.history)
    if where.relies_on is not None:
        parts.append(
            "c.number IN (SELECT claim FROM reliances INDEXED BY reliances_by_episode"
            f" WHERE space = ?1 AND {query.among('episode_id', where.relies_on)})"
        )
    if where.mention_ids is not None:
        relations = all_of(query.matches("m", relation=where.relations))
        sides = " UNION ALL ".join(
            f"SELECT number FROM claims m INDEXED BY claims_by_{side}_value WHERE space = ?1"
            f" AND {query.among(side, where.mention_ids)} AND {relations}"
            for side in _SIDES
        )
        parts.append(f"c.number IN ({sides})")
    if where.ids is not None:
        index = "INDEXED BY claims_key"
    elif where.episode_ids is not None:
        index = "INDEXED BY claims_by_episode"
    elif where.relies_on is not None or where.mention_ids is not None:
        index = "NOT INDEXED"
    else:
        index = "INDEXED BY claims_by_relation"
    rows = query.rows(
        f"SELECT {decode.CLAIM} FROM claims c {index} WHERE c.space = ?1 AND {all_of(parts)}"
        " ORDER BY c.recorded, +c.id"
    )
    seen = horizon(where.known_at)
    return [decode.claim(row, seen) for row in rows]


def slot(scope: Scope, wanted: SlotQuery) -> list[Claim]:
    query = Query(scope)
    side = "subject" if wanted.side == "subject" else "object"
    in_slot = (
        f"c.space = ?1 AND {query.among(f'c.{side}', wanted.holders)}"
        f" AND c.relation = {query.bind(wanted.relation)}"
    )
    live = f"{in_slot} AND c.expired = {DOOM}"
    if wanted.values is not None:
        live += f" AND {query.among(f'c.{side}_value', wanted.values | {''})}"
    by_value = f"FROM claims c INDEXED BY claims_by_{side}_value WHERE {live}"
    if wanted.around is None:
        return _decoded(query.rows(f"SELECT {decode.CLAIM} {by_value}"))

    start, stop = map(query.bind, wanted.around)
    if wanted.values is None:
        # With the limit, SQLite leaves each holder's band as soon as it cannot improve the result.
        by_start = f"claims c INDEXED BY claims_by_{side}_start WHERE {in_slot}"
        inside = f"FROM {bands()} CROSS JOIN {by_start} AND {in_band('c', start, stop)}"
        earlier = f"FROM claims c INDEXED BY claims_by_{side}_stop WHERE {live}"
        later = f"FROM {by_start} AND c.band IN (SELECT column1 FROM {bands()})"
    else:
        inside, earlier, later = f"{by_value} AND c.start < {stop}", by_value, by_value
    margin = query.bind(max(wanted.margin, 0))
    numbers = (
        f"SELECT c.number {inside} AND c.stop > {start}"
        f" UNION ALL SELECT * FROM (SELECT c.number {earlier} AND c.stop <= {start}"
        f" ORDER BY c.stop DESC LIMIT {margin})"
        f" UNION ALL SELECT * FROM (SELECT c.number {later} AND c.start >= {stop}"
        f" ORDER BY c.start LIMIT {margin})"
    )
    return _decoded(query.rows(f"SELECT {decode.CLAIM} FROM claims c WHERE number IN ({numbers})"))


def _decoded(rows: list[Any]) -> list[Claim]:
    latest = horizon(None)
    return [decode.claim(row, latest) for row in rows]


def mentions_in_use(scope: Scope, mention_ids: Collection[str]) -> set[str]:
    query = Query(scope)
    used = " OR ".join(
        f"EXISTS (SELECT 1 FROM claims INDEXED BY claims_by_{side}_stop"
        f" WHERE space = ?1 AND {side} = m.value AND expired = {DOOM})"
        for side in _SIDES
    )
    return set(query.column(f"SELECT value FROM ({query.each(mention_ids)}) m WHERE {used}"))


def links(
    scope: Scope,
    mention_ids: Ids,
    entity_ids: Ids,
    keys: Ids,
    known_at: datetime | None,
    history: bool,
) -> list[Link]:
    query = Query(scope)
    parts = query.matches("l", mention_id=mention_ids, entity_id=entity_ids)
    parts += query.known("l", known_at, history)
    index = "INDEXED BY links_key" if entity_ids is None else "INDEXED BY links_by_entity"
    if keys is not None:
        index = "NOT INDEXED"
        parts.append(
            "l.number IN (SELECT link FROM link_keys INDEXED BY link_keys_by_key"
            f" WHERE space = ?1 AND {query.among('key', keys)})"
        )
    rows = query.rows(
        f"SELECT {decode.LINK} FROM links l {index} WHERE l.space = ?1 AND {all_of(parts)}"
        " ORDER BY l.recorded, l.mention_id"
    )
    seen = horizon(known_at)
    return [decode.link(row, seen) for row in rows]


def entity_ids(
    scope: Scope, type: str | None, known_at: datetime | None, limit: int | None, offset: int
) -> list[str]:
    query = Query(scope)
    parts = query.matches("l", entity_type=None if type is None else [type])
    parts += query.known("l", known_at)
    return query.column(
        f"SELECT entity_id FROM links l INDEXED BY links_by_entity WHERE space = ?1"
        f" AND {all_of(parts)} GROUP BY entity_id ORDER BY min(entity_name), entity_id"
        f" {query.page(limit, offset)}"
    )
