"""Values that are themselves times, as a deadline's are."""

import re

from graphengine.language.times import find_phrases
from graphengine.model.periods import iso_at_precision
from graphengine.retrieve.answers.tracks import Held, Track

_CLOCK = re.compile(r"(?i)\d(?::\d\d| ?[ap]m)\b")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b")
_SPELLED_DAY = re.compile(r"(?i)\d.*[a-z]{3}|[a-z]{3}.*\d|tomorrow")


def are_times(track: Track) -> bool:
    return bool(track) and all(
        _CLOCK.search(held.value)
        or _WEEKDAY.search(held.value)
        or find_phrases(f"on {held.value}", held.fact.recorded_at)
        for held in track
    )


def with_iso_day(held: Held) -> Held:
    """If its value is a day, the same with that day as an ISO date."""
    if not held.quotes or not _SPELLED_DAY.search(held.value) or _CLOCK.search(held.value):
        return held
    for phrase in find_phrases(held.value, held.quotes[0].episode.at, "future"):
        period = phrase.period
        if phrase.span == (0, len(held.value)) and period.precision == "day" and period.start:
            return held._replace(value=iso_at_precision(period.start, "day"))
    return held
