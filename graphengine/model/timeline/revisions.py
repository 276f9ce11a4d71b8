"""Corrections and retractions: which claims were never true, and what stands in their place."""

from graphengine.model.claims import Claim
from graphengine.model.timeline.entries import Entry, Interval, opening
from graphengine.model.timeline.sweep import sweep


def revise(entries: list[Entry]) -> tuple[list[Entry], list[tuple[Claim, Claim]]]:
    """From entries in the order said: those that stand, and each struck claim with its cause."""
    state = _Revision([e for e in entries if e.kind != "retracts" and not e.claim.corrects])
    revisers = [e for e in entries if e.kind == "retracts" or e.claim.corrects]
    # Within an episode, "not Lisbon" comes before the "Porto" that takes Lisbon's place.
    for entry in sorted(
        revisers, key=lambda e: (*e.said[:2], e.claim.episode_id, e.kind != "retracts")
    ):
        if entry.kind != "retracts":
            state.correct(entry)
        elif entry.claim.target is None:
            state.retract(entry)
    targets = {(e.claim.target, e.value): e for e in reversed(revisers) if e.claim.target}
    for entry in list(state.standing.values()) if targets else ():
        for key in entry.struck_as:
            if key in targets:
                state.strike([entry], targets[key])
    return list(state.standing.values()), state.struck


def _is_announced(entry: Entry, by: Entry) -> bool:
    """Whether the entry's date was still to come when `by` was said."""
    unit = entry.end if entry.kind == "ends" else entry.start
    return unit is not None and opening(unit).time > by.claim.at


class _Revision:
    def __init__(self, entries: list[Entry]) -> None:
        self.standing = {entry.claim.id: entry for entry in entries}
        self.struck: list[tuple[Claim, Claim]] = []
        self._mistakes: dict[str, Interval] = {}

    def strike(self, entries: list[Entry], cause: Entry) -> None:
        for entry in entries:
            if self.standing.pop(entry.claim.id, None):
                self.struck.append((entry.claim, cause.claim))

    def retract(self, entry: Entry) -> None:
        earlier = self._before(entry)
        mistake = _last_said(earlier, entry.value)
        if mistake:
            self._mistakes[entry.claim.episode_id] = mistake
            self._strike_interval(mistake, entry)
        elif entry.value is not None:
            self.strike([one for one in earlier if one.value == entry.value], entry)

    def correct(self, entry: Entry) -> None:
        earlier = self._before(entry)
        same = [one for one in earlier if one.value == entry.value]
        self.standing[entry.claim.id] = entry
        if entry.kind == "ends":
            self.strike([one for one in same if one.kind == "ends"][-1:], entry)
            return
        mistake = self._mistakes.get(entry.claim.episode_id)
        if mistake is None:
            prefers_same = same and (entry.start or not entry.exclusive)
            mistake = _last_said(earlier, entry.value if prefers_same else None)
            if mistake is None:
                return
            if mistake.value != entry.value:
                self._strike_interval(mistake, entry)
            elif entry.start:
                misdated = [one for one in mistake.supports if one.start or one.kind != "holds"]
                self.strike(misdated + self._announced_with(mistake), entry)
            else:
                # "I am staying after all."
                self.strike(
                    [e for e in same if e.kind == "ends" and _is_announced(e, entry)], entry
                )
                return
        if entry.start is None:
            first = mistake.steps[0].entry
            self.standing[entry.claim.id] = first._replace(
                claim=entry.claim, value=entry.value, name=entry.name, end=entry.end or first.end
            )

    def _before(self, entry: Entry) -> list[Entry]:
        place = (*entry.said[:2], entry.claim.span)
        found = [e for e in self.standing.values() if (*e.said[:2], e.claim.span) < place]
        return sorted(found, key=lambda one: one.said)

    def _strike_interval(self, interval: Interval, cause: Entry) -> None:
        own = [step.entry for step in interval.steps]
        self.strike(own + self._announced_with(interval), cause)

    def _announced_with(self, interval: Interval) -> list[Entry]:
        """The ends announced along with a change, which fall with it."""
        first = interval.steps[0].entry
        if not (first.exclusive and _is_announced(first, first)):
            return []
        return [
            entry
            for entry in self.standing.values()
            if entry.kind == "ends" and entry.claim.episode_id == first.claim.episode_id
        ]


def _last_said(entries: list[Entry], value: str | None) -> Interval | None:
    """The interval, of that value or of any, that was asserted most recently."""
    return max(
        (one for one in sweep(entries) if value in (None, one.value)),
        key=lambda one: max((*e.said[:2], e.kind != "ends", e.claim.span) for e in one.supports),
        default=None,
    )
