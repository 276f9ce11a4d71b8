"""Facts and entities: what is derived from claims."""

from datetime import datetime
from typing import Literal

from graphengine.model.base import Record, Versioned
from graphengine.model.claims import Mention
from graphengine.model.periods import Moment, Precision

EvidenceRole = Literal["supports", "ends", "outranked", "retracts"]


class Fact(Versioned):
    """One version of a graph edge, true over `[valid_at, invalid_at)`.

    `id` is the same in every version of one interval, so (`id`, `recorded_at`) is the key. A bound
    that is not `stated` was only observed: it is when somebody mentioned the matter.
    """

    id: str
    space: str
    subject: str
    relation: str
    object: str
    subject_id: str
    object_id: str
    text: str
    valid_at: Moment | None = None
    valid_at_precision: Precision | None = None
    valid_at_stated: bool = False
    invalid_at: Moment | None = None
    invalid_at_precision: Precision | None = None
    invalid_at_stated: bool = False
    is_event: bool = False
    author: str
    episode_ids: tuple[str, ...] = ()


class Evidence(Versioned):
    """How a claim bears on a fact. (`fact_id`, `claim_id`, `role`, `recorded_at`) is the key.

    It supports the fact, ends it, lost a tie to it, or retracts it. A fact takes its id from a
    claim, so a "retracts" row stands under the id of each claim that was struck out.
    """

    fact_id: str
    claim_id: str
    episode_id: str
    role: EvidenceRole


class Link(Versioned):
    """Which entity a mention means. (`mention.id`, `recorded_at`) is the key.

    `keys` are what it can be looked up by: see `model.names`.
    """

    mention: Mention
    entity_id: str
    entity_name: str
    entity_type: str
    keys: tuple[str, ...]


class Entity(Record):
    """A person, place, thing or value, with the other names that it goes by."""

    id: str
    space: str
    name: str
    type: str = ""
    key: str | None = None
    aliases: tuple[str, ...] = ()


class Settings(Record):
    """One version of a space's rules, as JSON that stores leave unread."""

    document: str
    recorded_at: datetime
