"""Find the time phrases in a text, and resolve them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache

from graphengine.language.times import dates, holidays, intervals, numbers, relative, words
from graphengine.language.times.guards import GUARDS, ends_cleanly, starts_cleanly
from graphengine.language.times.intervals import Meaning
from graphengine.language.times.parser import Chart, Grammar, Tokens
from graphengine.language.times.phrase import Tense, TimePhrase
from graphengine.language.times.tense import guess_tense
from graphengine.language.times.when import Clock
from graphengine.model.periods import Period

# Every phrase has one of these tokens among its first few, so most words are never parsed.
ANCHORS = frozenset().union(
    words.MONTHS,
    words.WEEKDAYS,
    words.PLURALS,
    words.SEASON_STARTS,
    words.UNIT_WORDS,
    words.DECADES,
    "|".join([*words.DAYS_FROM_TODAY, words.DAY_PARTS]).split("|"),
    words.word_set(
        """#4 #8 / st nd rd th q h w cw kw cy fy ad ce now here immediately immediate nite weekend
        wknd fortnight fortnights thousand thousands hundred nineteen eighteen twenty first second
        third eow eom eoq eoy eod ytd christmas xmas easter thanksgiving halloween nye hogmanay
        juneteenth pentecost gras valentine valentines michaelmas am"""
    ),
)
LEAD = 8


@cache
def _grammar() -> Grammar:
    grammar = Grammar(GUARDS)
    for rules in (numbers, holidays, dates, relative, intervals):
        rules.add_rules(grammar)
    return grammar


def find_phrases(text: str, now: datetime, tense: Tense | None = None) -> list[TimePhrase]:
    """Every time phrase, left to right, in `now`'s zone.

    With no `tense`, each phrase's own clause decides whether "in May" looks back or ahead. The
    spans are the same whatever the tense.
    """
    return list(scan(text, now, tense))


def scan(
    text: str, now: datetime, tense: Tense | None = None, *, exact: bool = False
) -> Iterator[TimePhrase]:
    """The phrases one at a time. With `exact`, "in two months" is a day and not a month."""
    tokens = Tokens(text)
    chart = Chart(_grammar(), tokens)
    at = 0
    for anchor in _anchors(tokens):
        at = max(at, anchor - LEAD)
        while at <= anchor:
            phrase, at = _longest(chart, at, now, tense, exact)
            if phrase:
                yield phrase
        if len(chart.known) > 10_000:
            chart.known.clear()


def _anchors(tokens: Tokens) -> Iterator[int]:
    for at, key in enumerate(tokens.keys):
        # '98, 90s and 01.02.24.
        if key in ANCHORS or (key == "#2" and (tokens[at - 1] in "'." or tokens[at + 1] in "'s")):
            yield at


def _longest(
    chart: Chart, start: int, now: datetime, tense: Tense | None, exact: bool
) -> tuple[TimePhrase | None, int]:
    """The longest phrase that starts at a token, if any, and where to look next."""
    tokens = chart.tokens
    found = chart.matches("PHRASE", start)
    if found and starts_cleanly(tokens, start):
        for end in sorted(found, reverse=True):
            if not ends_cleanly(tokens, end):
                continue
            span = tokens.spans[start][0], tokens.spans[end - 1][1]
            facing = tense or guess_tense(tokens, start, end)
            clock = Clock(now.replace(tzinfo=None), now.tzinfo, "past", exact)
            try:
                # Whether it is a phrase is settled in one tense, so that all tenses agree.
                phrase = _resolve(found[end], span, clock)
            except (ValueError, OverflowError):
                continue
            if facing != "past":
                with suppress(ValueError, OverflowError):
                    phrase = _resolve(found[end], span, clock.facing(facing))
            return phrase, end
    return None, start + 1


def _resolve(meaning: Meaning, span: tuple[int, int], clock: Clock) -> TimePhrase:
    kind = meaning.kind
    opening, closing = meaning.units(clock)
    if kind in ("before", "after"):
        opening = closing = opening.neighbour(1 if kind == "after" else -1)
    first = None if kind in ("until", "before") else opening.in_zone(clock.zone)
    last = None if kind in ("since", "after") else closing.in_zone(clock.zone)
    start, end = first.start if first else None, last.end if last else None
    if kind == "duration":
        now = clock.now.replace(tzinfo=clock.zone)
        start, end = (now, end) if clock.tense == "future" else (start, Period.instant(now).end)
    period = Period(start=start, end=end, precision=opening.precision)
    return TimePhrase(span=span, kind=kind, period=period, first=first, last=last)
