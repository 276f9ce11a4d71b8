import pytest

from graphengine import Memory
from tests.fakes import HashEmbedder


@pytest.fixture
def open_memory(tmp_path):
    """Opens a memory with the real extractor."""
    opened = []

    def open_(**options):
        opened.append(Memory(tmp_path / "memory.db", embedder=HashEmbedder(), **options))
        return opened[-1]

    yield open_
    for memory in opened:
        memory.close()


@pytest.fixture
def memory(open_memory):
    return open_memory()
