"""Rules for whole phrases: a time with its preposition, a range or a duration."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from graphengine.language.times.dates import (
    date_of,
    month_and_day,
    monthly,
    weekly,
    year_of,
    yearly,
)
from graphengine.language.times.numbers import Length
from graphengine.language.times.parser import Grammar
from graphengine.language.times.phrase import PhraseKind, Tense
from graphengine.language.times.relative import NOW, TODAY, counted, offset
from graphengine.language.times.stretches import PRECISION_OF, Stretch, containing, shift
from graphengine.language.times.when import Clock, When, units_away
from graphengine.model.periods import TICK

TO = "-|to|until|till|til|through|thru"
PREPOSITIONS: dict[str, PhraseKind] = {
    "sometime? in|on|at|during|around|throughout|over": "at",
    "circa|sometime": "at",
    "in|on or? around|about": "at",
    "from": "since",
    "starting|beginning|commencing from|on|in|at|with?": "since",
    "backdated to": "since",
    "on|in or after": "since",
    "no|not earlier than": "since",
    "not before": "since",
    "as early as": "since",
    "> =": "since",
    "≥": "since",
    "up? until|till|til|untill": "until",
    "through|thru to|until?": "until",
    "up to": "until",
    "by": "until",
    "ending on|in|at|with?": "until",
    "on|in or before": "until",
    "no|not later than": "until",
    "as late as": "until",
    "< =": "until",
    "≤": "until",
    "before": "before",
    "pre -?": "before",
    "prior to": "before",
    "earlier than": "before",
    "year|years less|smaller|lower|earlier than": "before",
    "&mid_line <": "before",
    "after": "after",
    "post -": "after",
    "later than": "after",
    "year|years greater|larger|higher|later than": "after",
    "&mid_line >": "after",
}
POSTPOSITIONS: dict[str, PhraseKind] = {
    "and|or later|after|greater|above|beyond|newer|afterwards &ends_phrase": "since",
    "and? onward|onwards|forward": "since",
    f"{TO} the? present|now|date|current|ongoing day?": "since",
    "and|or earlier|before|prior|less|below|older &ends_phrase": "until",
    "at the latest": "until",
}


class Meaning(NamedTuple):
    """A phrase's kind, and how to find the two units that it names. They may be the same one."""

    kind: PhraseKind
    units: Callable[[Clock], tuple[Stretch, Stretch]]


def add_rules(grammar: Grammar) -> None:
    _add_durations(grammar)
    _add_ranges(grammar)
    _add_bounds(grammar)
    # After the single times, so that Sep-23-2020 is a day and not a range.
    grammar.add("PHRASE", "from|between|in|on|during|for? RANGE")
    grammar.add("PHRASE", "as from RANGE")


def single(kind: PhraseKind, when: When) -> Meaning:
    def units(clock: Clock) -> tuple[Stretch, Stretch]:
        # "I'm here until March" looks ahead, however lately March was.
        ahead = kind == "until" and clock.tense == "present"
        stretch = when.resolve(clock.facing("future") if ahead else clock)
        return stretch, stretch

    return Meaning(kind, units)


def _add_bounds(grammar: Grammar) -> None:
    add = grammar.add
    grammar.add_table("PREPOSITION", PREPOSITIONS)
    grammar.add_table("POSTPOSITION", POSTPOSITIONS)
    add("PHRASE", "as of|from|at POINT", lambda when: _leaning(when, "present", 2))
    for effective in ("effective from|on|in|at?", "effective as of", "with effect from"):
        add("PHRASE", f"{effective} POINT", lambda when: _leaning(when, "past", 5))
    add("PHRASE", "PREPOSITION? POINT POSTPOSITION", lambda _, when, kind: single(kind, when))
    add("PHRASE", "&not_amount YEAR POSTPOSITION", _year_and_beyond)
    add("PHRASE", "from POINT on &ends_phrase", lambda when: single("since", when))
    add("PHRASE", "ever? since about|around|like|roughly? POINT", _since)
    add("PHRASE", "PREPOSITION about|around|roughly? POINT", single)
    add("PHRASE", "POINT", lambda when: single("at", when))
    add("COUNTED_ON", "IN_LENGTH")
    add("COUNTED_ON", "IN_LENGTH '? s? time")
    add("COUNTED_ON", "IN_LENGTH from now")
    add("PHRASE", "COUNTED_ON", lambda when: single("at", when))
    add("PHRASE", "starting|beginning|effective COUNTED_ON", lambda when: single("since", when))
    add("PHRASE", "more than LENGTH DIRECTION BASE", _further_than)
    add("PHRASE", "less|fewer than LENGTH DIRECTION BASE", _nearer_than)
    add("PHRASE", "more|less than LENGTH ago", _roughly_ago)
    for pattern in (
        "as of|from right? now",
        "effective|starting immediately|now",
        "with immediate effect",
        "from now|here on|onward|onwards",
    ):
        add("PHRASE", pattern, lambda: single("since", NOW))
    add("PHRASE", "up? until|till now", lambda: single("until", NOW))


def _leaning(when: When, tense: Tense, bias: int) -> Meaning:
    """A start that, in this tense, looks back unless the next such date is `bias` times nearer.

    "She was appointed with effect from 1 June" can be said in May.
    """

    def resolve(clock: Clock) -> Stretch:
        if clock.tense != tense:
            return when.resolve(clock)
        past, future = when.resolve(clock.facing("past")), when.resolve(clock.facing("future"))
        return future if (future.start - clock.now) * bias < clock.now - past.start else past

    return single("since", When(resolve))


def _year_and_beyond(year: int, kind: PhraseKind) -> Meaning | None:
    when = year_of(year)
    return when and single(kind, when)


def _since(when: When) -> Meaning:
    return single("since", When(lambda clock: when.resolve(clock.facing("past"))))


def _roughly_ago(length: Length) -> Meaning:
    return single("at", When(lambda clock: counted(clock, length._replace(vague=True), -1)))


def _further_than(length: Length, sign: int, base: When) -> Meaning | None:
    edge = offset(length, sign, base)
    return edge and single("after" if sign > 0 else "before", edge)


def _nearer_than(length: Length, sign: int, base: When) -> Meaning | None:
    edge = offset(length, sign, base)
    if edge is None:
        return None
    return _lasting(length, base) if sign > 0 else _range(edge, base)


def _add_ranges(grammar: Grammar) -> None:
    add = grammar.add
    # The other end of a range is sign enough that "may", "sat" or four digits are a time.
    add("END", "POINT")
    add("END", "MONTH", yearly)
    add("END", "WEEKDAY", weekly)
    add("END", "SEASON")
    add("END", "&not_amount YEAR", year_of)
    add("RANGE", f"MONTH_DOT DAY {TO} DAY ,? SURE_YEAR? &uncounted", _days_of_month)
    add("RANGE", f"the? DAY {TO} the? DAY of? MONTH_DOT ,? SURE_YEAR?", _days_before_month)
    add("RANGE", "the? &not_amount YEAR -|/ $#2 &uncounted $season?", _short_years)
    add("RANGE", "the? &not_amount YEAR -|/ YEAR &uncounted season?", _years)
    add("RANGE", f"END {TO} END &range_ends season|seasons?", _range)
    add("RANGE", f"the? NTH {TO} CALENDAR_DAY", lambda day, end: _range(monthly(day), end))
    add("PHRASE", f"from|between the? DAY {TO}|and the? DAY of? OTHER_MONTH", _days_of_other_month)
    add("PHRASE", "in|during|through|throughout END and END &range_ends", _pair)
    add("PHRASE", "between END and END &range_ends", _range)
    add("PHRASE", "between the? DAY and the? DAY of? MONTH_DOT ,? SURE_YEAR?", _days_before_month)
    add("PHRASE", "between MONTH_DOT DAY and DAY ,? SURE_YEAR?", _days_of_month)
    add("PHRASE", "from|between? now and|to|until|till|through END", lambda end: _range(NOW, end))


def _range(first: When | None, last: When | None) -> Meaning | None:
    """An end that names no year or month takes the nearest that keeps the two in order."""
    if first is None or last is None:
        return None

    def units(clock: Clock) -> tuple[Stretch, Stretch]:
        if first.cycle and (not last.cycle or _is_shorter(first.cycle.unit, last.cycle.unit)):
            end = last.resolve(clock)
            return first.cycle.last(end.end - TICK), end
        start = first.resolve(clock)
        if first.cycle and last.cycle and clock.tense == "present":
            end = last.cycle.next(clock.now)
            if (begun := first.cycle.last(end.end - TICK)).start <= clock.now:
                return begun, end
        end = last.cycle.next(start.start) if last.cycle else last.resolve(clock)
        if end.end <= start.start:
            raise ValueError("the range runs backwards")
        return start, end

    return Meaning("range", units)


def _pair(first: When, last: When) -> Meaning | None:
    """Two units are a range only if they touch: "in July and August", not "in 2004 and 2010"."""
    meaning = _range(first, last)
    any_day = Clock(datetime(2000, 1, 1), UTC, "past")
    with suppress(ValueError, OverflowError):
        if meaning and (units := meaning.units(any_day))[0].end == units[1].start:
            return meaning
    return None


def _is_shorter(unit: str, other: str) -> bool:
    order = ("week", "month", "year")
    return order.index(unit) < order.index(other)


def _days_of_month(month: int, first: int, last: int, year: int | None) -> Meaning | None:
    if first >= last:
        return None
    if year:
        return _range(date_of(year, month, first), date_of(year, month, last))
    return _range(month_and_day(month, first), month_and_day(month, last))


def _days_before_month(first: int, last: int, month: int, year: int | None) -> Meaning | None:
    return _days_of_month(month, first, last, year)


def _days_of_other_month(first: int, last: int, month: When) -> Meaning | None:
    return _range(monthly(first).inside(month), monthly(last).inside(month))


def _years(first: int, last: int) -> Meaning | None:
    return _range(year_of(first), year_of(last)) if 0 <= last - first < 150 else None


def _short_years(first: int, digits: str, season: str | None) -> Meaning | None:
    """1998-99 is two years, but 2011-12 is a month unless it is called a season."""
    if "01" <= digits <= "12" and not season:
        return None
    length = (int(digits) - first) % 100
    return _years(first, first + length) if 0 < length < 50 else None


def _add_durations(grammar: Grammar) -> None:
    add = grammar.add
    add("FOR_LENGTH", "ROUGH_LENGTH")
    add("FOR_LENGTH", "more|less than LENGTH", lambda length: length._replace(vague=True))
    add("FOR_LENGTH", "going on LENGTH", lambda length: length._replace(vague=True))
    add("FOR_LENGTH", "at least LENGTH", lambda length: length._replace(vague=True))
    add("PHRASE", "for FOR_LENGTH from|starting|beginning from|on|in? POINT", _lasting)
    add("PHRASE", "&not_value LENGTH starting|beginning from|on|in? POINT", _lasting)
    add("PHRASE", "from|starting|beginning on? POINT ,? for LENGTH", lambda a, n: _lasting(n, a))
    add("PHRASE", "for another? FOR_LENGTH &not_age now|already?", _duration)
    add("PHRASE", "&not_value FOR_LENGTH now|already", _duration)
    add("PHRASE", "&after_been FOR_LENGTH &not_age", _duration)
    add("PHRASE", "after|since FOR_LENGTH &not_age", _duration)
    add("RECENT", "the|these? last|past|previous LENGTH &not_of")
    add("RECENT", "the|this? past UNIT", lambda unit: Length(1, unit))
    add("COMING", "the? next|coming|upcoming LENGTH")
    add("COMING", "the? next fortnight", lambda: Length(2, "week"))
    add("LAST_UNIT", "the last $week|month|year &not_of", lambda unit: Length(1, unit))
    add("PHRASE", "for LAST_UNIT", _duration)
    add("PHRASE", "in|over|within LAST_UNIT", lambda length: _window(length, -1))
    add("PHRASE", "for RECENT", _duration)
    add("PHRASE", "in|over|during|within? RECENT", lambda length: _window(length, -1))
    add("PHRASE", "in|over|during|within|for? COMING", lambda length: _window(length, 1))
    add("PHRASE", "within LENGTH &not_of", lambda length: _window(length, 1))
    add("PHRASE", "the? LONG_UNIT -? to -? date", _to_date)
    add("PHRASE", "so far this LONG_UNIT", _to_date)
    add("PHRASE", "ytd", lambda: _to_date("year"))
    add("PHRASE", "for? the? rest|remainder of CONTAINER", lambda whole: _range(TODAY, whole))


def _duration(length: Length) -> Meaning:
    def units(clock: Clock) -> tuple[Stretch, Stretch]:
        return counted(clock, length, -1), counted(clock, length, 1)

    return Meaning("duration", units)


def _window(length: Length, sign: int) -> Meaning:
    """The stretch of this length that ends, or starts, today."""
    unit = "day" if length.unit in PRECISION_OF else length.unit

    def units(clock: Clock) -> tuple[Stretch, Stretch]:
        here = containing(clock.now, unit)
        there = containing(clock.shifted(sign * length.amount, length.unit), unit)
        return (here, there) if sign > 0 else (there, here)

    return Meaning("range", units)


def _lasting(length: Length, start: When) -> Meaning | None:
    if length.unit not in PRECISION_OF or length.amount <= 0:
        return None

    def units(clock: Clock) -> tuple[Stretch, Stretch]:
        first = start.resolve(clock)
        end = shift(first.start, length.amount, length.unit)
        return first, containing(end - TICK, first.precision)

    return Meaning("range", units)


def _to_date(unit: str) -> Meaning | None:
    first_day = units_away(0, unit).map(lambda whole: containing(whole.start, "day"))
    return _range(first_day, TODAY)
