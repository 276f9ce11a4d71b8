"""Fixtures that run a test on both stores."""

import os
import uuid
from collections.abc import Iterator

import pytest
from hypothesis import HealthCheck, settings

from graphengine.stores import open_store
from graphengine.stores.protocol import Store

# Examples share one store, and each takes a space of its own.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker that serves every space would take another test's episodes, so they take turns."""
    for item in items:
        needs = (item.nodeid, *item.fixturenames)
        if any("neo4j" in name or "account-history" in name for name in needs):
            item.add_marker(pytest.mark.xdist_group("server"))


@pytest.fixture(scope="session")
def neo4j_url() -> str:
    """The test server. All tests share it, so each keeps to spaces of its own."""
    if url := os.environ.get("GRAPHENGINE_TEST_NEO4J"):
        return url
    message = "No Neo4j: set GRAPHENGINE_TEST_NEO4J to the URL that `docker/run-neo4j start` prints"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


@pytest.fixture(params=["sqlite", "neo4j"])
def db(request: pytest.FixtureRequest, tmp_path) -> str:
    """A location to open: a new file, or the shared server."""
    if request.param == "neo4j":
        return request.getfixturevalue("neo4j_url")
    return str(tmp_path / "memory.db")


@pytest.fixture
def space() -> str:
    """A name that no other test uses."""
    return f"test-{uuid.uuid4().hex}"


@pytest.fixture
def store(db: str) -> Iterator[Store]:
    opened = open_store(db)
    yield opened
    opened.close()
