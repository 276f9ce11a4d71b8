"""A track: the values that one attribute has had, whether the graph or the reader found them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from graphengine.language.terms import STOP_TERMS, terms
from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.model.periods import Period


@dataclass(frozen=True)
class Quote:
    episode: Episode = field(hash=False)
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.episode.text[self.start : self.end]


class Held(NamedTuple):
    """One value over one interval.

    `ended` is the unit of time in which it is said to have ended. `claims` are the stored ones
    about this value, and `besides` what the reader found in the same breath. `is_change` says that
    its start was reported, with a date or not. `ending_words` told of its end without naming it.
    """

    value: str
    fact: Fact
    quotes: tuple[Quote, ...]
    ended: Period | None = None
    other_names: tuple[str, ...] = ()
    confidence: float = 1.0
    claims: tuple[Claim, ...] = ()
    besides: tuple[str, ...] = ()
    is_change: bool = False
    ending_words: str = ""

    @property
    def period(self) -> Period:
        return Period(start=self.fact.valid_at, end=self.fact.invalid_at)

    def mentioned_in(self, text: str) -> float:
        """How fully the text names this value, from 0 to 1."""
        return max(
            share_named(name, text) for name in (self.value, *self.other_names, *self.besides)
        )


Track = list[Held]


def has_overlaps(track: Track) -> bool:
    return any(a.period.overlaps(b.fact.valid_at, b.fact.invalid_at) for a, b in pairwise(track))


def read_fact(question: str, value: str, quotes: Sequence[Quote], **bounds: Any) -> Fact:
    """A fact that was read for one question. It is not stored, so it has no ids."""
    topic, first = question.rstrip("?"), quotes[0].episode
    return Fact(
        id="",
        space=first.space,
        subject=topic,
        relation="",
        object=value,
        subject_id="",
        object_id="",
        text=f"{topic}: {value}",
        author=first.speaker,
        episode_ids=tuple(sorted({quote.episode.id for quote in quotes})),
        recorded_at=max(quote.episode.recorded_at for quote in quotes),
        **bounds,
    )


def key_terms(name: str) -> list[str]:
    stems = terms(name)
    return [stem for stem in stems if stem not in STOP_TERMS] or stems


def share_named(name: str, text: str) -> float:
    """The share of the name's words that the text holds. "Pixel 8" does not name "Pixel 9"."""
    own, words = key_terms(name), terms(text)
    missing = [stem for stem in own if stem not in words and stem.removeprefix("re") not in words]
    if len(missing) == len(own):
        return 0.0
    if _is_other_sort(own, missing, text):
        return 0.0
    if any(_is_number(stem) for stem in missing):
        beside = {
            other
            for index, word in enumerate(words)
            if word in own
            for other in words[max(index - 1, 0) : index + 2]
        }
        if any(_is_number(word) and word not in own for word in beside) or _is_number(own[0]):
            return 0.0
    return 1 - len(missing) / len(own)


def _is_other_sort(own: list[str], missing: list[str], text: str) -> bool:
    """ "A senior associate" does not name "junior associate", nor "Team Ash" "Team Elm"."""
    if len(own) != 2 or not missing:
        return False
    if missing == own[1:]:
        names = re.findall(r"(?=\b([A-Z]\w+) [A-Z]\w+\b(?!['’]s))", text)
        return any(terms(first) == own[:1] for first in names)
    pairs = re.findall(r"\b(?:[Aa]n? |[Tt]he (?=[A-Z]\w+ [a-z]))(\w+ \w+)", text)
    return any(terms(pair)[1:] == own[1:] for pair in pairs)


def _is_number(stem: str) -> bool:
    return any(character.isdigit() for character in stem)
