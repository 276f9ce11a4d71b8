"""From a clause's tense and time phrases to a statement's kind, start and end."""

import re
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from graphengine.language.extraction.clauses import Clause
from graphengine.language.extraction.lexicon import MOOD
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.times import Tense, TimePhrase, find_phrases
from graphengine.model.periods import Period

# What a wording says by itself, before tense and negation.
Sense = Literal["holds", "always", "starts", "ends", "happened", "settled"]


class _Times(NamedTuple):
    at: Period | None = None
    first: Period | None = None
    last: Period | None = None
    duration: TimePhrase | None = None

    @property
    def given(self) -> Period | None:
        return self.at or self.first or self.last


def dating(clause: Clause, sense: Sense, scene: Scene) -> Dating | None:
    """`None` if the clause does not commit to anything: a denial, or a plan with no date."""
    now = scene.episode.at
    times = _times(clause, scene)
    if clause.is_negated:
        return _denial(clause, sense, times, now)
    sense = "holds" if sense == "settled" else sense
    if sense == "always":
        return Dating("starts", times.at) if times.at else Dating("holds")
    if clause.phase == "formerly":
        is_range = times.first and times.last
        stretch = Dating("during", times.first, times.last) if is_range else Dating("during")
        return stretch if sense == "holds" else None
    if clause.phase and sense == "holds":
        sense = "starts" if clause.phase == "begins" else "ends"
    elif clause.phase == "ceases" or (
        sense == "ends" and (clause.phase or (times.first and times.last))
    ):
        return None
    found = _state(clause, times, now) if sense == "holds" else _change(clause, sense, times, scene)
    if found and found.start and found.end and found.end.bounds[1] <= found.start.bounds[0]:
        return None
    return found


def _times(clause: Clause, scene: Scene) -> _Times:
    found = _Times()
    for word in clause.times:
        phrase = word.time
        if phrase and clause.tense != "present":
            phrase = _in_tense(phrase, clause.tense, scene)
        if phrase is None or phrase.kind in ("before", "after"):
            continue
        if scene.is_chronicle and clause.tense == "past" and not re.search(r"\d{4}", word.text):
            continue
        if phrase.kind == "duration":
            found = found._replace(duration=phrase)
        elif phrase.kind == "at":
            found = found._replace(at=found.at or phrase.period)
        elif not found.at or phrase.kind != "range":
            found = found._replace(
                first=found.first or phrase.first, last=found.last or phrase.last
            )
    return found


def _in_tense(phrase: TimePhrase, tense: Tense, scene: Scene) -> TimePhrase:
    # "Was appointed, effective 1 June" looks ahead, though its verb is past.
    if tense == "past" and phrase.kind == "since":
        said = scene.sentence[slice(*phrase.span)].lower()
        tense = "past" if said.startswith(("since", "from")) else "present"
    again = find_phrases(scene.sentence, scene.episode.at, tense)
    return next((one for one in again if one.span == phrase.span), phrase)


def _denial(clause: Clause, sense: Sense, times: _Times, now: datetime) -> Dating | None:
    if sense in ("holds", "always", "starts") and "never" in clause.adverbs:
        return Dating("retracts") if clause.tense == "past" and not times.given else None
    if sense == "starts" and clause.is_progressive and clause.tense == "present":
        return Dating("retracts")
    if sense == "holds" and not clause.adverbs.isdisjoint(("anymore", "longer", "now", "more")):
        unit = times.first or times.at
        return Dating("ends", end=unit and unit.until(now))
    return None


def _state(clause: Clause, times: _Times, now: datetime) -> Dating | None:
    is_past = clause.tense == "past"
    if times.first and times.last:
        return Dating("during", times.first, times.last.until(now) if is_past else times.last)
    if clause.tense == "future":
        unit = times.first or times.at
        is_a_stay = times.duration or (times.at and times.at.precision in ("day", "week"))
        return Dating("starts", unit) if unit and not is_a_stay else None
    if is_past:
        if times.at or times.last:
            end = times.last or times.at
            return Dating("during", times.at, end and end.until(now))
        is_over = any(word.lower in ("until", "till") for word in clause.piece.words)
        return Dating("starts", times.first) if times.first and not is_over else Dating("during")
    if times.first:
        is_ahead = times.first.start is not None and times.first.start > now
        return Dating("starts" if is_ahead else "holds", times.first)
    if times.duration:
        return Dating("holds", times.duration.first) if clause.is_perfect else None
    is_experience = clause.is_perfect and not clause.is_progressive
    if is_experience and "always" not in clause.adverbs and clause.link("for", "since") is None:
        return Dating("during") if clause.verb != "be" else None
    if times.at and "now" not in clause.adverbs:
        # "I work from Leeds this week" is no move, and "next year I'm in Leeds" no fact yet.
        is_now = times.at.overlaps(now, now + timedelta(seconds=1))
        return Dating("holds") if is_now and times.at.precision == "year" else None
    return Dating("holds", end=times.last)


def _change(clause: Clause, sense: Sense, times: _Times, scene: Scene) -> Dating | None:
    now = scene.episode.at
    is_done = clause.tense == "past" or (clause.is_perfect and clause.tense == "present")
    unit = times.first or times.at
    if not is_done and not times.given:
        is_news = (
            "now" in clause.adverbs
            or scene.episode.role == "document"
            or clause.verb.split()[0] == "be"
        )
        if clause.tense == "future" or clause.is_progressive or not is_news or sense == "happened":
            return None
    if sense == "ends":
        unit = times.last or unit
        if unit is None and is_done and scene.is_history:
            return Dating("during")
        return Dating("ends", end=unit.until(now) if unit and is_done else unit)
    if sense == "happened":
        if unit is None and scene.is_history:
            return Dating("during")
        return Dating("happened", unit, times.last if times.first else None)
    if _is_brief(times, scene):
        return None
    if unit is None and is_done and (scene.is_history or times.last):
        return Dating("during", end=times.last)
    return Dating("starts", unit, times.last)


def _is_brief(times: _Times, scene: Scene) -> bool:
    """ "Moved to Leeds for two weeks" is a visit."""
    stay = times.duration.period if times.duration else None
    is_short = bool(stay and stay.start and stay.end and stay.end - stay.start < timedelta(days=45))
    return is_short or not MOOD["visiting"].isdisjoint(scene.terms)
