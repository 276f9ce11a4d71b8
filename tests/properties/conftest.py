from itertools import count

import pytest

from graphengine.memory import Memory
from tests.fakes import HashEmbedder, RuleExtractor
from tests.properties.oracle import RELATIONS


@pytest.fixture
def new_memory(db, space):
    """Gives a handle on an empty space each time that it is called."""
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder()}
    with Memory(db, space=space, relations=RELATIONS, **stages) as memory:
        numbers = count()
        yield lambda: memory.in_space(f"{space}-{next(numbers)}")
