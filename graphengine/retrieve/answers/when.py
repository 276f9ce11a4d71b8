"""From a track to when a value began or ended, or how long it held."""

import re
from datetime import datetime

from graphengine.language.questions import ENDING, Question
from graphengine.language.terms import terms
from graphengine.model.periods import TICK, Period, iso_at_precision
from graphengine.retrieve.answers.choosing import NOTHING, Choice, named_in
from graphengine.retrieve.answers.tracks import Held, Track
from graphengine.retrieve.answers.windows import LONG_TEXT

_IDLE = frozenset(terms("a an the my our i we it to of in on at for with and"))
_FROM_TO = re.compile(r" from .* to ")
_JUST = re.compile(
    r"(?i)\b(?:just|finally|officially|from now on|(?:is|are) now|(?:I|we)(?:['’]ve| have) \w+ed)\b"
)
_FIRST_DAY = re.compile(r"(?i)(?:it['’]?s )?(?:my )?(?:first (?:day|night|shift)|day (?:one|1))\b")


def when(question: Question, track: Track, period: Period | None) -> Choice:
    text = question.text
    # In "from A to B", the change is B's start.
    named = named_in(text.rpartition(" to ")[2], track) if _FROM_TO.search(text) else []
    candidates = named or named_in(text, track)
    wants_end = not named and (
        question.is_about_end or any(_words_its_end(text, one) for one in candidates or track)
    )
    is_named = bool(candidates)
    dated = [
        (unit, one)
        for one in candidates or track
        if (unit := one.ended if wants_end else _started(one))
        and unit.start
        and (period is None or period.overlaps(unit.start, unit.end))
    ]
    if not dated and wants_end:
        # "When did the lease end?" may be a track of its own, whose value is that event.
        events = [one for one in candidates if ENDING.search(one.value) and not one.fact.invalid_at]
        dated = [(unit, one) for one in events if (unit := _started(one))]
    if not dated:
        return NOTHING
    takes_first = question.scope == "first" or (is_named and not question.is_about_return)
    unit, held = dated[0 if takes_first else -1]
    assert unit.start is not None
    return Choice([iso_at_precision(unit.start, unit.precision)], [held])


def how_long(question: Question, track: Track, now: datetime) -> Choice:
    held = (named_in(question.text, track) or track)[-1]
    if held.fact.valid_at is None or not held.fact.valid_at_stated:
        return NOTHING
    end = held.ended.start if held.ended and held.ended.start else held.fact.invalid_at or now
    days = (min(end, now) - held.fact.valid_at).days
    is_coarse = held.fact.valid_at_precision == "year"
    count, unit = (
        (days // 365, "year")
        if days >= 730 or is_coarse
        else (round(days / 30.4), "month")
        if days >= 60
        else (days, "day")
    )
    return Choice([f"{count} {unit}{'' if count == 1 else 's'}"], [held]) if count > 0 else NOTHING


def _words_its_end(text: str, held: Held) -> bool:
    """Whether a question such as "When did I get my braces off?" echoes how the end was told."""
    asked = set(terms(text)) - set(terms(held.value))
    told = {term for quote in held.quotes for term in terms(quote.text)}
    return bool((asked & set(terms(held.ending_words))) - told - _IDLE)


def _started(held: Held) -> Period | None:
    fact = held.fact
    if fact.valid_at is None or not (fact.valid_at_stated or _was_news(held)):
        return None
    precision = (fact.valid_at_precision or "instant") if fact.valid_at_stated else "day"
    return Period(start=fact.valid_at, end=fact.valid_at + TICK, precision=precision)


def _was_news(held: Held) -> bool:
    """Whether an undated start was told as it happened: in minutes, or with "just"."""
    for quote in [one for one in held.quotes if one.episode.at == held.fact.valid_at][:1]:
        is_fresh = quote.episode.role == "document" or _JUST.search(quote.text)
        is_prose = len(quote.episode.text) > LONG_TEXT
        return bool(_FIRST_DAY.match(quote.text) or (held.is_change and is_fresh and not is_prose))
    return False
