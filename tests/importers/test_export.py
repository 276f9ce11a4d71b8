import csv
import io
import json
from contextlib import closing
from xml.etree import ElementTree

import pytest

import graphengine
from graphengine import Memory
from graphengine.errors import (
    ConflictError,
    InputError,
    NotFoundError,
    StoreFormatError,
    StoreUnavailableError,
)
from graphengine.exporters.archive import encode
from graphengine.exporters.snapshot import Snapshot
from graphengine.importers import copying
from graphengine.model.episodes import Episode, Vector
from graphengine.stores import open_store
from tests.importers.exports import save


def opened(db, space="default", **options):
    return Memory(db, space=space, worker=False, **options)


@pytest.fixture
def source(tmp_path):
    """A space with a late report, a retraction, an erasure, a vector and queued text."""
    path = tmp_path / "source.db"
    with opened(path, timezone="Europe/Oslo") as memory:
        memory.add_fact("Ines Brandt", "lives_in", "Bergen", valid_at="2015")
        memory.add_fact("Ines Brandt", "lives_in", "Porto", valid_at="2022-03")
        memory.add_fact("Ines Brandt", "lives_in", "Graz", valid_at="2018-05-06T10:00-03:00")
        memory.add_fact("Teo", "works_at", "Oakum", valid_at="2020", metadata={"n": [1.5, None]})
        memory.retract(memory.facts("Teo")[0].id)
        memory.forget(memory.add_fact("Teo", "likes", "eels", id="regretted"))
        memory.add("Rain\u2028again 🌧", speaker="Teo", thread="t", id="rain", at="2024-01-01")
    with closing(open_store(path)) as store:
        vector = Vector(episode_id="rain", start=0, data=b"\x00\x00\x80\x3f")
        store.write("default", lambda space: space.insert([vector]))
    return path


def rows(db, space="default"):
    with closing(open_store(db)) as store:
        lines = (json.dumps(encode(row), sort_keys=True) for row in Snapshot(store.space(space)))
        return sorted(line.replace(f'"space": "{space}"', "") for line in lines)


def answers(db, space="default"):
    with opened(db, space) as memory:
        times = sorted({episode.recorded_at for episode in memory.episodes()})
        return [
            [fact.model_dump(exclude={"space"}) for fact in memory.facts(as_of=day, known_at=time)]
            for time in (*times, None)
            for day in ("2014", "2016", "2018-05-06", "2021", None)
        ]


def archive_of(db, path):
    with opened(db) as memory:
        memory.export(path)
    return path


@pytest.mark.parametrize("name", ["backup.jsonl", "backup.jsonl.gz"])
def test_an_archive_restores_every_row_and_both_time_axes(source, db, space, tmp_path, name):
    archive = archive_of(source, tmp_path / name)
    with opened(db, space) as memory:
        assert memory.import_from(archive, dry_run=True).added == 6
        assert not memory.episodes()
        assert memory.import_from(archive).added == 6
    assert rows(db, space) == rows(source)
    assert answers(db, space) == answers(source)
    with opened(db, space) as memory:
        memory.add_fact("Ines Brandt", "lives_in", "Turin", valid_at="2024")
        again = memory.import_from(archive)
        assert (again.added, again.skipped) == (0, 6)
        (fact,) = memory.facts("Ines Brandt", wait=0)
        assert (fact.object, fact.valid_at.isoformat()) == ("Turin", "2024-01-01T00:00:00+01:00")


@pytest.mark.parametrize(
    ("damage", "error", "cause"),
    [
        (lambda lines: lines[:-1], InputError, "closing line is missing"),
        (lambda lines: [*lines[:5], lines[5][:30]], InputError, "line 6"),
        (lambda lines: lines[:3] + lines[4:], InputError, "rows where"),
        (lambda lines: [lines[0].replace(":1,", ":2,"), *lines[1:]], StoreFormatError, "Upgrade"),
    ],
)
def test_a_damaged_archive_restores_nothing(source, memory, tmp_path, damage, error, cause):
    archive = archive_of(source, tmp_path / "backup.jsonl")
    save(
        archive,
        b"\n".join(line.encode() for line in damage(archive.read_text("utf-8").splitlines())),
    )
    with pytest.raises(error, match=cause):
        memory.import_from(archive)
    assert not memory.episodes()


def test_a_snapshot_leaves_out_what_is_written_meanwhile(source):
    with closing(open_store(source)) as store, opened(source) as writer:
        before = list(Snapshot(store.space("default")))
        reading = iter(Snapshot(store.space("default")))
        first = next(reading)
        writer.add_fact("Ines Brandt", "lives_in", "Turin", valid_at="2024")
        assert [first, *reading] == before


def test_a_snapshot_notices_an_erasure_meanwhile(source):
    with closing(open_store(source)) as store, opened(source) as writer:
        reading = iter(Snapshot(store.space("default")))
        next(row for row in reading if isinstance(row, Episode))
        writer.forget("rain")
        with pytest.raises(StoreUnavailableError, match="erased"):
            list(reading)


def test_copy_there_and_back(source, db, space, tmp_path):
    assert graphengine.copy(source, db, spaces={"default": space}) == {space: (6, 0)}
    graphengine.copy(db, tmp_path / "back.db", spaces=[space])
    assert rows(source) == rows(db, space) == rows(tmp_path / "back.db", space)
    assert answers(source) == answers(db, space) == answers(tmp_path / "back.db", space)


@pytest.mark.parametrize("batches", [1, 4, 7])
def test_an_interrupted_copy_resumes(source, db, space, monkeypatch, batches):
    monkeypatch.setattr(copying, "_BATCH_ROWS", 5)
    calls = iter(range(1, 100))

    def interrupt(done, total):
        if next(calls) == batches:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graphengine.copy(source, db, spaces={"default": space}, progress=interrupt)
    with opened(source) as memory:
        memory.add_fact("Ines Brandt", "lives_in", "Turin", valid_at="2024")
    added, skipped = graphengine.copy(source, db, spaces={"default": space})[space]
    assert added + skipped == 7 and skipped >= 4
    assert rows(db, space) == rows(source)


def test_copy_refuses_a_space_with_other_data_and_a_missing_source(source, tmp_path):
    target = tmp_path / "target.db"
    with opened(target) as memory:
        memory.add("Mine")
    before = rows(target)
    with pytest.raises(ConflictError, match="empty space"):
        graphengine.copy(source, target)
    with pytest.raises(NotFoundError, match="'default'"):
        graphengine.copy(source, target, spaces=["other"])
    with pytest.raises(InputError, match="no store"):
        graphengine.copy(tmp_path / "typo.db", target)
    assert rows(target) == before


def test_csv_is_the_graph_at_a_moment_and_holds_no_formula(memory, tmp_path):
    memory.add_fact("=cmd|'/c x'!A1", "owes", "@SUM(1;-2)", valid_at="2019", invalid_at="2020")
    memory.add_fact("Teo", "owes", "-5", valid_at="2023")
    assert memory.export(tmp_path / "then.csv", as_of="2019-06", wait=0) == 1
    with (tmp_path / "then.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["subject"], row["valid_at_precision"]) == ("'=cmd|'/c x'!A1", "year")
    assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())
    other = memory.in_space("other")
    other.import_from(tmp_path / "then.csv")
    assert other.facts(as_of="2020-12")[0].object == "@SUM(1;-2)"


def test_graphml_is_well_formed_whatever_the_names(memory):
    memory.add_fact('A <b> & "c"\x01', "knows", "Teo")
    known_at = memory.episodes()[0].recorded_at
    memory.add_fact("Teo", "likes", "jam")
    out = io.StringIO()
    memory.export(out, format="graphml", known_at=known_at, wait=0)
    graph = ElementTree.fromstring(out.getvalue())
    names = {node.get("id"): node[0].text for node in graph.iterfind(".//{*}node")}
    (edge,) = graph.iterfind(".//{*}edge")
    assert {names[edge.get("source")], names[edge.get("target")]} == {'A <b> & "c"\ufffd', "Teo"}


def test_all_that_is_held_about_one_person(source, tmp_path):
    with opened(source) as memory:
        memory.add("Hello", speaker="Ines Brandt", id="hers")
        memory.add("Is this ines brandt's pen?", speaker="Teo", id="named")
        memory.add("Ask Ines.", speaker="Teo", id="first name")
        memory.add("It shines.", speaker="Teo", id="unrelated")
        memory.export(tmp_path / "ines.jsonl", about="Ines Brandt", wait=0)
        with pytest.raises(InputError, match="cannot be restored"):
            memory.in_space("other").import_from(tmp_path / "ines.jsonl")
    lines = list(map(json.loads, (tmp_path / "ines.jsonl").read_text("utf-8").splitlines()))
    episodes = [line["episode"] for line in lines if "episode" in line]
    assert {one["id"] for one in episodes if one["kind"] == "text"} == {
        "hers",
        "named",
        "first name",
    }
    facts = [line["fact"] for line in lines if "fact" in line]
    assert {fact["object"] for fact in facts} == {"Bergen", "Graz", "Porto"}
    assert any(fact["expired_at"] for fact in facts) and "Oakum" not in str(lines)


def test_export_never_overwrites_a_database_or_leaves_half_a_file(source, tmp_path):
    with opened(source) as memory:
        with pytest.raises(InputError, match="is a database"):
            memory.export(source, format="archive")
        with pytest.raises(InputError, match="Cannot write"):
            memory.export(tmp_path / "missing/out.csv")
        with pytest.raises(InputError, match="every moment"):
            memory.export(tmp_path / "out.jsonl", as_of="2020")
        assert len(memory.episodes()) == 6
    assert not [path for path in tmp_path.iterdir() if "source" not in path.name]
