"""Chooses the part of a graph that the explorer shows, with every version of each fact."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from graphengine.model.facts import Fact
from graphengine.retrieve.search.walk import ends_of
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter

# A store's limit counts versions, and most facts have one or two.
_VERSIONS_A_FACT = 4
_SAMPLE = 2_000


class Neighbourhood(NamedTuple):
    """`focus` is an entity's id, or `None` in an empty space. `total` counts believed facts."""

    focus: str | None
    versions: list[Fact]
    is_whole: bool
    total: int


def neighbourhood(view: View, entity_id: str | None, hops: int, limit: int) -> Neighbourhood:
    """The facts around the entity. With none, all if they fit, or those around the busiest."""
    everything = FactFilter(history=True, known_at=view.known_at)
    fact_ids = None
    if entity_id is None:
        most = max(_SAMPLE, limit * _VERSIONS_A_FACT)
        newest = view.space.facts(everything, limit=most, newest_first=True)
        distinct = {fact.id: fact for fact in newest}
        entity_id = _busiest(list(distinct.values()))
        if len(newest) < most and len(distinct) <= limit:
            fact_ids = list(distinct)
    if fact_ids is None:
        fact_ids = _around(view, entity_id or "", hops, limit)
    versions = view.space.facts(replace(everything, ids=fact_ids))
    return Neighbourhood(
        focus=entity_id,
        versions=sorted(versions, key=lambda version: version.recorded_at),
        is_whole=len(versions) == view.space.count_facts(everything),
        total=view.space.count_facts(FactFilter(known_at=view.known_at)),
    )


def _busiest(facts: list[Fact]) -> str | None:
    ends = Counter([fact.subject_id for fact in facts] + [fact.object_id for fact in facts])
    return max(ends, key=ends.__getitem__, default=None)


def _around(view: View, entity_id: str, hops: int, limit: int) -> list[str]:
    """Nearest first. Within a hop, those true at the view's time, and then the newest."""
    found: dict[str, Fact] = {}
    frontier, visited = [entity_id], {entity_id}
    for _ in range(hops):
        touching = FactFilter(entity_ids=frontier, known_at=view.known_at)
        for where in (replace(touching, valid=view.valid), replace(touching, history=True)):
            for fact in view.space.facts(where, limit=limit * _VERSIONS_A_FACT, newest_first=True):
                found.setdefault(fact.id, fact)
        frontier = [end for end in ends_of(found.values()) if end not in visited]
        visited.update(frontier)
        if not frontier or len(found) >= limit:
            break
    return list(found)[:limit]
