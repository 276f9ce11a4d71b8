"""What the reader finds. This module is light: only `reading` loads the network."""

from typing import NamedTuple

Span = tuple[int, int]


class Turn(NamedTuple):
    speaker: str
    role: str
    text: str


class Mark(NamedTuple):
    """A place where a turn gives the question a value.

    `signs` are the chances of each of training/FORMAT.md's marks. `dating` gives, for each token of
    the turn, the chance that it is part of the time phrase for this value.
    """

    turn: int
    span: Span
    confidence: float
    signs: dict[str, float]
    dating: list[tuple[Span, float]]


class Marking(NamedTuple):
    """`coexists` is the chance that the question's values can hold side by side."""

    marks: list[Mark]
    coexists: float
