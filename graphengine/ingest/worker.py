"""The background worker. The queue lives in the store, so any number of them can drain it."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

from graphengine.errors import (
    EmbedderMismatchError,
    GraphEngineError,
    StoreError,
    StoreUnavailableError,
    WaitTimeoutError,
)
from graphengine.ingest.batch import Batch, DisownedError, finish_jobs
from graphengine.ingest.settings import check_embedder, read_rules
from graphengine.ingest.stages import Stages
from graphengine.model.episodes import Episode, Job
from graphengine.stores.protocol import EpisodeFilter, Lease, SpaceReader, SpaceWriter, Store

_log = logging.getLogger("graphengine")
_BATCH_EPISODES, _BATCH_CHARS = 128, 200_000
_LEASE_SECONDS, _RENEW_SECONDS, _POLL_SECONDS, _FAULT_SECONDS = 20.0, 4.0, 1.0, 5.0
_RETRY_SECONDS = (0.2, 1.0)


class Worker:
    """Serves the spaces named to it, or with mode "all" every space in the store."""

    def __init__(self, store: Store, mode: bool | Literal["all"], stages: Stages) -> None:
        self._store, self._mode, self.stages = store, mode, stages
        self._id = uuid.uuid4().hex
        self._spaces: list[str] = []
        self._wanted, self._stopping = threading.Event(), threading.Event()
        self._progress = threading.Condition()
        self._thread: threading.Thread | None = None
        self._rounds = 0
        # What keeps each space's queue from moving, for those who wait on it.
        self._faults: dict[str, GraphEngineError] = {}

    @property
    def is_on(self) -> bool:
        return bool(self._mode)

    def serve(self, space: str | None) -> None:
        """Take on a space's queue, or with `None` those of all spaces."""
        with self._progress:
            if space is None:
                self._mode = "all"
            else:
                self._spaces.append(space)
            if self._mode and self._thread is None:
                self._thread = threading.Thread(target=self._run, name="graphengine", daemon=True)
                self._thread.start()
        self.wake()

    def turn_on(self, space: str) -> None:
        """For a memory that was opened with no worker, so that no model would load just then."""
        if not self._mode:
            self._mode = True
            self.serve(space)

    def wake(self) -> None:
        self._wanted.set()

    def stop(self) -> None:
        """Finish the current batch, and leave the rest queued."""
        self._stopping.set()
        self.wake()
        if self._thread:
            self._thread.join()

    def work(self, until_idle: bool) -> None:
        """Serve every space, and block until stopped or, if asked, until all queues are empty."""
        self.serve(None)
        while not until_idle and not self._stopping.wait(_POLL_SECONDS):
            pass
        for name in self._store.spaces() if until_idle else ():
            self.wait(self._store.space(name), None, None)

    def wait(self, space: SpaceReader, recorded_by: datetime | None, seconds: float | None) -> None:
        """Until the episodes recorded by then have been read, or have failed."""
        self._faults.pop(space.name, None)
        self.wake()
        waited, rounds = 0.0, self._rounds
        while pending := space.pending(recorded_by):
            if fault := self._faults.get(space.name):
                raise fault
            if self._stopping.is_set():
                raise StoreError("The memory was closed while waiting. Its queue is kept.")
            if seconds is not None and waited >= seconds:
                fix = "Wait longer" if self.is_on else "Start a worker (`graphengine worker`)"
                raise WaitTimeoutError(
                    f"After {seconds:g} s, {pending} stored episode(s) are still queued. "
                    f"{fix}, or read with wait=0 to see what is done."
                )
            began = time.monotonic()
            with self._progress:
                if rounds == self._rounds:
                    self._progress.wait(0.1 if seconds is None else min(0.1, seconds - waited))
                rounds = self._rounds
            waited += 0 if self.stages.is_loading else time.monotonic() - began

    def _run(self) -> None:
        pause, last_fault = 0.0, ""
        while not self._stopping.is_set():
            self._wanted.wait(pause)
            self._wanted.clear()
            if self._stopping.is_set():
                return
            lease = None
            try:
                spaces = None if self._mode == "all" else list(self._spaces)
                lease = self._store.lease(self._id, spaces, _BATCH_EPISODES, _LEASE_SECONDS)
                if lease:
                    with self._holding():
                        self._process(lease)
                # After a busy spell, look again soon: a retry may be due.
                pause = 0.0 if lease else min(max(2 * pause, 0.1), _POLL_SECONDS)
            except Exception as error:
                # The queue is intact, so nothing is lost by trying again later.
                if last_fault != str(error):
                    _log.warning("The worker will try again: %s", error)
                last_fault, may_pass = str(error), isinstance(error, StoreUnavailableError)
                if not may_pass:
                    self._faults |= dict.fromkeys(
                        [lease.space] if lease else self._spaces, _as_fault(error)
                    )
                pause = _POLL_SECONDS if may_pass else _FAULT_SECONDS
            with self._progress:
                self._rounds += 1
                self._progress.notify_all()

    @contextmanager
    def _holding(self) -> Iterator[None]:
        """Keep the lease alive while the batch runs, and give back whatever is left unfinished."""
        done = threading.Event()

        def renew() -> None:
            while not done.wait(_RENEW_SECONDS):
                with suppress(StoreError):
                    self._store.renew(self._id, _LEASE_SECONDS)

        heartbeat = threading.Thread(target=renew, name="graphengine-lease", daemon=True)
        heartbeat.start()
        try:
            yield
        finally:
            done.set()
            heartbeat.join()
            with suppress(StoreError):
                self._store.renew(self._id, 0)

    def _process(self, lease: Lease) -> None:
        space = self._store.space(lease.space)
        jobs = {job.episode_id: job for job in lease.jobs}
        try:
            check_embedder(read_rules(space), self.stages.embedder.name, lease.space)
        except EmbedderMismatchError as error:
            # Leave these to a worker with the right embedder, and carry on with other spaces.
            self._faults[lease.space] = error
            later = {"cause": str(error), "not_before": _in(_FAULT_SECONDS)}
            self._put_back(lease.space, [job.model_copy(update=later) for job in lease.jobs])
            return
        episodes = space.episodes(EpisodeFilter(ids=list(jobs)))
        self.stages.load(self.stages.embedder)
        if any(episode.kind == "text" for episode in episodes):
            self.stages.load(self.stages.extractor)
        for group in _groups(episodes):
            if not self._stopping.is_set():
                self._read(space, group, jobs)

    def _read(self, space: SpaceReader, episodes: list[Episode], jobs: dict[str, Job]) -> None:
        batch = Batch({one.id: jobs[one.id] for one in episodes}, {one.id: one for one in episodes})
        embedder, extractor = self.stages.embedder, ""
        try:
            with batch.embedding(space, embedder):
                if batch.texts:
                    batch.extract(space, self.stages.extractor, read_rules(space).ontology)
                    extractor = self.stages.extractor.name
            self._store.write(
                space.name, lambda txn: batch.store(txn, self._id, embedder.name, extractor)
            )
        except DisownedError:
            pass
        except (StoreError, EmbedderMismatchError):
            raise
        except BaseException as error:  # Even sys.exit() in a stage must not end this thread.
            if len(episodes) == 1:
                self._put_back(space.name, [_after_failure(jobs[episodes[0].id], error)], batch)
                return
            # Halving finds the episode at fault, which then blocks no other.
            for half in (episodes[: len(episodes) // 2], episodes[len(episodes) // 2 :]):
                if not self._stopping.is_set():
                    self._read(space, half, jobs)

    def _put_back(self, name: str, jobs: list[Job], batch: Batch | None = None) -> None:
        def write(space: SpaceWriter) -> None:
            owned = finish_jobs(space, self._id, [job.episode_id for job in jobs])
            space.insert(job for job in jobs if job.episode_id in owned)
            if batch:
                batch.store_vectors(space, owned, self.stages.embedder.name)

        with suppress(DisownedError):
            self._store.write(name, write)


def _as_fault(error: Exception) -> GraphEngineError:
    if isinstance(error, GraphEngineError):
        return error
    fault = GraphEngineError(f"The worker is held up by {error!r}. The episodes stay queued.")
    fault.__cause__ = error
    return fault


def _in(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


def _after_failure(job: Job, error: BaseException) -> Job:
    has_failed = job.attempts >= len(_RETRY_SECONDS)
    cause = f"{type(error).__name__}: {error}"[:1000].encode(errors="replace").decode()
    return Job(
        episode_id=job.episode_id,
        again=job.again,
        attempts=job.attempts + 1,
        failed=has_failed,
        cause=cause,
        not_before=None if has_failed else _in(_RETRY_SECONDS[job.attempts]),
    )


def _groups(episodes: list[Episode]) -> Iterator[list[Episode]]:
    """Runs of bounded size, so that long documents do not make one huge transaction."""
    group: list[Episode] = []
    size = 0
    for episode in episodes:
        if group and size + len(episode.text) > _BATCH_CHARS:
            yield group
            group, size = [], 0
        group.append(episode)
        size += len(episode.text)
    if group:
        yield group
