"""From a track to "yes" or "no"."""

import re
from datetime import datetime
from itertools import product

from graphengine.language.questions import Question
from graphengine.language.times import find_phrases
from graphengine.model.periods import Period
from graphengine.retrieve.answers.choosing import NOTHING, Choice, during, holding, named_in
from graphengine.retrieve.answers.tracks import Held, Track
from graphengine.retrieve.answers.values import are_times

_IS = re.compile(r"(?i)(?:is|are)\b")
_WAS_CHANGED = re.compile(
    r"(?i)\b(?:chang(?:e|ed)|postponed|rescheduled|delayed|renamed|replaced|been moved)\W*$"
)
_ONESELF = re.compile(r"(?i)\b(?:i|me)\b")
_HAS_SORT = re.compile(r"\b(?:have|has|own|got|keep) an? ([a-z]+)\W*$")


def yes_or_no(question: Question, track: Track, period: Period | None, now: datetime) -> Choice:
    if checked := _is_set_for(question, track, now):
        return checked
    held = holding(question, track, period, now)
    asker = question.asker if _ONESELF.search(question.text) else ""
    named = named_in(question.text, track) or [
        one for one in track if one.value == asker or _is_of_asked_sort(question, one)
    ]
    if matching := [one for one in held if one in named]:
        has_ended = all(one.fact.invalid_at and one.fact.invalid_at <= now for one in matching)
        is_denied = question.is_about_end and period is None and not has_ended
        return Choice(["no" if is_denied else "yes"], matching)
    if named and question.is_about_end and period is None:
        return Choice(["yes"], named)
    if not named and _WAS_CHANGED.search(question.text) and len(track) > 1:
        return Choice(["yes"], track[-2:])
    if not named and question.is_open_yes_no and held:
        return Choice(["yes"], held)
    moment = period.bounds[1] if period else Period.instant(now).bounds[1]
    is_before_all = all(
        one.period.bounds[0] >= moment and not one.fact.valid_at_stated for one in track
    )
    return NOTHING if is_before_all else Choice(["no"], held or named or track[-1:])


def _is_set_for(question: Question, track: Track, now: datetime) -> Choice | None:
    """In "Is the launch on 20 July?", the time is a value to check, not the time asked about."""
    if not (question.period and _IS.match(question.text) and are_times(track)):
        return None
    for held in during(track, Period.instant(now))[-1:]:
        said = held.quotes[0].episode.at if held.quotes else now
        asked = find_phrases(question.original, said, "future")[-1:]
        for one, own in product(asked, find_phrases(f"on {held.value}", said, "future")):
            fits = one.period.overlaps(own.period.start, own.period.end)
            return Choice(["yes" if fits else "no"], [held])
    return None


def _is_of_asked_sort(question: Question, held: Held) -> bool:
    """Whether "Do I have a dog?" asks about this value, which was told as "a dog named Bruno"."""
    sort = _HAS_SORT.search(question.text)
    if sort is None:
        return False
    noun, name = sort[1], re.escape(held.value)
    told = rf"\b{noun},? (?:called |named |is )?{name}|{name},? (?:is )?(?:the|my|our|an?) {noun}"
    return any(re.search(told, quote.text) for quote in held.quotes)
