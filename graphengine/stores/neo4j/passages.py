"""Finds chunks by time, by their words and by their vectors."""

from collections.abc import Collection

from graphengine.errors import EmbedderMismatchError, StoreError, StoreUnavailableError
from graphengine.model.episodes import Chunk
from graphengine.stores.neo4j.episodes import EpisodeSelection
from graphengine.stores.neo4j.keys import vector_index
from graphengine.stores.neo4j.records import floats_of, read, read_episode
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.server import Rows
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import EpisodeFilter, Hit, TermCounts

# Lucene refuses a query of more than 1,024 clauses.
_TERMS_A_QUERY = 500
# Asking the vector index for fewer than this loses true neighbours.
_FEWEST_CANDIDATES = 200
# One candidate from the index costs about as much as scanning this many chunks.
_CANDIDATE_COST = 3


def mismatch(stored: int, given: int) -> EmbedderMismatchError:
    return EmbedderMismatchError(
        f"The space's vectors have {stored} dimensions, and this one has {given}. Use the "
        "embedder that the space was written with, or reprocess the space."
    )


def chunks(scope: Scope, where: EpisodeFilter, limit: int | None) -> list[Hit]:
    chosen = EpisodeSelection(scope.keys, where)
    statement = chosen.statement("chunks.list")
    hits = _hits(scope, scope.collected(statement, e=chosen.values, limit=row_limit(limit)))
    return sorted(hits, key=lambda hit: (hit.episode.order, -hit.chunk.start), reverse=True)


def matching(scope: Scope, terms: Collection[str], where: EpisodeFilter, limit: int) -> list[Hit]:
    words = sorted(set(map(scope.keys.word, terms)))
    queries = [
        " ".join(words[start : start + _TERMS_A_QUERY])
        for start in range(0, len(words), _TERMS_A_QUERY)
    ]
    if not queries:
        return []
    chosen = EpisodeSelection(scope.keys, where)
    if scope.is_writing:
        statement, asked = chosen.statement("chunks.matching_uncommitted"), {"words": words}
    else:
        name = "chunks.matching" if len(queries) == 1 else "chunks.matching_many"
        statement, asked = cypher(name, conditions=chosen.conditions), {"queries": queries}
    rows = scope.collected(statement, e=chosen.values, limit=row_limit(limit), **asked)
    # Lucene's scores depend on the size of other spaces, so only their order is passed on.
    hits = _best_first(scope, rows)
    return [hit._replace(score=1 / rank) for rank, hit in enumerate(hits, start=1)]


def term_counts(scope: Scope, terms: Collection[str]) -> TermCounts:
    asked = list(dict.fromkeys(terms))
    name = "chunks.term_counts_uncommitted" if scope.is_writing else "chunks.term_counts"
    rows = scope.query(cypher(name), words=list(map(scope.keys.word, asked)))
    total, counts = rows[0] if rows else (0, [0] * len(asked))
    return TermCounts(total, dict(zip(asked, counts, strict=True)))


def nearest(scope: Scope, data: bytes, where: EpisodeFilter, limit: int) -> list[Hit]:
    vector, limit = floats_of(data), row_limit(limit)
    state = scope.query(cypher("chunks.vector_state"))
    if not state or not limit:
        return []
    dimensions, is_indexed, size = state[0]
    if dimensions != len(vector):
        raise mismatch(dimensions, len(vector))
    if not any(vector):
        return []
    chosen = EpisodeSelection(scope.keys, where)
    # The index does not see a transaction's own writes.
    is_broad = where.ids is None and not scope.is_writing
    rows = _from_index(scope, vector, chosen, limit, size) if is_indexed and is_broad else None
    if rows is None:
        statement = chosen.statement("chunks.nearest_exact")
        rows = scope.collected(statement, vector=vector, e=chosen.values, limit=limit)
    return _best_first(scope, rows)


def _from_index(
    scope: Scope, vector: list[float], chosen: EpisodeSelection, limit: int, size: int
) -> Rows | None:
    """The nearest that pass, or `None` if so few of `size` chunks do that a scan costs less."""
    statement = cypher("chunks.nearest_indexed", conditions=chosen.conditions)
    index = vector_index(scope.keys.vector_label(len(vector)))
    asked = {"index": index, "vector": vector, "e": chosen.values, "limit": limit}
    candidates = max(4 * limit, _FEWEST_CANDIDATES)
    while True:
        try:
            rows = scope.collected(statement, candidates=candidates, **asked)
        except StoreUnavailableError:
            raise
        except StoreError:
            # The index is missing or still being built. A scan gives the same answer.
            return None
        passed = sum(len(found) for _, _, found in rows)
        if passed == limit:
            return rows
        share = max(passed, 1) / candidates
        candidates = round(2 * limit / share)
        if share * size < _CANDIDATE_COST * candidates:
            return None


def _hits(scope: Scope, rows: Rows) -> list[Hit]:
    hits = []
    for record, text, found in rows:
        episode = read_episode(scope.name, record, text)
        hits += [Hit(read(Chunk, chunk), episode, score) for chunk, score in found if chunk]
    return hits


def _best_first(scope: Scope, rows: Rows) -> list[Hit]:
    return sorted(_hits(scope, rows), key=lambda h: (-h.score, h.episode.id, h.chunk.start))
