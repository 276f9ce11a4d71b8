import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphengine import InputError


@pytest.fixture
def company(memory):
    memory.add_facts(
        [
            ("Ana", "works_at", "Calder", "2015", "2019"),
            ("Ana", "works_at", "Nordvik", "2020"),
            ("Ben", "works_at", "Nordvik", "2018"),
            ("Ben", "lives_in", "Turku", "2018"),
        ]
    )
    return memory


def pairs(facts):
    return [(fact.subject, fact.object) for fact in facts]


def test_neighbours_come_nearest_first_over_edges_valid_then(company):
    chain = [("Ana", "Nordvik"), ("Ben", "Nordvik"), ("Ben", "Turku")]
    assert pairs(company.neighbours("Ana", hops=3)) == chain
    assert pairs(company.neighbours("Ana", hops=3, limit=2)) == chain[:2]
    assert pairs(company.neighbours("Ana", hops=9, relations=["Works at"])) == chain[:2]
    assert pairs(company.neighbours("Ana", hops=3, as_of="2018")) == [("Ana", "Calder")]
    assert company.neighbours("Nobody") == []


def test_a_path_needs_every_edge_valid(company):
    [path] = company.paths("Ana", "Turku")
    assert pairs(path) == [("Ana", "Nordvik"), ("Ben", "Nordvik"), ("Ben", "Turku")]
    assert company.paths("Ana", "Turku", as_of="2018") == []
    assert company.paths("Ana", "Turku", max_hops=2) == []


def test_hops_must_be_a_count(local):
    with pytest.raises(InputError, match="hops"):
        local.neighbours("Ana", hops=0)


NODES = st.sampled_from(["Ana", "Ben", "Cai", "Dov", "Eli", "Fay", "Gus"])


@settings(max_examples=30)
@given(st.sets(st.tuples(NODES, NODES), min_size=5, max_size=12), st.integers(1, 6))
def test_paths_are_all_the_simple_ones_shortest_first(local, edges, most):
    memory = local.in_space(uuid.uuid4().hex)
    memory.add_facts([(a, "pings", b) for a, b in edges])

    def brute_force(visited, chain):
        if visited[-1] == "Ben":
            yield chain
        elif len(chain) < most:
            for edge in edges:
                for here, there in (edge, edge[::-1]):
                    if here == visited[-1] and there not in visited:
                        yield from brute_force([*visited, there], [*chain, edge])

    found = [pairs(path) for path in memory.paths("Ana", "Ben", max_hops=most, limit=9999)]
    assert sorted(found) == sorted(brute_force(["Ana"], []))
    assert found == sorted(found, key=len)
