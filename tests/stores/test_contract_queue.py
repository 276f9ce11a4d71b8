"""Every store: the queue of jobs and its leases."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

from graphengine.model.episodes import Job
from graphengine.stores import open_store
from tests.stores.records import day, episode, put

LONG = 600


def queue(store, space, names, **fields):
    """Recorded in the order given, and said in the opposite order."""
    episodes = [episode(name, at=-n, recorded=n) for n, name in enumerate(names)]
    return put(store, space, episodes[::-1], [Job(episode_id=name, **fields) for name in names])


def taken(lease):
    return lease and "".join(job.episode_id for job in lease.jobs)


def finish(store, space, worker, names):
    return store.write(space, lambda writer: writer.finish(worker, list(names)))


def test_a_lease_takes_the_oldest_due_jobs_and_no_system_time(store, space):
    reader = queue(store, space, "edcba")
    due = Job(episode_id="c", again=True, attempts=1, cause="why", not_before=day(0))
    later = Job(episode_id="d", not_before=datetime.now(UTC) + timedelta(hours=1))
    put(store, space, Job(episode_id="e", failed=True), later, due)
    last_time = reader.last_time()
    assert store.lease("one", [space], 2, LONG) == (space, [due, Job(episode_id="b")])
    store.renew("one", LONG)
    assert reader.last_time() == last_time


def test_there_is_no_lease_when_nothing_is_due(store, space):
    assert store.lease("one", [space], 5, LONG) is None
    queue(store, space, "a", failed=True)
    queue(store, space, "b", not_before=datetime.now(UTC) + timedelta(hours=1))
    queue(store, f"{space} other", "c")
    assert store.lease("one", [space], 5, LONG) is None
    assert store.lease("one", [], 5, LONG) is None


def test_a_running_lease_keeps_only_other_workers_out_of_only_that_space(store, space):
    other = f"{space} other"
    queue(store, space, "abc")
    assert taken(store.lease("one", [space], 1, LONG)) == "a"
    assert store.lease("two", [space], 5, LONG) is None
    assert taken(store.lease("one", [space], 2, LONG)) == "ab"
    queue(store, other, "x")
    assert taken(store.lease("two", [space, other], 5, LONG)) == "x"
    assert finish(store, space, "one", "ab") == {"a", "b"}
    assert taken(store.lease("two", [space], 5, LONG)) == "c"


def test_only_the_last_worker_to_lease_a_job_finishes_it(store, space):
    reader = queue(store, space, "abc")
    store.lease("dead", [space], 2, 0)
    assert taken(store.lease("heir", [space], 1, LONG)) == "a"
    assert finish(store, space, "dead", "abcz") == {"b"}
    assert finish(store, space, "heir", "") == set()
    assert finish(store, space, "heir", "abc") == {"a"}
    assert reader.pending() == 1


def test_renew_extends_or_gives_back_all_of_a_workers_leases(store, space):
    worker, spaces = f"worker of {space}", [space, f"{space} other"]
    for name in spaces:
        queue(store, name, "a")
        store.lease(worker, [name], 1, 0)
    store.renew(worker, LONG)
    store.renew(f"not the {worker}", 0)
    assert store.lease("two", spaces, 1, LONG) is None
    store.renew(worker, 0)
    assert [taken(store.lease("two", [name], 1, LONG)) for name in spaces] == ["a", "a"]


def test_replacing_a_job_drops_its_lease(store, space):
    queue(store, space, "a")
    store.lease("one", [space], 1, LONG)
    put(store, space, Job(episode_id="a", again=True))
    assert finish(store, space, "one", "a") == set()
    assert store.lease("two", [space], 1, LONG).jobs == [Job(episode_id="a", again=True)]


def test_spaces_take_turns(store, space):
    spaces = [f"{space} {n}" for n in range(3)]
    for name in spaces:
        queue(store, name, "abc")
    served = []
    for _ in range(6):
        lease = store.lease("one", spaces, 1, LONG)
        finish(store, lease.space, "one", taken(lease))
        served.append(lease.space)
    assert sorted(served[:3]) == sorted(served[3:]) == spaces


def test_a_lease_on_no_named_space_reaches_any(store, space):
    queue(store, space, "a")
    turns = range(len(store.spaces()))
    assert any(store.lease("one", None, 1, 0).space == space for _ in turns)


def test_of_workers_that_ask_at_once_one_gets_the_space(db, store, space):
    queue(store, space, "abcdefgh")
    with closing(open_store(db)) as second, ThreadPoolExecutor(6) as pool:
        leases = pool.map(
            lambda n: (store, second)[n % 2].lease(f"w{n}", [space], 1, LONG), range(6)
        )
        assert [taken(lease) for lease in leases if lease] == ["a"]


def test_pending_and_failures(store, space):
    reader = queue(store, space, "edcba")
    failed = [Job(episode_id=name, failed=True, attempts=3, cause="why") for name in "db"]
    later = Job(episode_id="c", not_before=datetime.now(UTC) + timedelta(hours=1))
    put(store, space, failed[::-1], later)
    store.lease("one", [space], 1, LONG)
    assert reader.pending() == 3
    assert [reader.pending(day(n)) for n in (-1, 0, 1, 2, 4)] == [0, 1, 1, 2, 3]
    assert reader.failures() == failed
