"""Finds the claims of a slot, or those near a stretch of time, without reading the others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from graphengine.model.claims import Claim
from graphengine.model.periods import DAWN
from graphengine.stores.neo4j.keys import Keys
from graphengine.stores.neo4j.records import read
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import Side, SlotQuery

# Each band holds reaches up to 64 times as long as the one before.
_BAND_BITS = 6
_BAND_LENGTHS = [1 << bits for bits in range(0, 64 + _BAND_BITS, _BAND_BITS)]


def slot_places(keys: Keys, claim: Claim) -> list[dict[str, Any]]:
    """The properties of the claim's GeSlot nodes."""
    start, end = claim.reach
    band = next(band for band, length in enumerate(_BAND_LENGTHS) if end - start <= length)
    sides: tuple[Side, Side] = ("subject", "object")
    pairs = ((claim.subject, claim.object), (claim.object, claim.subject))
    return [
        {
            "slot": keys.slot(claim.relation, side, holder.id),
            "pair": keys.pair(
                claim.relation,
                side,
                holder.id,
                value.id if value and not claim.is_slot_wide else None,
            ),
            "band": band,
            "start_us": start,
            "end_us": end,
        }
        for side, (holder, value) in zip(sides, pairs, strict=True)
        if holder
    ]


def slots(scope: Scope, queries: Sequence[SlotQuery]) -> list[list[Claim]]:
    batches: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for number, query in enumerate(queries):
        ask: dict[str, Any] = {"number": number, "lanes": _lanes(scope.keys, query)}
        if query.around:
            start, end = query.around
            earliest = [max(start - length, DAWN) for length in _BAND_LENGTHS]
            ask |= {"start": start, "end": end, "earliest": earliest}
        name = "claims.slots_around" if query.around else "claims.whole_slots"
        batches[cypher(name, lane="slot" if query.values is None else "pair")].append(ask)
    found: list[list[Claim]] = [[] for _ in queries]
    for statement, asks in batches.items():
        margin = row_limit(max(queries[ask["number"]].margin for ask in asks))
        for number, record in scope.query(statement, queries=asks, margin=margin):
            found[number].append(read(Claim, record))
    return [_trimmed(claims, query) for claims, query in zip(found, queries, strict=True)]


def _lanes(keys: Keys, query: SlotQuery) -> list[str]:
    if query.values is None:
        return [keys.slot(query.relation, query.side, holder) for holder in query.holders]
    return [
        keys.pair(query.relation, query.side, holder, value)
        for holder in query.holders
        for value in (*query.values, None)
    ]


def _trimmed(claims: list[Claim], query: SlotQuery) -> list[Claim]:
    """The server gives a margin for each lane, and the query wants one for them all."""
    if query.around is None:
        return claims
    start, end = query.around
    reaches = [(*claim.reach, claim) for claim in claims]
    before = sorted((one for one in reaches if one[1] <= start), key=lambda one: -one[1])
    after = sorted((one for one in reaches if one[0] >= end), key=lambda one: one[0])
    inside = [one for one in reaches if one[0] < end and one[1] > start]
    return [one[2] for one in (*before[: query.margin], *inside, *after[: query.margin])]
