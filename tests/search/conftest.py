"""A memory with the real embedder, whose extractor reads only a few fixed sentence shapes.

These tests are about retrieval, so what is extracted must not vary with the language models.
"""

import re
from collections.abc import Iterator

import pytest

from graphengine import Memory, Mention, Statement

RELATIONS = {"live in": "lives_in", "moved to": "lives_in", "work at": "works_at"}
SHAPE = re.compile(r"(Sorry, )?\bI (live in|moved to|work at) ([A-Z]\w+)")


class PlainSentences:
    name = "plain-sentences"

    def extract(self, readings, ontology):
        return [
            [
                Statement(
                    subject=Mention.of_speaker(episode),
                    relation=RELATIONS[match[2]],
                    object=Mention(name=match[3], type=ontology[RELATIONS[match[2]]].object_type),
                    kind="starts" if match[2] == "moved to" else "holds",
                    corrects=bool(match[1]),
                    span=match.span(),
                )
                for match in SHAPE.finditer(episode.text)
            ]
            for episode, _ in readings
        ]


@pytest.fixture
def memory(db, space) -> Iterator[Memory]:
    """On each store."""
    with Memory(db, space=space, extractor=PlainSentences()) as opened:
        yield opened


@pytest.fixture
def local(tmp_path) -> Iterator[Memory]:
    """On the embedded store only, for what no store has a part in."""
    with Memory(tmp_path / "memory.db", extractor=PlainSentences()) as opened:
        yield opened


@pytest.fixture
def small_talk() -> list[dict]:
    """Unrelated turns, each on a day of its own."""
    topics = ["gardening", "chess", "taxes", "sourdough", "cycling", "opera", "knitting", "tides"]
    shapes = ["I read about {} all evening.", "Any tips on {}?", "We talked about {} in Class B."]
    texts = [shape.format(topic) for shape in shapes for topic in topics]
    return [{"text": text, "at": f"2022-01-{day:02}"} for day, text in enumerate(texts, 1)]
