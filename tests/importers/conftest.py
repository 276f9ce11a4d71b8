import pytest

from graphengine import Memory


@pytest.fixture
def memory(tmp_path_factory):
    """With no worker, so text is stored but no model is loaded."""
    with Memory(tmp_path_factory.mktemp("store") / "memory.db", worker=False) as opened:
        yield opened
