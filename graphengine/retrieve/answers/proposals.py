"""Have the reader propose values, and date each by its time phrase."""

import re
from typing import NamedTuple

from graphengine.language.reader.marks import Mark
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.retrieve.answers.tracks import Quote
from graphengine.retrieve.answers.windows import Excerpt, windows

_SELF = re.compile(r"(?i)i|me|my|mine|myself|i['’]?m|i['’](?:ve|ll)")
_DATED = 0.25


class Proposal(NamedTuple):
    """`sign` is as in training/FORMAT.md. `phrases` are in the order of time."""

    value: str
    quote: Quote
    sign: str
    phrases: tuple[TimePhrase, ...]
    confidence: float
    rank: int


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
            if excerpt.turn.role in ("user", "document") and mark.span[0] >= len(excerpt.title):
                proposals.append(_proposal(mark, excerpt))
                if mark.confidence > best:
                    coexists, best = marking.coexists, mark.confidence
    return proposals, coexists > 0.5


def _proposal(mark: Mark, excerpt: Excerpt) -> Proposal:
    episode, shift = excerpt.quote.episode, excerpt.quote.start - len(excerpt.title)
    quote = Quote(episode, mark.span[0] + shift, mark.span[1] + shift)
    value = episode.speaker if _SELF.fullmatch(quote.text) else " ".join(quote.text.split())
    sign = max(mark.signs, key=lambda one: mark.signs[one])
    phrases = _dating(mark, excerpt, sign)
    return Proposal(value, quote, sign, phrases, mark.confidence, excerpt.rank)


def _dating(mark: Mark, excerpt: Excerpt, sign: str) -> tuple[TimePhrase, ...]:
    scored = []
    for phrase in find_phrases(excerpt.turn.text, excerpt.quote.episode.at, None):
        start, end = phrase.span
        chances = [chance for (a, b), chance in mark.dating if a < end and start < b]
        is_the_value = start < mark.span[1] and mark.span[0] < end
        if chances and not is_the_value:
            scored.append(((max(chances) + sum(chances) / len(chances)) / 2, phrase))
    scored.sort(key=lambda pair: -pair[0])
    chosen = [phrase for chance, phrase in scored[:1] if chance >= _DATED]
    if chosen and len(scored) > 1 and scored[1][0] >= 0.5 and chosen[0].kind != "range":
        if sign == "~" or {chosen[0].kind, scored[1][1].kind} & {"until"}:
            chosen.append(scored[1][1])
    return tuple(
        sorted(chosen, key=lambda phrase: (phrase.last or phrase.first or phrase.period).bounds)
    )
