"""Lost connections and stalled writers."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from graphengine import Memory
from graphengine.errors import StoreError, StoreUnavailableError
from graphengine.stores.neo4j import Neo4jStore
from tests.stores.records import ANY, episode, ids, put


def test_a_write_that_loses_its_connection_is_run_again(relay, space):
    seen = []

    def work(writer):
        writer.insert([episode(f"try {len(seen)}")])
        seen.append(ids(writer.episodes(ANY)))
        if len(seen) == 1:
            relay.cut()
            threading.Timer(0.3, relay.mend).start()

    with closing(Neo4jStore(relay.url)) as store:
        store.write(space, work)
        assert seen == [["try 0"], ["try 1"]]
        relay.cut()
        threading.Timer(0.3, relay.mend).start()
        assert ids(store.space(space).episodes(ANY)) == ["try 1"]


def test_an_add_whose_commit_is_not_acknowledged_is_stored_once(relay, space):
    with Memory(relay.url, space=space, worker=False) as memory:
        relay.lose_next_commit_reply = True
        added = memory.add("Only once.")
        assert not relay.lose_next_commit_reply
        assert ids(memory.episodes()) == [added]


def test_a_long_outage_is_an_error_and_the_store_recovers(relay, space):
    with closing(Neo4jStore(relay.url, patience=0.5)) as store:
        relay.cut()
        with pytest.raises(StoreUnavailableError, match="Cannot reach Neo4j"):
            put(store, space, episode("lost"))
        relay.mend()
        store._server.patience = 30
        assert ids(put(store, space, episode("kept")).episodes(ANY)) == ["kept"]


def test_a_stalled_writer_holds_up_only_its_own_space(store, neo4j_url, space):
    def stall(writer):
        put(store, f"{space} other", episode("beside"))
        with (
            closing(Neo4jStore(neo4j_url, patience=0.2)) as other,
            pytest.raises(StoreUnavailableError, match="write lock"),
        ):
            put(other, space, episode("blocked"))
        writer.insert([episode("first")])

    store.write(space, stall)
    assert ids(put(store, space, episode("second")).episodes(ANY)) == ["first", "second"]


def test_closing_frees_a_thread_that_waits_for_the_server(relay, space):
    store = Neo4jStore(relay.url)
    relay.cut()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(store.space(space).last_time)
        threading.Timer(0.2, store.close).start()
        with pytest.raises(StoreError, match="closed"):
            waiting.result()
