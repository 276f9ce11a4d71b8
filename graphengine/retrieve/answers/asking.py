"""Answer a question: work out its time, look up its track, and cite what the answer rests on."""

import re
from collections.abc import Sequence

from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question, parse_question
from graphengine.language.times import find_phrases
from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Period, iso_at_precision
from graphengine.model.rows import Rows
from graphengine.retrieve.answers.choosing import (
    NOTHING,
    Choice,
    choose,
    named_in,
    values_of,
)
from graphengine.retrieve.answers.lookup import Found, Lookup
from graphengine.retrieve.answers.result import Answer
from graphengine.retrieve.answers.tracks import Held
from graphengine.retrieve.search import Passage
from graphengine.retrieve.view import SELF_REFERENCE, View

_MOST_QUOTES = 3
_STATE = re.compile(r"(?i)\b(?:was|were|lived|worked|had|owned|led|ran|time|years|\w+ing)\b")
_YEARLY = re.compile(r"(?i)\b(?:birthday|anniversary|bday|born)\b")


def ask(
    views: Sequence[View], text: str, embedder: Embedder, speaker: str | None, may_read: bool
) -> Answer:
    view = views[0]
    question = parse_question(text, view.now)
    period = view.as_of or question.period
    users = view.users(speaker)
    if len(users) > 1 and SELF_REFERENCE.search(question.text):
        names = ", ".join(user.name for user in users[:10])
        why = f"Several people speak here ({names}). Pass `speaker` to say who is asking."
        return Answer(values=[], text=why, period=period)
    asker = users[0] if len(users) == 1 else None
    if asker:
        question = _with_name(question, asker.name)
    lookup = Lookup(views, embedder, asker, may_read)
    if question.order and period is None:
        choice, found, period = _relative(lookup, question, view)
    else:
        found = lookup.find(question, period)
        choice = _choose_all(question, found, view)
    period = period or (Period.instant(view.now) if question.scope == "now" else None)
    if not choice.values:
        return Answer(values=[], text="Nothing is known about that.", period=period)
    facts = list(
        dict.fromkeys([*(h.fact for h in choice.held), *(f for one in found for f in one.via)])
    )
    return Answer(
        values=choice.values,
        text=f"{', '.join(choice.values)} ({'; '.join(map(_dated, facts))})",
        facts=Rows(facts),
        passages=Rows(dict.fromkeys(p for held in choice.held for p in _passages(held))),
        period=period,
    )


def _with_name(question: Question, name: str) -> Question:
    def named(text: str) -> str:
        return re.sub(r"(?i)\bthe user\b", lambda _: name, text)

    return question._replace(text=named(question.text), anchor=named(question.anchor))


def _choose_all(question: Question, found: list[Found], view: View) -> Choice:
    choices = []
    for one in found:
        asked = question
        if question.form == "when" and _are_dates(one.track):
            asked = question._replace(form="value", scope="now")
        choice = choose(asked, one.track, one.period, view.now)
        if asked.form == "value" and not _YEARLY.search(question.text):
            choice = values_of(
                [held._replace(value=_as_date(held) or held.value) for held in choice.held]
            )
        choices.append(choice)
    if question.form == "yes_no":
        return next(
            (one for one in choices if one.values == ["yes"]), choices[0] if choices else NOTHING
        )
    values = list(dict.fromkeys(value for choice in choices for value in choice.values))
    return Choice(values, [held for choice in choices for held in choice.held])


def _are_dates(track: list[Held]) -> bool:
    """Whether the values are themselves times, as a deadline's are."""
    return bool(track) and all(
        re.search(
            r"(?i)\d(?::\d\d| ?[ap]m)\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b",
            held.value,
        )
        or find_phrases(f"on {held.value}", held.fact.recorded_at)
        for held in track
    )


def _as_date(held: Held) -> str | None:
    """A value that is a day, as an ISO date."""
    if not held.quotes or not re.search(r"(?i)\d.*[a-z]{3}|[a-z]{3}.*\d|tomorrow", held.value):
        return None
    if re.search(r"(?i)\d(?::\d\d| ?[ap]m)\b", held.value):
        return None
    for phrase in find_phrases(held.value, held.quotes[0].episode.at, "future"):
        if (
            phrase.span == (0, len(held.value))
            and phrase.period.precision == "day"
            and phrase.period.start
        ):
            return iso_at_precision(phrase.period.start, "day")
    return None


def _relative(
    lookup: Lookup, question: Question, view: View
) -> tuple[Choice, list[Found], Period | None]:
    """A question whose time is another fact's: "before Norde", "while I lived in Berlin"."""
    own = lookup.find(question, None)
    track = [held for one in own for held in one.track]
    anchors = named_in(question.anchor, track)
    if anchors and question.order != "while" and question.form == "value":
        others = [held for held in track if held.value != anchors[0].value]
        start = anchors[-1 if question.is_about_return else 0].period.bounds[0]
        if question.order == "before":
            earlier = [held for held in others if held.period.bounds[0] < start]
            return (
                values_of(sorted(earlier, key=lambda held: held.period.bounds[1])[-1:]),
                own,
                None,
            )
        return values_of([held for held in others if held.period.bounds[0] > start][:1]), own, None
    period = _time_of(lookup, question, view)
    if period is None:
        # Not every "after" or "when" is about time.
        whole = question._replace(text=question.original, order=None)
        found = lookup.find(whole, None) if question.form == "when" else []
        return _choose_all(whole, found, view), found, None
    found = (
        lookup.find(question, period)
        if any(one.via for one in own)
        else [o._replace(period=period) for o in own]
    )
    return _choose_all(question, found, view), found, period


def _time_of(lookup: Lookup, question: Question, view: View) -> Period | None:
    if question.form == "when":
        return None
    text = f"When did {question.anchor}?"
    anchor = Question(text, "when", None, "now", original=question.anchor)
    track = [held for one in lookup.find(anchor, None) for held in one.track]
    for held in (named_in(question.anchor, track) or track)[-1:]:
        start, end = held.fact.valid_at, held.fact.invalid_at
        is_state = _STATE.search(question.anchor) and not anchor.is_about_end
        if (
            question.order == "while"
            and is_state
            and not re.search(r"(?i)\b(?:was|were) \w+(?:ed|orn)\b", question.anchor)
        ):
            return Period(start=start, end=end or view.now)
        moment = (
            end
            if end and (anchor.is_about_end or (is_state and question.order == "after"))
            else start
        )
        if moment:
            is_before = question.order == "before" or (question.order == "while" and moment is end)
            return Period.instant(
                moment - TICK
                if is_before
                else moment
                if moment is end
                else max(moment, min(q.episode.at for q in held.quotes))
                if (min(q.episode.at for q in held.quotes) - moment).days < 1
                else moment
            )
    return None


def _dated(fact: Fact) -> str:
    bounds = (
        ("from" if fact.valid_at_stated else "as of", fact.valid_at, fact.valid_at_precision),
        ("until", None if fact.is_event else fact.invalid_at, fact.invalid_at_precision),
    )
    dates = [
        f"{word} {iso_at_precision(time, 'day' if precision in (None, 'instant') else precision)}"
        for word, time, precision in bounds
        if time
    ]
    return ", ".join([fact.text, *dates])


def _passages(held: Held) -> list[Passage]:
    return [
        Passage(
            episode_id=quote.episode.id,
            space=quote.episode.space,
            text=quote.text,
            at=quote.episode.at,
            speaker=quote.episode.speaker,
            role=quote.episode.role,
            start=quote.start,
            end=quote.end,
            score=held.confidence,
        )
        for quote in held.quotes[:_MOST_QUOTES]
    ]
