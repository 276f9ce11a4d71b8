"""A day that is itself a value, such as a deadline, in ISO form."""

import re

from graphengine.language.times.words import WEEKDAYS
from graphengine.model.periods import Period, iso_at_precision


def iso_day(words: str, period: Period) -> str | None:
    """None unless the words name one day. With the wrong weekday, the year would be a guess."""
    if period.precision != "day" or period.start is None:
        return None
    named = {WEEKDAYS[word] for word in re.findall(r"[a-z]+", words.lower()) if word in WEEKDAYS}
    if named - {period.start.weekday()}:
        return None
    return iso_at_precision(period.start, "day")
