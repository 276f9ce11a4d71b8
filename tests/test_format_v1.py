"""A file and an archive that the first release wrote, which every later one must read.

Never write these fixtures again. A new format gets a folder of its own beside them.
"""

import shutil
from pathlib import Path

import pytest

from graphengine import Memory
from tests.fakes import HashEmbedder, RuleExtractor

FIXTURES = Path(__file__).with_name("format_v1")
CHAT = "25/03/2024, 18:05 - Teo: Rehearsal is at seven\n"


def opened(db, space="default", worker=False):
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
    return Memory(db, space=space, worker=worker, **stages)


@pytest.fixture
def stored_file(tmp_path):
    return shutil.copy(FIXTURES / "memory.db", tmp_path / "old.db")


@pytest.fixture(params=["file", "archive in a file", "archive on neo4j"])
def location(request, stored_file, tmp_path, space):
    if request.param == "file":
        return stored_file, "default"
    db = request.getfixturevalue("neo4j_url") if "neo4j" in request.param else tmp_path / "new.db"
    with opened(db, space) as memory:
        assert not memory.import_from(FIXTURES / "archive.jsonl").rejected
    return db, space


def objects(facts):
    return [fact.object for fact in facts]


def test_it_gives_the_answers_that_it_gave_then(location):
    with opened(*location) as memory:
        bergen, braga = memory.timeline("Ines", "lives_in")
        assert (bergen.object, bergen.valid_at_stated) == ("Bergen", False)
        assert bergen.valid_at.isoformat() == "2019-04-02T09:30:00+02:00"
        assert (braga.object, braga.valid_at_precision) == ("Braga", "month")
        assert bergen.invalid_at == braga.valid_at
        assert [one.episode_id for one in memory.explain(braga.id).supported_by] == ["correction"]
        assert objects(memory.facts("Ines", "works_at", as_of="2023-12-31")) == ["Oakum"]
        assert not memory.facts("Ines", "works_at", as_of="2024")
        assert sorted(objects(memory.facts("T. Marsh"))) == ["Atlas", "Czech"]

        # The correction had been stored by then, but not read.
        unread = memory.episode("correction").recorded_at
        assert objects(memory.facts("Ines", "lives_in", known_at=unread)) == ["Porto"]
        assert objects(memory.facts("Teo", known_at=memory.episode("eels").recorded_at)) == ["eels"]

        assert memory.episode("home").metadata == {"app": "notes"}
        assert memory.episode("ferry").at.isoformat() == "2023-01-05T23:00:00-07:00"
        for query, leg in (("ferries", "bm25"), ("渡轮", "bm25"), ("ferry was late", "embedding")):
            assert memory.search(query, legs=[leg]).passages[0].episode_id == "ferry"
        status = memory.status()
        assert (status.timezone, status.pending) == ("Europe/Oslo", 1)


def test_it_can_be_written_to_and_knows_what_it_has(location, tmp_path):
    (tmp_path / "Choir.txt").write_text(CHAT)
    with opened(*location, worker=True) as memory:
        memory.flush()
        assert objects(memory.facts("Teo", "lives_in")) == ["Brno"]

        before = memory.status().episodes
        memory.add_fact("Ines", "works_at", "Oakum", valid_at="2020", invalid_at="2023")
        memory.add_fact("Teo", "owns", "a secret", id="secret")
        memory.import_from(tmp_path / "Choir.txt")
        assert memory.status().episodes == before

        (desk,) = memory.facts("Ines", "sits_at")
        memory.add_fact("Ines", "sits_at", "Desk 9", valid_at="2024-02-01")
        old, new = memory.timeline("Ines", "sits_at")
        assert (old.id, old.invalid_at, new.object) == (desk.id, new.valid_at, "Desk 9")


def test_the_file_keeps_its_other_space(stored_file):
    with opened(stored_file, "other") as memory:
        assert memory.spaces() == ["default", "other"]
        assert objects(memory.facts("Ines")) == ["Graz"]
