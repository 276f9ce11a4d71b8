"""The graph leg: personalised PageRank from the entities that the query names."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from graphengine.language.terms import query_terms, terms
from graphengine.model.claims import Mention
from graphengine.model.facts import Fact
from graphengine.model.ontology import Relation
from graphengine.retrieve.search.query import Query
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter

# For each hop: how many entities it leaves from, and how many edges it reads of each.
_HOPS = ((8, 16), (6, 6), (3, 4))
_RESTART, _ITERATIONS = 0.4, 8
_ON_TOPIC = 8  # how much likelier the walk is to take an edge that has all the query's words
_ENOUGH = 0.2  # the share of the query's words that makes an edge worth following


class Reached(NamedTuple):
    """A fact, and its weight from 0 to 1: how much of the walk crosses it, and how apt it is."""

    fact: Fact
    weight: float


def walk(view: View, query: Query, where: FactFilter) -> list[Reached]:
    """The facts near the query's entities, heaviest first. Every hop passes `where`."""
    seeds, name_terms = _seeds(view, query)
    if not seeds:
        return []
    topic = {term: weight for term, weight in query.weights.items() if term not in name_terms}
    relations = [r.name for r in view.rules.ontology if not _wording(r).isdisjoint(topic)]
    facts: dict[str, Fact] = {}
    aptness: dict[str, float] = {}
    frontier, visited = seeds, set(seeds)
    for hop, (width, each) in enumerate(_HOPS):
        found = view.space.edges(frontier[:width], where, each)
        edges = [fact for group in found.values() for fact in group]
        # A hub's newest edges may leave out the very relation that is asked for.
        hubs = [entity for entity, group in found.items() if len(group) == each]
        if hubs and relations:
            asked = view.space.edges(hubs, replace(where, relations=relations), each)
            edges += [fact for group in asked.values() for fact in group]
        fresh = {fact.id: fact for fact in edges if fact.id not in facts}
        facts |= fresh
        aptness |= {key: match(view, fact, topic) for key, fact in fresh.items()}
        is_narrow = hop == 0 and not hubs
        leads = [f for f in fresh.values() if is_narrow or aptness[f.id] >= _ENOUGH]
        leads.sort(key=lambda fact: (-aptness[fact.id], fact.id))
        frontier = [end for end in ends_of(leads) if end not in visited]
        if not frontier:
            break
        visited.update(frontier)
    flows = _flows(seeds, facts.values(), aptness)
    reached = [
        Reached(fact, flows[key] ** 0.5 * (0.25 + 0.75 * aptness[key]))
        for key, fact in facts.items()
    ]
    return sorted(reached, key=lambda one: (-round(one.weight, 6), one.fact.id))


def match(view: View, fact: Fact, weights: Mapping[str, float]) -> float:
    """The weighted share of those terms that the fact, or a wording of its relation, holds."""
    held = _wording(view.rules.ontology[fact.relation]).union(terms(fact.text))
    return sum(weights[term] for term in weights if term in held) / (sum(weights.values()) or 1)


def _seeds(view: View, query: Query) -> tuple[list[str], set[str]]:
    """The entities to start from, and the terms that named them."""
    named = view.named_in(query.text)
    seeds = [one.entity_id for one in named]
    if query.asker:
        person = Mention(name=query.asker.name, type="person", key=query.asker.key)
        seeds += filter(None, [view.entity_of(person)])
    names = {term for one in named for term in terms(query.text[slice(*one.span)])}
    return list(dict.fromkeys(seeds)), names


@lru_cache(maxsize=4096)
def _wording(relation: Relation) -> frozenset[str]:
    texts = (relation.name, *relation.aliases, *relation.inverses, *relation.examples)
    return frozenset(query_terms(" ".join(texts).replace("{subject}", "").replace("{object}", "")))


def ends_of(facts: Iterable[Fact]) -> list[str]:
    """The entities that the facts touch, once each, in order."""
    return list(dict.fromkeys(end for fact in facts for end in (fact.subject_id, fact.object_id)))


def _flows(
    seeds: Collection[str], facts: Collection[Fact], aptness: Mapping[str, float]
) -> dict[str, float]:
    """The share of the walk's steps that cross each fact. Steps into a hub are damped."""
    degree = Counter(end for fact in facts for end in (fact.subject_id, fact.object_id))
    steps: dict[str, list[tuple[str, str, float]]] = {}
    for fact in facts:
        pull = 1 + _ON_TOPIC * aptness[fact.id]
        for here, there in ((fact.subject_id, fact.object_id), (fact.object_id, fact.subject_id)):
            steps.setdefault(here, []).append((fact.id, there, pull / degree[there] ** 0.5))
    totals = {here: sum(step[2] for step in options) for here, options in steps.items()}
    start = dict.fromkeys(seeds, 1 / len(seeds))
    rank, flows = start, dict.fromkeys(aptness, 0.0)
    for _ in range(_ITERATIONS):
        following = {seed: _RESTART * share for seed, share in start.items()}
        flows = dict.fromkeys(aptness, 0.0)
        for here, share in rank.items():
            for fact_id, there, pull in steps.get(here, ()):
                moved = share * pull / totals[here]
                flows[fact_id] += moved
                following[there] = following.get(there, 0) + (1 - _RESTART) * moved
        rank = following
    return flows
