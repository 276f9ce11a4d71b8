"""Records as table rows. Each function gives the columns after `number` and `space`."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from graphengine.errors import InputError
from graphengine.model.base import Versioned, digest
from graphengine.model.claims import Claim, Mention
from graphengine.model.episodes import Episode
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.periods import DAWN, DOOM, Period, micros
from graphengine.stores.protocol import Scalar
from graphengine.stores.sqlite.bands import band
from graphengine.stores.sqlite.sql import to_json

Columns = tuple[object, ...]


def iso(moment: datetime | None) -> str | None:
    return None if moment is None else moment.isoformat()


def tag(key: str, value: Scalar) -> str:
    """What a metadata filter looks for. As in JSON, 1 is 1.0, but neither is true or "1"."""
    whole = isinstance(value, float) and value.is_integer()
    return digest(key, to_json(int(value) if whole and value is not None else value))


def _tags(metadata: Mapping[str, Any]) -> Iterable[str]:
    for key, value in metadata.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, Scalar):
                yield tag(key, item)


def episode(row: Episode) -> Columns:
    try:
        metadata = to_json(row.metadata) if row.metadata else None
    except (TypeError, ValueError, RecursionError) as fault:
        raise InputError(
            f"The metadata of episode {row.id!r} is not JSON ({fault}). "
            "Use text, numbers, booleans, None, lists and dictionaries."
        ) from None
    return (
        row.id, row.kind, micros(row.at), row.at.isoformat(), row.speaker, row.speaker_id,
        row.role, row.thread, row.seq, row.source, micros(row.recorded_at),
        " ".join(_tags(row.metadata)), metadata, row.text,
    )  # fmt: skip


def _system_times(row: Versioned) -> tuple[int, int]:
    return micros(row.recorded_at), DOOM if row.expired_at is None else micros(row.expired_at)


def _mention(mention: Mention | None) -> Columns | None:
    return (mention.name, mention.type, mention.key, mention.loose) if mention else None


def _period(period: Period | None) -> Columns | None:
    return (iso(period.start), iso(period.end), period.precision) if period else None


def claim(row: Claim) -> Columns:
    recorded, expired = _system_times(row)
    start, stop = row.reach
    subject, object_ = row.subject and row.subject.id, row.object and row.object.id
    values = ("", "") if row.is_slot_wide else (object_, subject)
    body = (
        _mention(row.subject), _mention(row.object), row.kind, _period(row.start),
        _period(row.end), row.exclusive, row.corrects, row.span, row.relies_on, row.author,
        iso(row.at), row.seq, iso(row.arrived_at), row.extractor, row.target,
    )  # fmt: skip
    return (
        row.id, recorded, expired, row.episode_id, row.relation, subject, object_, *values,
        band(start, stop, expired), start, stop, to_json(body),
    )  # fmt: skip


def link(row: Link) -> Columns:
    return (
        row.mention.id, *_system_times(row), row.entity_id, row.entity_name, row.entity_type,
        to_json((_mention(row.mention), row.keys)),
    )  # fmt: skip


def fact(row: Fact) -> Columns:
    recorded, expired = _system_times(row)
    start = DAWN if row.valid_at is None else micros(row.valid_at)
    stop = DOOM if row.invalid_at is None else micros(row.invalid_at)
    return (
        row.id, recorded, expired, band(start, stop, expired), start, stop,
        row.subject_id, row.object_id, row.subject, row.relation, row.object,
        iso(row.valid_at), row.valid_at_precision, row.valid_at_stated,
        iso(row.invalid_at), row.invalid_at_precision, row.invalid_at_stated,
        row.is_event, row.author, row.text,
    )  # fmt: skip


def evidence(row: Evidence) -> Columns:
    return row.fact_id, row.claim_id, row.role, *_system_times(row), row.episode_id
