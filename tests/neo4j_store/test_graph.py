"""The graph as a person, or another application, sees it."""

import re
from datetime import UTC, datetime, timedelta, timezone

import pytest

from graphengine.model.base import digest
from graphengine.stores.neo4j import store as store_module
from graphengine.stores.neo4j.statements import FOLDER
from graphengine.stores.protocol import FactFilter
from tests.stores.records import fact, link, one_of_each, put


def names(run, space):
    found = run("MATCH (n:GeEntity {space: $space}) RETURN n.name", space=space)
    return sorted(name for (name,) in found)


def holding(run, word):
    """The labels of the nodes and relationships that have the word in any text property."""
    statement = """
        CALL () { MATCH (x) RETURN x, labels(x)[0] AS label
                  UNION ALL MATCH ()-[x]->() RETURN x, type(x) AS label }
        WITH x, label WHERE any(key IN keys(x) WHERE toStringOrNull(x[key]) CONTAINS $word)
        RETURN DISTINCT label"""
    return {label for (label,) in run(statement, word=word)}


def test_a_fact_is_a_relationship_with_native_times(memory, run, space):
    start = datetime(2020, 3, 1, 9, tzinfo=timezone(timedelta(hours=2)))
    memory.add_fact("Ada", "lives_in", "Oslo", valid_at=start, invalid_at="2021-01-01", id="one")
    [stored] = memory.timeline()
    memory.retract(stored.id)
    [(subject, edge, object)] = run(
        "MATCH (s:GeEntity {space: $space})-[f:GE_FACT]->(o) RETURN s, f, o", space=space
    )
    assert (subject["name"], edge["relation"], object["name"]) == ("Ada", "lives_in", "Oslo")
    assert edge["valid_at"].to_native().isoformat() == start.isoformat()
    assert edge["invalid_at"].to_native() == datetime(2021, 1, 1, tzinfo=UTC)
    assert edge["recorded_at"].to_native() == stored.recorded_at < edge["expired_at"].to_native()
    [(episode,)] = run("MATCH (e:GeEpisode {space: $space, id: 'one'}) RETURN e", space=space)
    assert episode["text"] == memory.episode("one").text
    assert episode["at"].to_native() == memory.episode("one").at


@pytest.mark.parametrize("offset", [timedelta(minutes=53, seconds=28), timedelta(hours=-23)])
def test_an_offset_that_cypher_cannot_hold_is_kept(store, space, offset):
    start = datetime(1850, 1, 1, tzinfo=timezone(offset))
    [stored] = put(store, space, fact("f", valid_at=start)).facts(FactFilter())
    assert stored.valid_at.isoformat() == start.isoformat()


def test_an_entity_lasts_as_long_as_its_links_and_facts(store, space, run):
    old = link("A.", "ada", expired=1, entity_name="A.")
    new = link("Ada", "ada", recorded=1, entity_name="Ada")
    put(store, space, old, new, fact("f"))
    assert names(run, space) == ["Ada", "oslo"]
    put(store, space, fact("f", object="bergen"))
    assert names(run, space) == ["Ada", "bergen"]
    store.write(space, lambda writer: writer.delete([new, fact("f")]))
    assert names(run, space) == ["A."]
    store.write(space, lambda writer: writer.delete([old]))
    assert names(run, space) == []


def test_forgetting_leaves_no_word_in_any_property(memory, run, space):
    word = f"Zq{digest(space)}"
    memory.add("starts Ada lives_in Oslo", at="2020-01-01")
    secret = memory.add(f"starts Ada lives_in {word}", at="2021-01-01", speaker=word, thread=word)
    memory.flush()
    assert holding(run, word) >= {"GeEntity", "GeEpisode", "GeSpeaker", "GeClaim", "GE_FACT"}
    memory.forget(secret)
    assert holding(run, word) == set()


def test_dropping_a_space_takes_all_of_it_and_nothing_else(store, space, run, monkeypatch):
    monkeypatch.setattr(store_module, "_DROPPED_AT_ONCE", 3)
    run("CREATE (:Entity:Episode {key: $key, space: $space})", key=digest(space), space=space)
    put(store, space, one_of_each())
    assert len(holding(run, digest(space))) == 15
    store.drop_space(space)
    assert holding(run, digest(space)) == {"Entity"}
    run("MATCH (n:Entity {space: $space}) DELETE n", space=space)


def test_the_examples(memory, run, space):
    tried = set()

    def example(name, **changes):
        text = (FOLDER / "examples" / f"{name}.cypher").read_text()
        [(parameters,)] = run("RETURN " + re.search(r":param (.*)", text)[1])
        tried.add(f"{name}.cypher")
        return run(text, **parameters | {"space": space} | changes)

    memory.add("starts Ada lives_in Oslo from 2020\nstarts Grace lives_in Oslo", at="2021-01-01")
    [first] = memory.facts("Ada")
    memory.add("starts Ada lives_in Lima", at="2025-03-01T01:00+01:00")
    memory.flush()

    assert [row["object"]["name"] for row in example("as_of")] == ["Oslo"]
    assert [row["object"]["name"] for row in example("as_of", as_of="2025-03-01")] == ["Lima"]
    [believed] = example("known_at", known_at=first.recorded_at.isoformat())
    assert (believed["object"], believed["invalid_at"]) == ("Oslo", None)
    history = example("history")
    assert [row["value"] for row in history] == ["Oslo", "Lima"]
    assert history[1]["sources"] == ["starts Ada lives_in Lima"]
    [(path,)] = example("path")
    assert [node["name"] for node in path.nodes] == ["Ada", "Oslo", "Grace"]
    assert example("path", as_of="2025-04-01") == []
    assert tried == {file.name for file in (FOLDER / "examples").iterdir()}
