"""Erasing by thread, entity, age or space, and handing over what is held about someone."""

import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from graphengine import AmbiguousNameError, WaitTimeoutError
from tests.memory.helpers import PATIENCE, objects, rows, settled, traces


def ids(memory):
    return [episode.id for episode in memory.episodes()]


def held_about(memory, name):
    """The ids that an export holds, which are those that an erasure would remove."""
    memory.export(out := io.StringIO(), about=name)
    lines = map(json.loads, out.getvalue().splitlines())
    exported = {line["episode"]["id"] for line in lines if "episode" in line}
    assert exported == set(memory.erase(entity=name, dry_run=True).episode_ids)
    return exported


@pytest.fixture
def told(memory):
    memory.add("holds Ada lives_in Oslo\nBy the fjordside.", at="2020", thread="a", id="old")
    memory.add("holds Ada lives_in Riga", at="2022", thread="b", id="newer")
    memory.add("holds Ada likes tea", thread="b", id="today")
    return memory


def test_a_dry_run_reports_what_the_real_one_then_does(told):
    rehearsal = told.erase(thread="b", dry_run=True)
    assert rehearsal.episode_ids == ("newer", "today") and rehearsal.dry_run
    assert (objects(rehearsal.erased), objects(rehearsal.reopened)) == (["Riga", "tea"], ["Oslo"])
    stored = rows(told)
    told.erase(older_than="2021", text_only=True, dry_run=True)
    assert len(told.erase_space(dry_run=True).episode_ids) == 3
    assert rows(told) == stored
    assert told.erase(thread="b") == rehearsal.model_copy(update={"dry_run": False})
    assert ids(told) == ["old"] and objects(told.facts()) == ["Oslo"]


def test_by_age_and_with_conditions_together(told):
    def chosen(**conditions):
        return told.erase(dry_run=True, **conditions).episode_ids

    assert chosen(older_than=timedelta(days=30)) == ("old", "newer")
    assert chosen(older_than="2022") == ("old",)
    assert chosen(older_than=timedelta.max) == ()
    assert chosen(older_than=timedelta(days=30), thread="b", entity="Ada") == ("newer",)


def test_text_only_keeps_the_facts_even_through_reprocess(told, db):
    assert told.erase(older_than="2021", text_only=True).episode_ids == ("old",)
    assert not traces(told, db, "fjordsid")
    assert told.reprocess() == 2
    assert objects(told.timeline("Ada", "lives_in")) == ["Oslo", "Riga"]
    assert told.episode("old").text == ""
    assert "old" not in [one.episode_id for one in told.search("Oslo").passages]
    assert [one.quote for one in told.explain(told.timeline()[0].id).supported_by] == [""]


def test_text_is_not_erased_before_it_has_been_read(open_memory):
    open_memory(worker=False).add("holds Ada likes tea", thread="t")
    with pytest.raises(WaitTimeoutError, match="Start a worker"):
        open_memory(worker=False).erase(thread="t", text_only=True)
    memory = open_memory()
    memory.erase(thread="t", text_only=True)
    assert objects(memory.facts()) == ["tea"]


def test_an_entitys_data_is_what_it_said_and_what_names_it(memory, db):
    memory.add_fact("Will Brandt", "lives_in", "Oslo", subject_key="wb@example.org", id="fact")
    memory.add("Morning.", speaker="W.", speaker_id="wb@example.org", id="said")
    memory.add("Morning.", metadata={"cc": ["wb@example.org"]}, id="copied")
    texts = {
        "named": "is this WILL BRANDT's pen?",
        "first name": "Ask Will.",
        "verb": "It will rain in Oslo.",
        "longer word": "Willow bark, from Brandtford.",
    }
    memory.add_many({"id": name, "text": text} for name, text in texts.items())
    assert held_about(memory, "Will Brandt") == {"fact", "said", "copied", "named", "first name"}
    memory.erase(entity="Will Brandt")
    assert ids(memory) == ["verb", "longer word"] and not traces(memory, db, "wb@example")


def test_a_namesakes_data_is_not_theirs(memory):
    for key in ("u1", "u2"):
        memory.add("Sam here.", speaker="Sam", speaker_id=key, id=f"{key} said")
    with pytest.raises(AmbiguousNameError, match=r"u1.*u2"):
        memory.erase(entity="Sam")
    assert held_about(memory, "u1") == {"u1 said"}
    for key in ("u1", "u2"):
        memory.add_fact("Sam", "likes", "tea", subject_key=key, id=f"{key} fact")
    assert held_about(memory, "u2") == {"u2 said", "u2 fact"}


def test_someone_who_is_no_entity_has_data_too(memory):
    memory.add("我见了王芳。", id="named")
    memory.add("Read the user guide.", role="assistant", id="reply")
    memory.add_fact("Ada", "likes", "tea")
    assert held_about(memory, "王芳") == held_about(memory, "user") == {"named"}
    assert held_about(memory, "Nobody") == set()


def test_an_erased_space_is_gone_and_can_start_afresh(open_memory, db):
    memory = open_memory(timezone="Asia/Tokyo")
    memory.add("holds Ada likes Zyxquork")
    memory.forget(memory.add("Regretted", id="e"))
    settled(memory)
    assert objects(memory.erase_space().erased) == ["Zyxquork"]
    assert memory.space not in memory.spaces()
    assert not rows(memory) and not traces(memory, db, "Zyxquork") and not memory.facts()
    memory.add("Afresh", id="e", at="2024-01-02")
    assert memory.episode("e").at == datetime(2024, 1, 1, 15, tzinfo=UTC)


def test_a_batch_in_flight_does_not_bring_an_erased_space_back(open_memory, gate):
    memory = open_memory(extractor=gate)
    memory.add("holds Ada likes tea")
    assert gate.entered.wait(PATIENCE)
    memory.erase_space()
    gate.opened.set()
    memory.close()
    assert memory.space not in open_memory().spaces()
