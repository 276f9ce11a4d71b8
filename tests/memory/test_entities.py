"""Which names are one entity, and `merge` and `unmerge`."""

import pytest

from graphengine import AmbiguousNameError, Mention, Statement
from tests.memory.helpers import objects, settled


class Prose:
    """Reads "SUBJECT | RELATION | OBJECT" as running text about a person. "I" is the speaker."""

    name = "prose"

    def extract(self, readings, ontology):
        return [[self._statement(reading.episode)] for reading in readings]

    def _statement(self, episode):
        subject, relation, object = episode.text.split(" | ")
        named = Mention(name=subject, type="person", loose=True)
        return Statement(
            subject=Mention.of_speaker(episode) if subject == "I" else named,
            relation=relation,
            object=Mention(name=object, loose=True),
        )


@pytest.fixture
def prose(open_memory):
    return open_memory(extractor=Prose())


def names(memory, **options):
    return {one.name: one.aliases for one in memory.entities(**options)}


def test_case_and_accents_do_not_part_names_but_digits_do(memory):
    subjects = ["Zoë Ortiz", "zoe ortiz", "MO-7781-041", "MO-7781-042", "C", "C++", "C#"]
    memory.add_facts((subject, "tagged", "x") for subject in subjects)
    assert names(memory) == dict.fromkeys([*subjects[2:], "x"], ()) | {"Zoë Ortiz": ("zoe ortiz",)}


def test_a_name_that_fits_two_keys_is_an_error_that_lists_them(memory):
    for key, town in (("crm-1", "Oslo"), ("crm-2", "Riga")):
        memory.add_fact("Sam", "lives_in", town, subject_key=key)
    sams = {one.key: one.id for one in memory.entities("Sam")}
    with pytest.raises(AmbiguousNameError) as error:
        memory.facts("Sam")
    assert all(key in str(error.value) and id in str(error.value) for key, id in sams.items())
    assert objects(memory.facts("crm-2")) == objects(memory.facts(sams["crm-2"])) == ["Riga"]
    memory.add_fact(sams["crm-1"], "likes", "tea")
    assert objects(memory.facts("crm-1")) == ["Oslo", "tea"]


def test_a_speaker_keeps_their_facts_under_a_new_name(prose):
    prose.add("I | lives_in | Oslo", speaker="Kit", speaker_id="u1", at="2020")
    prose.add("I | lives_in | Riga", speaker="Kit Moreau", speaker_id="u1", at="2021")
    assert objects(prose.timeline("u1")) == objects(prose.timeline("user")) == ["Oslo", "Riga"]
    assert objects(prose.facts("Kit")) == ["Riga"]


def test_a_short_form_joins_a_longer_name_only_while_one_fits(prose):
    prose.add_many(["Ruth Abelson | works_at | Open Data Trust", "Ruth | likes | ODT"])
    before = settled(prose)
    assert names(prose) == {"Open Data Trust": ("ODT",), "Ruth Abelson": ("Ruth",)}
    prose.add("Ruth Okafor | likes | tea")
    assert list(names(prose, type="person")) == ["Ruth", "Ruth Abelson", "Ruth Okafor"]
    assert names(prose, type="person", known_at=before) == {"Ruth Abelson": ("Ruth",)}


def test_only_the_caller_can_join_different_keys(prose):
    prose.add("I | same_as | Robert", speaker="Bob", speaker_id="u1")
    prose.add("I | likes | tea", speaker="Robert", speaker_id="u2")
    assert list(names(prose, type="person")) == ["Bob", "Robert"]
    prose.merge("u1", "u2")
    assert names(prose, type="person") == {"Robert": ("Bob",)}


def test_merge_and_unmerge_obey_known_at(memory):
    memory.add_facts([("Bob", "lives_in", "Oslo", "2018"), ("Robert", "lives_in", "Riga", "2021")])
    apart, two = settled(memory), memory.timeline()
    assert memory.episode(memory.merge("Bob", "Robert")).kind == "merge"
    joined, one = settled(memory), memory.timeline("Bob")
    assert [(fact.subject, fact.object) for fact in one] == [("Robert", "Oslo"), ("Robert", "Riga")]
    assert objects(memory.facts()) == ["Riga"] and names(memory)["Robert"] == ("Bob",)

    memory.unmerge("Bob")
    assert objects(memory.facts()) == ["Oslo", "Riga"] and names(memory)["Robert"] == ()
    assert memory.timeline(known_at=apart) == two
    assert memory.timeline("Bob", known_at=joined) == one
    assert objects(memory.timeline("Bob", known_at=apart)) == ["Oslo"]

    memory.merge("Robert", "Bob")
    assert [(fact.subject, fact.object) for fact in memory.facts()] == [("Bob", "Riga")]


def test_unmerge_overrules_the_engine_and_survives_reprocess(prose):
    prose.add_many(["Ruth Abelson | likes | figs", "Ruth | likes | tea"])
    prose.unmerge("Ruth")
    prose.reprocess()
    prose.add("Ruth | likes | jam")
    assert objects(prose.facts("Ruth Abelson")) == ["figs"]
    assert objects(prose.facts("Ruth")) == ["tea", "jam"]
