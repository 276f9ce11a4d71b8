"""One score for each candidate: a weighted sum of signals, which reads as log-odds."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import numpy as np

from graphengine.language.reranking import relevance
from graphengine.retrieve.search import signals
from graphengine.retrieve.search.options import SearchOptions
from graphengine.retrieve.search.pool import Candidate, Pool, best_first
from graphengine.retrieve.search.query import Query
from graphengine.retrieve.search.table import Table

# Fitted on chat between people, except "verbatim", "asker", "echo" and "newest".
WEIGHTS = {
    "bm25": 0.8,
    "carried_terms": 3.2,
    "sitting_bm25": 1.2,
    "answers_terms": 1.1,
    "word_order": 1.0,
    "verbatim": 5.0,
    "cosine": 9.0,
    "cosine_lead": -6.0,
    "cosine_around": 5.0,
    "answers_cosine": 2.0,
    "speaker": 2.4,
    "asker": 1.0,
    "first_speaker": 1.0,
    "echo": -0.7,
    "asks": -1.7,
    "names": 0.7,
    "own_doing": 0.5,
    "dated": 2.2,
    "said_then": 3.0,
    "happened_then": 1.3,
    "said_before": 1.0,
    "newest": 1.0,
    "graph": 6.0,
}
_RERANKED, _RERANK_WEIGHT = 20, 0.3
_FULL_WEIGHT = 12  # what `recency=1` and `diversity=1` are worth: more than most leads


def measure(
    candidates: Sequence[Candidate], query: Query, options: SearchOptions, trust: float
) -> signals.Signals:
    """The signals of the legs in use. `trust` scales those that come from the embedder."""
    table = Table(candidates)
    return {
        **(signals.wording(table, query) if options.uses("bm25") else {}),
        **{name: values * trust for name, values in signals.meaning(table).items()},
        **(signals.timing(table, query) if options.uses("time") else {}),
        **signals.people(table, query),
        **signals.substance(table),
        "graph": np.array([one.graph for one in candidates]),
    }


def score(
    candidates: Sequence[Candidate], query: Query, options: SearchOptions, trust: float
) -> None:
    if candidates:
        measured = measure(candidates, query, options, trust)
        _add(candidates, np.sum([WEIGHTS[name] * row for name, row in measured.items()], axis=0))


def likeliest(candidates: Sequence[Candidate], query: Query, count: int) -> list[Candidate]:
    """A cheap first cut, by cosine and the query's words alone."""
    total = sum(query.weights.values()) or 1
    ordinary = min((one.cosine for one in candidates if one.cosine is not None), default=0)

    def promise(one: Candidate) -> tuple[float, str, int]:
        held = sum([weight for term, weight in query.weights.items() if term in one.term_set])
        score = 2 * (one.cosine or ordinary) + held / total + one.graph / 2
        return -round(score + 0.3 * ("time" in one.legs), 4), one.episode.id, one.chunk.start

    return sorted(candidates, key=promise)[:count]


def fill_cosines(pool: Pool, query_vector: bytes) -> None:
    """Give a cosine to those that other legs found, unless they are still waiting for a vector."""
    missing = [one for one in pool if one.cosine is None]
    vectors = _vectors(pool, missing)
    target = np.frombuffer(query_vector, "<f4")
    for one, data in vectors.items():
        one.cosine = float(np.frombuffer(data, "<f4") @ target)


def favour_recent(ranked: Sequence[Candidate], weight: float, now: datetime) -> list[Candidate]:
    """Ages count by their logarithm: a day against a week is like a month against half a year."""
    ages = np.log1p([max((now - one.episode.at).total_seconds(), 0) / 3600 for one in ranked])
    if len(ranked) and (spread := np.ptp(ages)):
        _add(ranked, _FULL_WEIGHT * weight * (ages.max() - ages) / spread)
    return best_first(ranked)


def rerank(ranked: Sequence[Candidate], query: Query, limit: int) -> list[Candidate]:
    """Add the cross-encoder's view of the best. It reads who spoke, and knows nothing of time."""
    best = ranked[: max(_RERANKED, limit)]
    odds = np.array(relevance(query.text, [f"{c.episode.speaker}: {c.text}" for c in best]))
    if best:
        _add(best, _RERANK_WEIGHT * (odds - odds.min()))
    return best_first(ranked)


def diversify(
    ranked: Sequence[Candidate], pools: Mapping[str, Pool], weight: float, count: int
) -> list[Candidate]:
    """Maximal marginal relevance: each pick loses by its likeness to those already picked."""
    vectors: dict[Candidate, bytes] = {}
    for name, pool in pools.items():
        vectors |= _vectors(pool, [one for one in ranked if one.episode.space == name])
    waiting, picked = list(ranked), list[Candidate]()
    likeness = dict.fromkeys(ranked, 0.0)
    while waiting and len(picked) < count:
        waiting = best_first(waiting)
        picked.append(waiting.pop(0))
        for one in waiting:
            rise = _likeness(one, picked[-1], vectors) ** 2 - likeness[one]
            if rise > 0:
                likeness[one] += rise
                one.score -= 2 * _FULL_WEIGHT * weight * rise
    return picked + best_first(waiting)


def _likeness(one: Candidate, other: Candidate, vectors: Mapping[Candidate, bytes]) -> float:
    if one in vectors and other in vectors and len(vectors[one]) == len(vectors[other]):
        cosine = np.frombuffer(vectors[one], "<f4") @ np.frombuffer(vectors[other], "<f4")
        return max(float(cosine), 0)
    return len(one.term_set & other.term_set) / (len(one.term_set | other.term_set) or 1)


def _vectors(pool: Pool, candidates: Sequence[Candidate]) -> dict[Candidate, bytes]:
    keys = {(one.episode.id, one.chunk.start): one for one in candidates}
    stored = pool.view.space.vectors({episode_id for episode_id, _ in keys}) if keys else []
    return {keys[v.episode_id, v.start]: v.data for v in stored if (v.episode_id, v.start) in keys}


def _add(candidates: Sequence[Candidate], amounts: Iterable[float]) -> None:
    for one, amount in zip(candidates, amounts, strict=True):
        one.score += float(amount)
