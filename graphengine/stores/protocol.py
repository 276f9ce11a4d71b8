"""What a store must do. It filters on the two time axes and the space, and holds no other rule.

For every method:

- It works in batches: a few round trips, however many rows or ids it is given.
- In a filter, `None` does not filter, and an empty collection matches nothing.
- `known_at=None` means the latest. With a `known_at`, rows come back as they looked then, so an
  `expired_at` after it reads as `None`. `history=True` gives every version recorded by `known_at`.
- Times come back with the offset that they were given. Any text may be any length.
- It is safe to call from any thread, and raises only `graphengine.errors`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Protocol, TypeVar, cast

from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, EpisodeKind, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import Period

FORMAT_VERSION = 1

Row = Settings | Episode | Chunk | Vector | Job | Tombstone | Claim | Link | Fact | Evidence
# In an order that lets each row be inserted after the rows that it refers to.
ROW_TYPES: tuple[type[Row], ...] = (
    Settings, Episode, Chunk, Vector, Tombstone, Claim, Link, Fact, Evidence, Job,
)  # fmt: skip
Scalar = str | int | float | bool | None
Side = Literal["subject", "object"]
Ids = Collection[str] | None
T = TypeVar("T")
_Row = TypeVar("_Row", bound=Row)
_DUMP_PAGE = 500


@dataclass(frozen=True)
class EpisodeFilter:
    """Which episodes count. All of its conditions must hold.

    `said` bounds `at`. `as_of` keeps an episode that was said before the period's end, or that
    supports a fact valid in the period (both as known at `known_at`). `metadata` maps a top-level
    key to the values allowed; an episode whose value is a list matches if any item does.
    """

    ids: Ids = None
    known_at: datetime | None = None
    said: Period | None = None
    as_of: Period | None = None
    kinds: Collection[EpisodeKind] | None = None
    speakers: Ids = None
    speaker_ids: Ids = None
    roles: Ids = None
    threads: Collection[str | None] | None = None
    sources: Ids = None
    metadata: Mapping[str, Collection[Scalar]] = field(default_factory=dict)


@dataclass(frozen=True)
class FactFilter:
    """Which facts count. All of its conditions must hold.

    `entity_ids` matches either side, `valid` any overlap, and `evidence` a fact with a supporting
    episode that passes. `changed` keeps versions recorded or expired in the period (with
    `history`), and `bounded` those whose `valid_at` or `invalid_at` lies in it.
    """

    ids: Ids = None
    subject_ids: Ids = None
    object_ids: Ids = None
    entity_ids: Ids = None
    relations: Ids = None
    valid: Period | None = None
    evidence: EpisodeFilter | None = None
    changed: Period | None = None
    bounded: Period | None = None
    known_at: datetime | None = None
    history: bool = False


@dataclass(frozen=True)
class ClaimFilter:
    """Which claims count. `mention_ids` matches either side, `relies_on` any episode relied on."""

    ids: Ids = None
    episode_ids: Ids = None
    relies_on: Ids = None
    mention_ids: Ids = None
    relations: Ids = None
    known_at: datetime | None = None
    history: bool = False


@dataclass(frozen=True)
class SlotQuery:
    """The unexpired claims of `relation` that have one of `holders` (mention ids) on `side`.

    With `values`: only those whose other side is one of these mention ids, or that are
    `is_slot_wide`. With `around`, a half-open range like `Claim.reach`: only those whose reach
    overlaps it, plus the `margin` whose reach ends latest before it, plus the `margin` whose reach
    starts earliest after it. Both forms must stay fast however many claims the slot has.
    """

    relation: str
    side: Side
    holders: frozenset[str]
    values: frozenset[str] | None = None
    around: tuple[int, int] | None = None
    margin: int = 0


class Hit(NamedTuple):
    """A chunk with its episode. `score` is the cosine in `nearest`, else higher is better or 0."""

    chunk: Chunk
    episode: Episode
    score: float = 0.0


class Speaker(NamedTuple):
    name: str
    key: str | None
    role: str


class TermCounts(NamedTuple):
    """How many chunks the space has, and how many of them hold each term that was asked about."""

    chunks: int
    holding: dict[str, int]


class Lease(NamedTuple):
    space: str
    jobs: list[Job]


class SpaceReader(Protocol):
    """Reads one space, and never sees another. A space that was never written is empty."""

    @property
    def name(self) -> str: ...

    def last_time(self) -> datetime | None:
        """The system time of its latest write."""

    def settings(self, *, history: bool = False) -> list[Settings]:
        """The latest version, or with `history` all of them, oldest first."""

    def episodes(
        self,
        where: EpisodeFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Episode]:
        """In `Episode.order`."""

    def count_episodes(self, where: EpisodeFilter) -> int: ...

    def surroundings(
        self, episode_ids: Collection[str], before: int, after: int, where: EpisodeFilter
    ) -> dict[str, tuple[list[Episode], list[Episode]]]:
        """For each stored id, the nearest earlier and later episodes of its thread that pass.

        Both lists are in `Episode.order`. Episodes with no thread form one thread.
        """

    def last_seqs(self, threads: Collection[str | None]) -> dict[str | None, int]:
        """The highest `seq` in each thread that has episodes."""

    def speakers(self, known_at: datetime | None = None) -> list[Speaker]:
        """Everyone with a "text" episode, once each, sorted. Fast however many episodes exist."""

    def forgotten(self, id_hashes: Collection[str]) -> set[str]:
        """Those that have a tombstone."""

    def chunks(self, where: EpisodeFilter, *, limit: int | None = None) -> list[Hit]:
        """The chunks of the episodes that pass, newest episode first, then by `start`."""

    def matching(self, terms: Collection[str], where: EpisodeFilter, limit: int) -> list[Hit]:
        """The best chunks by BM25 that hold any term. Terms match exactly, and are only data."""

    def nearest(self, vector: bytes, where: EpisodeFilter, limit: int) -> list[Hit]:
        """The chunks with the highest cosine, best first. The filter applies before the cut."""

    def vectors(self, episode_ids: Collection[str]) -> list[Vector]: ...

    def term_counts(self, terms: Collection[str]) -> TermCounts: ...

    def claims(self, where: ClaimFilter) -> list[Claim]:
        """By `recorded_at`, then id."""

    def slots(self, queries: Sequence[SlotQuery]) -> list[list[Claim]]:
        """One list for each query, in any order inside."""

    def mentions_in_use(self, mention_ids: Collection[str]) -> set[str]:
        """Those that an unexpired claim has on either side."""

    def links(
        self,
        *,
        mention_ids: Ids = None,
        entity_ids: Ids = None,
        keys: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Link]:
        """By `recorded_at`, then mention id. `keys` matches a link that has any of them."""

    def entity_ids(
        self,
        *,
        type: str | None = None,
        known_at: datetime | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[str]:
        """The entities that links point to, by name (in code point order), then id."""

    def facts(
        self,
        where: FactFilter,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Fact]:
        """By `valid_at` (open first), subject, relation, object, id, then `recorded_at`.

        `episode_ids` is filled in, sorted, from the "supports" evidence known at `known_at`, or
        for a version that had expired by then, from the evidence in its last microsecond.
        """

    def count_facts(self, where: FactFilter) -> int: ...

    def edges(
        self, entity_ids: Collection[str], where: FactFilter, limit_each: int
    ) -> dict[str, list[Fact]]:
        """One hop: for each entity, the newest (as `facts` orders) that pass, on either side."""

    def evidence(
        self,
        *,
        fact_ids: Ids = None,
        episode_ids: Ids = None,
        known_at: datetime | None = None,
        history: bool = False,
    ) -> list[Evidence]:
        """By `recorded_at`, fact id, claim id, then role."""

    def pending(self, recorded_by: datetime | None = None) -> int:
        """How many jobs have not failed, leased or not, among episodes recorded by that time."""

    def failures(self) -> list[Job]:
        """The jobs that have failed, oldest episode first."""

    def dump(self, kind: type[Row], after: str | None, limit: int) -> tuple[list[Row], str | None]:
        """A page of all rows of a type, expired ones too, and the next cursor (`None` at the end).

        Facts come with no `episode_ids`.
        """


def dump_all(space: SpaceReader, kind: type[_Row]) -> Iterator[_Row]:
    cursor = None
    while True:
        rows, cursor = space.dump(cast(type[Row], kind), cursor, _DUMP_PAGE)
        yield from cast(list[_Row], rows)
        if cursor is None:
            return


class SpaceWriter(SpaceReader, Protocol):
    """One transaction under the space's write lock. Its reads see its own writes."""

    @property
    def time(self) -> datetime:
        """Its system time, in UTC: `max(clock, last + 1 µs)`, taken once, under the lock."""

    def carry_time(self, moment: datetime) -> None:
        """Make the space's last system time at least `moment`, for rows from another store."""

    def insert(self, rows: Iterable[Row]) -> None:
        """Store rows as given, of any mix of types, into this space whatever their `space` says.

        A row replaces one with the same key (for a job, that also drops its lease). A fact's
        `episode_ids` are not stored. Chunks, vectors and jobs are keyed by episode (and `start`),
        and settings by `recorded_at`.
        """

    def expire(self, rows: Iterable[Claim | Link | Fact | Evidence]) -> None:
        """Set `expired_at` to `time` on the rows with these keys."""

    def delete(self, rows: Iterable[Claim | Link | Fact | Evidence]) -> None:
        """Erase the rows with these keys, at every system time."""

    def delete_episodes(self, episode_ids: Collection[str]) -> None:
        """Erase episodes with their chunks, index entries, vectors and jobs."""

    def erase_text(self, episode_ids: Collection[str]) -> None:
        """The same, but keep each episode, with empty text."""

    def delete_vectors(self) -> None:
        """Erase all of the space's vectors, so that another embedder's may follow."""

    def finish(self, worker: str, episode_ids: Collection[str]) -> set[str]:
        """Delete those of the jobs that `worker` was the last to lease, and return their ids."""


class Store(Protocol):
    """A database of spaces. Its repr never shows a password."""

    def space(self, name: str) -> SpaceReader:
        """A cheap handle."""

    def write(self, name: str, work: Callable[[SpaceWriter], T]) -> T:
        """Run `work` in one durable transaction, creating the space if need be.

        An exception undoes it all. After a passing fault, `work` may be run again, even if it had
        committed, so it must be idempotent.
        """

    def spaces(self) -> list[str]:
        """Their names, sorted."""

    def drop_space(self, name: str) -> None:
        """Erase a space and all that it holds, tombstones too."""

    def scrub(self) -> None:
        """Remove the bytes of erased rows from the disk, as far as the database allows."""

    def lease(self, worker: str, spaces: Ids, limit: int, seconds: float) -> Lease | None:
        """Take up to `limit` due jobs of one space, oldest episode (by `recorded_at`) first.

        A job is due unless it has failed or its `not_before` is to come. A space is skipped while
        another worker's lease on one of its jobs runs. Spaces take turns, so that one backlog
        starves nobody. It takes no system time, and is cheap when there is nothing to do.
        """

    def renew(self, worker: str, seconds: float) -> None:
        """Make all of the worker's leases run out that long from now. 0 gives them back."""

    def close(self) -> None: ...
