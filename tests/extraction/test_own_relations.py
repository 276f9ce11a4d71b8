"""A user's own relations, from pydantic models and from TOML."""

from pathlib import Path

import pytest

from graphengine import InputError, Relation
from graphengine.language.relations import builtin_relations

BERTH = Relation(
    name="berthed_at",
    cardinality="many_to_one",
    inverses=("berth_of",),
    template="{subject} is berthed at {object}",
    examples=("{subject} is moored at {object}", "{object} shelters {subject}"),
)
BERTH_FILE = """
[berthed_at]
cardinality = "many_to_one"
inverses = ["berth_of"]
template = "{subject} is berthed at {object}"
examples = ["{subject} is moored at {object}", "{object} shelters {subject}"]
"""


@pytest.fixture(params=["models", "file"])
def harbour(request, open_memory, tmp_path):
    path = tmp_path / "relations.toml"
    path.write_text(BERTH_FILE)
    return open_memory(relations=[BERTH] if request.param == "models" else path)


def test_examples_are_read_in_either_direction_and_supersede(harbour):
    harbour.add("Petrel is moored at Falmouth.", at="2024-02-01")
    harbour.add("Newlyn now shelters Petrel.", at="2024-06-01")
    assert [fact.object for fact in harbour.timeline("Petrel")] == ["Falmouth", "Newlyn"]
    assert [fact.text for fact in harbour.facts("Petrel")] == ["Petrel is berthed at Newlyn"]


def test_tense_dates_and_mood_apply_to_them(harbour):
    harbour.add("Petrel was moored at Looe from 2019 to 2021.", at="2024-01-01")
    harbour.add("Is Petrel moored at Fowey? Petrel might be moored at Brixham.", at="2024-02-01")
    harbour.add("Petrel is not moored at Dartmouth.", at="2024-03-01")
    [fact] = harbour.timeline("Petrel")
    assert (fact.object, fact.valid_at.year, fact.invalid_at.year) == ("Looe", 2019, 2022)


def test_a_space_keeps_them_when_opened_again(open_memory):
    open_memory(relations=[BERTH]).add_fact("Looe", "berth_of", "Skua", valid_at="2020")
    later = open_memory()
    later.add("Skua is moored at Fowey.", at="2024-01-01")
    assert [fact.object for fact in later.timeline("Skua", "berthed_at")] == ["Looe", "Fowey"]


def test_one_of_a_built_in_name_takes_its_place(open_memory):
    memory = open_memory(relations=[Relation(name="lives_in", cardinality="many_to_many")])
    memory.add("I live in Oslo.", at="2024-01-01")
    memory.add("I live in Bergen.", at="2024-02-01")
    assert {fact.object for fact in memory.facts(relation="lives_in")} == {"Oslo", "Bergen"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[berthed_at", "not valid TOML"),
        (b"\xff\xfe[", "not valid TOML in UTF-8"),
        (b'cardinality = "many_to_one"', r"\[cardinality\] is not a table"),
        (b'[[relation]]\nname = "berthed_at"', "not a table named after its relation"),
        (b'[berthed_at]\ncardinality = "one"', r"\[berthed_at\]: cardinality: .*many_to_one"),
        (b'[berthed_at]\nexample = ["x"]', "example: .*keys are .*examples"),
        (b'[berthed_at]\nexamples = ["{subject} is moored"]', "must hold {subject} and {object}"),
        (b'["?"]', "no letters"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(open_memory, tmp_path, content, cause):
    path = tmp_path / "relations.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        open_memory(relations=path)
    assert not (tmp_path / "memory.db").exists()


def test_a_missing_file_is_refused(open_memory, tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.toml"):
        open_memory(relations=tmp_path / "absent.toml")


def test_a_model_whose_example_lacks_a_side_is_refused(open_memory):
    with pytest.raises(InputError, match=r"berthed_at: 'is moored at' must hold"):
        open_memory(relations=[Relation(name="berthed_at", examples=("is moored at",))])


def test_no_built_in_wording_has_two_meanings():
    names = [n for one in builtin_relations() for n in (one.name, *one.aliases, *one.inverses)]
    assert [name for name in set(names) if names.count(name) > 1] == []


def test_the_manual_lists_every_built_in_relation():
    manual = (Path(__file__).parents[2] / "docs" / "ontology.md").read_text("utf-8")
    assert [one.name for one in builtin_relations() if f"`{one.name}`" not in manual] == []
