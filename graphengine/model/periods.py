"""Stretches of time that remember how precisely they were given."""

from datetime import UTC, datetime, timedelta, timezone
from typing import Annotated, Literal, Self

from pydantic import AfterValidator

from graphengine.model.base import Record

Precision = Literal[
    "instant", "day", "week", "month", "quarter", "season", "year", "decade", "century"
]
TICK = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Open bounds, as microseconds: beyond years 1 and 9999, and inside a signed 64-bit integer.
DAWN, DOOM = -(2**62), 2**62


def micros(moment: datetime) -> int:
    """Microseconds since 1970, exactly."""
    return (moment - EPOCH) // TICK


def with_fixed_offset(moment: datetime) -> datetime:
    """The same time with a plain offset: times in one named zone would compare by wall clock."""
    offset = moment.utcoffset()
    if offset is None:
        raise ValueError("the time needs a time zone")
    if type(moment.tzinfo) is timezone:
        return moment
    return moment.replace(tzinfo=timezone(offset), fold=0)


Moment = Annotated[datetime, AfterValidator(with_fixed_offset)]


class Period(Record):
    """The half-open stretch `[start, end)`. A bound of `None` is open."""

    start: Moment | None = None
    end: Moment | None = None
    precision: Precision = "instant"

    @classmethod
    def instant(cls, moment: datetime) -> Self:
        """The one microsecond that starts at `moment`."""
        moment = with_fixed_offset(moment)
        return cls(start=moment, end=moment + TICK)

    @property
    def bounds(self) -> tuple[int, int]:
        """Start and end as microseconds since 1970, with huge numbers for open bounds."""
        return (
            DAWN if self.start is None else micros(self.start),
            DOOM if self.end is None else micros(self.end),
        )

    def overlaps(self, start: datetime | None, end: datetime | None) -> bool:
        """Whether it shares any time with `[start, end)`."""
        return (start is None or self.end is None or start < self.end) and (
            end is None or self.start is None or self.start < end
        )

    def until(self, moment: datetime) -> Self:
        """Cut short at `moment` if it lies inside: "sold it today" is over once it is said."""
        if self.overlaps(moment, moment + TICK):
            return self.model_copy(update={"end": with_fixed_offset(moment)})
        return self


def iso_at_precision(moment: datetime, precision: Precision) -> str:
    """The time as ISO 8601 in its own offset, with no more digits than are known."""
    if precision == "instant":
        return moment.isoformat()
    length = {"day": 10, "week": 10, "month": 7, "quarter": 7, "season": 7}.get(precision, 4)
    return moment.date().isoformat()[:length]
