"""The properties that each row is stored with: some to filter on, and some for people to read."""

from datetime import datetime, timedelta, timezone
from typing import Any

from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import DAWN, DOOM, micros
from graphengine.stores.neo4j.keys import Keys, Version, place, tag
from graphengine.stores.neo4j.records import floats_of, record_of
from graphengine.stores.neo4j.slots import slot_places

Properties = dict[str, Any]

_MINUTE = timedelta(minutes=1)
_WIDEST_OFFSET = 18 * 60


def native(moment: datetime | None) -> str | None:
    """The same instant, in the nearest offset that Cypher's `datetime()` can read."""
    if moment is None:
        return None
    offset = moment.utcoffset() or timedelta()
    legal = max(-_WIDEST_OFFSET, min(-(-offset // _MINUTE), _WIDEST_OFFSET)) * _MINUTE
    return (moment + (legal - offset)).replace(tzinfo=timezone(legal)).isoformat()


def settings(keys: Keys, row: Settings) -> Properties:
    return {"key": keys.settings(row.recorded_at), "record": record_of(row)}


def tombstone(keys: Keys, row: Tombstone) -> Properties:
    return {"key": keys.of(row.id_hash), "record": record_of(row)}


def episode(keys: Keys, row: Episode) -> Properties:
    thread_key, order, is_text = keys.of(row.thread), place(row), row.kind == "text"
    readable = ("id", "kind", "text", "speaker", "speaker_id", "role", "thread", "seq", "source")
    tags = {
        tag(key, item)
        for key, value in row.metadata.items()
        for item in (value if isinstance(value, list | tuple) else [value])
        if item is None or isinstance(item, str | int | float)
    }
    return {
        **{name: getattr(row, name) for name in readable},
        "space": keys.name,
        "at": native(row.at),
        "recorded_at": native(row.recorded_at),
        "key": keys.of(row.id),
        "at_us": micros(row.at),
        "recorded_us": micros(row.recorded_at),
        "place": keys.space + order,
        "thread_key": thread_key,
        "thread_place": thread_key + order,
        "speaker_key": keys.of(row.speaker, row.speaker_id, row.role) if is_text else None,
        "kind_key": None if is_text else keys.of(row.kind),
        "source_key": None if row.source is None else keys.of(row.source),
        "tags": sorted(tags) or None,
        "record": record_of(row),
    }


def chunk(keys: Keys, row: Chunk) -> Properties:
    return {
        "key": keys.chunk(row.episode_id, row.start),
        "episode_key": keys.of(row.episode_id),
        "start": row.start,
        "words": " ".join(map(keys.word, row.terms)),
        "record": record_of(row),
    }


def vector(keys: Keys, row: Vector) -> Properties:
    embedding = floats_of(row.data)
    return {
        "key": keys.chunk(row.episode_id, row.start),
        "embedding": embedding,
        # The server refuses to take the cosine of a zero vector.
        "comparable": any(embedding),
    }


def job(keys: Keys, row: Job) -> Properties:
    return {
        "key": keys.of(row.episode_id),
        "queue": keys.failed_queue if row.failed else keys.space,
        "due_us": _micros_or(row.not_before, DAWN),
        "record": record_of(row),
    }


def claim(keys: Keys, row: Claim) -> Properties:
    stored = _version(keys, row) | {
        "relation": row.relation,
        "kind": row.kind,
        "episode_key": keys.of(row.episode_id),
        "relation_key": keys.of(row.relation),
    }
    for side, mention in (("subject", row.subject), ("object", row.object)):
        if mention:
            stored |= {side: mention.name, f"{side}_key": keys.of(mention.id)}
    slots = [] if row.expired_at else slot_places(keys, row)
    return _node(row, stored, lookups=keys.each(row.relies_on), slots=slots)


def link(keys: Keys, row: Link) -> Properties:
    stored = _version(keys, row) | {
        "mention": row.mention.name,
        "entity_id": row.entity_id,
        "entity_name": row.entity_name,
        "entity_type": row.entity_type,
        "entity_key": keys.of(row.entity_id),
        "place": keys.name_place(row.entity_name),
    }
    return _node(row, stored, lookups=keys.each(row.keys))


def evidence(keys: Keys, row: Evidence) -> Properties:
    stored = _version(keys, row) | {
        "role": row.role,
        "episode_id": row.episode_id,
        "episode_key": keys.of(row.episode_id),
        "fact_key": keys.of(row.fact_id),
    }
    return _node(row, stored)


def fact(keys: Keys, row: Fact) -> Properties:
    readable = ("id", "subject", "relation", "object", "subject_id", "object_id", "text", "author")
    times = ("valid_at", "invalid_at", "recorded_at", "expired_at")
    return {
        **{name: getattr(row, name) for name in readable},
        **{name: native(getattr(row, name)) for name in times},
        **_version(keys, row),
        "space": keys.name,
        "space_key": keys.space,
        "subject_key": keys.of(row.subject_id),
        "object_key": keys.of(row.object_id),
        "relation_key": keys.of(row.relation),
        "valid_us": _micros_or(row.valid_at, DAWN),
        "invalid_us": _micros_or(row.invalid_at, DOOM),
    }


def _version(keys: Keys, row: Version) -> Properties:
    return {
        "key": keys.version(row),
        "recorded_us": micros(row.recorded_at),
        "expired_us": _micros_or(row.expired_at, DOOM),
        "record": record_of(row),
    }


def _node(row: Version, stored: Properties, **entries: list[Any]) -> Properties:
    times = {"recorded_at": native(row.recorded_at), "expired_at": native(row.expired_at)}
    return {"key": stored["key"], "properties": stored, **times, **entries}


def _micros_or(moment: datetime | None, open_bound: int) -> int:
    return open_bound if moment is None else micros(moment)
