"""Past times in long prose, where a value seldom has both its dates and often has neither."""

from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.times import TimePhrase
from graphengine.model.periods import Period
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import YEAR, dates_in, extent, sentence_around
from graphengine.retrieve.answers.tracks import Held, Quote, Track, read_fact, share_named

_LOOK_BACK = 500
_BAR, _RUNNER_UP = 0.02, 0.15
_IN_SENTENCE, _CARRIED, _UNDATED = 0.8, 0.5, 0.1
_FADE, _DISPLACED = 4.0, 0.3


class _Dated(NamedTuple):
    """`sureness` is how surely the phrases date the value, from 0 to 1."""

    proposal: Proposal
    phrases: Sequence[TimePhrase]
    sureness: float

    @property
    def is_end(self) -> bool:
        return self.proposal.sign in "-0" or self.phrases[0].kind in ("until", "before")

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
    dated = [_dated(one) for one in proposals if one.sign not in "x0c"]
    scored = [(one.proposal.confidence * _fit(one, dated, period), one.proposal) for one in dated]
    scored.sort(key=lambda pair: -pair[0])
    chosen: list[tuple[float, Proposal]] = []
    for score, one in scored:
        is_new = not any(_same(one, other) for _, other in chosen)
        if is_new and len(chosen) < 2 and score >= max(_BAR, _RUNNER_UP * scored[0][0]):
            chosen.append((score, one))
    return [_held(one, score, question, period) for score, one in chosen]


def _same(one: Proposal, other: Proposal) -> bool:
    return share_named(one.value, other.value) == 1


def _dated(proposal: Proposal) -> _Dated:
    """By its own phrase, or else the nearest in its sentence, or else the last one before."""
    if own := [phrase for phrase in proposal.phrases if phrase.kind != "duration"]:
        return _Dated(proposal, own, 1.0)
    quote = proposal.quote
    sentence = sentence_around(quote)
    if near := dates_in(sentence):
        place = quote.start - sentence.start
        return _Dated(proposal, [min(near, key=lambda p: abs(p.span[0] - place))], _IN_SENTENCE)
    before = Quote(quote.episode, max(sentence.start - _LOOK_BACK, 0), sentence.start)
    return _Dated(proposal, dates_in(before)[-1:], _CARRIED)


def _fit(one: _Dated, everything: list[_Dated], period: Period) -> float:
    """How likely the value is to have held in the period."""
    if not one.phrases:
        return _UNDATED
    start, end = (bound / YEAR for bound in period.bounds)
    first, last = one.bounds
    length = max(end - start, 1.0)
    if one.is_range:
        shared = min(end, last) - max(start, first)
        fit = max(shared / min(end - start, last - first), 0.0) if shared > 0 else 0.0
        fit *= 0.3 if shared <= 1.01 < min(end - start, last - first) - 0.5 else 1
    elif one.is_end:
        fit = _near(first - end) if first >= end else max(first - start, 0) / length
    elif first <= start + 1:
        is_displaced = any(
            last <= other.bounds[0] <= start
            and other.proposal.confidence > one.proposal.confidence / 2
            and not _same(other.proposal, one.proposal)
            for other in everything
            if other.phrases and not other.is_end
        )
        fit = _near(max(start - last, 0)) * (_DISPLACED if is_displaced else 1)
        fit *= 1 if first < end else 0.2
    else:
        fit = 0.7 * max(end - last, 0) / length + (0.15 if first < end + 1 else 0)
    return one.sureness * fit + (1 - one.sureness) * _UNDATED * (first < end + 10)


def _near(years: float) -> float:
    return 1 / (1 + years / _FADE)


def _held(proposal: Proposal, score: float, question: str, period: Period) -> Held:
    """All that is claimed is that it held at the time asked about."""
    quotes = (sentence_around(proposal.quote),)
    fact = read_fact(question, proposal.value, quotes, valid_at=period.start, invalid_at=period.end)
    return Held(proposal.value, fact, quotes, confidence=score)
