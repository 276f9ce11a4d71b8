"""The queue: waiting, restarts, failures and closing."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphengine import GraphEngineError, Memory, ModelError, StoreError, WaitTimeoutError
from graphengine.ingest import worker
from tests.fakes import HashEmbedder, RuleExtractor
from tests.memory.helpers import PATIENCE, objects


class Choking(RuleExtractor):
    """Raises `error` for an episode with "poison" in it, so many times."""

    def __init__(self, times=1000, error=RuntimeError):
        self.times, self._error = times, error

    def extract(self, readings, ontology):
        if self.times and any("poison" in reading.episode.text for reading in readings):
            self.times -= 1
            raise self._error("cannot swallow this")
        return super().extract(readings, ontology)


class Loading(RuleExtractor):
    def __init__(self, load):
        self.load = load


def test_add_returns_before_extraction_and_reads_wait_for_it(open_memory, gate):
    memory = open_memory(extractor=gate)
    episode_id = memory.add("holds Ada likes tea")
    assert memory.status().pending == 1 and memory.facts(wait=0) == []
    assert memory.episode(episode_id, wait=0) == memory.episodes()[0]
    assert [one.episode_id for one in memory.search("tea", wait=0).passages] == [episode_id]
    for call in (memory.facts, memory.timeline, memory.entities):
        with pytest.raises(WaitTimeoutError, match="wait=0"):
            call(wait=0.01)
    with pytest.raises(WaitTimeoutError):
        memory.flush(0)
    gate.opened.set()
    assert objects(memory.facts()) == ["tea"]
    status = memory.status()
    assert (status.episodes, status.facts, status.pending, status.failed) == (1, 1, 0, 0)


def test_reads_wait_only_for_their_own_adds_but_flush_waits_for_all(open_memory):
    open_memory(worker=False).add("holds Ada likes tea")
    bystander = open_memory(worker=False)
    assert bystander.facts() == []
    with pytest.raises(WaitTimeoutError, match="Start a worker"):
        bystander.flush(0.01)


def test_loading_a_model_does_not_count_against_wait(open_memory):
    began, loaded = threading.Event(), threading.Event()
    memory = open_memory(extractor=Loading(lambda: (began.set(), loaded.wait(PATIENCE))))
    memory.add("holds Ada likes tea")
    assert began.wait(PATIENCE)
    with ThreadPoolExecutor(1) as pool:
        flushed = pool.submit(memory.flush, 0.01)
        try:
            with pytest.raises(TimeoutError):
                flushed.exception(0.2)
        finally:
            loaded.set()


def test_close_finishes_the_batch_and_a_restart_carries_on(open_memory, gate, monkeypatch):
    monkeypatch.setattr(worker, "_BATCH_EPISODES", 2)
    memory = open_memory(extractor=gate)
    memory.add_many(f"holds Ada likes Thing{number}" for number in range(5))
    assert gate.entered.wait(PATIENCE)
    with ThreadPoolExecutor(2) as pool:
        waiting, closing = pool.submit(memory.flush), pool.submit(memory.close)
        assert isinstance(waiting.exception(PATIENCE), StoreError) and not closing.done()
        gate.opened.set()
    status = open_memory(worker=False).status()
    assert (status.facts, status.pending) == (2, 3)
    restarted = open_memory()
    restarted.flush(PATIENCE)
    assert len(restarted.facts()) == 5


def test_a_dead_workers_episodes_are_taken_over(open_memory, store, space):
    open_memory(worker=False).add("holds Ada likes tea")
    assert store.lease("dead", [space], 10, 0.2)
    memory = open_memory()
    memory.flush(PATIENCE)
    assert objects(memory.facts()) == ["tea"]
    assert worker._LEASE_SECONDS + worker._POLL_SECONDS < 30


def test_a_passing_fault_is_retried(open_memory):
    memory = open_memory(extractor=Choking(times=2))
    memory.add("holds Ada likes poison")
    assert objects(memory.facts()) == ["poison"] and not memory.status().failed


@pytest.mark.parametrize("error", [RuntimeError, SystemExit])
def test_a_failed_episode_blocks_nothing_and_can_be_retried(open_memory, error):
    extractor = Choking(error=error)
    memory = open_memory(extractor=extractor)
    ids = memory.add_many(f"holds Ada likes {thing}" for thing in ("tea", "poison", "figs"))
    assert objects(memory.facts()) == ["tea", "figs"]
    status = memory.status()
    assert (status.pending, status.failed) == (0, 1)
    assert status.failures[0].model_dump() == {
        "episode_id": ids[1],
        "attempts": 3,
        "cause": f"{error.__name__}: cannot swallow this",
    }
    for leg in ("bm25", "embedding"):
        assert ids[1] in [one.episode_id for one in memory.search("poison", legs=[leg]).passages]
    extractor.times = 0
    assert memory.retry() == 1
    assert objects(memory.facts()) == ["tea", "poison", "figs"]
    assert memory.retry() == memory.status().failed == 0


@pytest.mark.parametrize(("output", "cause"), [([], "one list for each"), ([["x"]], "Statement")])
def test_an_extractor_that_breaks_its_contract_is_named_as_the_cause(open_memory, output, cause):
    extractor = RuleExtractor()
    extractor.extract = lambda readings, ontology: output
    memory = open_memory(extractor=extractor)
    memory.add("Hello")
    memory.flush(PATIENCE)
    assert cause in memory.status().failures[0].cause


def test_a_model_that_cannot_load_is_an_error_to_waiters_and_loses_nothing(open_memory):
    extractor = Loading(lambda: 1 / 0)
    memory = open_memory(extractor=extractor)
    memory.add("holds Ada likes tea")
    for call in (memory.flush, memory.facts):
        with pytest.raises(ModelError, match="ZeroDivisionError"):
            call()
    assert (memory.status().pending, memory.status().failed) == (1, 0)
    memory.close()
    restarted = open_memory()
    restarted.flush(PATIENCE)
    assert objects(restarted.facts()) == ["tea"]


def test_an_unforeseen_fault_in_the_worker_is_an_error_and_no_hang(memory, monkeypatch):
    monkeypatch.setattr(worker, "_groups", None)
    memory.add("Hello")
    with pytest.raises(GraphEngineError, match=r"TypeError.*stay queued"):
        memory.flush(PATIENCE)


def test_work_serves_every_space(tmp_path):
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
    with Memory(tmp_path / "m.db", worker=False) as writer:
        for name in "ab":
            writer.in_space(name).add("holds Ada likes tea")
        with Memory(tmp_path / "m.db", worker=False, **stages) as server:
            server.work(until_idle=True)
        assert [len(writer.in_space(name).facts()) for name in "ab"] == [1, 1]
