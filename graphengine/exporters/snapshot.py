"""Every row of a space as it stood at one system time, read while others go on writing."""

from collections.abc import Iterator
from datetime import datetime

from graphengine.errors import StoreUnavailableError
from graphengine.model.base import Versioned
from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.stores.protocol import ROW_TYPES, EpisodeFilter, Row, SpaceReader, dump_all


class Snapshot:
    """Rows in the order of `ROW_TYPES`. It takes no lock: later versions are left out instead."""

    def __init__(self, space: SpaceReader) -> None:
        self._space = space
        self.last_time = space.last_time()
        self.episodes = space.count_episodes(EpisodeFilter(known_at=self.last_time))

    def __iter__(self) -> Iterator[Row]:
        if (cut := self.last_time) is None:
            return
        # Jobs have no versions, so they are read first: one that ends later is only run again.
        jobs = {job.episode_id: job for job in dump_all(self._space, Job)}
        episodes: set[str] = set()
        chunked: set[str] = set()
        for kind in (kind for kind in ROW_TYPES if kind is not Job):
            for row in dump_all(self._space, kind):
                then = _as_it_was(row, cut)
                if isinstance(row, Claim) and then is not row:
                    jobs.setdefault(row.episode_id, Job(episode_id=row.episode_id, again=True))
                if isinstance(then, Episode):
                    episodes.add(then.id)
                elif isinstance(then, Chunk | Vector):
                    if then.episode_id not in (episodes if kind is Chunk else chunked):
                        continue
                    chunked.add(then.episode_id)
                if then is not None:
                    yield then
        # Erasure is the one write that changes the past.
        remaining = self._space.count_episodes(EpisodeFilter(known_at=cut))
        if not self.episodes == len(episodes) == remaining:
            raise StoreUnavailableError(
                f"Episodes were erased from {self._space.name!r} while it was being read. "
                "Run the command again."
            )
        yield from (job for job in jobs.values() if job.episode_id in episodes)


def _as_it_was(row: Row, cut: datetime) -> Row | None:
    if isinstance(row, Chunk | Vector | Job | Tombstone):
        return row
    if row.recorded_at > cut:
        return None
    if isinstance(row, Versioned) and row.expired_at and row.expired_at > cut:
        return row.model_copy(update={"expired_at": None})
    return row
