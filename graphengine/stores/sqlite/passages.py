"""What search needs of one space, held in memory and patched with each change to the file."""

import threading
from collections import Counter, OrderedDict
from itertools import islice

import numpy as np
from pydantic_core import from_json

from graphengine.errors import EmbedderMismatchError
from graphengine.model.periods import DAWN, DOOM
from graphengine.stores.protocol import Hit
from graphengine.stores.sqlite import episodes, fulltext
from graphengine.stores.sqlite.columns import Array, Columns, integers, stored_numbers
from graphengine.stores.sqlite.sql import Scope

_BATCH = 4096
_MAX_TERMS = 20_000
# Decoded passages are kept if their episode is short. Each takes about this many bytes.
_MAX_HITS, _MAX_HIT_CHARS, _HIT_BYTES = 8192, 2_000, 2_500
# Past this many new chunks, reading postings again costs less than patching them.
_MAX_PATCHED = 512

# The late episodes whose facts or evidence are new, with the valid time of those facts.
_NEW_SUPPORT = """
    SELECT e.number, f.start, f.stop FROM {}
    CROSS JOIN episodes e INDEXED BY episodes_key ON e.space = ?1 AND e.id = v.episode_id
    WHERE new.number > ?2 AND new.number < ?3 AND v.role = 'supports' AND f.start < e.at
"""
_NEW_EVIDENCE = _NEW_SUPPORT.replace("new.", "v.").format(
    "evidence v NOT INDEXED CROSS JOIN facts f INDEXED BY facts_key"
    " ON f.space = ?1 AND f.id = v.fact_id"
)
_NEW_FACTS = _NEW_SUPPORT.replace("new.", "f.").format(
    "facts f NOT INDEXED CROSS JOIN evidence v INDEXED BY evidence_key"
    " ON v.space = ?1 AND v.fact_id = f.id"
)


def mismatch() -> EmbedderMismatchError:
    return EmbedderMismatchError(
        "The vectors differ in length, so they come from different embedders. Use the embedder "
        "that the space was written with, or reprocess the space."
    )


class Passages:
    """Each part is loaded on first need. Hold `lock` from before the snapshot is taken.

    `chunks` has each chunk's episode, times and length, by rising number. `since` and `until`
    enclose the valid time of every fact that its episode ever supported before it was said.
    `vectors` has each vector, and its chunk's `position` in `chunks`.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._start_afresh(None, 0)

    def _start_afresh(self, identity: tuple[int, int] | None, erasures: int) -> None:
        self._identity, self._erasures = identity, erasures
        self.chunks = Columns("number", "episode", "at", "recorded", "length", "since", "until")
        self._vectors = Columns("number", "chunk", "position", "data")
        self._postings: OrderedDict[str, tuple[Array, Array]] = OrderedDict()
        self._postings_size = 0
        self._hits: dict[int, Hit] = {}
        # The space's serial now, and when each part was last brought up to it.
        self._serial = self._chunks_serial = self._vectors_serial = self._support_serial = 0

    def discard(self) -> None:
        """For when an update was interrupted."""
        self._start_afresh(None, 0)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        arrays = self.chunks.size + self._vectors.size + self._postings_size
        return arrays + _HIT_BYTES * len(self._hits) + 4096

    def refresh(self, scope: Scope, serial: int, erasures: int, generation: int) -> None:
        if self._identity != (scope.number, generation):
            self._start_afresh((scope.number, generation), erasures)
        self._serial = serial
        if self._erasures != erasures:
            self._erasures = erasures
            self.chunks.keep(stored_numbers(scope, "chunks", "chunks_key", "episode"))
            self._vectors.keep(stored_numbers(scope, "vectors", "vectors_key", "chunk"))
            self._vectors["position"][:] = self._positions(self._vectors["chunk"])
            self._drop_postings()
            self._hits.clear()
        if self._chunks_serial != serial:
            self._add_chunks(scope)
            self._chunks_serial = serial

    def _positions(self, chunk_numbers: Array) -> Array:
        return np.searchsorted(self.chunks["number"], chunk_numbers)

    def _after(self, scope: Scope, serial: int) -> tuple[int, int]:
        first, last = scope.numbers
        return first + serial, last

    def _add_chunks(self, scope: Scope) -> None:
        known, new = len(self.chunks), self._after(scope, self._chunks_serial)
        cursor = scope.connection.execute(
            "SELECT c.number, c.episode, e.at, e.recorded, c.length FROM chunks c"
            " CROSS JOIN episodes e ON e.number = c.episode"
            " WHERE c.number > ? AND c.number < ? ORDER BY c.number",
            new,
        )
        while rows := cursor.fetchmany(_BATCH):
            number, episode, at, recorded, length = np.array(rows, np.int64).T
            self.chunks.append(
                number=number,
                episode=episode,
                at=at,
                recorded=recorded,
                length=length.astype(np.float32),
                since=np.full(len(rows), DOOM),
                until=np.full(len(rows), DAWN),
            )
            if episode.min() <= scope.numbers[0] + self._support_serial:
                self._support_serial = 0  # An older episode has a new chunk.
        if len(self.chunks) - known > _MAX_PATCHED:
            self._drop_postings()
        elif self._postings and len(self.chunks) > known:
            rows = scope.connection.execute(
                "SELECT terms FROM chunks WHERE number > ? AND number < ? ORDER BY number", new
            ).fetchall()
            self._patch_postings(known, [from_json(terms) for (terms,) in rows])

    def _drop_postings(self) -> None:
        self._postings.clear()
        self._postings_size = 0

    def _patch_postings(self, first_position: int, chunk_terms: list[list[str]]) -> None:
        added: dict[str, list[tuple[int, int]]] = {}
        for position, terms in enumerate(chunk_terms, first_position):
            for term, count in Counter(terms).items():
                if term in self._postings:
                    added.setdefault(term, []).append((position, count))
        for term, pairs in added.items():
            positions, counts = self._postings[term]
            new_positions, new_counts = zip(*pairs, strict=True)
            self._postings[term] = (
                np.concatenate((positions, new_positions)),
                np.concatenate((counts, new_counts), dtype=np.float32),
            )
            self._postings_size += 12 * len(pairs)

    def postings(self, scope: Scope, term: str) -> tuple[Array, Array]:
        """The positions of the chunks that hold the term, and how often each does."""
        if term in self._postings:
            self._postings.move_to_end(term)
            return self._postings[term]
        numbers = integers(fulltext.occurrences(scope, term))
        numbers, counts = np.unique(numbers, return_counts=True)
        found = self._postings[term] = self._positions(numbers), counts.astype(np.float32)
        self._postings_size += 12 * len(numbers) + 400
        if len(self._postings) > _MAX_TERMS:
            _, (oldest, _) = self._postings.popitem(last=False)
            self._postings_size -= 12 * len(oldest) + 400
        return found

    def hits(self, scope: Scope, numbers: list[int]) -> list[Hit]:
        """The chunks with these numbers, in that order."""
        if len(self._hits) > _MAX_HITS:
            self._hits.clear()
        missing = [number for number in numbers if number not in self._hits]
        read = episodes.hits(scope, missing) if missing else {}
        for number, hit in islice(read.items(), _MAX_HITS):
            if len(hit.episode.text) + len(repr(hit.episode.metadata)) <= _MAX_HIT_CHARS:
                self._hits[number] = hit
        return [read.get(number) or self._hits[number] for number in numbers]

    def vectors(self, scope: Scope) -> Columns:
        if self._vectors_serial == self._serial:
            return self._vectors
        cursor = scope.connection.execute(
            "SELECT number, chunk, data FROM vectors WHERE number > ? AND number < ?",
            self._after(scope, self._vectors_serial),
        )
        while rows := cursor.fetchmany(_BATCH):
            numbers, chunks, blobs = zip(*rows, strict=True)
            width = self._vectors["data"][0].nbytes if len(self._vectors) else len(blobs[0])
            if width % 4 or any(len(blob) != width for blob in blobs):
                cursor.close()
                raise mismatch()
            self._vectors.append(
                expected=len(self.chunks) - len(self._vectors),
                number=np.array(numbers),
                chunk=np.array(chunks),
                position=self._positions(np.array(chunks)),
                data=np.frombuffer(b"".join(blobs), "<f4").reshape(len(rows), width // 4),
            )
        self._vectors_serial = self._serial
        return self._vectors

    def load_support(self, scope: Scope) -> None:
        """Bring `since` and `until` up to date. They only widen, so SQL has the last word."""
        if self._support_serial == self._serial:
            return
        statement = _NEW_EVIDENCE + (f" UNION ALL {_NEW_FACTS}" if self._support_serial else "")
        rows = scope.connection.execute(
            f"SELECT c.number, s.start, s.stop FROM ({statement}) s"
            " CROSS JOIN chunks c ON c.episode = s.number",
            (scope.number, *self._after(scope, self._support_serial)),
        ).fetchall()
        if rows:
            numbers, starts, stops = np.array(rows, np.int64).T
            positions = self._positions(numbers)
            np.minimum.at(self.chunks["since"], positions, starts)
            np.maximum.at(self.chunks["until"], positions, stops)
        self._support_serial = self._serial
