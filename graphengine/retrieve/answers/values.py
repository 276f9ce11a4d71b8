"""The form in which a value is given: a day as an ISO date, a place or a status in full."""

import re

from graphengine.language.times import find_phrases, iso_day
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import Held, Track

_CLOCK = re.compile(r"(?i)\d(?::\d\d| ?[ap]m)\b")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b")
_YEARLY = re.compile(r"(?i)\b(?:birthday|anniversary|bday|born)\b")
_PART = r"[A-Z\d][\w'’-]*(?: [A-Z\d][\w'’-]*){0,3}(?: office| campus| floor| wing)?"
# Three parts or more, with a number or letter in one, so that a list of towns is not taken for one.
_ADDRESS = re.compile(rf"(?=.*\b(?:\d+|[A-HJ-Z])\b)({_PART}(?:, {_PART}){{2,}})(?=[.!]?$)")
_REASON = re.compile(r"(\w+) (?:due to|because of|owing to) [^.,;!?]+")
_SPELLED_DAY = re.compile(r"(?i)\d.*[a-z]{3}|[a-z]{3}.*\d|tomorrow")


def are_times(track: Track) -> bool:
    return bool(track) and all(
        _CLOCK.search(held.value)
        or _WEEKDAY.search(held.value)
        or _is_year(held)
        or find_phrases(f"on {held.value}", held.fact.recorded_at)
        for held in track
    )


def _is_year(held: Held) -> bool:
    """The words before it tell a year from an amount."""
    is_like_one = re.fullmatch(r"[12]\d{3}", held.value)
    return bool(is_like_one) and any(f" in {held.value}" in quote.text for quote in held.quotes)


def as_given(held: Held, question: str) -> Held:
    if re.search(r"(?i)\b(?:where|address|location|venue)\b", question):
        return _widened(held, _ADDRESS)
    if re.search(r"(?i)\bstatus\b", question):
        return _widened(held, _REASON)
    return held if _YEARLY.search(question) else _with_iso_day(held)


def _widened(held: Held, whole: re.Pattern[str]) -> Held:
    """The value with the words around it that belong to it."""
    for quote in held.quotes[-1:]:
        for match in whole.finditer(sentence_around(quote).text):
            if held.value.casefold() in match[1].casefold() and len(match[0].split()) <= 12:
                return held._replace(value=match[0], besides=())
    return held


def _with_iso_day(held: Held) -> Held:
    if not held.quotes or not _SPELLED_DAY.search(held.value) or _CLOCK.search(held.value):
        return held
    for phrase in find_phrases(held.value, held.quotes[0].episode.at, "future"):
        if phrase.span == (0, len(held.value)) and (day := iso_day(held.value, phrase.period)):
            return held._replace(value=day)
    return held
