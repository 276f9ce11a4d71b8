"""Times as callers give them: datetimes, dates, ISO strings and phrases."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo

from graphengine.errors import InputError
from graphengine.language.times.dates import is_ambiguous
from graphengine.language.times.find import scan
from graphengine.language.times.stretches import containing, day_of, starting
from graphengine.language.times.words import MONTHS
from graphengine.model.periods import Period

ISO_DATE = re.compile(r"([0-9]{4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?")
ISO_TIME = re.compile(r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}[Tt ][0-9]{2}")
NUMERIC_DATE = re.compile(r"(?<![0-9/-])([0-9]{1,2}) ?[/-] ?([0-9]{1,2}) ?[/-] ?[0-9]{2}")
EXAMPLES = "Give a time such as '2025-03-04', '2025-03-04T10:00Z', '2019' or 'last March'."
LONGEST = 200
# Trying all of dateparser's 200 languages takes seconds, and reads nonsense as dates.
LANGUAGES = ["de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "tr", "ru", "uk", "zh", "ja"]


def find_period(text: str, *, now: datetime | date | str | None = None) -> Period | None:
    """The period of the first time phrase in a text, or `None`.

    `.start` and the exclusive `.end` are in `now`'s zone, and `None` where the period is open.
    A `now` with no zone is in UTC, and the default is the present moment.
    """
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {type(text).__name__}.")
    moment = datetime.now(UTC)
    if isinstance(now, datetime) and now.utcoffset() is not None:
        moment = now
    elif now is not None:
        period = parse_time(now, now=moment)
        if period.start is None:
            raise InputError(f"`now` has no start: {now!r}. {EXAMPLES}")
        moment = period.start
    return next((phrase.period for phrase in scan(text, moment, exact=True)), None)


def parse_time(value: datetime | date | str, *, now: datetime) -> Period:
    """A time argument as a period. One with no zone is in `now`'s, and "March" looks back."""
    zone = now.tzinfo or UTC
    try:
        if isinstance(value, datetime):
            return _instant(value, zone)
        if isinstance(value, date):
            return day_of(value.year, value.month, value.day).in_zone(zone)
        if not isinstance(value, str):
            raise InputError(f"A time cannot be of type {type(value).__name__}. {EXAMPLES}")
        text = value.strip()
        period = _iso(text, zone) or _phrase(text, now.replace(tzinfo=zone))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"{_shown(value)} is not on the calendar ({error}). {EXAMPLES}") from None
    if period is None:
        raise InputError(f"Cannot read {_shown(value)} as a time. {EXAMPLES}")
    return period


def _shown(value: object) -> str:
    return repr(str(value)[:60])


def _instant(moment: datetime, zone: tzinfo) -> Period:
    return Period.instant(moment.replace(tzinfo=zone) if moment.utcoffset() is None else moment)


def _iso(text: str, zone: tzinfo) -> Period | None:
    if match := ISO_DATE.fullmatch(text):
        year, month, day = match.groups()
        start = datetime(int(year), int(month or 1), int(day or 1))
        return starting(start, "day" if day else "month" if month else "year").in_zone(zone)
    if ISO_TIME.match(text):
        # What is not ISO may still be a phrase, as "2025-03-04 10:30 pm" is.
        with suppress(ValueError):
            return _instant(datetime.fromisoformat(text.upper()), zone)
    return None


def _phrase(text: str, now: datetime) -> Period | None:
    if not text or len(text) > LONGEST:
        return None
    if text.lower() in ("now", "right now"):
        return Period.instant(now)
    numeric = NUMERIC_DATE.search(text)
    if numeric and is_ambiguous(*map(int, numeric.groups())):
        raise InputError(
            f"{_shown(text)} could have the day or the month first. "
            "Write it as year-month-day, such as '2024-02-01', or name the month."
        )
    text = text.removesuffix(".")
    phrase = next(scan(text, now, "past"), None)
    if phrase is None or phrase.span != (0, len(text)):
        return _foreign(text, now)
    # "As of March" is an argument's own wording for March.
    if phrase.first and text.lower().startswith(("as of ", "as at ")):
        return phrase.first
    return phrase.period


def _foreign(text: str, now: datetime) -> Period | None:
    """A date with a year and a month name in another language, such as "4. März 2025"."""
    english = {"and", "or", "to", "of", *MONTHS}
    names = set(re.findall(r"[^\W\d_]+", text.lower()))
    if not names or names & english or not re.search(r"(?<!\d)\d{4}(?!\d)", text):
        return None
    from dateparser.date import DateDataParser

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
        "RETURN_TIME_AS_PERIOD": True,
    }
    found = DateDataParser(languages=LANGUAGES, settings=settings).get_date_data(text)
    if found.date_obj is None:
        return None
    if found.period == "time":
        return _instant(found.date_obj, now.tzinfo or UTC)
    return containing(found.date_obj, found.period).in_zone(now.tzinfo)
