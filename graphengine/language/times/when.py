"""What a phrase means before it is resolved: a function of the present moment and the tense."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from typing import NamedTuple

from graphengine.language.times.phrase import Tense
from graphengine.language.times.stretches import DAY, Stretch, containing, shift

# A present-tense clause looks forward, unless the past occurrence is this many times nearer.
FORWARD_BIAS = 3


class Clock(NamedTuple):
    """`now` is naive wall-clock time in `zone`. With `exact`, "in two months" is a single day."""

    now: datetime
    zone: tzinfo | None
    tense: Tense
    exact: bool = False

    def facing(self, tense: Tense) -> "Clock":
        return self._replace(tense=tense)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def shifted(self, count: float, unit: str) -> datetime:
        """Hours are counted as they pass, and longer units on the calendar."""
        if unit in ("second", "minute", "hour"):
            return self.local(
                shift(self.now.replace(tzinfo=self.zone).astimezone(UTC), count, unit)
            )
        return shift(self.now, count, unit)


class Cycle(NamedTuple):
    """Something that comes once a `unit`. `within` finds it, given the start of one such unit."""

    unit: str
    within: Callable[[datetime], Stretch]

    def near(self, moment: datetime) -> tuple[Stretch, ...]:
        return _occurrences(self, moment)

    def last(self, moment: datetime, *, ended: bool = False) -> Stretch:
        """The latest that has begun, or that has ended."""
        return max(one for one in self.near(moment) if (one.end if ended else one.start) <= moment)

    def next(self, moment: datetime, *, unbegun: bool = False) -> Stretch:
        """The earliest that has not ended, or that has not begun."""
        return min(one for one in self.near(moment) if (one.start if unbegun else one.end) > moment)

    def by_tense(self, clock: Clock) -> Stretch:
        now = clock.now
        past, future = self.last(now), self.next(now)
        if clock.tense == "present":
            recent = (now - past.end) * FORWARD_BIAS < future.start - now
            return past if recent and self.unit != "week" else future
        # On a Monday, people call that day "today", so "Monday" is another one.
        if past == future and self.unit == "week" and past.end - past.start == DAY:
            past, future = self.last(now, ended=True), self.next(now, unbegun=True)
        return past if clock.tense == "past" else future

    def this(self, clock: Clock) -> Stretch:
        """The one in this week or year, unless the tense points to another that is near."""
        current = containing(clock.now, self.unit)
        pointed = self.last(clock.now) if clock.tense == "past" else self.next(clock.now)
        gap = max(pointed.start - clock.now, clock.now - pointed.end)
        if self.unit == "week" or gap < (current.end - current.start) / 2:
            return pointed
        return self.within(current.start)


@lru_cache(maxsize=1024)
def _occurrences(cycle: Cycle, moment: datetime, reach: int = 2) -> tuple[Stretch, ...]:
    base = containing(moment, cycle.unit).start
    found = []
    for step in range(-reach, reach + 1):
        with suppress(ValueError, OverflowError):
            found.append(cycle.within(shift(base, step, cycle.unit)))
    # 29 February can be eight years away.
    return tuple(found) if len(found) > 2 or reach > 2 else _occurrences(cycle, moment, 9)


class When(NamedTuple):
    """One unit of time. It has a `cycle` if it does not say which year, month or week."""

    resolve: Callable[[Clock], Stretch]
    cycle: Cycle | None = None

    def map(self, change: Callable[[Stretch], Stretch]) -> "When":
        cycle = self.cycle
        return When(
            lambda clock: change(self.resolve(clock)),
            cycle and Cycle(cycle.unit, lambda start: change(cycle.within(start))),
        )

    def inside(self, whole: "When") -> "When | None":
        """This day or month in a named week or year, as in "March last year"."""
        cycle = self.cycle
        if cycle is None:
            return None
        return whole.map(lambda stretch: cycle.within(containing(stretch.start, cycle.unit).start))


def fixed(make: Callable[..., Stretch], *arguments: object) -> When | None:
    """A time that is the same whenever it is said, or `None` if the calendar has no such time."""
    try:
        stretch = make(*arguments)
    except (ValueError, OverflowError):
        return None
    return When(lambda _: stretch)


def every(unit: str, within: Callable[[datetime], Stretch]) -> When:
    cycle = Cycle(unit, within)
    return When(cycle.by_tense, cycle)


def units_away(count: float, unit: str) -> When:
    """The calendar unit that lies so many units from now."""
    return When(lambda clock: containing(clock.shifted(count, unit), unit))
