"""Questions whose time is another fact's: "before Norde", "while I lived in Berlin"."""

import re
from datetime import datetime, timedelta

from graphengine.language.questions import Question
from graphengine.model.periods import TICK, Period
from graphengine.retrieve.answers.choosing import Choice, named_in, values_of
from graphengine.retrieve.answers.lookup import Lookup
from graphengine.retrieve.answers.tracks import Held, Track

_STATE = re.compile(r"(?i)\b(?:was|were|lived|worked|had|owned|led|ran|time|years|\w+ing)\b")
_MENTIONED = re.compile(r"(?i)\w+ (?:asked|mentioned|talked|told you|wrote|complained)\b")
_ASKER = re.compile(r"(?i)me|i(?: did| was| took (?:it )?over)?")
_SOMEONE_NAMED = re.compile(r"(?i)him|her|s?he (?:did|was|took (?:it )?over)")
_PASSIVE = re.compile(r"(?i)\b(?:was|were) \w+(?:ed|orn)\b")


def neighbour_in(question: Question, track: Track) -> Choice | None:
    """The value before or after the anchor, if the anchor is a value of the same track."""
    anchors = named_in(_with_pronoun_named(question), track)
    if not anchors or question.order == "while" or question.form != "value":
        return None
    others = [held for held in track if held.value != anchors[0].value]
    start = anchors[-1 if question.is_about_return else 0].period.bounds[0]
    if question.order == "after":
        return values_of([held for held in others if held.period.bounds[0] > start][:1])
    earlier = [held for held in others if held.period.bounds[0] < start]
    return values_of(sorted(earlier, key=lambda held: held.period.bounds[1])[-1:])


def _with_pronoun_named(question: Question) -> str:
    """In "Who ran it before me?" the anchor is the asker, and in "before her" someone named."""
    if _ASKER.fullmatch(question.anchor):
        return question.asker
    return question.text if _SOMEONE_NAMED.fullmatch(question.anchor) else question.anchor


def anchored_period(lookup: Lookup, question: Question, now: datetime) -> Period | None:
    """The time that the anchor stands for, by looking it up as a question of its own."""
    anchor = Question(f"When did {question.anchor}?", "when", None, "now", original=question.anchor)
    if _MENTIONED.match(question.anchor):
        said = [one.episode.at for one in lookup.passages(anchor) if one.episode.role == "user"]
        return Period.instant(said[0]) if said else None
    track = [held for one in lookup.find(anchor, None) for held in one.track]
    if not track and (event := lookup.event(anchor, None)):
        track = [event]
    if not track:
        return None
    held = (named_in(question.anchor, track) or track)[-1]
    start, end = held.fact.valid_at, held.fact.invalid_at
    is_state = bool(_STATE.search(question.anchor)) and not anchor.is_about_end
    if question.order == "while" and is_state and not _PASSIVE.search(question.anchor):
        return Period(start=start, end=end or now)
    if end and (anchor.is_about_end or (is_state and question.order == "after")):
        return Period.instant(end if question.order == "after" else end - TICK)
    if start is None:
        return None
    return Period.instant(start - TICK if question.order == "before" else _settled(held, start))


def _settled(held: Held, start: datetime) -> datetime:
    """News of the same day counts from when it was told, as do the undated things told with it."""
    told = min((quote.episode.at for quote in held.quotes), default=start)
    return told if timedelta() < told - start < timedelta(days=1) else start
