"""Episodes: what was said, as it was given."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from graphengine.model.base import Record
from graphengine.model.periods import Moment

Role = Literal["user", "assistant", "document", "tool", "system"]
EpisodeKind = Literal["text", "fact", "retract", "merge", "unmerge"]
MAX_EPISODE_BYTES = 1024 * 1024
MAX_QUERY_CHARS = 20_000
MAX_PASSAGE_CHARS = 2_000


class Episode(Record):
    """One write. `at` is when it was said, and `recorded_at` when the store took it.

    `text` is empty once retention has erased it. Episodes that share a `source` are versions of
    one document.
    """

    id: str
    space: str
    kind: EpisodeKind = "text"
    text: str
    at: Moment
    speaker: str = "user"
    speaker_id: str | None = None
    role: Role = "user"
    thread: str | None = None
    seq: int = 0
    source: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)
    recorded_at: datetime

    @property
    def order(self) -> tuple[datetime, int, str]:
        """Its place among episodes, whatever order they arrived in."""
        return self.at, self.seq, self.id


class Chunk(Record):
    """The stored form of a passage: `episode.text[start:end]`, with its index terms."""

    episode_id: str
    start: int
    end: int
    terms: tuple[str, ...]


class Vector(Record):
    """A chunk's embedding: unit length, little-endian float32."""

    episode_id: str
    start: int
    data: bytes


class Job(Record):
    """An episode's place in the queue. It is deleted once the episode has been read.

    `again` is set when it has been read before, and `failed` when it has run out of attempts.
    """

    episode_id: str
    again: bool = False
    attempts: int = 0
    failed: bool = False
    cause: str | None = None
    not_before: datetime | None = None


class Tombstone(Record):
    """All that remains of a forgotten episode: `digest(episode id)`."""

    id_hash: str
