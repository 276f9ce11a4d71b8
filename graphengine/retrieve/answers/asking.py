"""Answer a question: work out its time, look up its track, and cite what the answer rests on."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question, parse_question
from graphengine.model.facts import Fact
from graphengine.model.periods import Period, iso_at_precision
from graphengine.model.rows import Rows
from graphengine.retrieve.answers.choosing import NOTHING, Choice, values_of, which
from graphengine.retrieve.answers.lookup import Found, Lookup, sureness
from graphengine.retrieve.answers.relative import anchored_period, neighbour_in
from graphengine.retrieve.answers.result import Answer
from graphengine.retrieve.answers.tracks import Held, Track
from graphengine.retrieve.answers.values import are_times, as_given
from graphengine.retrieve.answers.when import how_long, when
from graphengine.retrieve.answers.yes_no import yes_or_no
from graphengine.retrieve.search import Passage
from graphengine.retrieve.view import SELF_REFERENCE, View

_MOST_QUOTES = 3
# If a track this sure has no date, none is to be guessed from a sentence.
_RULES_OUT = 0.5
# "When is the audit?" asks for a date that may have moved, of which a sentence gives one version.
_IS_SET_FOR = re.compile(r"(?i)when(?: is| are|['’]s)\b")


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
    elif question.form == "when":
        choice, found = _dating(lookup, question, period, view)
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
        text=", ".join(choice.values) + (f" ({'; '.join(map(_dated, facts))})" if facts else ""),
        facts=Rows(facts),
        passages=Rows(dict.fromkeys(p for held in choice.held for p in _passages(held))),
        period=period,
    )


def _with_name(question: Question, name: str) -> Question:
    def named(text: str) -> str:
        return re.sub(r"(?i)\bthe user\b", lambda _: name, text)

    return question._replace(text=named(question.text), anchor=named(question.anchor), asker=name)


def _choose(question: Question, track: Track, period: Period | None, now: datetime) -> Choice:
    if not track:
        return NOTHING
    if question.form == "when":
        return when(question, track, period)
    if question.form == "how_long":
        return how_long(question, track, now)
    return (yes_or_no if question.form == "yes_no" else which)(question, track, period, now)


def _choose_all(question: Question, found: list[Found], view: View) -> Choice:
    choices = []
    for one in found:
        asked = question
        if question.form == "when" and are_times(one.track):
            scope = question.scope if question.scope in ("first", "previous") else "now"
            asked = question._replace(form="value", scope=scope)
        choice = _choose(asked._replace(is_open=one.is_open), one.track, one.period, view.now)
        if one.is_denied and asked.form == "yes_no" and not asked.is_about_end:
            choice = Choice(["no"], [])
        if asked.form == "value":
            choice = values_of([as_given(held, question.text) for held in choice.held])
        choices.append(choice)
    if question.form == "yes_no":
        return next(
            (one for one in choices if one.values == ["yes"]), choices[0] if choices else NOTHING
        )
    values = list(dict.fromkeys(value for choice in choices for value in choice.values))
    return Choice(values, [held for choice in choices for held in choice.held])


def _dating(
    lookup: Lookup, question: Question, period: Period | None, view: View
) -> tuple[Choice, list[Found]]:
    @cache
    def by_sentence() -> Choice:
        event = lookup.event(question, period)
        return _choose(question._replace(text=""), [event] if event else [], None, view.now)

    @cache
    def by_reading() -> list[Found]:
        return lookup.find(question, period)

    if lookup.names_a_stranger(question) and not lookup.in_graph(question, period)[0]:
        return NOTHING, []
    # Among many like events, the reader takes one for another; the best sentence does not.
    if lookup.is_crowded(question):
        if _IS_SET_FOR.match(question.text):
            found = by_reading()
            if sureness(found) >= _RULES_OUT and all(are_times(one.track) for one in found):
                return _choose_all(question, found, view), found
        found = lookup.in_graph(question, period)[0]
        if not _choose_all(question, found, view).values and (choice := by_sentence()).values:
            return choice, []
    found = by_reading()
    choice = _choose_all(question, found, view)
    if choice.values or sureness(found) >= _RULES_OUT or any(one.is_denied for one in found):
        return choice, found
    return by_sentence(), []


def _relative(
    lookup: Lookup, question: Question, view: View
) -> tuple[Choice, list[Found], Period | None]:
    own = lookup.find(question, None)
    if choice := neighbour_in(question, [held for one in own for held in one.track]):
        return choice, own, None
    period = anchored_period(lookup, question, view.now)
    if period is None:
        return NOTHING, [], None
    has_hops = any(one.via for one in own)
    found = (
        lookup.find(question, period) if has_hops else [one._replace(period=period) for one in own]
    )
    return _choose_all(question, found, view), found, period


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
