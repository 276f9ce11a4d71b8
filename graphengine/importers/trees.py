"""Conversations that branch at each edit and retry."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime


def live_branch(
    parents: Mapping[str, str], times: Mapping[str, datetime | None], current: str
) -> list[str]:
    """The nodes from the root down to `current`, or without one, to the newest leaf."""
    if current not in parents:
        inner = set(parents.values())
        leaves = [key for key in parents if key not in inner] or list(parents)
        # Reversed, so that the last in the file wins a tie.
        current = max(reversed(leaves), key=lambda key: _age(times[key]), default="")
    branch: dict[str, None] = {}
    while current in parents and current not in branch:
        branch[current] = None
        current = parents[current]
    return list(reversed(branch))


def in_order(
    times: Sequence[datetime | None], started: datetime | None
) -> Iterator[datetime | None]:
    """A time for each message of a branch, never before that of the message that it answers."""
    latest = (times[0] if times else None) or started or next(filter(None, times), None)
    for moment in times:
        latest = max(latest, moment) if latest and moment else latest
        yield latest


def _age(moment: datetime | None) -> float:
    return moment.timestamp() if moment else float("-inf")
