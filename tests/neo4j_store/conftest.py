"""Fixtures for the tests that only concern Neo4j."""

import pytest
from neo4j import GraphDatabase

from graphengine import Memory
from graphengine.stores.neo4j.address import parse_address
from tests.fakes import HashEmbedder, RuleExtractor
from tests.neo4j_store.relay import Relay


@pytest.fixture
def db(neo4j_url):
    return neo4j_url


@pytest.fixture(scope="session")
def address(neo4j_url):
    return parse_address(neo4j_url, None, None, None)


@pytest.fixture(scope="session")
def driver(address):
    """The server as another application sees it."""
    auth = (address.username, address.password)
    with GraphDatabase.driver(address.uri, auth=auth, notifications_min_severity="OFF") as opened:
        yield opened


@pytest.fixture
def run(driver):
    return lambda statement, **parameters: driver.execute_query(statement, parameters).records


@pytest.fixture
def memory(db, space):
    with Memory(db, space=space, extractor=RuleExtractor(), embedder=HashEmbedder()) as opened:
        yield opened


@pytest.fixture
def relay(neo4j_url):
    opened = Relay(neo4j_url)
    yield opened
    opened.close()
