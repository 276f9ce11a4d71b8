"""Turn labelled stories into the network's inputs and targets."""

import random
import re
from dataclasses import dataclass, field, replace

from labelled import Span, Story
from labelled import Turn as LabelledTurn
from tokenizers import Tokenizer

from graphengine.language.reader.layout import QUESTION, Layout, lay_out
from graphengine.language.reader.marks import Turn

ARTICLE = re.compile(r"(?:the|a|an) (?=\S)", re.IGNORECASE)
IDLE_WORDS = {"what", "whic", "wher", "when", "does", "stil", "have", "that", "with", "were"}
MOST_TOKENS = 420


@dataclass
class Value:
    tokens: list[int]
    sign: str
    time_tokens: list[int]


@dataclass
class Example:
    layout: Layout
    values: list[Value] = field(default_factory=list)
    coexists: bool = False
    hop_tokens: list[int] = field(default_factory=list)


def without_article(text: str, span: Span) -> Span:
    """Labels differ on whether a value includes its article; the network need not guess."""
    article = ARTICLE.match(text, *span)
    return (article.end(), span[1]) if article else span


def lowered(text: str) -> str:
    return text.lower() if len(text.lower()) == len(text) else text


def stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[a-z]{3,}", text.lower())} - IDLE_WORDS


def topics(story: Story) -> set[str]:
    """The stems of its relations, and of the longer words in its questions."""
    questions = [question for track in story.tracks.values() for question in track.questions]
    asked = stems(" ".join(questions + story.unanswered))
    relations = stems(" ".join(track.relation for track in story.tracks.values()))
    return relations | {stem for stem in asked if len(stem) == 4}


def first_user(story: Story) -> str | None:
    return next((turn.speaker for turn in story.turns if turn.role == "user"), None)


def with_strangers(
    turns: list[LabelledTurn], story: Story, others: list[Story], rng: random.Random
) -> list[LabelledTurn]:
    """A real history has turns on other topics, by the same speaker, among those that matter."""
    own, mixed = topics(story), list(turns)
    unrelated = [other for other in rng.choices(others, k=8) if not own & topics(other)]
    for other in unrelated[: rng.randint(1, 3)]:
        turn = rng.choice(other.turns)
        if len(turn.text) < 300 and not own & stems(turn.text):
            speaker = first_user(story) if turn.role == "user" else None
            stranger = replace(turn, speaker=speaker or turn.speaker, marks=[])
            mixed.insert(rng.randint(0, len(mixed)), stranger)
    return mixed


def varied(story: Story, others: list[Story], rng: random.Random) -> list[LabelledTurn]:
    turns = story.turns
    if len(turns) > 1 and rng.random() < 0.12:
        turns = turns[: rng.randint(1, len(turns) - 1)]
    if rng.random() < 0.15:
        turns = [turn for turn in turns if turn.role != "assistant"] or turns
    return with_strangers(turns, story, others, rng) if rng.random() < 0.3 else turns


def reading(
    tokenizer: Tokenizer,
    story: Story,
    turns: list[LabelledTurn],
    track: str | None,
    question: str,
    rng: random.Random,
) -> Example:
    respell = lowered if rng.random() < 0.06 else str
    shown = [Turn(turn.speaker, turn.role, respell(turn.text)) for turn in turns]
    layout = lay_out(tokenizer, question, first_user(story), shown)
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
    coexists = story.tracks[track].coexists if track else False
    return Example(layout, [value for value in values if value.tokens], coexists)


def hop(tokenizer: Tokenizer, marked: str) -> Example:
    """A question alone, with its inner description (if it has one) as the target."""
    layout = lay_out(tokenizer, marked.replace("<", "").replace(">", ""), None, [])
    inner = (marked.index("<"), marked.index(">") - 1) if "<" in marked else (0, 0)
    return Example(layout, hop_tokens=layout.tokens(QUESTION, inner))


def one_pass(tokenizer: Tokenizer, stories: list[Story], rng: random.Random) -> list[Example]:
    """Each track once, under one of its questions, with a near miss and some hops."""
    examples = []
    for story in stories:
        asked: list[tuple[str | None, str]] = [
            (name, rng.choice(track.questions)) for name, track in story.tracks.items()
        ]
        examples += [hop(tokenizer, question) for _, question in asked if rng.random() < 0.4]
        if story.unanswered and rng.random() < 0.85:
            asked.append((None, rng.choice(story.unanswered)))
        for name, question in asked:
            turns = varied(story, stories, rng)
            examples.append(reading(tokenizer, story, turns, name, question, rng))
        examples += [hop(tokenizer, question) for question in story.hops]
    return [example for example in examples if len(example.layout.ids) <= MOST_TOKENS]
