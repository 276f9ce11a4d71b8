"""Have the reader propose values."""

import re
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple, Self

from graphengine.language.reader.marks import Mark
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.retrieve.answers.dating import phrases_of
from graphengine.retrieve.answers.tracks import Quote, share_named
from graphengine.retrieve.answers.windows import LONG_TEXT, Excerpt, windows

_SELF = re.compile(r"(?i)i|me|my|mine|myself|i['’]?m|i['’](?:ve|ll)")
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|none|without|don['’]?t|\w+n['’]t)\b")
# The chance of coexisting that is enough when values are given as a list.
_IF_LISTED, _LIST_JOINTS = 0.15, (" and ", ", and ", " & ", " n ")
_REMINDERS, _REMINDER_CHARS, _WORTH_RECALLING = 2, 250, 0.3


class Proposal(NamedTuple):
    """`sign` is as in training/FORMAT.md. `phrases` are in the order of time."""

    value: str
    quote: Quote
    sign: str
    phrases: tuple[TimePhrase, ...]
    confidence: float
    besides: tuple[str, ...] = ()

    @property
    def is_in_long_text(self) -> bool:
        return len(self.quote.episode.text) > LONG_TEXT

    @property
    def is_time(self) -> bool:
        """Whether the value is itself a date."""
        text = f"on {self.value}"
        return any(one.span == (0, len(text)) for one in find_phrases(text, self.quote.episode.at))

    @property
    def is_denial(self) -> bool:
        """Whether it calls a value off, or says outright that there is none."""
        return self.sign in "xc" or (self.sign == "0" and bool(_NEGATION.search(self.value)))

    def is_same_value(self, other: Self) -> bool:
        return 1 in (share_named(self.value, other.value), share_named(other.value, self.value))

    def starts_after(self, moment: datetime) -> bool:
        unit = self.phrases[0].first if self.phrases else None
        return bool(unit and unit.start and unit.start > moment)


def propose(
    question: str, asker: str | None, excerpts: list[Excerpt]
) -> tuple[list[Proposal], bool]:
    """The proposals in the order said, and whether their values coexist."""
    from graphengine.language.reader import reading

    proposals: list[Proposal] = []
    coexists, best = 0.0, 0.0
    for window in windows(excerpts):
        shown = _reminders(proposals, excerpts) + window
        marking = reading.mark(question, asker, [excerpt.turn for excerpt in shown])
        for mark in marking.marks:
            excerpt = shown[mark.turn]
            # The assistant's and tools' words are their own record, never facts about the user.
            if excerpt.turn.role in ("user", "document") and excerpt in window:
                proposals.append(_proposal(mark, excerpt))
                if mark.confidence > best:
                    coexists, best = marking.coexists, mark.confidence
    return proposals, coexists > (_IF_LISTED if _has_list(proposals) else 0.5)


def _reminders(proposals: list[Proposal], excerpts: list[Excerpt]) -> list[Excerpt]:
    """What gave the surest values so far is shown again, to say who "my brother" or "it" is."""
    sure = [one for one in proposals if one.confidence >= _WORTH_RECALLING]
    ranked = sorted(sure, key=lambda one: -one.confidence)
    short = [one.quote.episode for one in ranked if len(one.quote.episode.text) <= _REMINDER_CHARS]
    chosen = list(dict.fromkeys((episode.space, episode.id) for episode in short))[:_REMINDERS]
    return [one for one in excerpts if (one.episode.space, one.episode.id) in chosen]


def surest(proposals: list[Proposal]) -> list[Proposal]:
    """Of those that mark the same words, the most confident."""
    ranked = sorted(proposals, key=lambda one: one.confidence)
    return list({one.quote: one for one in ranked}.values())


def _has_list(proposals: list[Proposal]) -> bool:
    sure = [one.quote for one in proposals if one.sign in "=+" and one.confidence > 0.8]
    return any(
        one.episode is after.episode and one.episode.text[one.end : after.start] in _LIST_JOINTS
        for one, after in pairwise(sure)
    )


def _proposal(mark: Mark, excerpt: Excerpt) -> Proposal:
    episode, quote = excerpt.episode, excerpt.quote(mark.span)
    value = episode.speaker if _SELF.fullmatch(quote.text) else " ".join(quote.text.split())
    sign = max(mark.signs, key=lambda one: mark.signs[one])
    phrases = phrases_of(mark, sign, excerpt.turn.text, episode.at)
    return Proposal(value, quote, sign, phrases, mark.confidence)
