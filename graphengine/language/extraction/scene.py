"""What is known while one episode is read, and the statements made so far."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphengine.language.extraction.things import Thing
from graphengine.model.claims import ClaimKind, Mention, Statement
from graphengine.model.episodes import Episode
from graphengine.model.names import plain_name
from graphengine.model.ontology import Ontology
from graphengine.model.periods import Period

# How many of an episode's latest statements a later sentence can refer back to.
_RECALL = 40
# The subject of a clause that could not be resolved.
NOBODY = Thing("")


class Dating(NamedTuple):
    kind: ClaimKind
    start: Period | None = None
    end: Period | None = None


@dataclass(slots=True)
class Scene:
    """`earlier` gives the scenes of the episodes before, newest first, and is called on need.

    `people` are those whom "he" or "she" could mean next, `focus` what "it" could, and `site`
    what "there" could. `relatives` holds the names that go with "my sister" and the like.
    """

    episode: Episode
    ontology: Ontology
    earlier: Callable[[], Sequence["Scene"]]
    custom: frozenset[str]
    statements: list[Statement] = field(default_factory=list)
    title: Thing | None = None
    people: list[Thing] = field(default_factory=list)
    focus: Thing | None = None
    site: Thing | None = None
    relatives: dict[tuple[str, str], list[Thing]] = field(default_factory=dict)
    # A document that tells of many past years. Its "on 4 May" is not this year's.
    is_chronicle: bool = False
    # The sentence in hand.
    span: tuple[int, int] = (0, 0)
    sentence: str = ""
    terms: frozenset[str] = frozenset()
    borrowed: bool = False
    is_history: bool = False
    last_subject: Thing | None = None

    @property
    def speaker(self) -> Thing | None:
        """Who "I" is. In a document, a tool's output or pasted text, nobody knows."""
        if self.borrowed or self.episode.role != "user":
            return None
        return Thing.of(Mention.of_speaker(self.episode))

    @property
    def recent(self) -> list[Statement]:
        return self.statements[-_RECALL:]

    def say(
        self,
        subject: Thing | None,
        relation: str,
        object_: Thing | None,
        dating: Dating,
        *,
        exclusive: bool | None = None,
        corrects: bool = False,
    ) -> None:
        """Adds a statement, in the ontology's own name and direction."""
        name, flipped = self.ontology.resolve(relation)
        if flipped:
            subject, object_ = object_, subject
        known = self.ontology[name]
        if name in self.ontology:
            exclusive = False if exclusive is False else None
        sides = [side for side in (subject, object_) if side]
        if subject and object_ and plain_name(subject.name) == plain_name(object_.name):
            return
        statement = Statement(
            subject=subject.mention(known.subject_type) if subject else None,
            relation=name,
            object=object_.mention(known.object_type) if object_ else None,
            kind=dating.kind,
            start=dating.start,
            end=dating.end,
            exclusive=exclusive if dating.kind in ("starts", "holds", "during") else None,
            corrects=corrects,
            span=self.span,
            relies_on=tuple(dict.fromkeys(id_ for side in sides for id_ in side.relies_on)),
        )
        if not any(said.span == self.span and said == statement for said in self.recent):
            self.statements.append(statement)

    def recalled(self) -> Iterator[tuple[Statement, tuple[str, ...]]]:
        """Recent statements, newest first, each with the episodes that using it would rely on."""
        for statement in reversed(self.recent):
            yield statement, statement.relies_on
        for scene in self.earlier():
            for statement in reversed(scene.recent):
                yield statement, (scene.episode.id,)

    def from_earlier(self, thing: Thing) -> Thing:
        """One of this scene's things, as a later episode uses it."""
        return replace(thing, relies_on=(self.episode.id,))
