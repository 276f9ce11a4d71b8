"""Rules for single units of time that depend on the present, or on another time."""

from datetime import datetime, time

from graphengine.language.times import words
from graphengine.language.times.dates import WEEKEND, monthly, weekly, year_of, yearly
from graphengine.language.times.numbers import Length
from graphengine.language.times.parser import Grammar
from graphengine.language.times.stretches import (
    DAY,
    PRECISION_OF,
    Stretch,
    containing,
    instant,
    nth_weekday,
    shift,
    starting,
)
from graphengine.language.times.when import Clock, When, units_away

NOW = When(lambda clock: instant(clock.now))
TODAY = units_away(0, "day")
NEW_YEAR = yearly(1)
STEPS = {"last|previous|prior": -1, "this past|last": -1, "this|current": 0, "next|nxt": 1}
COMING = "this|the? coming|upcoming"
PART_NAMES = {
    "early|earlier in|on? -?": "early",
    "mid -?": "mid",
    "late|later in? -?": "late",
    "the? very? start|beginning of": "start",
    "the? middle of": "mid",
    "the? very? end|close of?": "end",
}


def add_rules(grammar: Grammar) -> None:
    _add_steps(grammar)
    _add_wholes(grammar)
    _add_days(grammar)
    _add_points(grammar)


def _add_steps(grammar: Grammar) -> None:
    add = grammar.add
    grammar.add_table("STEP", STEPS)
    add("LONG_UNIT", "$week|wk|month|mth|quarter|qtr|year|yr|decade|century", _unit_named)
    add("LONG_UNIT", "calendar|fiscal|financial year", lambda: "year")
    add("STEPPED", "&undetermined &counts_from_now the? STEP LONG_UNIT", units_away)
    add("STEPPED", f"{COMING} LONG_UNIT", lambda unit: units_away(1, unit))
    add("STEPPED", "the? LONG_UNIT after next", lambda unit: units_away(2, unit))
    add("STEPPED", "the? LONG_UNIT before last", lambda unit: units_away(-2, unit))

    add("RECURRING", "WEEKDAY", weekly)
    add("RECURRING", "weekend|wknd", lambda: WEEKEND)
    add("RECURRING", "MONTH", yearly)
    for symbol in ("SEASON", "HOLIDAY", "DAY_OF_YEAR", "QUARTER"):
        add("RECURRING", symbol)
    add("STEPPED", "&undetermined the? STEP RECURRING", _stepped)
    add("STEPPED", f"{COMING} RECURRING", lambda when: _occurrence(when, 1))
    add("STEPPED", "the? RECURRING before last", lambda when: _occurrence(when, -2))
    add("STEPPED", "the? RECURRING after next", lambda when: _occurrence(when, 2))
    add("STEPPED", "the past RECURRING", lambda when: _occurrence(when, -1))
    add("TIMES_OVER", "NUMBER")
    add("TIMES_OVER", "VAGUE")
    add("STEPPED", f"TIMES_OVER ${'|'.join(words.PLURALS)} ago|back", _occurrences_ago)


def _unit_named(word: str) -> str:
    return next(unit for unit, names in words.UNITS.items() if word in names.split("|"))


def _occurrences_ago(count: int, plural: str) -> When | None:
    name = plural.removesuffix("s")
    if name in words.SEASON_STARTS:
        return _occurrence(yearly(words.SEASON_STARTS[name], "season"), -count)
    return _occurrence(weekly(words.WEEKDAYS[name]) if name in words.WEEKDAYS else WEEKEND, -count)


def _occurrence(when: When, count: int) -> When | None:
    """The nth to come or, if negative, the nth that is over."""
    cycle = when.cycle
    if cycle is None or not 0 < abs(count) < 20:
        return None

    def resolve(clock: Clock) -> Stretch:
        found = instant(clock.now)
        for _ in range(abs(count)):
            at = found.start
            found = cycle.next(at, unbegun=True) if count > 0 else cycle.last(at, ended=True)
        return found

    return When(resolve)


def _stepped(step: int, when: When) -> When | None:
    if step == 0:
        return when.cycle and When(when.cycle.this)
    if step == 1 and when.cycle and when.cycle.unit == "week":
        return when.inside(units_away(1, "week"))
    return _occurrence(when, step)


def _add_wholes(grammar: Grammar) -> None:
    """A WHOLE is longer than a day, and can have parts. A SURE_WHOLE follows "end of" or "mid"."""
    add = grammar.add
    for symbol in ("NAMED_MONTH", "DATED", "NAMED_YEAR", "STEPPED"):
        add("WHOLE", symbol)
    add("WHOLE", "&lone_month MONTH", yearly)
    add("WHOLE", "the month of MONTH", yearly)
    add("WHOLE", "&lone_season SEASON")
    add("WHOLE", "the &lone_season SEASON")
    add("WHOLE", "QUARTER &not_of")
    add("WHOLE", "&cued WEEK_NUMBER &ends_clause")
    add("OTHER_YEAR", "the? STEP year|yr", lambda step: units_away(step, "year"))
    add("OTHER_YEAR", "the year", lambda: units_away(0, "year"))
    add("WHOLE", "PART_OF_YEAR ,|of|in? OTHER_YEAR", When.inside)
    add("WHOLE", "MONTH ,|of|in? OTHER_YEAR", lambda month, year: yearly(month).inside(year))
    add("WHOLE", "OTHER_YEAR in? MONTH", lambda year, month: yearly(month).inside(year))
    add("SURE_WHOLE", "WHOLE")
    add("SURE_WHOLE", "the? RECURRING")
    add("SURE_WHOLE", "YEAR &uncounted", year_of)
    add("SURE_WHOLE", "SHORT_DECADE", lambda year: year_of(year, "decade"))
    add("CONTAINER", "SURE_WHOLE")
    add("CONTAINER", "the? LONG_UNIT", lambda unit: units_away(0, unit))


def _add_days(grammar: Grammar) -> None:
    add = grammar.add
    days = {pattern: units_away(n, "day") for pattern, n in words.DAYS_FROM_TODAY.items()}
    grammar.add_table("PLAIN_DAY", days)
    grammar.add_table(
        "PLAIN_DAY",
        {
            f"this {words.DAY_PARTS}|am": TODAY,
            "&undetermined last night|nite|evening": units_away(-1, "day"),
            "the? day before yesterday": units_away(-2, "day"),
            "the night before last": units_away(-2, "day"),
            "the? day after tomorrow|tmrw": units_away(2, "day"),
            "the other day|night|evening": _counted(Length(3, "day", vague=True), -1),
            "the other week": _counted(Length(2, "week", vague=True), -1),
        },
    )
    add("CALENDAR_DAY", "DATE")
    add("CALENDAR_DAY", "DAY_OF_YEAR")
    add("CALENDAR_DAY", "DAY_OF_YEAR ,|of? OTHER_YEAR", When.inside)
    add("CALENDAR_DAY", "the NTH &lone_ordinal", monthly)
    add("OTHER_MONTH", "the? STEP month", lambda step: units_away(step, "month"))
    add("CALENDAR_DAY", "the? NTH of? OTHER_MONTH", lambda day, month: monthly(day).inside(month))
    add("CALENDAR_DAY", "OTHER_MONTH on? the? NTH", lambda month, day: monthly(day).inside(month))
    add("CALENDAR_DAY", "the NTH of the month", monthly)
    add("PLAIN_DAY", "CALENDAR_DAY")
    add("PLAIN_DAY", "this|next|last? WEEKDAY .? ,? CALENDAR_DAY", _on_weekday)
    add("PLAIN_DAY", "WEEKDAY ,? NTH &ends_clause", lambda day, n: _on_weekday(day, monthly(n)))
    add("PLAIN_DAY", "CALENDAR_DAY ( WEEKDAY )", lambda day, _: day)
    add("PLAIN_DAY", "&lone_weekday WEEKDAY", weekly)
    add("PLAIN_DAY", "&lone_holiday HOLIDAY &holiday_ends")
    add("OTHER_WEEK", "the? STEP week|wk", lambda step: units_away(step, "week"))
    add("PLAIN_DAY", "WEEKDAY ,|of|in? OTHER_WEEK", lambda day, week: weekly(day).inside(week))
    add("PLAIN_DAY", "OTHER_WEEK ,|-|on? WEEKDAY", lambda week, day: weekly(day).inside(week))
    add("RANK", "the? ORDINAL")
    add("RANK", "the? last|final", lambda: -1)
    add("PLAIN_DAY", "RANK WEEKDAY of|in CONTAINER", _ranked_weekday)


def _on_weekday(weekday: int, date: When) -> When:
    """In "Monday the 10th", the weekday settles which month or year is meant."""

    def resolve(clock: Clock) -> Stretch:
        guess = date.resolve(clock)
        others = (date.cycle.last(clock.now), date.cycle.next(clock.now)) if date.cycle else ()
        return next((day for day in (guess, *others) if day.start.weekday() == weekday), guess)

    return When(resolve, date.cycle)


def _ranked_weekday(rank: int, weekday: int, whole: When) -> When:
    return whole.map(lambda stretch: nth_weekday(stretch, weekday, rank))


def _add_points(grammar: Grammar) -> None:
    """A POINT is any one unit of time, with no preposition."""
    add = grammar.add
    add("BASE", "PLAIN_DAY")
    add("BASE", "WHOLE")
    add("BASE", "&lone_weekend the weekend|wknd", lambda: WEEKEND)
    add("POINT", "$earlier|later in? the|this LONG_UNIT", _rest)
    add("POINT", "BASE")
    add("POINT", "all|most|much of SURE_WHOLE")
    add("POINT", "the new year", lambda: NEW_YEAR)
    add("POINT", f"BASE {words.DAY_PARTS}")
    add("POINT", f"the {words.DAY_PARTS} of BASE")
    add("POINT", "earlier|later|early|late PLAIN_DAY")
    add("POINT", "BASE ,|at|@? TIME", _at_time)
    add("POINT", "TIME ,|on? BASE", lambda at, day: _at_time(day, at))

    grammar.add_table("PART", PART_NAMES)
    add("POINT", "the? PART SURE_WHOLE", _part)
    add("POINT", "the? very? $start|beginning|middle|end of CONTAINER", _edge)
    add("POINT", "$early|late in the LONG_UNIT", _part_of_this)
    add("POINT", "$mid -? LONG_UNIT", _part_of_this)
    add("POINT", "the? LONG_UNIT -? end", lambda unit: _part_of_this("end", unit))
    ends = {"eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year", "eod": "day"}
    grammar.add_table("POINT", {word: _part_of_this("end", unit) for word, unit in ends.items()})
    add("POINT", "RANK NUMBER? UNIT of|in CONTAINER", _ranked_units)
    add("POINT", "RANK weekend of|in CONTAINER", _ranked_weekend)
    add("POINT", "the? week|w of|commencing|beginning|starting CALENDAR_DAY", _week_of)
    add("POINT", "the weekend of CALENDAR_DAY", WEEKEND.inside)

    add("POINT", "&not_rate ROUGH_LENGTH ago|back", lambda length: _counted(length, -1))
    add("POINT", "&not_rate ROUGH_LENGTH from now", lambda length: _counted(length, 1))
    add(
        "IN_LENGTH",
        "&looks_ahead in another? ROUGH_LENGTH &not_age",
        lambda length: _counted(length, 1),
    )
    grammar.add_table("DIRECTION", {"from|after": 1, "before": -1, "prior to": -1})
    add("GAP", "&not_value LENGTH")
    add("GAP", "the $day|week", lambda unit: Length(1, unit))
    add("POINT", "GAP DIRECTION BASE", offset)
    add("POINT", "LENGTH ago PLAIN_DAY", lambda length, day: offset(length, -1, day))
    add("POINT", "the WEEKDAY DIRECTION BASE", lambda day, *rest: _beside(weekly(day), *rest))
    add("POINT", "the weekend DIRECTION BASE", lambda *rest: _beside(WEEKEND, *rest))


def _part(name: str, whole: When) -> When:
    return whole.map(lambda stretch: stretch.part(name))


def _edge(word: str, whole: When) -> When:
    return _part({"beginning": "start", "middle": "mid"}.get(word, word), whole)


def _part_of_this(name: str, unit: str) -> When:
    return _part(name, units_away(0, unit))


def _rest(word: str, unit: str) -> When:
    """The part of this week or year that runs through today, or from today."""

    def resolve(clock: Clock) -> Stretch:
        whole, today = containing(clock.now, unit), containing(clock.now, "day")
        if word == "earlier":
            return whole._replace(end=today.end)
        return whole._replace(start=today.start)

    return When(resolve)


def _at_time(day: When, at: time) -> When:
    def resolve(clock: Clock) -> Stretch:
        stretch = day.resolve(clock)
        if stretch.end - stretch.start > DAY:
            return stretch
        moment = datetime.combine(stretch.start, at)
        return instant(clock.local(moment) if at.tzinfo else moment)

    return When(resolve)


def _ranked_units(rank: int, count: int | None, unit: str, whole: When) -> When | None:
    """As in "the last week of May", "the first ten days of 2020"."""
    if unit not in PRECISION_OF or count == 0:
        return None
    size = count or 1

    def pick(stretch: Stretch) -> Stretch:
        edge = stretch.start if rank > 0 else stretch.end
        start = shift(edge, size * (rank - (rank > 0)), unit)
        return Stretch(start, shift(start, size, unit), PRECISION_OF[unit])

    return whole.map(pick)


def _ranked_weekend(rank: int, whole: When) -> When:
    saturday = _ranked_weekday(rank, 5, whole)
    return saturday.map(lambda day: day._replace(end=day.end + DAY))


def _week_of(day: When) -> When:
    return day.map(lambda stretch: containing(stretch.start, "week"))


def _counted(length: Length, sign: int) -> When:
    return When(lambda clock: counted(clock, length, sign))


def counted(clock: Clock, length: Length, sign: int) -> Stretch:
    """The time that lies this far from now, as precise as the unit in which it was counted."""
    moment, unit = clock.shifted(sign * length.amount, length.unit), length.unit
    if unit not in PRECISION_OF:
        return instant(moment)
    day = containing(moment, "day")
    if (clock.exact or unit == "week") and not length.vague:
        return day
    if unit == "week":
        return starting(day.start - 3 * DAY, "week")
    if unit == "day" and length.vague and length.amount > 1:
        return Stretch(day.start - DAY, day.end + DAY, "day")
    if unit == "year" and length.amount % 1:
        return containing(moment, "month")
    return containing(moment, "year" if unit in ("decade", "century") else unit)


def offset(length: Length, sign: int, base: When) -> When | None:
    """As in "three weeks from tomorrow", "two years after 2010"."""
    if length.unit not in PRECISION_OF:
        return None

    def move(stretch: Stretch) -> Stretch:
        start = shift(stretch.start, sign * length.amount, length.unit)
        if stretch.precision == "instant":
            return containing(start, "day")
        return containing(start, stretch.precision)

    return When(base.map(move).resolve)


def _beside(recurring: When, sign: int, base: When) -> When | None:
    """As in "the Friday before Christmas"."""
    cycle = recurring.cycle
    return cycle and base.map(
        lambda stretch: (
            cycle.next(stretch.end - DAY, unbegun=True)
            if sign > 0
            else cycle.last(stretch.start, ended=True)
        )
    )
