"""`forget` erases an episode and all that relied on it."""

import pytest

from graphengine import NotFoundError
from tests.fakes import RuleExtractor
from tests.memory.helpers import PATIENCE, objects, rows, settled, spans, traces

SECRET = "Zyxquork"


class Careless(RuleExtractor):
    """It does not say which earlier episodes it relied on."""

    def extract(self, readings, ontology):
        found = super().extract(readings, ontology)
        return [[one.model_copy(update={"relies_on": ()}) for one in group] for group in found]


def test_the_secret_is_in_no_row_and_no_byte(memory, db):
    memory.add_many(f"holds Ada likes Thing{number}" for number in range(30))
    private = dict.fromkeys(("speaker", "speaker_id", "thread", "source", "id"), SECRET)
    memory.add(f"holds Ada works_at {SECRET}", metadata={SECRET: SECRET}, **private)
    memory.add_many(f"holds Bram likes Thing{number}" for number in range(30))
    memory.merge("Thing1", SECRET)
    memory.retract(memory.facts("Ada", "works_at")[0].id)
    assert SECRET in repr(memory.search(SECRET, limit=100).passages)
    assert traces(memory, db, SECRET)

    memory.forget(SECRET)
    assert not traces(memory, db, SECRET)
    assert SECRET not in repr(memory.search(SECRET, limit=100).passages)
    assert len(memory.facts()) == 60
    with pytest.raises(NotFoundError):
        memory.episode(SECRET)


@pytest.mark.parametrize("extractor", [RuleExtractor(), Careless()], ids=["declared", "undeclared"])
def test_a_name_goes_from_all_that_borrowed_it(open_memory, db, extractor):
    memory = open_memory(extractor=extractor)
    memory.add("holds Ada likes tea", thread="t")
    named = memory.add(f"holds {SECRET} likes figs", thread="t")
    memory.add("holds they lives_in Oslo", thread="t")
    memory.add("holds they owns kayak", thread="t")
    memory.add("holds they uses Vim", thread="t", source="page")
    memory.add("The page is empty now.", source="page")
    memory.retract(memory.facts(SECRET, "owns")[0].id)
    memory.forget(named)
    assert not traces(memory, db, SECRET)
    assert objects(memory.facts("Ada", "lives_in")) == ["Oslo"]


def test_what_it_superseded_is_open_again_at_every_system_time(memory):
    memory.add_fact("Ada", "lives_in", "Oslo", valid_at="2018")
    move = memory.add("starts Ada lives_in Riga from 2021")
    rehearsal = memory.forget(move, dry_run=True)
    then, stored = settled(memory), rows(memory)
    assert memory.forget(move, dry_run=True) == rehearsal and rows(memory) == stored

    report = memory.forget(move)
    assert (objects(report.erased), objects(report.reopened)) == (["Riga"], ["Oslo"])
    assert report == rehearsal.model_copy(update={"dry_run": False})
    for known_at in (then, None):
        assert spans(memory.timeline(known_at=known_at)) == [("Oslo", "2018-01-01", None)]
        assert [one.name for one in memory.entities(known_at=known_at)] == ["Ada", "Oslo"]


def test_a_fact_with_other_evidence_stays(memory):
    first, second = (memory.add("holds Ada likes tea", at=year) for year in ("2020", "2021"))
    memory.flush()
    assert memory.forget(first).erased == ()
    assert [fact.episode_ids for fact in memory.facts()] == [(second,)]


def test_a_forgotten_id_does_not_come_back(memory):
    memory.add("holds Ada likes tea", id="e")
    memory.forget("e")
    assert memory.add("holds Ada likes tea", id="e") == "e"
    assert memory.forget("e").episode_ids == ()
    assert not memory.episodes() and not memory.timeline()


def test_an_episode_that_is_being_read_leaves_nothing(open_memory, gate, db):
    memory = open_memory(extractor=gate)
    named, _ = memory.add_many([f"holds {SECRET} likes figs", "holds they lives_in Oslo"])
    assert gate.entered.wait(PATIENCE)
    memory.forget(named)
    gate.opened.set()
    memory.flush(PATIENCE)
    assert not traces(memory, db, SECRET) and not memory.timeline()
