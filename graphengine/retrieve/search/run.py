"""A search from start to end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.embedding import DEFAULT_MODEL, unit_vectors
from graphengine.language.protocols import Embedder
from graphengine.model.facts import Fact
from graphengine.retrieve.search import legs
from graphengine.retrieve.search.options import SearchOptions
from graphengine.retrieve.search.pool import Candidate, Pool, best_first
from graphengine.retrieve.search.query import Query, parse_query
from graphengine.retrieve.search.results import SearchResult
from graphengine.retrieve.search.standing import Stated, mark_old_versions, settle, vantage
from graphengine.retrieve.search.walk import Reached, match, walk
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter

_LEG_SIZE, _SEEDS = 45, 10
_MOST = 1_000_000  # stores count in 64 bits


class Found(NamedTuple):
    """`facts` has each fact that the search met, valid or not, with its score, best first."""

    query: Query
    passages: list[Candidate]
    facts: list[tuple[Fact, float]]


def search(
    views: Sequence[View], query: str, embedder: Embedder, options: SearchOptions
) -> SearchResult:
    """The best facts and passages of all the spaces, in one ranking."""
    found = find(views, query, embedder, options)
    valid = found.query.valid(views[0])
    facts = [fact for fact, _ in found.facts if valid.overlaps(fact.valid_at, fact.invalid_at)]
    passages = [one.passage for one in found.passages]
    return SearchResult(facts=facts[: options.limit], passages=passages)


def find_passages(
    views: Sequence[View], query: str, embedder: Embedder, options: SearchOptions
) -> list[Candidate]:
    """The ranking alone, with no marks of staleness. Each has a `chunk`, `episode` and `score`."""
    parsed = parse_query(views, query, options.speaker)
    pools, _ = _gather(views, parsed, embedder, options)
    return _adjust(pools, parsed, options, vantage_of=views[0])[: options.limit]


def find(views: Sequence[View], text: str, embedder: Embedder, options: SearchOptions) -> Found:
    query = parse_query(views, text, options.speaker)
    pools, reached = _gather(views, query, embedder, options)
    for pool in pools.values():
        mark_old_versions(pool, query)
    ranked = _adjust(pools, query, options, vantage_of=views[0])
    passages, stated = settle(ranked, pools, query, options.limit)
    return Found(query, passages, _ranked_facts(pools, query, reached, stated))


def fact_filter(view: View, query: Query, options: SearchOptions) -> FactFilter:
    return FactFilter(
        valid=query.valid(view), evidence=options.evidence(view), known_at=view.known_at
    )


def _gather(
    views: Sequence[View], query: Query, embedder: Embedder, options: SearchOptions
) -> tuple[dict[str, Pool], list[Reached]]:
    """Each space's pool, scored together, and the facts that the walks reached."""
    from graphengine.retrieve.search import ranking  # numpy is slow to import

    vector = _query_vector(views, query, embedder) if options.uses("embedding") else None
    size = min(max(_LEG_SIZE, 2 * options.limit), _MOST)
    pools = {view.space.name: Pool(view, options.episodes(view)) for view in views}
    reached: list[Reached] = []
    for pool in pools.values():
        own_vector = vector if pool.view.rules.embedder else None
        facts = fact_filter(pool.view, query, options)
        if own_vector:
            legs.by_embedding(pool, own_vector, size)
        if options.uses("bm25"):
            legs.by_terms(pool, query, size)
        if options.uses("time"):
            legs.by_time(pool, query, own_vector, facts, size // 2)
        if options.uses("graph"):
            walked = walk(pool.view, query, facts)
            legs.by_graph(pool, walked)
            reached += walked
        if options.uses("neighbours") and len(pool):
            legs.by_neighbours(pool, ranking.likeliest(list(pool), query, _SEEDS))
        if len(pool) < options.limit and options.legs is None:
            legs.by_age(pool, size)
        if own_vector:
            ranking.fill_cosines(pool, own_vector)
    candidates = [one for pool in pools.values() for one in pool]
    ranking.score(candidates, query, options, _trust(embedder, query))
    return pools, reached


def _adjust(
    pools: dict[str, Pool], query: Query, options: SearchOptions, vantage_of: View
) -> list[Candidate]:
    """All the candidates in one order, after the options that change it."""
    from graphengine.retrieve.search import ranking

    ranked = best_first(one for pool in pools.values() for one in pool)
    if options.recency:
        ranked = ranking.favour_recent(ranked, options.recency, vantage(vantage_of))
    if options.rerank:
        ranked = ranking.rerank(ranked, query, options.limit)
    if options.diversity:
        ranked = ranking.diversify(ranked, pools, options.diversity, options.limit)
    return ranked


def _query_vector(views: Sequence[View], query: Query, embedder: Embedder) -> bytes | None:
    if not query.topic.strip() or not any(view.rules.embedder for view in views):
        return None
    return unit_vectors(embedder, [query.topic])[0]


def _trust(embedder: Embedder, query: Query) -> float:
    """The default embedder knows English only. In other scripts its cosines are mostly noise."""
    letters = [letter for letter in query.topic[:200] if letter.isalpha()]
    is_latin = 2 * sum(letter < "\u0250" for letter in letters) > len(letters)
    return 1.0 if is_latin or embedder.name != DEFAULT_MODEL else 0.3


def _ranked_facts(
    pools: dict[str, Pool], query: Query, reached: Sequence[Reached], stated: Stated
) -> list[tuple[Fact, float]]:
    """A fact scores by the walk, by its own words, and by the best passage that states it."""
    facts = {(one.fact.space, one.fact.id): one.fact for one in reached}
    walked = {(one.fact.space, one.fact.id): one.weight for one in reached}
    told: dict[tuple[str, str], float] = {}
    best = max((one.score for one in stated), default=0)
    for one in best_first(stated):
        for fact in stated[one]:
            facts.setdefault((fact.space, fact.id), fact)
            told.setdefault((fact.space, fact.id), math.exp((one.score - best) / 3))
    scores = {
        key: 2 * walked.get(key, 0)
        + match(pools[fact.space].view, fact, query.weights)
        + told.get(key, 0)
        for key, fact in facts.items()
    }
    order = sorted(facts, key=lambda key: (-round(scores[key], 4), facts[key].text, key))
    return [(facts[key], scores[key]) for key in order]
