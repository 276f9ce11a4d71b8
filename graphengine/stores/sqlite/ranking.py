"""The best chunks by BM25 or by cosine, exactly, with the filter applied before the cut."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from graphengine.model.periods import micros
from graphengine.stores.protocol import EpisodeFilter, Hit, TermCounts
from graphengine.stores.sqlite import episodes
from graphengine.stores.sqlite.columns import Array, integers
from graphengine.stores.sqlite.passages import Passages, mismatch
from graphengine.stores.sqlite.sql import Query, Scope

_K1, _B = 1.2, 0.75
# Below this share of the rows, copying the eligible vectors out costs less than scanning all.
_SPARSE = 0.15


def term_counts(scope: Scope, passages: Passages, terms: Collection[str]) -> TermCounts:
    holding = {term: len(passages.postings(scope, term)[0]) for term in terms}
    return TermCounts(len(passages.chunks), holding)


def matching(
    scope: Scope, passages: Passages, terms: Collection[str], where: EpisodeFilter, limit: int
) -> list[Hit]:
    lengths = passages.chunks["length"]
    total = len(lengths)
    if not lengths.any():
        return []
    damping = _K1 * (1 - _B) + lengths * (_K1 * _B / float(lengths.mean()))
    scores = np.zeros(total, np.float32)
    for term in sorted(set(terms)):
        positions, counts = passages.postings(scope, term)
        rarity = math.log(1 + (total - len(positions) + 0.5) / (len(positions) + 0.5))
        scores[positions] += rarity * (_K1 + 1) * counts / (counts + damping[positions])
    positions = np.flatnonzero((scores > 0) & _eligible(scope, passages, where))
    return _best(scope, passages, positions, scores[positions], where, limit)


def nearest(
    scope: Scope, passages: Passages, vector: bytes, where: EpisodeFilter, limit: int
) -> list[Hit]:
    vectors = passages.vectors(scope)
    if not len(vectors):
        return []
    matrix = vectors["data"]
    if len(vector) != matrix[0].nbytes:
        raise mismatch()
    wanted = np.frombuffer(vector, "<f4")
    rows = np.flatnonzero(_eligible(scope, passages, where)[vectors["position"]])
    is_sparse = len(rows) < _SPARSE * len(matrix)
    scores = matrix[rows] @ wanted if is_sparse else (matrix @ wanted)[rows]
    return _best(scope, passages, vectors["position"][rows], scores, where, limit)


def _eligible(scope: Scope, passages: Passages, where: EpisodeFilter) -> Array:
    """A mask of the chunks that may pass: it rules out what it can without reading many rows."""
    chunks = passages.chunks
    mask = np.ones(len(chunks), bool)
    if where.known_at is not None:
        mask &= chunks["recorded"] <= micros(where.known_at)
    if where.said is not None:
        start, stop = where.said.bounds
        mask &= (chunks["at"] >= start) & (chunks["at"] < stop)
    if where.as_of is not None:
        start, stop = where.as_of.bounds
        is_early = chunks["at"] < stop
        if not is_early.all():
            passages.load_support(scope)
            mask &= is_early | ((chunks["since"] < stop) & (chunks["until"] > start))
    if where.ids is not None:
        mask &= _in_episodes(scope, chunks["episode"], EpisodeFilter(ids=where.ids))
    return mask


def _in_episodes(scope: Scope, episode_numbers: Array, where: EpisodeFilter) -> Array:
    query = Query(scope)
    (listed,) = query.column(f"SELECT group_concat(e.number) {episodes.passing(query, where)}")
    return np.isin(episode_numbers, integers(listed))


def _top(scores: Array, positions: Array, count: int) -> Array:
    """The indices of the highest scores, best first. Among equals, the last stored comes first."""
    chosen = np.arange(len(scores))
    if count < len(scores):
        bar = np.partition(scores, -count)[-count]
        above, level = np.flatnonzero(~(scores <= bar)), np.flatnonzero(scores == bar)
        chosen = np.concatenate((above, level[len(above) + len(level) - count :]))
    return chosen[np.lexsort((-positions[chosen], -scores[chosen]))]


def _best(
    scope: Scope,
    passages: Passages,
    positions: Array,
    scores: Array,
    where: EpisodeFilter,
    limit: int,
) -> list[Hit]:
    """Check the leading candidates against the whole filter, and more of them until enough pass."""
    if limit <= 0:
        return []
    unmasked = replace(where, ids=None, known_at=None, said=None)
    attributes = replace(unmasked, as_of=None)
    needs_check = unmasked != EpisodeFilter()
    chunks, window = passages.chunks, limit * 2 if needs_check else limit
    while True:
        top = _top(scores, positions, window)
        if needs_check:
            top = top[_passes(scope, chunks["episode"][positions[top]], replace(where, ids=None))]
        if len(top) >= limit or window >= len(scores):
            numbers = chunks["number"][positions[top[:limit]]].tolist()
            found = zip(passages.hits(scope, numbers), scores[top[:limit]].tolist(), strict=True)
            return [Hit(chunk, episode, score) for (chunk, episode, _), score in found]
        is_indexed = attributes.threads is not None or attributes.sources is not None
        if is_indexed or (attributes != EpisodeFilter() and window * 32 >= len(scores)):
            # Few pass, so listing those costs less than checking the rest one by one.
            kept = _in_episodes(scope, chunks["episode"][positions], attributes)
            positions, scores, attributes = positions[kept], scores[kept], EpisodeFilter()
        else:
            window *= 4


def _passes(scope: Scope, episode_numbers: Array, where: EpisodeFilter) -> Array:
    query = Query(scope)
    numbers = episode_numbers.tolist()
    passed = set(
        query.column(
            "SELECT e.number FROM episodes e NOT INDEXED"
            f" WHERE {query.among('e.number', numbers)} AND {episodes.conditions(query, where)}"
        )
    )
    return np.array([number in passed for number in numbers], bool)
