"""Rules for numbers, years, lengths of time and clock times."""

from datetime import time, timedelta, timezone
from typing import NamedTuple

from graphengine.language.times import words
from graphengine.language.times.parser import Grammar

# Two-digit years below this are in the 2000s.
CENTURY_PIVOT = 40


class Length(NamedTuple):
    """An amount of time. A `vague` one ("a few days") is never resolved to a single day."""

    amount: float
    unit: str
    vague: bool = False


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < CENTURY_PIVOT else 1900)


def add_rules(grammar: Grammar) -> None:
    _add_numbers(grammar)
    _add_years(grammar)
    _add_lengths(grammar)
    _add_clock_times(grammar)


def _add_numbers(grammar: Grammar) -> None:
    add = grammar.add
    grammar.add_table("ONES", words.ONES)
    grammar.add_table("TENS", words.TENS)
    grammar.add_table("TWO_DIGIT_WORD", words.TEENS)
    add("TWO_DIGIT_WORD", "TENS", lambda tens: tens * 10)
    add("TWO_DIGIT_WORD", "TENS -? ONES", lambda tens, ones: tens * 10 + ones)
    add("NUMBER_WORD", "ONES")
    add("NUMBER_WORD", "TWO_DIGIT_WORD")
    add("DIGITS", "$#1|#2", int)
    add("NUMBER", "$#1|#2|#3", int)
    add("NUMBER", "NUMBER_WORD")
    grammar.add_table("ORDINAL_WORD", words.ORDINALS)
    add("ORDINAL", "DIGITS st|nd|rd|th")
    add("ORDINAL", "ORDINAL_WORD")
    add("ORDINAL", "TENS -? ORDINAL_WORD", lambda tens, n: tens * 10 + n if n < 10 else None)


def _add_years(grammar: Grammar) -> None:
    add = grammar.add
    add("YEAR", "$#4", lambda digits: int(digits) if "1000" <= digits < "2200" else None)
    add("YEAR", "two thousand", lambda: 2000)
    add("YEAR", "two thousand and? NUMBER_WORD", lambda rest: 2000 + rest)
    add("CENTURY_WORD", "TWO_DIGIT_WORD", lambda n: n * 100 if 13 <= n <= 21 else None)
    add("YEAR", "CENTURY_WORD -? TWO_DIGIT_WORD", int.__add__)
    add("YEAR", "CENTURY_WORD hundred and? NUMBER_WORD?", lambda base, rest: base + (rest or 0))
    add("YEAR", "CENTURY_WORD oh|o ONES", int.__add__)
    add("SHORT_YEAR", "$#2", full_year)
    # Beside a month or a season, a year needs no other sign that it is one.
    add("SURE_YEAR", "YEAR")
    add("SURE_YEAR", "' &glued SHORT_YEAR")


def _add_lengths(grammar: Grammar) -> None:
    add = grammar.add
    grammar.add_table("UNIT", {pattern: unit for unit, pattern in words.UNITS.items()})
    add("AMOUNT", "NUMBER")
    add("AMOUNT", "$#1|#2 . &glued $#1|#2", lambda whole, part: float(f"{whole}.{part}"))
    add("AMOUNT", "NUMBER and a half", lambda whole: whole + 0.5)
    grammar.add_table("AMOUNT", {"a|an": 1, "a? half a|an?": 0.5, "a dozen": 12})
    grammar.add_table("VAGUE", {"a? couple of?": 2, "a? few": 3, "several|some": 4})
    add("VAGUE", "NUMBER or|to|- NUMBER", lambda low, high: low if 0 < high - low < 3 else None)
    add("SIMPLE_LENGTH", "AMOUNT -? more|whole|full? UNIT", Length)
    add("SIMPLE_LENGTH", "AMOUNT fortnight|fortnights", lambda n: Length(2 * n, "week"))
    add("SIMPLE_LENGTH", "VAGUE more? UNIT", lambda n, unit: Length(n, unit, vague=True))
    add("LENGTH", "SIMPLE_LENGTH")
    add("LENGTH", "SIMPLE_LENGTH and a half", lambda n: n._replace(amount=n.amount + 0.5))
    add("LENGTH", "SIMPLE_LENGTH ,? and? SIMPLE_LENGTH", _sum)
    add("LENGTH", "SIMPLE_LENGTH or so|two", lambda length: length._replace(vague=True))
    grammar.add_table(
        "ROUGHLY",
        {"about|around|roughly|approximately|approx|almost|nearly|like|some|maybe|~": True}
        | {"just|well? over|under": True, "a little|bit over|under": True, "close to": True},
    )
    add("ROUGH_LENGTH", "just|only|exactly? LENGTH")
    add("ROUGH_LENGTH", "ROUGHLY LENGTH", lambda _, length: length._replace(vague=True))


def _sum(large: Length, small: Length) -> Length | None:
    factors = {("year", "month"): 12, ("week", "day"): 7, ("hour", "minute"): 60}
    factor = factors.get((large.unit, small.unit))
    return small._replace(amount=large.amount * factor + small.amount) if factor else None


def _add_clock_times(grammar: Grammar) -> None:
    add = grammar.add
    grammar.add_table("MERIDIEM", {"am": 0, "a . m .?": 0, "pm": 12, "p . m .?": 12})
    add("SIXTIETHS", ": &glued $#2", int)
    add("WALL_TIME", "DIGITS SIXTIETHS SIXTIETHS? MERIDIEM?", _time)
    add("WALL_TIME", "DIGITS MERIDIEM", lambda hour, half: _time(hour, 0, 0, half))
    add("WALL_TIME", "DIGITS . $#2 MERIDIEM", lambda h, m, half: _time(h, int(m), 0, half))
    add("WALL_TIME", "noon|midday", lambda: time(12))
    grammar.add_table("OFFSET", {name: hours * 60 for name, hours in words.ZONE_HOURS.items()})
    add("OFFSET", "$+|- &glued $#4", lambda sign, n: _minutes(sign, int(n[:2]), int(n[2:])))
    add("OFFSET", "utc|gmt $+|- DIGITS SIXTIETHS?", _minutes)
    add("OFFSET", "$+ DIGITS SIXTIETHS", _minutes)
    add("FRACTION", ". &glued $#1|#2|#3|#6|#9")
    add("ISO_OFFSET", "$- DIGITS SIXTIETHS", _minutes)
    add("ISO_OFFSET", "OFFSET")
    add("TIME", "WALL_TIME")
    add("TIME", "t WALL_TIME FRACTION? ISO_OFFSET?", lambda at, _, offset: _at_offset(at, offset))
    add("TIME", "WALL_TIME OFFSET", _at_offset)


def _at_offset(at: time, minutes: int | None) -> time:
    return at if minutes is None else at.replace(tzinfo=timezone(timedelta(minutes=minutes)))


def _time(hour: int, minute: int, second: int | None, half: int | None) -> time | None:
    if hour > (23 if half is None else 12) or minute > 59 or (second or 0) > 59:
        return None
    return time(hour if half is None else hour % 12 + half, minute, second or 0)


def _minutes(sign: str, hours: int, minutes: int | None) -> int | None:
    return (
        int(f"{sign}{hours * 60 + (minutes or 0)}") if hours <= 14 and (minutes or 0) < 60 else None
    )
