"""Index keys. They are hashes, so any text fits, and each starts with the key of its space."""

import json
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import TypeVar

from graphengine.model.base import digest
from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.periods import micros
from graphengine.stores.protocol import Scalar, Side

Id = TypeVar("Id", bound=str | None)
Version = Claim | Link | Fact | Evidence

ID_KEY_LENGTH = 2 * len(digest())
# An index key holds about 8 kB, and a character takes up to 4 bytes.
_SORTED_CHARS = 1_500
# Neo4j's vector index cannot filter, so a space does best with one to itself. Each costs files and
# memory, so there are no more than this many for each length of vector.
_VECTOR_INDEXES = 64
_term_hash = lru_cache(maxsize=1 << 16)(digest)


def sortable(number: int) -> str:
    """Text that sorts as 64-bit integers do."""
    return f"{number + 2**63:016x}"


def tag(key: str, value: Scalar) -> str:
    """One metadata key with one value. 1 and 1.0 are the same value, and `True` is another."""
    is_whole = isinstance(value, float) and value.is_integer()
    return digest(key, json.dumps(int(value or 0) if is_whole else value))


class Keys:
    def __init__(self, name: str) -> None:
        self.name = name
        self.space = digest(name)
        self.failed_queue = f"{self.space} failed"

    def of(self, *parts: object) -> str:
        return self.space + digest(*parts)

    def each(self, values: Iterable[str | None]) -> list[str]:
        return list(self.lookup(values))

    def lookup(self, values: Iterable[Id]) -> dict[str, Id]:
        """The values by their keys."""
        return {self.of(value): value for value in values}

    def version(self, row: Version) -> str:
        """It starts with the key of the id that the row is looked up by."""
        recorded = sortable(micros(row.recorded_at))
        if isinstance(row, Evidence):
            return self.of(row.fact_id) + digest(row.claim_id, row.role, recorded)
        return self.of(row.mention.id if isinstance(row, Link) else row.id) + recorded

    def settings(self, recorded_at: datetime) -> str:
        return self.space + sortable(micros(recorded_at))

    def chunk(self, episode_id: str, start: int) -> str:
        return f"{self.of(episode_id)}{start:08x}"

    def word(self, term: str) -> str:
        return _term_hash(self.space, term)

    def vector_label(self, dimensions: int) -> str:
        """The label that puts a chunk of this space into its vector index."""
        return f"GeVector{dimensions}_{int(self.space, 16) % _VECTOR_INDEXES}"

    def slot(self, relation: str, side: Side, holder: str) -> str:
        return self.of(relation, side, holder)

    def pair(self, relation: str, side: Side, holder: str, value: str | None) -> str:
        """`None` stands for the claims that bear on every value."""
        return self.of(relation, side, holder, value)

    def name_place(self, name: str) -> str:
        return self.space + name[:_SORTED_CHARS]


def vector_index(label: str) -> str:
    return label.replace("GeVector", "ge_vector_")


def place(episode: Episode) -> str:
    """Text that sorts as `Episode.order` does."""
    id_ = episode.id
    if len(id_) > _SORTED_CHARS:
        id_ = id_[:_SORTED_CHARS] + digest(id_)
    return sortable(micros(episode.at)) + sortable(episode.seq) + id_
