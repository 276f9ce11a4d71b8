"""What goes into the explorer's page, from both stores."""

import json
import re

import pytest

from graphengine import explore


@pytest.fixture
def location(db):
    return db


def scene_of(explorer):
    data = re.search(r'type="application/json">(.*?)</script>', explorer.html)[1]
    return json.loads(data)["scene"]


def names_in(scene):
    return {entity["name"] for entity in scene["entities"].values()}


def test_the_page_holds_every_version_and_its_words(moved):
    scene = scene_of(explore(moved))
    by_object = {scene["entities"][f["versions"][0]["object"]]["name"]: f for f in scene["facts"]}
    beliefs = {
        name: [(version["recorded"], version["expired"]) for version in fact["versions"]]
        for name, fact in by_object.items()
    }
    assert beliefs == {
        "Ravenna": [(1, 2), (2, None)],
        "Trieste": [(2, None)],
        "Maps": [(3, 4)],
        "Labs": [(4, None)],
    }
    assert {quote["role"]: quote["text"] for quote in by_object["Maps"]["quotes"]} == {
        "supports": "starts Ilka works_at Maps from 2024-05",
        "retracts": "holds Ilka works_at Labs sorry",
    }
    assert scene["isWhole"] and scene["entities"][scene["focus"]]["name"] == "Ilka"


def test_hops_bound_the_neighbourhood(memory):
    memory.add_facts([(a, "depends_on", b) for a, b in ["AB", "BC", "CD", "XY"]])
    assert names_in(scene_of(explore(memory, "A", hops=1))) == set("AB")
    assert names_in(scene_of(explore(memory, "A"))) == set("ABC")
    assert names_in(scene_of(explore(memory))) == set("ABCDXY")


def test_a_large_graph_is_cut_to_what_is_true_around_a_busy_entity(memory):
    rows = [("Hub", "likes", f"tea {n}", str(1950 + n), str(1951 + n)) for n in range(30)]
    memory.add_facts([*rows, ("Hub", "lives_in", "Trieste", "1900"), ("X", "likes", "Y")])
    scene = scene_of(explore(memory, limit=3))
    assert names_in(scene) == {"Hub", "Trieste", "tea 29", "tea 28"}
    assert (scene["isWhole"], scene["total"]) == (False, 32)


def test_what_was_forgotten_or_is_in_another_space_is_not_in_the_page(moved):
    moved.in_space(f"{moved.space}-other").add_fact("Ilka", "lives_in", "Gorizia")
    moved.forget("2023-10-01")
    html = explore(moved).html
    assert "Ravenna" in html and "Trieste" not in html and "Gorizia" not in html
