"""The stages that a user can swap."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from graphengine.model.claims import Statement
from graphengine.model.episodes import Episode
from graphengine.model.ontology import Ontology

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

CONTEXT_EPISODES = 4


class Reading(NamedTuple):
    """An episode to extract from, with up to four before it in its thread, oldest first."""

    episode: Episode
    before: Sequence[Episode] = ()


class Extractor(Protocol):
    """Proposes statements. What supersedes what is decided later, by the timeline function.

    If it has a `load()` method, that is called first, and the time it takes counts against no
    `wait`. If it has a `usage` mapping of counts, `status()` shows it.
    """

    @property
    def name(self) -> str:
        """Its name and version, which is stored with each claim."""

    def extract(self, readings: Sequence[Reading], ontology: Ontology) -> list[list[Statement]]:
        """One list for each reading, which must depend on that reading and the ontology alone."""


class Embedder(Protocol):
    """Turns texts into vectors. It may have a `load()` method, as an extractor may."""

    @property
    def name(self) -> str:
        """Stored with the space. Vectors are compared only with others of the same name."""

    def embed(self, texts: Sequence[str]) -> "ArrayLike":
        """One row for each text."""
