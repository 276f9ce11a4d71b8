import pytest

from graphengine import Memory
from tests.fakes import HashEmbedder, RuleExtractor


@pytest.fixture
def location(tmp_path):
    """A file. Tests of what is read from a store override this with both stores."""
    return str(tmp_path / "memory.db")


@pytest.fixture
def memory(location, space):
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
    with Memory(location, space=space, **stages) as opened:
        yield opened


@pytest.fixture
def moved(memory):
    """Ilka moves, which is a change, and misnames her employer, which is corrected."""
    for at, text in [
        ("2020-02-06", "starts Ilka lives_in Ravenna from 2019"),
        ("2023-10-01", "starts Ilka lives_in Trieste from 2023-09"),
        ("2024-05-12", "starts Ilka works_at Maps from 2024-05"),
        ("2024-05-13", "holds Ilka works_at Labs sorry"),
    ]:
        memory.add(text, at=at, id=at)
        memory.flush()
    return memory
