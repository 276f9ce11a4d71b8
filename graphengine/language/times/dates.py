"""Rules for what the calendar names: dates, months, quarters, seasons, years and decades."""

from datetime import datetime
from functools import cache

from graphengine.language.times import words
from graphengine.language.times.holidays import annual
from graphengine.language.times.numbers import full_year
from graphengine.language.times.parser import Grammar
from graphengine.language.times.stretches import DAY, Stretch, day_of, starting
from graphengine.language.times.when import When, every, fixed

WEEKEND = every("week", lambda monday: Stretch(monday + 5 * DAY, monday + 7 * DAY, "day"))


def year_of(year: int, unit: str = "year") -> When | None:
    return fixed(lambda: starting(datetime(year, 1, 1), unit))


def date_of(year: int, month: int, day: int) -> When | None:
    return fixed(day_of, year, month, day)


@cache
def yearly(month: int, unit: str = "month") -> When:
    return every("year", lambda start: starting(start.replace(month=month), unit))


@cache
def monthly(day: int) -> When:
    return every("month", lambda start: starting(start.replace(day=day), "day"))


@cache
def weekly(weekday: int) -> When:
    return every("week", lambda monday: starting(monday + weekday * DAY, "day"))


def month_and_day(month: int, day: int) -> When | None:
    leap_year = 2000
    return date_of(leap_year, month, day) and annual(month, day)


def in_year(when: When, year: int) -> When | None:
    cycle = when.cycle
    return cycle and fixed(lambda: cycle.within(datetime(year, 1, 1)))


def add_rules(grammar: Grammar) -> None:
    _add_names(grammar)
    _add_dates(grammar)
    _add_numeric_dates(grammar)
    _add_longer_units(grammar)


def _add_names(grammar: Grammar) -> None:
    add = grammar.add
    for name, month in words.MONTHS.items():
        grammar.add_table("MONTH", {f"&not_verb {name}": month})
    # The dot of "Sept. 3" is taken only where more of the date follows.
    add("MONTH_DOT", "MONTH")
    add("MONTH_DOT", "$jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec .", words.MONTHS.get)
    grammar.add_table("WEEKDAY", words.WEEKDAYS)
    grammar.add_table("SEASON", {n: yearly(m, "season") for n, m in words.SEASON_STARTS.items()})
    add("NTH", "ORDINAL", lambda day: day if 1 <= day <= 31 else None)
    add("DAY", "NTH")
    add("DAY", "DIGITS", lambda day: day if 1 <= day <= 31 else None)
    add("ANY_DAY", "DAY")
    add("ANY_DAY", "NUMBER_WORD")

    add("QUARTER_NUMBER", "q &glued $#1", int)
    add("QUARTER_NUMBER", "$#1 &glued q", int)
    add("QUARTER_NUMBER", "the? ORDINAL -? quarter", int)
    add("QUARTER", "QUARTER_NUMBER", lambda n: yearly(3 * n - 2, "quarter") if 0 < n < 5 else None)
    add("HALF", "h &glued $#1", _half)
    add("HALF", "$#1 &glued h", _half)
    add("HALF", "the? ORDINAL half", _half)
    add("WEEK_NUMBER", "week|wk|cw|kw|w DIGITS", _iso_week)


def _half(number: str | int) -> When | None:
    return yearly(6 * int(number) - 5, "half") if int(number) in (1, 2) else None


def _iso_week(week: int) -> When | None:
    if not 1 <= week <= 53:
        return None
    return every(
        "year", lambda start: starting(datetime.fromisocalendar(start.year, week, 1), "week")
    )


def _add_dates(grammar: Grammar) -> None:
    add = grammar.add

    def day_first(day: int, month: int, year: int) -> When | None:
        return date_of(year, month, day)

    def month_first(month: int, day: int, year: int) -> When | None:
        return date_of(year, month, day)

    add("DATE", "the? ANY_DAY day? of|-|/|.? MONTH_DOT ,|-|/|of|in? SURE_YEAR", day_first)
    add("DATE", "MONTH_DOT the|-|/? ANY_DAY ,|-|/|.|of|in? SURE_YEAR", month_first)
    add("DATE", "YEAR ,|-|/|.? MONTH_DOT -|/? DAY &uncounted", date_of)
    add("DATE", "YEAR -|/|, DAY -|/? MONTH", lambda year, day, month: date_of(year, month, day))
    add("DATE", "DAY -|/ MONTH -|/ SHORT_YEAR", day_first)
    add("DATE", "the? DAY of? MONTH ,? SHORT_YEAR &ends_sentence", day_first)
    add("DATE", "DAY &glued MONTH &glued SHORT_YEAR", day_first)
    add("DATE", "MONTH -|/ DAY -|/ SHORT_YEAR", month_first)
    add("DAY_OF_YEAR", "MONTH_DOT the|-|/? DAY &uncounted", month_and_day)
    add("DAY_OF_YEAR", "MONTH TWO_DIGIT_WORD &ends_clause", month_and_day)
    add("DAY_OF_YEAR", "the? NTH day? of? MONTH", lambda day, month: month_and_day(month, day))
    add("DAY_OF_YEAR", "&unlabelled DIGITS of|-|/? MONTH", lambda d, m: month_and_day(m, d))


def _add_numeric_dates(grammar: Grammar) -> None:
    add = grammar.add
    for mark in "-/.":
        add("DATE", f"&unlabelled YEAR {mark} DIGITS {mark} DIGITS", date_of)
    add("DATE", "YEAR $#2 $#2", lambda year, month, day: date_of(year, int(month), int(day)))
    add("DATE", "&cued $#8", _compact)
    add("DATE", "YEAR -? w DIGITS - $#1", _iso_weekday)
    add("DATE", "&unlabelled DIGITS . DIGITS . YEAR", _dotted)
    add("DATE", "&cued $#2 . $#2 . SHORT_YEAR", lambda d, m, y: date_of(y, int(m), int(d)))
    for mark in "-/":
        add("DATE", f"DIGITS {mark} DIGITS {mark} YEAR", _either_order)
    add("DATE", "DIGITS / DIGITS / SHORT_YEAR", _either_order)
    add("DAY_OF_YEAR", "&cued DIGITS / DIGITS &uncounted", _day_in_either_order)


def _compact(digits: str) -> When | None:
    year = int(digits[:4])
    return date_of(year, int(digits[4:6]), int(digits[6:])) if 1900 < year < 2100 else None


def _iso_weekday(year: int, week: int, day: str) -> When | None:
    return fixed(lambda: starting(datetime.fromisocalendar(year, week, int(day)), "day"))


def _dotted(day: int, month: int, year: int) -> When | None:
    return date_of(year, month, day) or date_of(year, day, month)


def is_ambiguous(one: int, other: int) -> bool:
    """Whether either number could be the month."""
    return one != other and 1 <= one <= 12 and 1 <= other <= 12


def _either_order(one: int, other: int, year: int) -> When | None:
    """Of 01/02/2024, only the year is certain."""
    return year_of(year) if is_ambiguous(one, other) else _dotted(one, other, year)


def _day_in_either_order(one: int, other: int) -> When | None:
    if is_ambiguous(one, other) or (one, other) == (24, 7):
        return None
    return month_and_day(*sorted((one, other)))


def _add_longer_units(grammar: Grammar) -> None:
    add = grammar.add

    def month_of(month: int, year: int) -> When | None:
        return in_year(yearly(month), year)

    def year_first(year: int, when: When) -> When | None:
        return in_year(when, year)

    add("NAMED_MONTH", "MONTH_DOT ,|-|/|of|in? SURE_YEAR &uncounted", month_of)
    add("NAMED_MONTH", "&cued MONTH $#3 &ends_clause", lambda m, year: month_of(m, int(year)))
    add("NAMED_MONTH", "MONTH of SHORT_YEAR &uncounted", month_of)
    add("NAMED_MONTH", "&not_amount YEAR -|/? MONTH", lambda year, month: month_of(month, year))
    add("NAMED_MONTH", "&not_id YEAR -|/ &glued $#2", lambda y, m: month_of(int(m), y))
    add("NAMED_MONTH", "&not_id DIGITS /|- &glued YEAR &uncounted", month_of)

    add("PART_OF_YEAR", "QUARTER")
    add("PART_OF_YEAR", "HALF")
    add("PART_OF_YEAR", "WEEK_NUMBER")
    add("PART_OF_YEAR", "the? SEASON")
    add("PART_OF_YEAR", "HOLIDAY")
    add("LABELLED_YEAR", "cy|fy '? $#2|#4", full_year)
    add("LABELLED_YEAR", "the? calendar|fiscal|financial? year of? YEAR")
    add("DATED", "PART_OF_YEAR ,|-|/|of|in? SURE_YEAR &uncounted", in_year)
    add("DATED", "PART_OF_YEAR -|of|in? LABELLED_YEAR", in_year)
    add("DATED", "&not_amount YEAR -? PART_OF_YEAR", year_first)
    add("DATED", "LABELLED_YEAR -? PART_OF_YEAR", year_first)
    add("DATED", "$#1 &glued q &glued SHORT_YEAR", _short_quarter)

    add("NAMED_YEAR", "LABELLED_YEAR", year_of)
    add("NAMED_YEAR", "&lone_year YEAR", year_of)
    add("NAMED_YEAR", "the YEAR season", year_of)
    add("NAMED_YEAR", "&cued ' &glued SHORT_YEAR &uncounted", year_of)
    add("NAMED_YEAR", "$#3|#4 ad|ce", lambda digits: year_of(int(digits)))
    add("DECADE_START", "YEAR '? s")
    add("DECADE_START", "' SHORT_YEAR s")
    grammar.add_table("SHORT_DECADE", {n: 1900 + 10 * tens for n, tens in words.DECADES.items()})
    add("SHORT_DECADE", "SHORT_YEAR '? &glued s")
    add("DECADE", "the? DECADE_START", _decade)
    add("DECADE", "the two thousands", lambda: _decade(2000))
    add("DECADE", "the SHORT_DECADE", _decade)
    add("DATED", "DECADE")
    add("DATED", "the? ORDINAL -? century", lambda n: year_of(100 * (n - 1), "century"))


def _short_quarter(number: str, year: int) -> When | None:
    return in_year(yearly(3 * int(number) - 2, "quarter"), year)


def _decade(year: int) -> When | None:
    if year % 10:
        return None
    return year_of(year, "century" if year % 100 == 0 and year < 1900 else "decade")
