"""A file's own spellings of dates, turned into ISO 8601 with their precision kept."""

import importlib
import re
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache

from graphengine.errors import InputError
from graphengine.importers.entries import DateOrder, Reading

_NO_DATE = frozenset(
    ["", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n", "unknown"]
)
_OPEN_END = frozenset(["now", "present", "current", "ongoing", "open", "today", "infinity"])
_MONTHS = "january february march april may june july august september october november december"
_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl")
_HALF_DAYS = dict.fromkeys(["am", "vorm", "上午", "早上", "凌晨", "清晨", "午前", "오전", "ص"], 0)
_HALF_DAYS |= dict.fromkeys(["pm", "nachm", "下午", "晚上", "傍晚", "午後", "오후", "م"], 12)
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4, "cdt": -5}
_ZONE_HOURS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST = 80

_HALF_DAY = r"[ap]\.? ?m\.?|" + "|".join(rf"{word}\.?" for word in _HALF_DAYS)
_CLOCK = re.compile(
    rf"(?:,? (?:at |um |à |- )?|,|(?<=\d)t)(?P<before>{_HALF_DAY})? ?(?P<hour>\d\d?)"
    r"(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m))"
    rf" ?(?P<after>{_HALF_DAY})? ?(?P<zone>{'|'.join(_ZONE_HOURS)})?"
    r" ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \([a-z ]+\))?$"
)
_THREE_NUMBERS = re.compile(r"(\d{1,4}) ?([-/.年]) ?(\d\d?) ?[-/.月] ?(\d{1,4})[.日]?")
_YEAR_MONTH = re.compile(r"(?P<year>\d{3,4})[-/.](?P<month>\d\d?)")
_MONTH_YEAR = re.compile(r"(?P<month>\d\d?)[-/.](?P<year>\d{4})")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b")


class DateReader:
    """Show it every date in a file with `observe`, call `settle`, then `read` each one."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._order = reading.date_order
        self._votes: Counter[DateOrder] = Counter()
        self._examples: dict[str, str] = {}

    def observe(self, value: object, line: int | None) -> None:
        if self._order or not isinstance(value, str):
            return
        match = _THREE_NUMBERS.fullmatch(_split_clock(_tidy(value))[0])
        if not match or len(match[1]) > 2:
            return
        first, second = int(match[1]), int(match[3])
        example = f"{value.strip()!r} (line {line})"
        if 12 < max(first, second) <= 31 and min(first, second) <= 12:
            order: DateOrder = "dmy" if first > 12 else "mdy"
            self._votes[order] += 1
            self._examples.setdefault(order, example)
        # No country puts the month first with dots, so those are not in doubt.
        elif first != second and max(first, second) <= 12 and match[2] != ".":
            self._examples.setdefault("doubt", example)

    def settle(self) -> None:
        """Decide the order of day and month. A few rows that disagree are only bad rows."""
        if self._order:
            return
        self._order = "mdy" if self._votes["mdy"] > self._votes["dmy"] else "dmy"
        fewer, more = sorted((self._votes["dmy"], self._votes["mdy"]))
        if "doubt" not in self._examples or more > fewer * 5:
            return
        why = "no date in the file settles it"
        if more:
            why = f"the file has both {self._examples['dmy']} and {self._examples['mdy']}"
        raise InputError(
            f"Day and month cannot be told apart in {self._examples['doubt']}: {why}. "
            "Pass --date-order dmy or --date-order mdy (date_order= in Python)."
        )

    def read(self, value: object, *, is_end: bool = False) -> str | None:
        """ISO text, or `None` for no date. Named periods ("Q3 2023") are left for the intake."""
        if isinstance(value, date):
            return None if is_end and value.year == 9999 else value.isoformat()
        text = "" if value is None else _tidy(str(value))
        if text in _NO_DATE or (is_end and (text in _OPEN_END or text.startswith("9999"))):
            return None
        try:
            return self._iso(text) or _named_period(text)
        except (ValueError, OverflowError, OSError):
            order = f" in {self._order} order" if re.match(r"\d\d?[-/.]\d\d?[-/.]", text) else ""
            raise InputError(
                f"{str(value)[:_LONGEST]!r} is not a date{order}. "
                "Write it like 2024-03-31, 2024-03 or 2024, in the years 1 to 9999."
            ) from None

    def _iso(self, text: str) -> str | None:
        if len(text) > _LONGEST:
            raise ValueError(text)
        match = _YEAR_MONTH.fullmatch(text) or _MONTH_YEAR.fullmatch(text)
        # "1987.0" is a year that was saved as a float.
        if match and int(match["month"]):
            return date(int(match["year"]), int(match["month"]), 1).isoformat()[:7]
        if match := _NUMBER.fullmatch(text):
            return self._from_number(match[1], (match[2] or "").rstrip("0"))
        if re.fullmatch(r"\d{8}t\d{4,6}(z|[-+]\d{4})?", text):
            return datetime.fromisoformat(text.upper()).isoformat()
        day_text, clock = _split_clock(text)
        day = self._numeric_day(day_text) or self._worded_day(day_text)
        if day and clock:
            return datetime.combine(date.fromisoformat(day), _time(clock)).isoformat()
        return day

    def _from_number(self, whole: str, fraction: str) -> str:
        if len(whole) in (3, 4) and not fraction:
            return date(int(whole), 1, 1).isoformat()[:4]
        if len(whole) == 8 and not fraction:
            return date.fromisoformat(whole).isoformat()
        number = float(f"{whole}.{fraction}0")
        if len(whole) == 5 and number < 80_000:
            self._reading.note("Five-digit dates were read as spreadsheet day numbers.")
            moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
            return (moment if fraction else moment.date()).isoformat()
        for digits, per_second in ((10, 1), (13, 1e3), (16, 1e6), (19, 1e9)):
            if digits - 1 <= len(whole) <= digits and number / per_second < 5e9:
                return datetime.fromtimestamp(number / per_second, self._reading.zone).isoformat()
        raise ValueError(whole)

    def _numeric_day(self, text: str) -> str | None:
        if not (match := _THREE_NUMBERS.fullmatch(text)):
            return None
        first, second, third = match[1], match[3], match[4]
        if len(first) > 2 or (self._order == "ymd" and len(third) <= 2):
            year, month, day = first, second, third
        elif self._order == "mdy":
            month, day, year = first, second, third
        else:
            day, month, year = first, second, third
        return date(_year(year), int(month), int(day)).isoformat()

    def _worded_day(self, text: str) -> str | None:
        plain = _FILLERS.sub(" ", _WEEKDAY.sub("", text))
        words, numbers = re.findall(r"[^\W\d_]+", plain), re.findall(r"\d+", plain)
        if len(words) != 1 or "#" in plain or not (month := _month(words[0], len(numbers))):
            return None
        if len(numbers) == 1 and len(numbers[0]) == 4:
            return date(int(numbers[0]), month, 1).isoformat()[:7]
        if len(numbers) != 2:
            raise ValueError(text)
        day, year = reversed(numbers) if len(numbers[0]) > 2 else numbers
        return date(_year(year), month, int(day)).isoformat()


def from_epoch(seconds: object, zone: tzinfo) -> datetime | None:
    """The time of a Unix timestamp, given as a number or as text, in seconds or milliseconds."""
    if isinstance(seconds, bool) or not isinstance(seconds, str | int | float):
        return None
    try:
        number = float(seconds)
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, zone)
    except (ValueError, OverflowError, OSError):
        return None


def from_iso(text: object, zone: tzinfo) -> datetime | None:
    """An ISO timestamp's time. UTC says nothing of where the speaker was, so it gets `zone`."""
    try:
        moment = datetime.fromisoformat(text) if isinstance(text, str) else None
        if moment and not moment.tzinfo:
            return moment.replace(tzinfo=zone)
        return moment.astimezone(zone) if moment and moment.tzinfo is UTC else moment
    except (ValueError, OverflowError):
        return None


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\u200e\u200f]", "", text[: _LONGEST * 4]).lower().split())


def _split_clock(text: str) -> tuple[str, re.Match[str] | None]:
    clock = _CLOCK.search(text)
    return (text[: clock.start()], clock) if clock else (text, None)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if half := clock["before"] or clock["after"]:
        shift = _HALF_DAYS[re.sub(r"[. ]", "", half)]
        if hour > 12 and not shift:
            raise ValueError(half)
        hour = hour if hour > 12 else hour % 12 + shift
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif clock["zone"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[clock["zone"]]))
    micros = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), micros, zone)


def _year(digits: str) -> int:
    """Two digits are read as spreadsheets read them: 1950 to 2049."""
    if len(digits) == 1:
        raise ValueError(digits)
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 50 else 1900)


def _named_period(text: str) -> str:
    """Only with a year in it: "yesterday" would mean another day at each import."""
    if not (re.search(r"(?<!\d)\d{4}(?!\d)", text) and re.search("[a-z]", text)) or ":" in text:
        raise ValueError(text)
    return text


def _month(word: str, numbers: int) -> int | None:
    for number, name in enumerate(_MONTHS.split(), 1):
        if len(word) >= 3 and name.startswith(word):
            return number
    return _foreign_months().get(word) if len(word) >= 3 and numbers else None


@cache
def _foreign_months() -> dict[str, int]:
    months: dict[str, int] = {}
    for language in _LANGUAGES:
        info = importlib.import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, name in enumerate(_MONTHS.split(), 1):
            months |= dict.fromkeys(info[name], number)
    return months
