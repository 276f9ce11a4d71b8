"""Calendar arithmetic on wall-clock time. A zone is applied last, so days survive DST."""

from calendar import monthrange
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from graphengine.model.periods import TICK, Period, Precision

DAY = timedelta(days=1)
MONTHS_IN = {
    "month": 1,
    "quarter": 3,
    "season": 3,
    "half": 6,
    "year": 12,
    "decade": 120,
    "century": 1200,
}
SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
PRECISION_OF: dict[str, Precision] = {
    "day": "day",
    "week": "week",
    "month": "month",
    "quarter": "quarter",
    "season": "season",
    "half": "season",
    "year": "year",
    "decade": "decade",
    "century": "century",
}
# Where each part lies in its whole, as fractions.
PARTS = {
    "start": (0, 1 / 6),
    "early": (0, 1 / 3),
    "mid": (1 / 3, 2 / 3),
    "late": (2 / 3, 1),
    "end": (5 / 6, 1),
}


class Stretch(NamedTuple):
    """A closed period in naive wall-clock time."""

    start: datetime
    end: datetime
    precision: Precision

    def in_zone(self, zone: tzinfo | None) -> Period:
        start = self.start.replace(tzinfo=zone)
        if self.precision == "instant":
            return Period.instant(start)
        return Period(start=start, end=self.end.replace(tzinfo=zone), precision=self.precision)

    def neighbour(self, step: int) -> "Stretch":
        """The unit just after (1) or just before (-1) this stretch."""
        if self.precision == "instant":
            return instant(self.start + step * TICK)
        edge = self.end if step > 0 else self.start
        start, end = sorted((edge, shift(edge, step, self.precision)))
        return Stretch(start, end, self.precision)

    def part(self, name: str) -> "Stretch":
        """Its start, middle or end, in whole days, months or years. The precision is unchanged."""
        days = (self.end - self.start).days
        if days < 3:
            return self
        unit, size = (
            ("day", 1) if days < 200 else ("month", 30.4) if days < 999 else ("year", 365.25)
        )
        count = round(days / size)
        start, end = (round(count * fraction) for fraction in PARTS[name])
        start = min(start, count - 1)
        return Stretch(
            shift(self.start, start, unit),
            shift(self.start, max(end, start + 1), unit),
            self.precision,
        )


def instant(moment: datetime) -> Stretch:
    return Stretch(moment, moment + TICK, "instant")


def shift(moment: datetime, count: float, unit: str) -> datetime:
    """So many units later. The 31st of a month moves to the last day of a shorter one."""
    if unit in SECONDS_IN:
        return moment + timedelta(seconds=count * SECONDS_IN[unit])
    months, fraction = divmod(count * MONTHS_IN[unit], 1)
    year, month = divmod(moment.year * 12 + moment.month - 1 + int(months), 12)
    day = min(moment.day, monthrange(year, month + 1)[1])
    return moment.replace(year=year, month=month + 1, day=day) + round(fraction * 30) * DAY


def starting(start: datetime, unit: str) -> Stretch:
    """One unit of time from `start`."""
    try:
        end = shift(start, 1, unit)
    except (ValueError, OverflowError):
        end = datetime.max
    return Stretch(start, end, PRECISION_OF[unit])


def containing(moment: datetime, unit: str) -> Stretch:
    """The calendar unit around a moment. Weeks start on Monday, and seasons in December."""
    if unit not in PRECISION_OF:
        return instant(moment)
    day = datetime(moment.year, moment.month, moment.day)
    if unit in SECONDS_IN:
        return starting(day - day.weekday() * DAY if unit == "week" else day, unit)
    months = moment.year * 12 + moment.month - (unit != "season")
    return starting(shift(day.replace(day=1), -(months % MONTHS_IN[unit]), "month"), unit)


def day_of(year: int, month: int, day: int) -> Stretch:
    return starting(datetime(year, month, day), "day")


def nth_weekday(whole: Stretch, weekday: int, nth: int) -> Stretch:
    """The first (1), second (2) or last (-1) such weekday of a stretch. Monday is 0."""
    start = whole.start if nth > 0 else whole.end
    days = (weekday - start.weekday()) % 7 + 7 * (nth - (nth > 0))
    return starting(start + days * DAY, "day")
