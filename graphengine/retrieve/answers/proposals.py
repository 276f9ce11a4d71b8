"""Have the reader propose values, and date each by its time phrase."""

import re
from typing import NamedTuple

from graphengine.language.reader.marks import Mark
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import Quote
from graphengine.retrieve.answers.windows import Excerpt, windows

_SELF = re.compile(r"(?i)i|me|my|mine|myself|i['’]?m|i['’](?:ve|ll)")
WISH = re.compile(
    r"(?i)\b(?:wanna|wants?|wish|would|['’]d (?:love|like)|thinking (?:of|about)|might|maybe|"
    r"hop(?:e|es|ing)|dream(?:s|ing)?|considering|tempted|eyeing|if|someday|one day)\b"
)
_CLAUSE_BREAK = re.compile(r"(?i)[.!?;,\n]|\b(?:but|so|and|cos|because)\b")
_DATED, _WISHFUL, _BESIDE = 0.25, 0.25, 0.6


class Proposal(NamedTuple):
    """`sign` is as in training/FORMAT.md. `phrases` are in the order of time."""

    value: str
    quote: Quote
    sign: str
    phrases: tuple[TimePhrase, ...]
    confidence: float
    rank: int
    besides: tuple[str, ...] = ()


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
    return proposals, coexists > 0.5


def one_per_breath(proposals: list[Proposal]) -> list[Proposal]:
    """Rivals in one sentence, with one date, describe one value: "a greyhound named Pip"."""
    groups: dict[object, list[Proposal]] = {}
    for index, one in enumerate(proposals):
        dates = tuple(phrase.span for phrase in one.phrases)
        key = (sentence_around(one.quote), one.sign, dates) if one.sign in "=+!" else index
        groups.setdefault(key, []).append(one)
    merged = []
    for group in groups.values():
        best, *rest = sorted(group, key=lambda one: -one.confidence)
        close = [one.value for one in rest[:1] if one.confidence >= _BESIDE * best.confidence]
        merged.append(best._replace(besides=tuple(close)))
    return merged


def _proposal(mark: Mark, excerpt: Excerpt) -> Proposal:
    episode, quote = excerpt.episode, excerpt.quote(mark.span)
    value = episode.speaker if _SELF.fullmatch(quote.text) else " ".join(quote.text.split())
    sign = max(mark.signs, key=lambda one: mark.signs[one])
    phrases = _dating(mark, excerpt, sign)
    lead_in = _CLAUSE_BREAK.split(episode.text[max(quote.start - 60, 0) : quote.start])[-1]
    doubt = _WISHFUL if sign in "=+" and not phrases and WISH.search(lead_in) else 1
    return Proposal(value, quote, sign, phrases, doubt * mark.confidence, excerpt.rank)


def _dating(mark: Mark, excerpt: Excerpt, sign: str) -> tuple[TimePhrase, ...]:
    scored = []
    for phrase in find_phrases(excerpt.turn.text, excerpt.episode.at, None):
        start, end = phrase.span
        chances = [chance for (a, b), chance in mark.dating if a < end and start < b]
        is_the_value = start < mark.span[1] and mark.span[0] < end
        if chances and not is_the_value:
            scored.append(((max(chances) + sum(chances) / len(chances)) / 2, phrase))
    scored.sort(key=lambda pair: -pair[0])
    chosen = [phrase for chance, phrase in scored[:1] if chance >= _DATED]
    if chosen and len(scored) > 1 and scored[1][0] >= 0.5:
        kinds = {chosen[0].kind, scored[1][1].kind}
        if "range" not in kinds and (sign == "~" or "until" in kinds):
            chosen.append(scored[1][1])
    return tuple(
        sorted(chosen, key=lambda phrase: (phrase.last or phrase.first or phrase.period).bounds)
    )
