from contextlib import ExitStack

import pytest

from graphengine import Memory
from graphengine.ingest import worker
from tests.fakes import HashEmbedder, RuleExtractor
from tests.memory.helpers import Gate


@pytest.fixture(autouse=True)
def prompt_retries(monkeypatch):
    monkeypatch.setattr(worker, "_RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(worker, "_FAULT_SECONDS", 0.05)


@pytest.fixture
def open_memory(db, space):
    """Opens the test's space, with stages that need no model unless others are given."""
    with ExitStack() as stack:

        def open_(**options):
            defaults = {"space": space, "extractor": RuleExtractor(), "embedder": HashEmbedder()}
            return stack.enter_context(Memory(db, **defaults | options))

        yield open_


@pytest.fixture
def memory(open_memory):
    return open_memory()


@pytest.fixture
def gate(open_memory):
    """It is opened before the memories close, so that a failing test does not hang."""
    extractor = Gate()
    yield extractor
    extractor.opened.set()
