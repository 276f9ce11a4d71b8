"""Times that count from the last one told: "the following day", "two years later"."""

import re
from collections.abc import Sequence

from graphengine.language.times.phrase import TimePhrase
from graphengine.language.times.stretches import containing, shift
from graphengine.language.times.words import ONES, TEENS
from graphengine.model.periods import Period

_COUNTS = {"a": 1, **ONES, **TEENS}
_UNITS = ("day", "week", "month", "year")
_UNIT = "|".join(_UNITS)
_CHAINED = re.compile(
    rf"(?i)\b(?:the (?:very )?(?:following|next) (?P<next>{_UNIT})"
    rf"|the (?P<after>{_UNIT}) after(?= that|\s*(?:[,.;!]|$))"
    rf"|(?P<count>\d\d?|{'|'.join(_COUNTS)}) (?P<later>{_UNIT})s? later"
    rf"|(?:th(?:e|at) same|(?:later|in) that) (?P<same>{_UNIT}))\b"
)


def with_chained(text: str, phrases: Sequence[TimePhrase]) -> list[TimePhrase]:
    """The text's phrases, and among them those that have an earlier one to count from."""
    found = list(phrases)
    for match in _CHAINED.finditer(text):
        start, end = match.span()
        before = [one for one in found if one.span[1] <= start]
        told = (one.last or one.first for one in reversed(before) if one.kind != "duration")
        if (anchor := next(told, None)) and (unit := _counted(match, anchor)):
            own = TimePhrase(span=(start, end), kind="at", period=unit, first=unit, last=unit)
            found = [*before, own, *(one for one in found if one.span[0] >= end)]
    return found


def _counted(match: re.Match[str], anchor: Period) -> Period | None:
    """It is no finer than its anchor: two days after "in May" is some time in May."""
    if anchor.start is None:
        return None
    step = (match["next"] or match["after"] or match["later"] or match["same"]).lower()
    said = (match["count"] or "a").lower()
    count = 0 if match["same"] else _COUNTS.get(said) or int(said)
    known = "day" if anchor.precision == "instant" else anchor.precision
    if known not in _UNITS:
        return None
    try:
        moment = shift(anchor.start.replace(tzinfo=None), count, step)
    except (ValueError, OverflowError):
        return None
    is_exact = match["later"] and step == "week"
    unit = known if is_exact else max(known, step, key=_UNITS.index)
    return containing(moment, unit).in_zone(anchor.start.tzinfo)
