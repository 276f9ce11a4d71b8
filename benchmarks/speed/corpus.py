"""The turns that are stored and the questions that are asked: from a case file, or generated."""

import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from graphengine.model.base import digest

Row = dict[str, Any]
_FIRST_DAY, _SITTING_TURNS = datetime(2021, 1, 1, 9, tzinfo=UTC), 20
_HISTORY = timedelta(days=1200)

_PEOPLE = ["Ada", "Bruno", "Chiara", "Dmitri", "Esme", "Farid", "Greta", "Hugo", "Ines", "Jonas"]
_SLOTS = {
    "place": "Oslo Porto Kyoto Quito Ghent Tartu Accra Perth Lyon Cork Graz Pune",
    "thing": "bicycle kayak telescope violin tent camera novel quilt piano canoe lamp atlas",
    "hobby": "pottery climbing chess baking rowing sketching gardening fencing birding sewing",
    "kin": "sister uncle neighbour cousin colleague niece landlord coach",
    "mood": "tiring wonderful odd calming expensive hilarious slow",
    "when": "yesterday today recently",
}
_SENTENCES = (
    "I bought a {thing} in {place} {when}.",
    "My {kin} took me {hobby} last week, and it was {mood}.",
    "We moved to {place} last month.",
    "Have you ever tried {hobby} with your {kin}?",
    "That sounds {mood}, and I would love to hear more about the {thing}.",
    "I really enjoy {hobby}, though finding the time for it is hard.",
    "I visited {place} {when} and lost my {thing} on the way.",
    "Thanks, it means a lot that you asked how things are going.",
)
_QUESTIONS = (
    "When did {name} buy a {thing}?",
    "Who took {name} {hobby}?",
    "Where does {name} live?",
    "What did {name} lose in {place}?",
    "What did {name} say about the {thing} in March 2023?",
)


class Corpus:
    """Each conversation is a list of `add`'s arguments."""

    def __init__(self, origin: str, conversations: list[list[Row]], questions: list[str]) -> None:
        self.conversations = conversations
        self.turns = [turn for conversation in conversations for turn in conversation]
        self.origin = f"{len(self.turns):,} {origin}"
        self._questions = random.Random(0).sample(questions, len(questions))

    @cached_property
    def key(self) -> str:
        """Tells stores that were filled from other turns from those filled from these."""
        return digest(*(turn["text"] for turn in self.turns))[:6]

    def questions(self, count: int) -> list[str]:
        return [self._questions[index % len(self._questions)] for index in range(count)]

    def turn(self, index: int) -> Row:
        """The turns go round and round."""
        return self.turns[index % len(self.turns)]


class History(NamedTuple):
    """`size` turns, in sittings that are spread evenly over a little more than three years."""

    corpus: Corpus
    size: int

    def said_at(self, index: int) -> datetime:
        sitting, place = divmod(index, _SITTING_TURNS)
        since = _HISTORY * sitting * _SITTING_TURNS / max(self.size, _SITTING_TURNS)
        return _FIRST_DAY + timedelta(seconds=int(since.total_seconds()) + 10 * place)

    def rows(self, start: int = 0, count: int | None = None) -> Iterator[Row]:
        """By default all of it. Rows past `size` carry on where it ends."""
        for index in range(start, start + (self.size if count is None else count)):
            yield self.corpus.turn(index) | {"at": self.said_at(index)}


def read_corpus(path: Path) -> Corpus:
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    conversations = [
        [
            {
                "text": episode["text"],
                "speaker": episode["speaker"],
                "at": datetime.fromisoformat(episode["at"]),
            }
            for episode in case["episodes"]
        ]
        for case in cases
    ]
    questions = [question["ask"] for case in cases for question in case["questions"]]
    return Corpus(f"turns of {path.name}", conversations, questions)


def generate_corpus() -> Corpus:
    dice = random.Random(0)

    def say(templates: tuple[str, ...]) -> str:
        words = {slot: dice.choice(options.split()) for slot, options in _SLOTS.items()}
        return dice.choice(templates).format(name=dice.choice(_PEOPLE), **words)

    conversations = [
        [
            {
                "text": " ".join(say(_SENTENCES) for _ in range(dice.randint(1, 4))),
                "speaker": pair[index % 2],
                "at": _FIRST_DAY + timedelta(days=index // _SITTING_TURNS, seconds=index),
            }
            for index in range(600)
        ]
        for pair in zip(_PEOPLE[::2], _PEOPLE[1::2], strict=True)
    ]
    questions = [say(_QUESTIONS) for _ in range(600)]
    return Corpus("generated turns (no case file was given)", conversations, questions)
