"""The legs. Each adds candidates to a space's pool, and filters before it cuts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise

from graphengine.language.passages import PASSAGE_CHARS, split_passages
from graphengine.language.terms import terms
from graphengine.model.episodes import Chunk, Episode
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.retrieve.search.pool import Candidate, Pool, closest
from graphengine.retrieve.search.query import Query
from graphengine.retrieve.search.traits import REMEMBERED
from graphengine.retrieve.search.walk import Reached
from graphengine.stores.protocol import EpisodeFilter, FactFilter, Hit

TOLD_WITHIN = timedelta(days=10)  # people tell of a thing soon after it
SITTING = timedelta(hours=1)  # a longer silence starts a new conversation
_SLOW_REPLY = timedelta(hours=18)  # but one person may answer another the next morning
_GRAPH_FACTS, _EPISODES_EACH, _DATED_FACTS = 10, 3, 20
_BEFORE, _AFTER = 2, 3


def by_embedding(pool: Pool, vector: bytes, size: int) -> None:
    _nearest(pool, vector, pool.where, size, "embedding")


def by_terms(pool: Pool, query: Query, size: int) -> None:
    _matching(pool, query, pool.where, size, "bm25")


def by_graph(pool: Pool, reached: Sequence[Reached]) -> None:
    """The passages that state the facts which the walk reached."""
    best = reached[:_GRAPH_FACTS]
    for one, stating in zip(best, _stating(pool, [r.fact for r in best], "graph"), strict=True):
        for candidate in stating:
            candidate.graph = max(candidate.graph, one.weight)


def by_time(pool: Pool, query: Query, vector: bytes | None, where: FactFilter, size: int) -> None:
    """The best of what was said in the period or soon after, and the facts that it dates."""
    if query.period is None:
        return
    start, end = query.period.start, query.period.end
    late = end + TOLD_WITHIN if end and end.year < 9999 else None
    said = replace(pool.where, said=Period(start=start, end=late))
    if vector:
        _nearest(pool, vector, said, size, "time")
    elif not _matching(pool, query, said, size, "time"):
        for hit in pool.view.space.chunks(said, limit=size):
            pool.add(hit, "time")
    dated = pool.view.space.facts(
        replace(where, valid=pool.view.as_of, bounded=query.period), limit=_DATED_FACTS
    )
    stated = [f for f in dated if f.valid_at_stated and _starts_in(f, query.period)]
    for stating in _stating(pool, stated, "time"):
        for candidate in stating:
            candidate.happened = True


def by_neighbours(pool: Pool, seeds: Sequence[Candidate]) -> None:
    """The turns around the best candidates, linked to them: a reply seldom repeats the question."""
    seeds_by_id = {seed.episode.id: seed.episode for seed in seeds}
    around = pool.view.space.surroundings(list(seeds_by_id), _BEFORE, _AFTER, pool.where)
    for episode_id, episode in seeds_by_id.items():
        before, after = around.get(episode_id, ([], []))
        for side, step in ((reversed(before), -1), (after, 1)):
            near = episode
            for far in side:
                if not _are_adjacent_turns(near, far) or not _add_turn(pool, far):
                    break
                first, second = (near, far)[::step]
                _link(pool.of(first.id)[-1], pool.of(second.id)[0])
                near = far
        for earlier, later in pairwise(pool.of(episode_id)):
            if not episode.text[earlier.chunk.end : later.chunk.start].strip():
                _link(earlier, later)


def by_age(pool: Pool, size: int) -> None:
    """Search has no relevance floor: the newest passages fill what the legs left empty."""
    for hit in pool.view.space.chunks(pool.where, limit=size):
        pool.add(hit, None)


def _nearest(pool: Pool, vector: bytes, where: EpisodeFilter, size: int, leg: str) -> None:
    for hit in pool.view.space.nearest(vector, where, size):
        pool.add(hit, leg).cosine = hit.score


def _matching(pool: Pool, query: Query, where: EpisodeFilter, size: int, leg: str) -> int:
    wanted = [*query.weights, *sorted(query.name_terms.difference(query.weights))]
    hits = pool.view.space.matching(wanted, where, size) if wanted else []
    for hit in hits:
        pool.add(hit, leg)
    return len(hits)


def _stating(pool: Pool, facts: Sequence[Fact], leg: str) -> list[list[Candidate]]:
    """For each fact, a few passages that state it. Those already in the pool come first."""
    chosen = [
        sorted(fact.episode_ids, key=lambda key: not pool.of(key))[:_EPISODES_EACH]
        for fact in facts
    ]
    chunks = pool.chunks_of({key for keys in chosen for key in keys})
    return [
        [
            pool.add(closest(chunks[key], frozenset(terms(fact.text))), leg)
            for key in keys
            if key in chunks
        ]
        for fact, keys in zip(facts, chosen, strict=True)
    ]


def _starts_in(fact: Fact, period: Period) -> bool:
    return bool(
        fact.valid_at and period.overlaps(fact.valid_at, fact.valid_at + timedelta.resolution)
    )


def _are_adjacent_turns(one: Episode, other: Episode) -> bool:
    """Whether they belong to one conversation. Documents that arrive together do not."""
    if one.kind != "text" or other.kind != "text" or "document" in (one.role, other.role):
        return False
    is_between_people = one.role == other.role == "user" and one.speaker != other.speaker
    return abs(one.at - other.at) <= (_SLOW_REPLY if is_between_people else SITTING)


def _add_turn(pool: Pool, episode: Episode) -> bool:
    """Whether it is in the pool now. A long episode is no mere reply, and needs its own match."""
    if pool.of(episode.id):
        return True
    if not 0 < len(episode.text.strip()) <= PASSAGE_CHARS:
        return False
    pool.add(Hit(_only_chunk(episode.id, episode.text), episode), "neighbours")
    return True


@lru_cache(REMEMBERED)
def _only_chunk(episode_id: str, text: str) -> Chunk:
    [(start, end)] = split_passages(text)
    return Chunk(episode_id=episode_id, start=start, end=end, terms=tuple(terms(text)))


def _link(earlier: Candidate, later: Candidate) -> None:
    earlier.after, later.before = later, earlier
