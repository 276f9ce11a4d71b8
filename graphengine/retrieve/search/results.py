"""What a search returns."""

from typing import Annotated

from pydantic import AfterValidator

from graphengine.model.base import Record
from graphengine.model.episodes import Role
from graphengine.model.facts import Fact
from graphengine.model.periods import Moment
from graphengine.model.rows import Rows


class Passage(Record):
    """The verbatim `text[start:end]` of an episode.

    `legs` are the ways in which it was found. `superseded_by` holds the ids of the episodes that
    ended a fact that it states, or replaced its document. `corrected_by` holds those that say it
    was never true.
    """

    episode_id: str
    space: str
    text: str
    at: Moment
    speaker: str
    role: Role
    start: int
    end: int
    score: float
    legs: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    corrected_by: tuple[str, ...] = ()


FactRows = Annotated[list[Fact], AfterValidator(lambda rows: Rows[Fact](rows))]
PassageRows = Annotated[list[Passage], AfterValidator(lambda rows: Rows[Passage](rows))]


class SearchResult(Record):
    """Facts and passages, each best first."""

    facts: FactRows
    passages: PassageRows
