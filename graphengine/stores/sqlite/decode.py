"""Table rows as records. Each function takes the columns named above it.

`horizon` is the last system time that the read sees: a later expiry reads as `None`.
"""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic_core import from_json

from graphengine.model.base import Record
from graphengine.model.claims import Claim, Mention
from graphengine.model.episodes import Chunk, Episode, Job, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import EPOCH, Period

R = TypeVar("R", bound=Record)
Columns = Sequence[Any]

_set = object.__setattr__
_from_iso = datetime.fromisoformat


@cache
def _field_names(kind: type[Record]) -> set[str]:
    """Records are frozen, so all of one kind can share it."""
    return set(kind.model_fields)


def _record(kind: type[R], /, **fields: object) -> R:
    """What was valid when stored needs no second check. `model_construct` is slower than one."""
    record = object.__new__(kind)
    _set(record, "__dict__", fields)
    _set(record, "__pydantic_fields_set__", _field_names(kind))
    _set(record, "__pydantic_extra__", None)
    _set(record, "__pydantic_private__", None)
    return record


@lru_cache(maxsize=4096)
def system_time(microseconds: int) -> datetime:
    return EPOCH + timedelta(microseconds=microseconds)


SETTINGS = "document, recorded"


def settings(row: Columns) -> Settings:
    return _record(Settings, document=row[0], recorded_at=system_time(row[1]))


EPISODE = (
    "e.id, e.kind, e.text, e.at_iso, e.speaker, e.speaker_id, e.role, e.thread, e.seq, e.source,"
    " e.metadata, e.recorded"
)


def episode(row: Columns, space: str) -> Episode:
    return _record(
        Episode,
        id=row[0],
        space=space,
        kind=row[1],
        text=row[2],
        at=_from_iso(row[3]),
        speaker=row[4],
        speaker_id=row[5],
        role=row[6],
        thread=row[7],
        seq=row[8],
        source=row[9],
        metadata=json.loads(row[10]) if row[10] else {},
        recorded_at=system_time(row[11]),
    )


CHUNK = "c.start, c.stop, c.terms"


def chunk(row: Columns, episode_id: str) -> Chunk:
    terms = tuple(from_json(row[2]))
    return _record(Chunk, episode_id=episode_id, start=row[0], end=row[1], terms=terms)


VECTOR = "e.id, c.start, v.data"


def vector(row: Columns) -> Vector:
    return _record(Vector, episode_id=row[0], start=row[1], data=row[2])


JOB = "episode_id, again, attempts, failed, cause, due_iso"


def job(row: Columns) -> Job:
    return _record(
        Job,
        episode_id=row[0],
        again=bool(row[1]),
        attempts=row[2],
        failed=bool(row[3]),
        cause=row[4],
        not_before=row[5] and _from_iso(row[5]),
    )


def _mention(row: Columns) -> Mention:
    return _record(Mention, name=row[0], type=row[1], key=row[2], loose=row[3])


def _period(row: Columns) -> Period:
    start, end = row[0] and _from_iso(row[0]), row[1] and _from_iso(row[1])
    return _record(Period, start=start, end=end, precision=row[2])


CLAIM = "c.recorded, c.expired, c.id, c.episode_id, c.relation, c.body"


def claim(row: Columns, horizon: int) -> Claim:
    body = from_json(row[5])
    return _record(
        Claim,
        recorded_at=system_time(row[0]),
        expired_at=None if row[1] > horizon else system_time(row[1]),
        subject=body[0] and _mention(body[0]),
        relation=row[4],
        object=body[1] and _mention(body[1]),
        kind=body[2],
        start=body[3] and _period(body[3]),
        end=body[4] and _period(body[4]),
        exclusive=body[5],
        corrects=body[6],
        span=tuple(body[7]),
        relies_on=tuple(body[8]),
        author=body[9],
        id=row[2],
        episode_id=row[3],
        at=_from_iso(body[10]),
        seq=body[11],
        arrived_at=_from_iso(body[12]),
        extractor=body[13],
        target=body[14],
    )


LINK = "l.recorded, l.expired, l.entity_id, l.entity_name, l.entity_type, l.body"


def link(row: Columns, horizon: int) -> Link:
    mention, keys = from_json(row[5])
    return _record(
        Link,
        recorded_at=system_time(row[0]),
        expired_at=None if row[1] > horizon else system_time(row[1]),
        mention=_mention(mention),
        entity_id=row[2],
        entity_name=row[3],
        entity_type=row[4],
        keys=tuple(keys),
    )


FACT = (
    "f.recorded, f.expired, f.id, f.subject, f.relation, f.object, f.subject_id, f.object_id,"
    " f.text, f.valid_at, f.valid_at_precision, f.valid_at_stated, f.invalid_at,"
    " f.invalid_at_precision, f.invalid_at_stated, f.is_event, f.author"
)


def fact(row: Columns, space: str, horizon: int, episode_ids: tuple[str, ...] = ()) -> Fact:
    return _record(
        Fact,
        recorded_at=system_time(row[0]),
        expired_at=None if row[1] > horizon else system_time(row[1]),
        id=row[2],
        space=space,
        subject=row[3],
        relation=row[4],
        object=row[5],
        subject_id=row[6],
        object_id=row[7],
        text=row[8],
        valid_at=row[9] and _from_iso(row[9]),
        valid_at_precision=row[10],
        valid_at_stated=bool(row[11]),
        invalid_at=row[12] and _from_iso(row[12]),
        invalid_at_precision=row[13],
        invalid_at_stated=bool(row[14]),
        is_event=bool(row[15]),
        author=row[16],
        episode_ids=episode_ids,
    )


EVIDENCE = "v.recorded, v.expired, v.fact_id, v.claim_id, v.episode_id, v.role"


def evidence(row: Columns, horizon: int) -> Evidence:
    return _record(
        Evidence,
        recorded_at=system_time(row[0]),
        expired_at=None if row[1] > horizon else system_time(row[1]),
        fact_id=row[2],
        claim_id=row[3],
        episode_id=row[4],
        role=row[5],
    )
