"""Past times in long prose, where a value seldom has both its dates and often has neither."""

import calendar
import re
from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.times import TimePhrase
from graphengine.model.periods import Period, micros
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import YEAR, dates_in, extent, sentence_around
from graphengine.retrieve.answers.tracks import Held, Quote, Track, read_fact

_LOOK_BACK, _MOST_WORDS = 500, 13
_BAR = 0.15
# Dates tell more than the reader's confidence does, so that is raised to this power.
_FLATTENED = 0.6
# How surely a date belongs to a value, by where it stands, and the fit of a value with none.
_IN_SENTENCE, _CARRIED, _UNDATED = 0.8, 0.4, 0.1
# The fit of an undated value that is said to hold now, to a period that ends now.
_CURRENT = 0.5
# The years in which a fit halves, and what is left of it after a rival starts or with no name.
_FADE, _DISPLACED, _COMMON_NOUN = 4.0, 0.3, 0.2
_NAME_WORD = r"(?:[A-Z] ?\.|(?:St|Dr|Co|Jr) ?\.|[A-ZÀ-ÞČŠŽ][\w'’-]*)"
_LINK = r"(?:(?:of|for|in|the|de|del|da|di|du|la|von|van|der|af|zur|&) ){0,2}"
_NAME = re.compile(rf"(?<![\w-]){_NAME_WORD}(?: {_LINK}{_NAME_WORD})*")
_NOT_NAMED = re.compile(
    r"(?:(?:In|On|At|The|An?|After|From|Since|By|He|She|When|As|With|During|Following) )+"
)
_MONTH = re.compile(rf"(?: in| of)? (?:{'|'.join(calendar.month_name[1:])})$")


class _Dated(NamedTuple):
    """`sureness` is how surely the phrases date the value, from 0 to 1."""

    proposal: Proposal
    phrases: Sequence[TimePhrase]
    sureness: float

    @property
    def is_end(self) -> bool:
        """In "at A until 1990, when she moved to B", the date is A's end and B's start."""
        sign = self.proposal.sign
        return sign in "-0" or (sign != "+" and self.phrases[0].kind in ("until", "before"))

    @property
    def is_current(self) -> bool:
        return self.proposal.sign == "=" or "current" in sentence_around(self.proposal.quote).text

    @property
    def is_range(self) -> bool:
        return len(self.phrases) > 1 or self.phrases[0].kind == "range"

    @property
    def bounds(self) -> tuple[float, float]:
        """In years."""
        return extent(self.phrases[0])[0] / YEAR, extent(self.phrases[-1])[1] / YEAR


def narrated(proposals: list[Proposal], question: str, period: Period) -> Track | None:
    """The values that best fit the period. None unless a long text was written after it."""
    best = max(proposals, key=lambda one: one.confidence, default=None)
    if best is None or period.start is None:
        return None
    if not best.is_in_long_text or best.quote.episode.at.year <= period.start.year + 1:
        return None
    dated = [_dated(_in_full(one)) for one in proposals if one.sign not in "x0c"]
    scored = [
        (one.proposal.confidence**_FLATTENED * _fit(one, dated, period), one.proposal)
        for one in dated
    ]
    scored.sort(key=lambda pair: -pair[0])
    chosen: list[tuple[float, Proposal]] = []
    for score, one in scored:
        is_new = not any(one.is_same_value(other) for _, other in chosen)
        if is_new and len(chosen) < 2 and score >= _BAR:
            chosen.append((score, one))
    names = [one.proposal for one in dated]
    return [_held(_fullest(one, names), score, question, period) for score, one in chosen]


def _fullest(proposal: Proposal, others: list[Proposal]) -> Proposal:
    """Prose gives a name in full once, and then a part of it."""
    part = f" {proposal.value}"
    fuller = (
        one.value
        for one in others
        if one.value.endswith(part) or (f"{part} " in f" {one.value}" and one.confidence > 0.5)
    )
    return proposal._replace(value=next(fuller, proposal.value))


def _in_full(proposal: Proposal) -> Proposal:
    """The whole name that the mark lies in. Prose is mostly asked for names."""
    quote, sentence = proposal.quote, sentence_around(proposal.quote)
    text, start, end = quote.episode.text, quote.start, quote.end
    for name in _NAME.finditer(text, sentence.start, sentence.end):
        if name.start() < quote.end and quote.start < name.end():
            lead = _NOT_NAMED.match(name[0])
            start = min(start, name.start() + (lead.end() if lead else 0))
            end = max(end, name.start() + len(_MONTH.sub("", name[0])))
    whole = Quote(quote.episode, start, end)
    if whole.text.islower():
        return proposal._replace(confidence=_COMMON_NOUN * proposal.confidence)
    if len(whole.text.split()) > _MOST_WORDS or proposal.value != " ".join(quote.text.split()):
        return proposal
    return proposal._replace(value=" ".join(whole.text.split()), quote=whole)


def _dated(proposal: Proposal) -> _Dated:
    """By a date just after it, the reader's, the nearest in its sentence, or the last before."""
    quote = proposal.quote
    sentence = sentence_around(quote)
    start, end = quote.start - sentence.start, quote.end - sentence.start
    near = [one for one in dates_in(sentence) if one.span[0] >= end or one.span[1] <= start]
    if beside := [one for one in near if 0 <= one.span[0] - end <= 3]:
        return _Dated(proposal, beside, 1.0)
    extents = set(map(extent, near))
    if own := [one for one in proposal.phrases if extent(one) in extents]:
        return _Dated(proposal, own, 1.0)
    if near:
        nearest = min(near, key=lambda one: max(one.span[0] - end, start - one.span[1]))
        return _Dated(proposal, [nearest], _IN_SENTENCE)
    before = Quote(quote.episode, max(sentence.start - _LOOK_BACK, 0), sentence.start)
    return _Dated(proposal, dates_in(before)[-1:], _CARRIED)


def _fit(one: _Dated, everything: list[_Dated], period: Period) -> float:
    """How likely the value is to have held in the period."""
    start, end = (bound / YEAR for bound in period.bounds)
    if not one.phrases:
        # What holds as the text is written is likelier to have held the nearer the period is.
        age = micros(one.proposal.quote.episode.at) / YEAR - end
        return max(_UNDATED, _CURRENT * _near(max(age, 0)) * one.is_current)
    first, last = one.bounds
    length = max(end - start, 1.0)
    if one.is_range:
        shared = min(end, last) - max(start, first)
        fit = max(shared / min(end - start, last - first), 0.0) if shared > 0 else 0.0
        fit *= 0.3 if shared <= 1.01 < min(end - start, last - first) - 0.5 else 1
        # A loan spell answers better than the long contract around it.
        fit *= (max(shared, 0) / (max(end, last) - min(start, first))) ** 0.3
    elif one.is_end:
        fit = _near(first - end) if first >= end else max((first + last) / 2 - start, 0) / length
    elif first <= start + 1:
        is_displaced = any(
            last <= other.bounds[0] <= start
            and other.proposal.confidence > one.proposal.confidence / 2
            and not other.proposal.is_same_value(one.proposal)
            for other in everything
            if other.phrases and not other.is_end
        )
        fit = _near(max(start - last, 0)) * (_DISPLACED if is_displaced else 1)
        fit *= 1 if first < end else 0.2
    else:
        fit = 1.2 * max(end - last, 0) / length + (0.1 if first < end + 1 else 0)
    return one.sureness * min(fit, 1) + (1 - one.sureness) * _UNDATED * (first < end + 10)


def _near(years: float) -> float:
    return 1 / (1 + years / _FADE)


def _held(proposal: Proposal, score: float, question: str, period: Period) -> Held:
    """All that is claimed is that it held at the time asked about."""
    quotes = (sentence_around(proposal.quote),)
    fact = read_fact(question, proposal.value, quotes, valid_at=period.start, invalid_at=period.end)
    return Held(proposal.value, fact, quotes, confidence=score)
