"""Results as HTML, as data frames and as NetworkX graphs."""

import copy
import pickle
import sys
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest

from graphengine import Answer, Failure, InputError, ModelError, Period, Rows

MARKUP = "<img/src=x/onerror=alert(1)></table>&amp;"


def parsed(result):
    return ElementTree.fromstring(result._repr_html_())


def cells(result):
    return [[cell.text or "" for cell in row] for row in parsed(result).iter("tr")]


def words(result):
    return " ".join(parsed(result).itertext())


def test_a_timeline_shows_each_bound_at_its_precision(moved):
    assert [row[:5] for row in cells(moved.timeline("Ilka", "lives_in"))] == [
        ["Subject", "Relation", "Object", "From", "To"],
        ["Ilka", "lives_in", "Ravenna", "2019", "2023-08"],
        ["Ilka", "lives_in", "Trieste", "2023-09", ""],
    ]


def test_every_kind_of_result_shows_markup_as_text(memory):
    episode_id = memory.add(f"holds Ilka likes {MARKUP}", speaker=MARKUP, metadata={"a": MARKUP})
    facts, found = memory.facts(), memory.search("Ilka likes")
    failures = (Failure(episode_id="a", attempts=3, cause=MARKUP),)
    results = [
        facts,
        facts[0],
        found,
        found.passages,
        memory.entities(),
        memory.episodes(),
        memory.episode(episode_id),
        memory.changes("2000"),
        memory.changes("2000", axis="valid"),
        memory.explain(facts[0].id),
        memory.context("Ilka likes"),
        memory.status().model_copy(update={"failures": failures}),
        Answer(values=[MARKUP], text=MARKUP, facts=facts, passages=found.passages),
    ]
    for result in results:
        tags = {element.tag for element in parsed(result).iter()}
        assert "table" in tags and "img" not in tags
        assert "onerror=alert(1)" in words(result)
    assert cells(facts)[1][2] == MARKUP


def test_an_explanation_shows_what_corrected_a_fact(moved):
    [struck] = [change.fact for change in moved.changes("2000") if change.kind == "retracted"]
    shown = words(moved.explain(struck.id))
    assert "no longer believed" in shown
    assert "Labs sorry" in shown.partition("Retracted by")[2]


def test_a_long_listing_is_cut_and_says_so(memory):
    memory.add_facts([("Ilka", "likes", f"tea {number}") for number in range(60)])
    assert len(cells(memory.facts())) == 51
    assert "The first 50 of 60 rows." in words(memory.facts())


def test_nothing_found_is_said_in_words(memory):
    assert words(memory.facts()) == "No rows."
    assert words(memory.search("tea")) == "Nothing was found."
    assert words(Answer(values=[], text="Nothing is known.")) == "No answer Nothing is known."


def test_other_values_fall_back_on_their_repr(moved):
    assert Period()._repr_html_() is None
    assert Rows([*moved.facts(), *moved.entities()])._repr_html_() is None


def test_a_frame_holds_times_of_any_offset_and_year_in_utc(memory):
    memory.add_fact("Ilka", "lives_in", "Trieste", valid_at="2023-09-01T09:00+02:00")
    memory.add_fact("Ravenna", "part_of", "Exarchate", valid_at="0584-01-01")
    frame = memory.timeline().to_pandas()
    assert list(frame["object"]) == ["Exarchate", "Trieste"]
    assert list(frame["valid_at"].dt.year) == [584, 2023]
    assert frame["valid_at"][1] == datetime(2023, 9, 1, 7, tzinfo=UTC)
    assert frame["invalid_at"].isna().all()
    assert frame["invalid_at"].dtype == frame["recorded_at"].dtype == "datetime64[us, UTC]"


def test_an_empty_frame_has_the_columns_of_a_full_one(moved):
    for listing in (
        lambda memory: memory.facts(),
        lambda memory: memory.neighbours("Ilka"),
        lambda memory: memory.entities(),
        lambda memory: memory.entities("Ilka"),
        lambda memory: memory.episodes(),
        lambda memory: memory.changes("2000"),
        lambda memory: memory.search("Ilka").facts,
        lambda memory: memory.search("Ilka").passages,
    ):
        full, empty = (listing(one).to_pandas() for one in (moved, moved.in_space("empty")))
        assert len(full) and not len(empty)
        assert list(empty.columns) == list(full.columns)


def test_a_frame_of_changes_has_the_facts_fields(moved):
    frame = moved.changes("2000").to_pandas()
    assert list(frame[frame["kind"] == "retracted"]["object"]) == ["Maps"]


def test_rows_can_be_pickled_and_copied(moved):
    facts = moved.facts()
    assert pickle.loads(pickle.dumps(facts)) == copy.deepcopy(facts) == facts


def test_the_graph_at_a_moment(moved):
    [(subject, object, edge)] = moved.facts(as_of="2021").to_networkx().edges(data=True)
    assert (subject, edge["relation"], object) == ("Ilka", "lives_in", "Ravenna")
    assert set(moved.facts().to_networkx()["Ilka"]) == {"Trieste", "Labs"}


def test_namesakes_and_parallel_edges_stay_apart(memory):
    for key, relation in [("a", "likes"), ("a", "lives_in"), ("b", "likes")]:
        memory.add_fact("Ilka", relation, "Trieste", subject_key=key)
    graph = memory.facts().to_networkx()
    assert sorted(name for _, name in graph.nodes(data="name")) == ["Ilka", "Ilka", "Trieste"]
    assert graph.in_degree("Trieste") == 3


def test_only_facts_make_a_graph(moved):
    with pytest.raises(InputError, match="Only facts"):
        moved.episodes().to_networkx()


@pytest.mark.parametrize("package", ["pandas", "networkx"])
def test_a_missing_package_names_the_extra(package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModelError, match=r"graphengine\[jupyter\]"):
        getattr(Rows(), f"to_{package}")()
