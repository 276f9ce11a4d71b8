"""Have the reader propose values, and date each by its time phrase."""

import re
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple, Self

from graphengine.language.reader.marks import Mark
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.retrieve.answers.tracks import Quote, share_named
from graphengine.retrieve.answers.windows import LONG_TEXT, Excerpt, windows

_SELF = re.compile(r"(?i)i|me|my|mine|myself|i['’]?m|i['’](?:ve|ll)")
_TIME_SPENT = re.compile(r"(?i)(\w+ (?:years?|yrs?|months?)) (?:as|at|in|with|of|on) (?:\w+ )?$")
# The chance that a phrase needs to date a value, and how near the best a rival must come.
_DATED, _RIVAL = 0.25, 0.6
# The chance of coexisting that is enough when values are given as a list.
_IF_LISTED, _LIST_JOINTS = 0.15, (" and ", ", and ", " & ", " n ")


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
        marking = reading.mark(question, asker, [excerpt.turn for excerpt in window])
        for mark in marking.marks:
            excerpt = window[mark.turn]
            # The assistant's and tools' words are their own record, never facts about the user.
            if excerpt.turn.role in ("user", "document"):
                proposals.append(_proposal(mark, excerpt))
                if mark.confidence > best:
                    coexists, best = marking.coexists, mark.confidence
    return proposals, coexists > (_IF_LISTED if _has_list(proposals) else 0.5)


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
    spent = _TIME_SPENT.search(episode.text[max(quote.start - 40, 0) : quote.start])
    # "Nine years at Norde" has no word that the time grammar would start from.
    phrases = find_phrases(f"for {spent[1]}", episode.at) if spent and sign == "=" else []
    dating = tuple(phrases) or _dating(mark, excerpt, sign)
    return Proposal(value, quote, sign, dating, mark.confidence)


def _dating(mark: Mark, excerpt: Excerpt, sign: str) -> tuple[TimePhrase, ...]:
    scored = []
    for phrase in find_phrases(excerpt.turn.text, excerpt.episode.at, None):
        start, end = phrase.span
        chances = [chance for (a, b), chance in mark.dating if a < end and start < b]
        is_the_value = start < mark.span[1] and mark.span[0] < end
        if chances and not is_the_value:
            scored.append(((max(chances) + sum(chances) / len(chances)) / 2, phrase))
    best = max((chance for chance, _ in scored), default=0.0)
    rivals = [pair for pair in scored if pair[0] >= max(_DATED, _RIVAL * best)]
    if len(rivals) == 2:
        first, last = sorted((phrase for _, phrase in rivals), key=_place_in_time)
        is_pair = last.kind == "until" or (sign == "~" and last.kind == "at")
        if is_pair and first.kind in ("at", "since") and sign in "=+~":
            return first, last
    unfit = "since" if sign in "-0" else "until"

    def fit(pair: tuple[float, TimePhrase]) -> float:
        chance, phrase = pair
        gap = max(phrase.span[0] - mark.span[1], mark.span[0] - phrase.span[1])
        return chance - 0.5 * (phrase.kind == unfit) - gap / 400

    return (max(rivals, key=fit)[1],) if rivals else ()


def _place_in_time(phrase: TimePhrase) -> tuple[int, int]:
    return (phrase.last or phrase.first or phrase.period).bounds
