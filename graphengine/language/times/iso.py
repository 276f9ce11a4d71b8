"""A day that is itself a value, such as a deadline, in ISO form."""

import re

from graphengine.model.periods import Period, iso_at_precision

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def iso_day(words: str, period: Period) -> str | None:
    """None unless the words name one day. With the wrong weekday, the year would be a guess."""
    if period.precision != "day" or period.start is None:
        return None
    named = set(_WEEKDAYS).intersection(re.findall(r"[a-z]+", words.lower()))
    if named - {_WEEKDAYS[period.start.weekday()]}:
        return None
    return iso_at_precision(period.start, "day")
