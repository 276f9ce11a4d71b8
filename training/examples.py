"""Turn labelled stories into the network's inputs and targets."""

import random
import re
from dataclasses import dataclass, field

from labelled import Span, Story
from tokenizers import Tokenizer

from graphengine.language.reader.layout import QUESTION, Layout, lay_out
from graphengine.language.reader.marks import Turn

ARTICLE = re.compile(r"(?:the|a|an) (?=\S)", re.IGNORECASE)


@dataclass
class Value:
    tokens: list[int]
    sign: str
    time_tokens: list[int]


@dataclass
class Example:
    layout: Layout
    values: list[Value] = field(default_factory=list)
    coexists: bool | None = None
    hop_tokens: list[int] = field(default_factory=list)


def without_article(text: str, span: Span) -> Span:
    """Labels differ on whether a value includes its article; the network need not guess."""
    article = ARTICLE.match(text, *span)
    return (article.end(), span[1]) if article else span


def lowered(text: str) -> str:
    return text.lower() if len(text.lower()) == len(text) else text


def reading(
    tokenizer: Tokenizer, story: Story, track: str | None, question: str, rng: random.Random
) -> Example:
    turns = story.turns
    if len(turns) > 2 and rng.random() < 0.12:
        turns = turns[: rng.randint(1, len(turns) - 1)]
    respell = lowered if rng.random() < 0.06 else str
    asker = next((turn.speaker for turn in story.turns if turn.role == "user"), None)
    shown = [Turn(turn.speaker, turn.role, respell(turn.text)) for turn in turns]
    layout = lay_out(tokenizer, question, asker, shown)
    values = [
        Value(
            layout.tokens(index, without_article(turn.text, mark.span)),
            mark.sign,
            [token for span in mark.times for token in layout.tokens(index, span)],
        )
        for index, turn in enumerate(turns)
        for mark in turn.marks
        if mark.track == track
    ]
    coexists = story.tracks[track].coexists if track else None
    return Example(layout, [value for value in values if value.tokens], coexists)


def hop(tokenizer: Tokenizer, marked: str) -> Example:
    """A question alone, with its inner description (if it has one) as the target."""
    layout = lay_out(tokenizer, marked.replace("<", "").replace(">", ""), None, [])
    inner = (marked.index("<"), marked.index(">") - 1) if "<" in marked else (0, 0)
    return Example(layout, hop_tokens=layout.tokens(QUESTION, inner))


def one_pass(tokenizer: Tokenizer, stories: list[Story], rng: random.Random) -> list[Example]:
    """Each track once, under one of its questions, with some near misses and hops."""
    examples = []
    for story in stories:
        tracks = rng.sample(sorted(story.tracks), min(len(story.tracks), 3))
        for name in tracks:
            question = rng.choice(story.tracks[name].questions)
            examples.append(reading(tokenizer, story, name, question, rng))
        if story.unanswered and rng.random() < 0.55:
            examples.append(reading(tokenizer, story, None, rng.choice(story.unanswered), rng))
        examples += [hop(tokenizer, question) for question in story.hops]
        if tracks and rng.random() < 0.8:
            examples.append(hop(tokenizer, rng.choice(story.tracks[tracks[0]].questions)))
    return [example for example in examples if len(example.layout.ids) <= 400]
