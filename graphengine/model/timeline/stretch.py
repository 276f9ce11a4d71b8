"""The part of a long timeline that a write can change, so that only that part is run again.

A fence is an exclusive assertion that overlaps no other claim, and follows another such with a
different value. It opens a new interval and closes all others whatever came before, so the two
sides of a fence can be worked out apart.
"""

from itertools import pairwise
from typing import NamedTuple

from graphengine.model.periods import DAWN, DOOM
from graphengine.model.timeline.entries import Entry


class Stretch(NamedTuple):
    """The entries to run again, and the fence after them, which is there only to close them."""

    entries: list[Entry]
    closer: Entry | None = None


def stretch_around(entries: list[Entry], touched: tuple[int, int], margin: int) -> Stretch | None:
    """From a `SlotQuery(around=touched, margin=margin)`; `None` if that is too little to tell."""
    retractions = [entry for entry in entries if entry.claim.target]
    struck = {(entry.claim.target, entry.value) for entry in retractions}
    placed = sorted(
        ((entry.claim.reach, entry) for entry in entries if not entry.claim.target),
        key=lambda pair: pair[0],
    )
    earlier = [end for (_, end), _ in placed if end <= touched[0]]
    later = [start for (start, _), _ in placed if start >= touched[1]]
    # Beyond these, there may be claims that were not fetched.
    first = min(earlier) if len(earlier) >= margin else DAWN
    last = max(later) if len(later) >= margin else DOOM

    candidates: list[tuple[tuple[int, int], Entry] | None] = []
    covered = first
    for index, ((start, end), entry) in enumerate(placed):
        following = placed[index + 1][0][0] if index + 1 < len(placed) else last
        is_alone = covered <= start and end <= following
        is_untouched = end <= touched[0] or start >= touched[1]
        stands = struck.isdisjoint(entry.struck_as)
        is_firm = entry.asserts and entry.exclusive and stands and start > DAWN
        candidates.append(((start, end), entry) if is_alone and is_untouched and is_firm else None)
        covered = max(covered, end)

    fences = [
        (previous[0], *fence)
        for previous, fence in pairwise(candidates)
        if previous and fence and previous[1].value != fence[1].value
    ]
    left = max((reach[0] for _, reach, _ in fences if reach[1] <= touched[0]), default=DAWN)
    right, closer = next(
        ((reach[0], entry) for previous, reach, entry in fences if previous[0] >= touched[1]),
        (DOOM, None),
    )
    if (left == DAWN and first > DAWN) or (right == DOOM and last < DOOM):
        return None
    return Stretch([e for (start, _), e in placed if left <= start < right] + retractions, closer)
