"""From a track and a question to the answer's values."""

import re
from datetime import datetime
from typing import NamedTuple

from graphengine.language.questions import Question
from graphengine.language.terms import terms
from graphengine.model.periods import Period
from graphengine.retrieve.answers.sentences import dates_in
from graphengine.retrieve.answers.tracks import Held, Track, key_terms, share_named

_NAMED = 0.3
_DOER = re.compile(r"\b(?:do|does|did) ([A-Z][\w-]+(?: [A-Z][\w-]+)*) [a-z]")
_WHAT_WENT = re.compile(
    r"(?i)^who (?:left|quit|resigned|retired)\b(?!.* to\b)"
    r"|\bdid .* (?:leave|quit|sell|cancel|give up|stop \w+ing|move (?:away )?from)\W*$"
)


class Choice(NamedTuple):
    values: list[str]
    held: list[Held]


NOTHING = Choice([], [])


def which(question: Question, track: Track, period: Period | None, now: datetime) -> Choice:
    """`period` is the time asked about, if any was given."""
    held = holding(question, track, period, now)
    return values_of([one for one in held if not _is_given(question, one)])


def _is_given(question: Question, held: Held) -> bool:
    """ "Who does Tom report to?" is not answered by a stored fact whose value is Tom."""
    doer = _DOER.search(question.text)
    is_named = held.mentioned_in(question.text) == 1 and " or " not in question.text
    is_doer = doer is not None and share_named(doer[1], held.value) == 1
    return bool(held.fact.relation) and (is_named or is_doer)


def values_of(held: list[Held]) -> Choice:
    besides = held[0].besides[:1] if len(held) == 1 else ()
    return Choice(list(dict.fromkeys([*(one.value for one in held), *besides])), held)


def holding(question: Question, track: Track, period: Period | None, now: datetime) -> list[Held]:
    if period is not None:
        return during(track, period) or _labelled(track, period)
    begun = [one for one in track if one.fact.valid_at is None or one.fact.valid_at <= now]
    current = during(track, Period.instant(now))
    if question.scope == "ever":
        return begun
    if question.scope == "first":
        return begun[:1]
    over = [one for one in begun if one not in current]
    last_over = sorted(over, key=lambda one: one.period.bounds[1])[-1:]
    is_about_loss = question.scope == "latest" and _WHAT_WENT.search(question.text)
    if question.scope == "previous" or (is_about_loss and last_over):
        return last_over
    events = [one for one in track if one.fact.is_event]
    return current or events or (last_over if question.scope == "latest" else [])


def during(track: Track, period: Period) -> list[Held]:
    """What overlaps the period. In "from 2004 to 2009", the first and last years count for less."""
    found = [one for one in track if period.overlaps(one.fact.valid_at, one.fact.invalid_at)]
    known_start = [one for one in found if one.fact.valid_at is not None]
    start, end = period.bounds
    if (
        period.precision == "year"
        and end - start > 400 * 86_400 * 10**6
        and period.start
        and period.end
    ):
        inner = Period(
            start=period.start.replace(year=period.start.year + 1),
            end=period.end.replace(year=period.end.year - 1),
        )
        inside = [one for one in found if inner.overlaps(one.fact.valid_at, one.fact.invalid_at)]
        return [one for one in inside if one in known_start] or inside or found
    return found


def _labelled(track: Track, period: Period) -> list[Held]:
    """A figure for a period is told after it: "revenue for Q1 came to 4 million"."""
    return [
        held
        for held in track
        if not held.fact.valid_at_stated and any(map(str.isdigit, held.value))
        for quote in held.quotes[:1]
        if any(
            one.kind == "at" and one.period.overlaps(period.start, period.end)
            for one in dates_in(quote)
        )
    ][-1:]


def named_in(text: str, track: Track) -> list[Held]:
    """The intervals of the value that the text names best."""
    shares = [one.mentioned_in(text) for one in track]
    best = max(shares, default=0.0)
    named = [one for one, share in zip(track, shares, strict=True) if share == best >= _NAMED]
    # "Senior surveyor" names a surveyor too, but not as well.
    words = [set(key_terms(one.value)) for one in named]
    return [
        one
        for one, own in zip(named, words, strict=True)
        if best < 1 or not any(own < other for other in words if other <= set(terms(text)))
    ]
