"""The pure function from the claims of one slot to its intervals. No I/O, clock or model."""

from collections.abc import Iterable

from graphengine.model.timeline.entries import Bound, Entry, Interval, Timeline
from graphengine.model.timeline.revisions import revise
from graphengine.model.timeline.sweep import sweep

__all__ = ["Bound", "Entry", "Interval", "Timeline", "timeline"]


def timeline(entries: Iterable[Entry]) -> Timeline:
    """The same entries, in any order, give the same timeline."""
    standing, struck = revise(sorted(entries, key=lambda entry: entry.said))
    return Timeline(sweep(standing), struck)
