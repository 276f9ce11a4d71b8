"""Walks over the facts that are valid at one time."""

from collections.abc import Collection, Iterator
from itertools import islice

from graphengine.errors import InputError
from graphengine.model.facts import Fact
from graphengine.model.rows import Rows
from graphengine.retrieve.search.options import check_count
from graphengine.retrieve.search.walk import ends_of
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter

MOST_EDGES = 50_000  # read in one hop of a search for paths
Edges = dict[str, dict[str, Fact]]


def neighbours(
    view: View,
    entity: str,
    *,
    hops: int = 1,
    relations: Collection[str] | None = None,
    limit: int = 100,
) -> Rows[Fact]:
    """The facts within so many hops of the entity, in either direction: nearest, then newest."""
    check_count("hops", hops, 1)
    check_count("limit", limit)
    where = FactFilter(relations=_names(view, relations), valid=view.valid, known_at=view.known_at)
    found: dict[str, Fact] = {}
    frontier = list(filter(None, [view.entity_id(entity)]))
    visited = set(frontier)
    for _ in range(hops):
        if not frontier or len(found) >= limit:
            break
        edges = view.space.edges(frontier, where, min(limit, 2**31))
        facts = [fact for key in frontier for fact in edges.get(key, ())]
        found |= {fact.id: fact for fact in facts}
        frontier = [end for end in ends_of(facts) if end not in visited]
        visited.update(frontier)
    return Rows[Fact](list(found.values())[:limit])


def paths(
    view: View, source: str, target: str, *, max_hops: int = 3, limit: int = 10
) -> list[Rows[Fact]]:
    """Chains of facts from one entity to the other, shortest first. None visits an entity twice."""
    check_count("max_hops", max_hops, 1)
    check_count("limit", limit)
    start, goal = view.entity_id(source), view.entity_id(target)
    if start is None or goal is None or start == goal:
        return []
    edges: Edges = {}
    frontiers, visited = [[start], [goal]], [{start}, {goal}]
    found: list[Rows[Fact]] = []
    # Each round reads one hop from the end with fewer entities, and so finds paths one hop longer.
    for length in range(1, max_hops + 1):
        side = min((0, 1), key=lambda one: (not frontiers[one], len(frontiers[one])))
        reached = _expand(view, frontiers[side], edges)
        frontiers[side] = [end for end in reached if end not in visited[side]]
        visited[side].update(reached)
        distances = _distances(edges, goal, length)
        found += islice(_chains(edges, distances, [start], [], length), limit - len(found))
        if len(found) >= limit or length >= len(edges) or (not found and not frontiers[side]):
            break
    return found


def _names(view: View, relations: Collection[str] | None) -> set[str] | None:
    if relations is None:
        return None
    wordings = [relations] if isinstance(relations, str) else relations
    if not isinstance(wordings, Collection) or not all(isinstance(one, str) for one in wordings):
        raise InputError(f"`relations` must list names such as 'works_at', not {relations!r}.")
    return {view.rules.ontology.resolve(wording)[0] for wording in wordings}


def _expand(view: View, frontier: list[str], edges: Edges) -> list[str]:
    """Add the frontier's facts to `edges`, and return the entities that they touch."""
    where = FactFilter(entity_ids=frontier, valid=view.valid, known_at=view.known_at)
    facts = view.space.facts(where, limit=MOST_EDGES, newest_first=True)
    for fact in facts:
        for end in (fact.subject_id, fact.object_id):
            edges.setdefault(end, {})[fact.id] = fact
    return ends_of(facts)


def _other_end(fact: Fact, end: str) -> str:
    return fact.object_id if fact.subject_id == end else fact.subject_id


def _distances(edges: Edges, goal: str, most: int) -> dict[str, int]:
    distances, ring = {goal: 0}, [goal]
    for distance in range(1, most + 1):
        reached = ends_of(fact for end in ring for fact in edges.get(end, {}).values())
        ring = [end for end in reached if end not in distances]
        distances |= dict.fromkeys(ring, distance)
    return distances


def _chains(
    edges: Edges, distances: dict[str, int], visited: list[str], chain: list[Fact], left: int
) -> Iterator[Rows[Fact]]:
    """The ways to reach the goal in exactly `left` more hops."""
    here = visited[-1]
    if distances.get(here) == 0:
        if not left:
            yield Rows(chain)
        return
    for fact in edges.get(here, {}).values():
        there = _other_end(fact, here)
        if there not in visited and distances.get(there, left) < left:
            yield from _chains(edges, distances, [*visited, there], [*chain, fact], left - 1)
