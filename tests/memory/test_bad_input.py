"""Bad input gets an error that names the cause, and changes nothing."""

import sqlite3
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

import graphengine
from graphengine import (
    GraphEngineError,
    InputError,
    LimitError,
    Memory,
    NotFoundError,
    Relation,
    StoreError,
    StoreFormatError,
)
from tests.fakes import HashEmbedder, RuleExtractor
from tests.memory.helpers import objects, rows, settled

MEGABYTE = 1024 * 1024
EDGE = ("Ada", "likes", "tea")
# The error, a word of its message, and the call.
REFUSED = [
    (InputError, "empty", lambda m: m.add("")),
    (InputError, "empty", lambda m: m.add(" \n\u3000")),
    (InputError, "text", lambda m: m.add(None)),
    (InputError, "text", lambda m: m.add(b"bytes")),
    (InputError, "nicode", lambda m: m.add("half \ud83d")),
    (InputError, "speaker", lambda m: m.add("Hi", speaker="half \ud83d")),
    (InputError, "whenever", lambda m: m.add("Hi", at="whenever")),
    (InputError, "calendar", lambda m: m.add("Hi", at="2025-02-30")),
    (InputError, "month first", lambda m: m.add("Hi", at="03/04/2025")),
    (InputError, "open-ended", lambda m: m.add("Hi", at="since 2019")),
    (InputError, "`at`", lambda m: m.add("Hi", at=1700000000)),
    (InputError, "assistant", lambda m: m.add("Hi", role="bot")),
    (InputError, "seq", lambda m: m.add("Hi", seq=2**70)),
    (InputError, "id", lambda m: m.add("Hi", id="")),
    (InputError, "JSON", lambda m: m.add("Hi", metadata={"k": float("nan")})),
    (InputError, "JSON", lambda m: m.add("Hi", metadata={"k": object()})),
    (InputError, "metadata", lambda m: m.add("Hi", metadata=["k"])),
    (LimitError, "1 MB", lambda m: m.add("x" * (MEGABYTE + 1))),
    (LimitError, "1 MB", lambda m: m.add("é" * (MEGABYTE // 2 + 1))),
    (LimitError, "1 MB", lambda m: m.add("Hi", metadata={"k": "x" * MEGABYTE})),
    (LimitError, "2000", lambda m: m.add("Hi", thread="x" * 2001)),
    (InputError, "subject", lambda m: m.add_fact(" ", "likes", "tea")),
    (InputError, "no letters", lambda m: m.add_fact("Ada", "->", "tea")),
    (InputError, "ends before", lambda m: m.add_fact(*EDGE, valid_at="2021", invalid_at="2020")),
    (InputError, "Row 2", lambda m: m.add_many(["Fine", {"text": "Hi", "at": "whenever"}])),
    (InputError, "no such field", lambda m: m.add_many([{"text": "Hi", "when": "2020"}])),
    (InputError, "list of rows", lambda m: m.add_many("Hi")),
    (InputError, "import_from", lambda m: m.add_many(SimpleNamespace(columns=["text"]))),
    (InputError, "Row 2", lambda m: m.add_facts([EDGE, EDGE[:2]])),
    (LimitError, "20,000", lambda m: m.search("x" * 20_001)),
    (LimitError, "20,000", lambda m: m.ask("x" * 20_001)),
    (LimitError, "20,000", lambda m: m.context("x" * 20_001)),
    (InputError, "query", lambda m: m.search(None)),
    (InputError, "spaces", lambda m: m.search("tea", spaces=3)),
    (InputError, "space's name", lambda m: m.search("tea", spaces=[["a"]])),
    (InputError, "speaker", lambda m: m.search("my tea", speaker=3)),
    (InputError, "whenever", lambda m: m.facts(as_of="whenever")),
    (InputError, "known_at", lambda m: m.facts(known_at="since 2019")),
    (InputError, "calendar", lambda m: m.facts(now=datetime.max)),
    (InputError, "name or id", lambda m: m.facts(3)),
    (InputError, "relation", lambda m: m.facts(relation=3)),
    (InputError, "wait", lambda m: m.facts(wait=-1)),
    (InputError, "limit", lambda m: m.timeline(limit=-1)),
    (InputError, "offset", lambda m: m.entities(offset="1")),
    (InputError, "type", lambda m: m.entities(type=3)),
    (InputError, "role", lambda m: m.episodes(role="bot")),
    (InputError, "before `since`", lambda m: m.episodes(since="2021", until="2020")),
    (InputError, "before `since`", lambda m: m.changes("2021", "2020")),
    (InputError, "axis", lambda m: m.changes("2020", axis="both")),
    (InputError, "timeout", lambda m: m.flush(float("nan"))),
    (InputError, "space's name", lambda m: m.in_space(None)),
    (InputError, "Say what", lambda m: m.erase()),
    (InputError, "empty", lambda m: m.erase(entity=" ")),
    (InputError, "thread", lambda m: m.erase(thread=["t"])),
    (InputError, "negative", lambda m: m.erase(older_than=timedelta(days=-1))),
    (InputError, "time", lambda m: m.erase(older_than=30)),
    (InputError, "one entity", lambda m: m.merge("Ada", "ADA")),
    (InputError, "not merged", lambda m: m.unmerge("Ada")),
    (NotFoundError, "Nobody", lambda m: m.merge("Nobody", "Ada")),
    (NotFoundError, "Nobody", lambda m: m.unmerge("Nobody")),
    (NotFoundError, "nope", lambda m: m.episode("nope")),
    (NotFoundError, "nope", lambda m: m.explain("nope")),
    (NotFoundError, "nope", lambda m: m.retract("nope")),
    (NotFoundError, "nope", lambda m: m.forget("nope")),
    (NotFoundError, "not failed", lambda m: m.retry("nope")),
]


def test_each_bad_call_is_refused_and_changes_nothing(memory, subtests):
    memory.add_fact(*EDGE)
    settled(memory)
    stored = rows(memory)
    for number, (error, cause, call) in enumerate(REFUSED):
        with subtests.test(cause, number=number), pytest.raises(error, match=cause):
            call(memory)
    assert rows(memory) == stored


def test_what_is_exactly_at_a_limit_is_taken(open_memory):
    memory = open_memory(worker=False)
    text, name = "x" * MEGABYTE, "é" * 2000
    assert memory.episode(memory.add(text, id=name, speaker=name, thread=name)).text == text
    memory.add_fact(name, name, name)
    assert objects(memory.facts(name, name, wait=0)) == [name]
    assert memory.timeline(limit=10**30, wait=0) and not memory.timeline(offset=10**30, wait=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"db": None}, "path"),
        ({"db": ""}, "path"),
        ({"db": "postgres://localhost/x"}, "Neo4j URL"),
        ({"space": 7}, "space"),
        ({"timezone": "Mars/Olympus"}, "IANA"),
        ({"timezone": 2}, "IANA"),
        ({"worker": "some"}, "worker"),
        ({"extractor": "spacy"}, "extract"),
        ({"extractor": RuleExtractor}, "extract"),
        ({"embedder": len}, "embed"),
        ({"relations": "missing.toml"}, "missing.toml"),
        ({"relations": Relation(name="parks_in")}, "list"),
        ({"relations": [{"name": "parks_in", "cardinality": "few"}]}, "cardinality"),
    ],
)
def test_bad_settings_create_no_file(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        Memory(**options)
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_not_ours_or_is_newer_is_left_alone(tmp_path):
    notes, newer = tmp_path / "notes.txt", tmp_path / "newer.db"
    notes.write_text("Buy figs.\n" * 50)
    Memory(newer).close()
    connection = sqlite3.connect(newer)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    for path, cause in ((notes, "not a graphengine store"), (newer, "Upgrade")):
        content = path.read_bytes()
        with pytest.raises(StoreFormatError, match=cause):
            Memory(path)
        assert path.read_bytes() == content


def test_a_full_disk_changes_nothing_and_is_survived(tmp_path):
    with Memory(tmp_path / "m.db", extractor=RuleExtractor(), embedder=HashEmbedder()) as memory:
        memory.add("holds Ada likes tea")
        settled(memory)
        stored, connection = rows(memory), memory._session.store._database._writer
        connection.execute("PRAGMA max_page_count = 1").fetchall()
        with pytest.raises(StoreError, match="disk is full"):
            memory.add_many(["Short", "long " * 100_000])
        assert rows(memory) == stored
        connection.execute("PRAGMA max_page_count = 1000000").fetchall()
        memory.add("holds Ada likes figs")
        assert objects(memory.facts()) == ["tea", "figs"]


def test_a_closed_memory_says_so(memory):
    other = memory.in_space(f"{memory.space}-other")
    memory.close()
    memory.close()
    for call in (lambda: memory.add("Hi"), memory.facts, memory.flush, memory.work, other.status):
        with pytest.raises(StoreError, match="closed"):
            call()


def test_every_public_name_exists_and_every_error_shares_the_base():
    public = [getattr(graphengine, name) for name in dir(graphengine)]
    errors = [one for one in public if isinstance(one, type) and issubclass(one, Exception)]
    assert len(errors) > 1 and all(issubclass(error, GraphEngineError) for error in errors)
