"""The graph is saved by the graphiti-core package itself."""

import asyncio
from datetime import UTC, datetime

import pytest
from neo4j import GraphDatabase

from graphengine.errors import InputError, StoreError
from graphengine.stores.neo4j.address import parse_address


def day(year, month=1):
    return datetime(year, month, 1, tzinfo=UTC)


async def save_graph(driver, tag):
    from graphiti_core.edges import EntityEdge, EpisodicEdge
    from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode

    for key, group, source, content in [
        ("said", "", "message", "Ines(user): I moved to Porto: at last."),
        ("reply", "", "message", "assistant: Congratulations."),
        ("memo", tag, "text", "Note: Sam joined."),
    ]:
        fields = {"name": key, "source_description": "chat", "valid_at": day(2022, 3)}
        await EpisodicNode(
            uuid=tag + key, group_id=group, source=EpisodeType(source), content=content, **fields
        ).save(driver)
    names = {"": ["Ines", "Bergen", "Porto", "chess", "tea"], tag: ["Sam", "Sam2", "Oakum"]}
    for group, key in ((one, name) for one in names for name in names[one]):
        fields = {"name": key.rstrip("2"), "name_embedding": [0.6, 0.8]}
        await EntityNode(uuid=tag + key, group_id=group, **fields).save(driver)
    closed = {"invalid_at": day(2022, 3), "expired_at": day(2024, 2)}
    for group, subject, name, target, times in [
        ("", "Ines", "LIVES_IN", "Bergen", {"valid_at": day(2015), **closed}),
        ("", "Ines", "LIVES_IN", "Porto", {"valid_at": day(2022, 3)}),
        ("", "Ines", "PLAYS", "chess", {"valid_at": day(2020), "expired_at": day(2024, 2)}),
        ("", "Ines", "DRINKS", "tea", {"invalid_at": day(2023)}),
        ("", "Ines", "SELLS", "tea", {"valid_at": day(2021), "invalid_at": day(2019)}),
        (tag, "Sam", "WORKS_AT", "Oakum", {}),
        (tag, "Sam2", "WORKS_AT", "Oakum", {}),
    ]:
        ends = {"source_node_uuid": tag + subject, "target_node_uuid": tag + target}
        words = {"name": name, "fact": f"{subject} {name} {target}", "fact_embedding": [0.6, 0.8]}
        fields = {"group_id": group, "episodes": [tag + "said"], "created_at": day(2024)}
        await EntityEdge(
            uuid=tag + subject + name + target, **ends, **words, **fields, **times
        ).save(driver)
    ends = {"source_node_uuid": tag + "said", "target_node_uuid": tag + "Ines"}
    await EpisodicEdge(group_id="", created_at=day(2024), **ends).save(driver)
    await driver.close()


@pytest.fixture
def query(neo4j_url, space, monkeypatch):
    """Runs Cypher on the nodes of a newly saved graph, bound to `n`."""
    monkeypatch.setenv("GRAPHITI_TELEMETRY_ENABLED", "false")
    monkeypatch.setenv("PYTHON_DOTENV_DISABLED", "1")
    from graphiti_core.driver.neo4j_driver import Neo4jDriver

    address = parse_address(neo4j_url, None, None, None)
    auth = (address.username, address.password)
    with GraphDatabase.driver(address.uri, auth=auth, telemetry_disabled=True) as driver:

        def run(statement):
            nodes = "MATCH (n:Entity|Episodic) WHERE n.uuid STARTS WITH $tag "
            return [row.values() for row in driver.execute_query(nodes + statement, tag=space)[0]]

        try:
            asyncio.run(save_graph(Neo4jDriver(address.uri, *auth), space))
            yield run
        finally:
            run("DETACH DELETE n")


def test_a_graphiti_database(memory, neo4j_url, space, query):
    def objects(as_of):
        return {fact.object for fact in memory.facts("Ines", as_of=as_of, wait=0)}

    everything = "RETURN properties(n), [(n)-[e]->() | properties(e)] ORDER BY n.uuid"
    before = query(everything)
    report = memory.import_from(neo4j_url)
    assert query(everything) == before
    assert (report.added, report.rejected, report.spaces) == (9, 1, ("default", space))
    assert "SELLS" in report.problems[0].cause and "@" not in report.problems[0].file

    assert objects("2021") - {"tea"} == {"Bergen", "chess"}
    assert objects(None) == {"Porto"}
    (tea,) = memory.timeline("Ines", object="tea", wait=0)
    assert tea.invalid_at == day(2023)
    (bergen,) = memory.timeline("Ines", object="Bergen", wait=0)
    assert (bergen.relation, bergen.valid_at, bergen.invalid_at) == (
        "lives_in",
        day(2015),
        day(2022, 3),
    )
    kept = memory.episode(bergen.episode_ids[0]).metadata
    assert (kept["created_at"], kept["expired_at"]) == (
        day(2024).isoformat(),
        day(2024, 2).isoformat(),
    )
    said = memory.episode(kept["episodes"][0])
    assert (said.speaker, said.text, said.at) == (
        "Ines",
        "I moved to Porto: at last.",
        day(2022, 3),
    )
    assert memory.episode(space + "reply").role == "assistant"

    group = memory.in_space(space)
    assert group.episode(space + "memo").text == "Note: Sam joined."
    assert len({fact.subject_id for fact in group.facts(object="Oakum", wait=0)}) == 2

    query("MATCH (n)-[e:RELATES_TO]->({name: 'Porto'}) SET e.invalid_at = datetime('2025-01-01')")
    again = memory.import_from(neo4j_url)
    assert (again.added, again.skipped, objects(None)) == (1, 8, set())


def test_a_wrong_password_is_named_but_not_shown(memory, neo4j_url):
    uri = parse_address(neo4j_url, None, None, None).uri
    with pytest.raises(StoreError, match="password") as caught:
        memory.import_from(uri.replace("://", "://nobody:not-this-one@"))
    assert "not-this-one" not in str(caught.value)


def test_no_other_kind_of_url_is_imported(memory):
    with pytest.raises(InputError, match="Download"):
        memory.import_from("file:///chat.txt")
