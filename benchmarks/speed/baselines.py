"""What a plain program would do in graphengine's place."""

import gc
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cache

import numpy as np
from rank_bm25 import BM25Okapi

from benchmarks.speed.bench import Place
from graphengine import SentenceTransformerEmbedder
from graphengine.language.embedding import DEFAULT_MODEL
from graphengine.model.episodes import Chunk, Episode, Vector
from graphengine.stores import open_store
from graphengine.stores.neo4j.address import parse_address
from graphengine.stores.protocol import dump_all

SENTENCE_TRANSFORMER = SentenceTransformerEmbedder(DEFAULT_MODEL)
_CANDIDATES, _RANK_OFFSET = 50, 60


class PlainHybrid:
    """A sentence-transformers query, a numpy scan and rank-bm25, fused by reciprocal rank."""

    def __init__(self, place: Place) -> None:
        with closing(open_store(place.db)) as store:
            space = store.space(place.space)
            episodes = {one.id: (one.text, one.at) for one in dump_all(space, Episode)}
            ends = {(one.episode_id, one.start): one.end for one in dump_all(space, Chunk)}
            vectors = {(one.episode_id, one.start): one.data for one in dump_all(space, Vector)}
        self.texts = [episodes[key][0][start : ends[key, start]] for key, start in vectors]
        self.said = np.array([episodes[key][1].timestamp() for key, _ in vectors])
        self.matrix = np.frombuffer(b"".join(vectors.values()), "<f4").reshape(len(vectors), -1)
        self._index = BM25Okapi([_words(text) for text in self.texts])

    def search(self, query: str, as_of: datetime | None = None) -> list[str]:
        fused: dict[int, float] = {}
        vector = SENTENCE_TRANSFORMER.embed([query])[0]
        for scores in (self.matrix @ vector, self._index.get_scores(_words(query))):
            if as_of:
                scores[self.said > as_of.timestamp()] = -np.inf
            count = min(_CANDIDATES, len(scores))
            best = np.argpartition(scores, -count)[-count:]
            for rank, index in enumerate(best[np.argsort(-scores[best])].tolist()):
                fused[index] = fused.get(index, 0) + 1 / (_RANK_OFFSET + rank)
        return [self.texts[index] for index in sorted(fused, key=fused.get, reverse=True)[:10]]


@cache
def plain_hybrid(place: Place) -> PlainHybrid:
    hybrid = PlainHybrid(place)
    # Collections would otherwise walk its millions of objects, during either side's calls.
    gc.collect()
    gc.freeze()
    return hybrid


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


@contextmanager
def bare_commit(place: Place) -> Iterator[Callable[[str], object]]:
    """A call that stores one text durably, on the same disk or server, with no index."""
    if "://" not in place.db:
        with closing(sqlite3.connect(f"{place.db}.bare", isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE bare (text)"
            )
            yield lambda text: connection.execute("INSERT INTO bare VALUES (?)", (text,))
        return
    from neo4j import GraphDatabase

    address = parse_address(place.db, None, None, None)
    auth = (address.username, address.password) if address.password else None
    with GraphDatabase.driver(address.uri, auth=auth, telemetry_disabled=True) as driver:

        def run(statement: str, **parameters: str) -> object:
            return driver.execute_query(statement, parameters, database_=address.database)

        try:
            yield lambda text: run("CREATE (:GeSpeedBare {text: $text})", text=text)
        finally:
            run("MATCH (bare:GeSpeedBare) DELETE bare")
