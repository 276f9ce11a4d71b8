"""The embedded store's file: refusing what is not ours, faults, sharing, and erasing bytes."""

import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from graphengine.errors import (
    EmbedderMismatchError,
    InputError,
    LimitError,
    StoreError,
    StoreFormatError,
    StoreUnavailableError,
)
from graphengine.model.episodes import Tombstone
from graphengine.stores.protocol import FORMAT_VERSION, ClaimFilter, FactFilter
from graphengine.stores.sqlite import SqliteStore, file, fulltext
from graphengine.stores.sqlite.locks import FairLock
from tests.stores.records import (
    ANY,
    claim,
    direction,
    episode,
    everything,
    fact,
    found,
    ids,
    link,
    one_of_each,
    passage,
    put,
)


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "memory.db")


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run_sql(db, script):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


def test_the_file_is_marked_and_commits_durably(store):
    names = ("journal_mode", "synchronous", "application_id", "user_version")
    with store._database.writing() as connection:
        values = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in names]
    assert values == ["wal", 2, file.APPLICATION_ID, FORMAT_VERSION]


@pytest.mark.parametrize("content", [b"x", b"a note\n", b"a long letter\n" * 999], ids=len)
def test_a_text_file_is_refused_and_untouched(tmp_path, db, content):
    (tmp_path / "memory.db").write_bytes(content)
    with pytest.raises(StoreFormatError, match="not a graphengine store"):
        SqliteStore(db)
    assert files(tmp_path) == {"memory.db": content}


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE spaces (name)",
        "PRAGMA journal_mode = WAL; CREATE TABLE t (a); PRAGMA user_version = 1",
        "PRAGMA application_id = 7",
    ],
)
def test_another_programs_database_is_refused_and_untouched(tmp_path, db, script):
    run_sql(db, script)
    before = files(tmp_path)
    with pytest.raises(StoreFormatError, match="not a graphengine store"):
        SqliteStore(db)
    assert files(tmp_path) == before


def test_a_newer_format_is_refused_and_untouched(tmp_path, db):
    SqliteStore(db).close()
    run_sql(db, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = files(tmp_path)
    with pytest.raises(StoreFormatError, match="Upgrade graphengine"):
        SqliteStore(db)
    assert files(tmp_path) == before


def test_a_damaged_file_says_so(db):
    SqliteStore(db).close()
    os.truncate(db, 8192)
    with pytest.raises(StoreError, match="damaged"):
        SqliteStore(db)


def test_a_path_that_cannot_be_a_file_is_refused(tmp_path):
    with pytest.raises(StoreError, match=r"folder .*missing does not exist"):
        SqliteStore(tmp_path / "missing" / "memory.db")
    with pytest.raises(StoreError, match="is a folder"):
        SqliteStore(tmp_path)
    with pytest.raises(InputError, match="not a path"):
        SqliteStore("")
    assert files(tmp_path) == {}


def test_a_read_only_file_is_refused_and_untouched(tmp_path, db, monkeypatch):
    SqliteStore(db).close()
    os.chmod(db, 0o444)
    if os.access(db, os.W_OK):  # Root may write to any file.
        monkeypatch.setattr(os, "access", lambda *_: False)
    before = files(tmp_path)
    with pytest.raises(StoreError, match="read-only"):
        SqliteStore(db)
    assert files(tmp_path) == before


def test_a_full_disk_changes_nothing_and_is_survived(store):
    reader = put(store, "s", one_of_each())
    before = everything(reader), reader.last_time()
    large = [*passage("small", "word"), *passage("large", "x" * 500_000)]

    def allow_pages(count):
        with store._database.writing() as connection:
            connection.execute(f"PRAGMA max_page_count = {count}").fetchall()

    def carry_on_regardless(writer):
        with suppress(StoreError):
            writer.insert(large)
        writer.insert([Tombstone(id_hash="stray")])

    allow_pages(1)  # SQLite takes this as "no more than now".
    with pytest.raises(StoreError, match="disk is full"):
        put(store, "s", large)
    with pytest.raises(StoreError):
        store.write("s", carry_on_regardless)
    assert (everything(reader), reader.last_time()) == before
    allow_pages(10**6)
    assert ids(put(store, "s", large).episodes(ANY)) == ["e", "large", "small"]


def test_a_lock_held_by_another_program_blocks_only_writes(db, monkeypatch):
    monkeypatch.setattr(file, "BUSY_SECONDS", 0.02)
    SqliteStore(db).close()
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        with closing(SqliteStore(db)) as store:
            assert store.spaces() == []
            assert store.lease("worker", None, 1, 1) is None
            with pytest.raises(StoreUnavailableError, match="locked"):
                put(store, "s", episode("e"))
            other.rollback()
            assert put(store, "s", episode("e")).count_episodes(ANY) == 1


@pytest.mark.parametrize(
    ("row", "error"),
    [
        (episode("e", metadata={"when": object()}), InputError),
        (episode("e").model_copy(update={"text": "\ud83d"}), InputError),
        (episode("e", seq=2**63), LimitError),
    ],
)
def test_a_value_that_cannot_be_stored_is_refused(store, row, error):
    with pytest.raises(error):
        put(store, "s", episode("fine"), row)
    assert store.spaces() == []


def test_a_vector_of_another_length_is_an_error(store):
    with pytest.raises(EmbedderMismatchError):
        put(store, "s", passage("e", "word")).nearest(direction(0) * 2, ANY, 1)


def test_a_write_inside_a_write_or_after_its_end_is_refused(store):
    with pytest.raises(StoreError, match="inside a write"):
        store.write("s", lambda writer: put(store, "other", episode("e")))
    leaked = store.write("s", lambda writer: writer)
    with pytest.raises(StoreError, match="has ended"):
        leaked.insert([episode("e")])


def test_a_store_in_memory_is_private_and_shared_by_threads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(SqliteStore(":memory:")) as store, closing(SqliteStore(":memory:")) as other:

        def add_and_find(name):
            return found(put(store, "s", passage(name, name)).matching([name], ANY, 1))

        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(add_and_find, "abcdef")) == [[name] for name in "abcdef"]
        assert store.write("s", lambda _: store.space("s").count_episodes(ANY)) == 6
        store.scrub()
        assert other.spaces() == []
    assert files(tmp_path) == {}


def test_a_relative_path_survives_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(SqliteStore("what?#%20.db")) as store:
        monkeypatch.chdir(tmp_path.parent)
        assert put(store, "s", episode("e")).count_episodes(ANY) == 1
    assert list(files(tmp_path)) == ["what?#%20.db"]


_COUNT_UP = """
import sys
from graphengine.stores.sqlite import SqliteStore
from tests.stores.records import episode

def count_up(writer):
    seq = writer.last_seqs([None]).get(None, 0) + 1
    writer.insert([episode(str(seq), seq=seq)])

print(flush=True)
for path in sys.stdin:
    store = SqliteStore(path.strip())
    for _ in range(5):
        store.write("s", count_up)
    store.close()
    print(flush=True)
"""


def test_processes_create_and_write_one_file_at_once(tmp_path, pytestconfig):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command = [sys.executable, "-c", _COUNT_UP]
    paths = [tmp_path / f"{n}.db" for n in range(8)]
    with (
        subprocess.Popen(command, cwd=pytestconfig.rootpath, **pipes) as one,
        subprocess.Popen(command, cwd=pytestconfig.rootpath, **pipes) as two,
    ):
        for path in [*paths, None]:
            assert one.stdout.readline() == two.stdout.readline() == "\n"
            for process in (one, two) if path else ():
                print(path, file=process.stdin)
    for path in paths:
        with closing(SqliteStore(path)) as store:
            assert [row.seq for row in store.space("s").episodes(ANY)] == list(range(1, 11))


def test_writers_are_served_in_the_order_that_they_came():
    lock, served = FairLock(), []

    def take(name):
        with lock:
            served.append(name)

    threads = [threading.Thread(target=take, args=(n,)) for n in range(4)]
    with lock:
        for waiting, thread in enumerate(threads, 2):
            thread.start()
            while len(lock._queue) < waiting:
                time.sleep(0.001)
    take("again")
    for thread in threads:
        thread.join()
    assert served == [0, 1, 2, 3, "again"]


def test_searches_stay_whole_while_another_thread_writes_and_erases(store):
    reader = put(store, "s", passage("0", "word"))

    def replace_the_only_episode():
        for n in range(1, 60):

            def work(writer, n=n):
                writer.insert(passage(str(n), "word"))
                writer.delete_episodes([str(n - 1)])

            store.write("s", work)

    def search():
        while not writing.done():
            assert len(reader.nearest(direction(0), ANY, 5)) == 1
            assert len(reader.matching(["word"], ANY, 5)) == 1

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(replace_the_only_episode)
        for future in [pool.submit(search), pool.submit(search), writing]:
            future.result()


def secret_rows(word):
    return [
        *passage(word, f"the code is {word}", speaker=word, thread=word, metadata={word: word}),
        claim(word, object=word, relation=word, episode_id=word, relies_on=(word,)),
        link(word, word),
        fact(word, object=word, text=word),
    ]


@pytest.mark.parametrize("how", ["delete_episodes", "erase_text", "drop_space"])
def test_scrub_leaves_no_byte_of_what_was_erased(tmp_path, db, store, how):
    chance = random.Random(0)
    words = [f"{chance.choice(['secret', 'public'])}{chance.getrandbits(40):x}" for _ in range(400)]
    secrets = [word for word in words if word.startswith("secret")]
    # Small writes in no order, so that pages split and index segments merge.
    for word in words:
        rows = passage(word[6:], word) if how == "erase_text" else secret_rows(word)
        put(store, "secret space" if how == "drop_space" and word in secrets else "s", rows)
    space = "secret space" if how == "drop_space" else "s"
    with store.space(space)._scope() as scope:
        tokens = [fulltext._token(scope.number, word)[4:].encode() for word in secrets]

    def delete(writer):
        writer.delete(writer.claims(ClaimFilter(ids=secrets)) + writer.links(entity_ids=secrets))
        writer.delete(writer.facts(FactFilter(ids=secrets)))
        writer.delete_episodes(secrets)

    with closing(SqliteStore(db)) as other:
        assert other.space(space).matching(secrets, ANY, 1)
        assert tokens[0] in b"".join(files(tmp_path).values())
        if how == "drop_space":
            store.drop_space(space)
        elif how == "erase_text":
            store.write(space, lambda writer: writer.erase_text([word[6:] for word in secrets]))
        else:
            store.write(space, delete)
        store.scrub()
        remains = b"".join(files(tmp_path).values())
        assert remains.count(b"secret") == 0
        assert not [token for token in tokens if token in remains]
        assert len(other.space("s").matching(words, ANY, 400)) == len(words) - len(secrets)


def test_scrub_says_so_if_a_reader_keeps_the_log_alive(db, monkeypatch):
    monkeypatch.setattr(file, "BUSY_SECONDS", 0.02)
    with closing(SqliteStore(db)) as store, closing(sqlite3.connect(db)) as other:
        put(store, "s", episode("e"))
        other.executescript("BEGIN; SELECT * FROM episodes")
        store.drop_space("s")
        with pytest.raises(StoreUnavailableError, match="still in its log"):
            store.scrub()
