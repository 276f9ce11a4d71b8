"""What the timeline function takes and gives."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Self

from graphengine.model.base import digest
from graphengine.model.claims import Claim, ClaimKind
from graphengine.model.periods import Period, Precision


class Entry(NamedTuple):
    """A claim in one slot. `value` is the entity on its other side, or `None` for "whatever holds".

    The kind and times start as the claim's own; a correction takes over those of the mistake.
    """

    claim: Claim
    value: str | None
    name: str
    exclusive: bool
    kind: ClaimKind
    start: Period | None
    end: Period | None
    at: datetime

    @classmethod
    def of(cls, claim: Claim, value: str | None, name: str, one_at_a_time: bool) -> Self:
        kind, start, end = claim.kind, claim.start, claim.end
        if kind in ("during", "happened") and start:
            end = end or start
        elif kind == "happened":
            start = end
        elif kind != "retracts" and not start:
            is_over = end is not None and end.end is not None and end.end <= claim.at
            kind = "ends" if kind == "during" or is_over else kind
        exclusive = one_at_a_time if claim.exclusive is None else claim.exclusive
        return cls(claim, value, name, exclusive and kind != "happened", kind, start, end, claim.at)

    @property
    def said(self) -> tuple[datetime, int, str, str]:
        """Which of two statements is the later."""
        return self.claim.at, self.claim.seq, self.name, self.claim.id

    @property
    def struck_as(self) -> tuple[tuple[str, str | None], ...]:
        """The (`target`, `value`) of each retraction that would strike it."""
        return (self.claim.episode_id, self.value), (self.claim.id, self.value)

    @property
    def asserts(self) -> bool:
        return self.kind in ("starts", "holds", "during")

    @property
    def is_range(self) -> bool:
        return self.asserts and self.start is not None and self.end is not None


class Bound(NamedTuple):
    time: datetime
    precision: Precision = "instant"
    stated: bool = False


class Step(NamedTuple):
    """An entry's effect at one time. "Since 2019" has two: its start, and a sighting when said."""

    bound: Bound
    entry: Entry
    is_second: bool = False

    @property
    def id(self) -> str:
        return step_ids(self.entry.claim)[-1 if self.is_second else 0]


def step_ids(claim: Claim) -> list[str]:
    """The ids that a fact could take from this claim."""
    if claim.corrects or (claim.kind == "holds" and claim.start):
        return [claim.id, digest(claim.id, "seen")]
    return [claim.id]


@dataclass(eq=False)
class Interval:
    """`steps` are the statements about this value; `ended_by` may be about its successor."""

    value: str
    start: Bound | None
    end: Bound | None = None
    steps: list[Step] = field(default_factory=list)
    ended_by: list[Entry] = field(default_factory=list)
    outranked: list[Entry] = field(default_factory=list)

    @property
    def id(self) -> str:
        """From the statement that arrived first, so that later news never changes it."""
        return min(
            self.steps,
            key=lambda step: (step.entry.claim.arrived_at, step.entry.claim.id, step.is_second),
        ).id

    @property
    def supports(self) -> list[Entry]:
        """The statements that it held. If only its end was ever told, that is the evidence."""
        entries = [step.entry for step in self.steps]
        held = [one for one in entries if one.kind != "ends" or one.claim.kind != "ends"]
        return held or entries

    @property
    def is_event(self) -> bool:
        return self.steps[0].entry.kind == "happened"


class Timeline(NamedTuple):
    """`struck` pairs each claim that was never true with the claim that says so."""

    intervals: list[Interval]
    struck: list[tuple[Claim, Claim]]


def opening(unit: Period) -> Bound:
    assert unit.start is not None
    return Bound(unit.start, unit.precision, stated=True)


def closing(unit: Period) -> Bound:
    assert unit.end is not None
    return Bound(unit.end, unit.precision, stated=True)
