"""Where in valid time each entry takes effect."""

from bisect import bisect_left, insort
from datetime import datetime
from typing import get_args

from graphengine.model.periods import TICK, Precision
from graphengine.model.timeline.entries import Bound, Entry, Step, closing, opening

_COARSENESS = {precision: rank for rank, precision in enumerate(get_args(Precision))}


def _time(step: Step) -> datetime:
    return step.bound.time


def place(entries: list[Entry]) -> list[Step]:
    """The steps of entries that assert or end a value, in no order."""
    steps: list[Step] = []
    sightings: list[Step] = []
    dated: list[tuple[Bound, Entry]] = []
    for entry in entries:
        if entry.kind == "ends":
            steps.append(Step(opening(entry.end) if entry.end else Bound(entry.at), entry))
            if entry.end and entry.value is not None:
                end = closing(entry.end)
                sightings.append(Step(end._replace(time=end.time - TICK), entry))
        elif entry.start is None:
            sightings.append(Step(Bound(entry.at), entry))
        else:
            dated.append((opening(entry.start), entry))
            is_current = entry.end is None or entry.at < closing(entry.end).time
            if entry.kind == "holds" and opening(entry.start).time < entry.at and is_current:
                sightings.append(Step(Bound(entry.at), entry, is_second=True))
    sightings.sort(key=lambda step: (step.bound.time, step.entry.said))
    # Finer starts are placed first, because they count as sightings for coarser ones.
    for start, entry in sorted(dated, key=lambda pair: _COARSENESS[pair[0].precision]):
        insort(sightings, Step(_start_within(start, entry, sightings), entry), key=_time)
    return steps + [step for step in sightings if step.entry.kind != "ends"]


def _start_within(start: Bound, entry: Entry, sightings: list[Step]) -> Bound:
    """A coarse start falls after the last sighting of another value inside its unit."""
    assert entry.start is not None
    if start.precision == "instant":
        return start
    latest = min(closing(unit).time for unit in (entry.start, entry.end) if unit)
    # What was reported as done had happened by the time it was said.
    was_said_within = start.time <= entry.at < latest
    if was_said_within:
        latest = entry.at + TICK
    first, last = (bisect_left(sightings, time, key=_time) for time in (start.time, latest))
    finer: Bound | None = None
    for seen in reversed(sightings[first:last]):
        other = seen.entry
        if _COARSENESS[seen.bound.precision] >= _COARSENESS[start.precision]:
            continue
        if other.value == entry.value:
            finer = seen.bound if seen.bound.stated and other.asserts else finer
        elif entry.exclusive and other.exclusive and not (entry.is_range and other.is_range):
            if not was_said_within or seen.bound.time < entry.at:
                return finer or start._replace(time=min(seen.bound.time + TICK, latest - TICK))
            if other.said[:2] < entry.said[:2]:
                return finer or start._replace(time=entry.at)
    return finer or start
