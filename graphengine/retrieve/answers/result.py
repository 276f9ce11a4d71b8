"""What `ask` returns."""

from pydantic import Field

from graphengine.model.base import Record
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.model.rows import Rows
from graphengine.retrieve.search.results import FactRows, Passage, PassageRows


class Answer(Record):
    """`values` is empty when nothing is known, and `text` then says why.

    `facts` are the graph's facts behind the values, and `passages` the words that they rest on.
    `period` is the valid time that the question was taken to be about.
    """

    values: list[str]
    text: str
    facts: FactRows = Field(default_factory=Rows[Fact])
    passages: PassageRows = Field(default_factory=Rows[Passage])
    period: Period | None = None

    def __str__(self) -> str:
        return self.text
