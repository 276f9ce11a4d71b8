"""Claims: the single things that an episode says."""

from datetime import datetime
from functools import lru_cache
from typing import Literal, Self

from pydantic import model_validator

from graphengine.model.base import Record, Versioned, digest
from graphengine.model.episodes import Episode
from graphengine.model.periods import DAWN, DOOM, Moment, Period, micros

ClaimKind = Literal["starts", "holds", "ends", "during", "happened", "retracts"]
# Claims in these two relations link or part names. They make no facts.
SAME_AS, DISTINCT_FROM = "same_as", "distinct_from"
# The `extractor` of claims that a caller made outright.
BY_ADD_FACT, BY_MERGE, BY_RETRACT = "add_fact", "merge", "retract"

_mention_id = lru_cache(maxsize=1 << 16)(digest)


class Mention(Record):
    """A name as an episode uses it. Links decide which entity it means.

    `type` is "person", "organisation", "place", "value" (an amount, date or status), another word,
    or "" if unknown. `key` is the caller's own id for the entity. A `loose` name came from running
    text, so it may be the short form or acronym of a longer one.
    """

    name: str
    type: str = ""
    key: str | None = None
    loose: bool = False

    @property
    def id(self) -> str:
        return _mention_id(self.name, self.type, self.key, self.loose)

    @classmethod
    def of_speaker(cls, episode: Episode) -> Self:
        """Who "I" is in the episode."""
        return cls(name=episode.speaker, type="person", key=episode.speaker_id)


class Statement(Record):
    """A claim as an extractor proposes it.

    `start` and `end` are the stated units of time in which it begins and stops ("2019" is that
    whole year), or `None` if the text gives none:

    - starts: it begins in `start`, or else when said. It may have an `end`.
    - holds: it is true when said, perhaps since `start` or until `end`.
    - ends: it stops in `end`, or else when said.
    - during: it held from `start` through `end`. With neither, at some earlier time ("used to").
    - happened: an event that fills `start` (through `end`), or else the moment when it was said.
    - retracts: it was never true, or has been called off.

    In "ends" and "retracts", the value's side may be `None`: whatever holds, or was said last.
    `corrects` puts this value in place of a mistaken one, whose dates it takes unless it has its
    own. `exclusive` overrides the relation: `True` closes other values ("the X of Y is Z"), and
    `False` stands beside them ("I also work at"). `span` is the source text's place in the episode,
    `relies_on` the earlier episodes needed to understand it, and `author` whose words they are,
    if not the speaker's.
    """

    subject: Mention | None
    relation: str
    object: Mention | None
    kind: ClaimKind = "holds"
    start: Period | None = None
    end: Period | None = None
    exclusive: bool | None = None
    corrects: bool = False
    span: tuple[int, int] = (0, 0)
    relies_on: tuple[str, ...] = ()
    author: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        named = len(self.mentions)
        if named < (1 if self.kind in ("ends", "retracts") else 2):
            raise ValueError(f"a '{self.kind}' statement needs a subject and an object")
        if any(unit and None in (unit.start, unit.end) for unit in (self.start, self.end)):
            raise ValueError("start and end are closed units of time; leave out an unknown one")
        if self.start and self.end and self.end.bounds[1] <= self.start.bounds[0]:
            raise ValueError("the end is before the start")
        return self

    @property
    def mentions(self) -> list[Mention]:
        return [mention for mention in (self.subject, self.object) if mention]


class Claim(Statement, Versioned):
    """A stored statement, with what it needs of its episode. (`id`, `recorded_at`) is its key.

    `arrived_at` is the episode's system time. A retraction with a `target` strikes only what that
    episode, or that one claim, said.
    """

    id: str
    episode_id: str
    at: Moment
    seq: int = 0
    arrived_at: datetime
    extractor: str = ""
    target: str | None = None

    @classmethod
    def of(
        cls,
        statement: Statement,
        episode: Episode,
        extractor: str,
        recorded_at: datetime,
        target: str | None = None,
    ) -> Self:
        """Its id depends only on what is said, so reading an episode again finds the same ids."""
        fields = {**dict(statement), "author": statement.author or episode.speaker}
        units = [
            unit and (*unit.bounds, unit.precision) for unit in (statement.start, statement.end)
        ]
        sides = [side and side.id for side in (statement.subject, statement.object)]
        said = ("relation", "kind", "exclusive", "corrects", "span", "relies_on", "author")
        return cls(
            **fields,
            id=digest(episode.id, target, *sides, *units, *(fields[name] for name in said)),
            episode_id=episode.id,
            at=episode.at,
            seq=episode.seq,
            arrived_at=episode.recorded_at,
            extractor=extractor,
            target=target,
            recorded_at=recorded_at,
        )

    @property
    def is_undated_past(self) -> bool:
        return self.kind == "during" and not self.start and not self.end

    @property
    def is_slot_wide(self) -> bool:
        """Whether it can bear on values that it does not name. Stores index this."""
        return bool(self.exclusive) or self.corrects or len(self.mentions) < 2

    @property
    def reach(self) -> tuple[int, int]:
        """The half-open valid time, in microseconds, that it bears on. Stores index this."""
        revises = self.kind == "retracts" or self.corrects
        if revises or self.is_undated_past or self.exclusive is False:
            return DAWN, DOOM
        edges = [edge for unit in (self.start, self.end) if unit for edge in unit.bounds]
        dated_by = self.end if self.kind == "ends" else self.start
        if self.kind == "holds" or (dated_by is None and self.kind != "during"):
            edges += [micros(self.at), micros(self.at) + 1]
        if self.kind == "ends" or not self.start:
            # An end that falls exactly on another claim's start must count as touching it.
            return min(edges) - 1, max(edges) + 1
        return min(edges), max(edges)
