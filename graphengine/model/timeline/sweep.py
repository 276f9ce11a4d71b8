"""One pass through valid time that turns standing entries into intervals."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from graphengine.model.periods import DAWN, TICK, micros
from graphengine.model.timeline.entries import Bound, Entry, Interval, Step, closing, opening
from graphengine.model.timeline.placing import place


def sweep(entries: list[Entry]) -> list[Interval]:
    """The intervals, by start and then by the value's name."""
    state = _Sweep()
    steps = place([entry for entry in entries if entry.kind != "happened"])
    steps.sort(key=lambda step: (step.bound.time, step.entry.said, step.is_second))
    for _, together in groupby(steps, key=lambda step: step.bound.time):
        state.advance(list(together))
    intervals = state.finish() + _events([e for e in entries if e.kind == "happened"])
    return sorted(
        intervals,
        key=lambda one: (_start_of(one), one.steps[0].entry.name, one.steps[0].id),
    )


def _start_of(interval: Interval) -> int:
    return micros(interval.start.time) if interval.start else DAWN


def _end_of(entry: Entry) -> Bound:
    return closing(entry.end) if entry.end else Bound(entry.at)


def _earliest_end(entry: Entry) -> datetime:
    return opening(entry.end).time if entry.end else entry.at


def _is_better_end(new: Entry, old: Entry) -> bool:
    """Of two stated ends, ranges take the later; otherwise the finer, or else the last said."""
    (start, end), (old_start, old_end) = ((_earliest_end(e), _end_of(e).time) for e in (new, old))
    if new.is_range and old.is_range:
        return end > old_end
    is_inside = old_start <= start and end <= old_end
    is_around = start <= old_start and old_end <= end
    return new.said > old.said if is_inside == is_around else is_inside


@dataclass
class _Ending:
    """An "ends" entry, which may still meet a value that is first seen inside its unit."""

    step: Step
    could_stand_alone: bool
    is_used: bool = False

    def catches(self, step: Step) -> bool:
        ending, time = self.step.entry, step.bound.time
        was_said_before = step.entry.said[:2] < ending.said[:2]
        if time >= _end_of(ending).time:
            return time == _end_of(ending).time and not step.bound.stated and was_said_before
        if ending.value is not None:
            return not self.is_used
        is_fine = self.step.bound.precision in ("instant", "day")
        return was_said_before and (is_fine or not step.bound.stated)


class _Sweep:
    def __init__(self) -> None:
        self._intervals: list[Interval] = []
        self._open: dict[str, Interval] = {}
        self._past: dict[str, list[Interval]] = {}
        self._limits: dict[Interval, Entry] = {}
        self._endings: dict[str | None, _Ending] = {}
        self._all_endings: list[_Ending] = []
        self._first_exclusive: Step | None = None

    def advance(self, steps: list[Step]) -> None:
        """Take the steps of one moment: ends first, then the starts that win their ties."""
        rivals = [step.entry for step in steps if step.entry.asserts and step.entry.exclusive]
        for step in steps:
            if not step.entry.asserts:
                self._end(step)
        losers = [
            entry
            for entry in rivals
            if entry.value != rivals[-1].value and not (entry.is_range and rivals[-1].is_range)
        ]
        for step in steps:
            if step.entry.asserts and step.entry not in losers:
                interval = self._assert(step)
                if losers and step.entry is rivals[-1]:
                    interval.outranked += losers

    def finish(self) -> list[Interval]:
        for interval in list(self._open.values()):
            if interval in self._limits:
                self._close(interval, _end_of(self._limits[interval]))
        for ending in self._all_endings:
            if not ending.is_used and ending.step.entry.value is not None:
                self._stand_alone(ending, ending.step.entry.value)
        return [
            one
            for one in self._intervals
            if not (one.start and one.end) or one.start.time < one.end.time
        ]

    def _current(self, value: str, time: datetime) -> Interval | None:
        """The value's interval, unless its stated end has come."""
        interval = self._open.get(value)
        limit = self._limits.get(interval) if interval else None
        if interval and limit and _end_of(limit).time <= time:
            self._close(interval, _end_of(limit))
            return None
        return interval

    def _close(self, interval: Interval, end: Bound, successor: Entry | None = None) -> None:
        del self._open[interval.value]
        interval.end = end
        limit = self._limits.get(interval)
        if limit and _earliest_end(limit) <= end.time:
            interval.ended_by.append(limit)
        if successor:
            interval.ended_by.append(successor)

    def _limit(self, interval: Interval, entry: Entry) -> None:
        if interval not in self._limits or _is_better_end(entry, self._limits[interval]):
            self._limits[interval] = entry

    def _apply(self, ending: _Ending, interval: Interval) -> None:
        self._limit(interval, ending.step.entry)
        if ending.step.entry.value is not None and not ending.is_used:
            interval.steps.append(ending.step)
        ending.is_used = True

    def _end(self, step: Step) -> None:
        entry = step.entry
        ending = _Ending(step, self._first_exclusive is None and entry.value not in self._past)
        for value in list(self._open) if entry.value is None else [entry.value]:
            interval = self._current(value, step.bound.time - TICK)
            # "I quit and joined Norde" must not end Norde.
            if interval and (
                entry.value is not None
                or interval.steps[0].entry.claim.episode_id != entry.claim.episode_id
            ):
                self._apply(ending, interval)
        self._endings[entry.value] = ending
        self._all_endings.append(ending)

    def _assert(self, step: Step) -> Interval:
        entry, value = step.entry, step.entry.value
        assert value is not None
        if entry.exclusive:
            self._first_exclusive = self._first_exclusive or step
            for other in [other for other in self._open if other != value]:
                self._displace(other, step)
        interval = self._current(value, step.bound.time)
        limit = self._limits.get(interval) if interval else None
        is_restart = limit and limit.kind == "ends" and entry.kind == "starts"
        if interval and is_restart and interval.start and interval.start.time < step.bound.time:
            self._close(interval, step.bound)
            interval = None
        if interval is None:
            interval = self._open[value] = Interval(value, step.bound)
            self._past.setdefault(value, []).append(interval)
            self._intervals.append(interval)
        elif interval.start and interval.start.time == step.bound.time and step.bound.stated:
            interval.start = step.bound
        is_new = not interval.steps
        interval.steps.append(step)
        if entry.end:
            self._limit(interval, entry)
        for ending in (self._endings.get(value), self._endings.get(None)):
            if is_new and ending and ending.catches(step):
                self._apply(ending, interval)
        return interval

    def _displace(self, value: str, step: Step) -> None:
        interval = self._current(value, step.bound.time)
        if interval is None or any(s.entry.claim.exclusive is False for s in interval.steps):
            return
        limit = self._limits.get(interval)
        if limit and limit.is_range and step.entry.is_range:
            would_vanish = interval.start and interval.start.time == step.bound.time
            if step.bound.time < _earliest_end(limit) or would_vanish:
                return
        self._close(interval, step.bound, step.entry)

    def _stand_alone(self, ending: _Ending, value: str) -> None:
        """An end with nothing to close still shows that the value held, since we know not when."""
        entry, end = ending.step.entry, _end_of(ending.step.entry)
        # Later intervals must not matter, or a rerun of this stretch alone would differ.
        past = self._past.setdefault(value, [])
        if begun := bisect_left(past, micros(end.time), key=_start_of):
            known = past[begun - 1]
            is_same_end = known.end and _earliest_end(entry) <= known.end.time <= end.time
            if entry.claim.is_undated_past or is_same_end:
                known.steps.append(ending.step)
            return
        if not (ending.could_stand_alone or entry.claim.is_undated_past):
            return
        interval = Interval(value, None, end, [ending.step], [entry])
        past.insert(0, interval)
        successor = self._first_exclusive
        if entry.exclusive and successor and successor.bound.time < end.time:
            interval.end = successor.bound
            interval.ended_by.append(successor.entry)
        self._intervals.append(interval)


def _events(entries: list[Entry]) -> list[Interval]:
    """Reports of one event, one dated inside the other, make one interval with the finer date."""
    timed = [
        (opening(e.start), closing(e.end), e)
        if e.start and e.end
        else (Bound(e.at), Bound(e.at + TICK), e)
        for e in entries
    ]
    timed.sort(key=lambda event: (event[1].time - event[0].time, event[0].time, event[2].said))
    events: dict[str | None, list[Interval]] = {}
    for start, end, entry in timed:
        for event in events.setdefault(entry.value, []):
            assert event.start and event.end
            if start.time <= event.start.time and event.end.time <= end.time:
                event.steps.append(Step(start, entry))
                break
        else:
            assert entry.value is not None
            events[entry.value].append(Interval(entry.value, start, end, [Step(start, entry)]))
    return [event for group in events.values() for event in group]
