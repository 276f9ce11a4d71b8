"""A row's `record` property: JSON that gives it back exactly, and is quick to send and to read."""

import json
import sys
from array import array
from datetime import datetime
from typing import Any, TypeVar

from graphengine.model.base import Record, Versioned
from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode, Vector
from graphengine.model.facts import Fact
from graphengine.model.periods import DOOM, EPOCH, TICK, micros

R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=Versioned)

# What is stored apart, because it changes or belongs to the space.
_APART = {"space", "expired_at", "episode_ids"}
_TIMES = ("at", "recorded_at", "arrived_at", "valid_at", "invalid_at", "not_before")
# Later than every system time, but before the `expired_us` of a row that has not expired.
LATEST = DOOM - 1

_to_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=datetime.isoformat
).encode


def label_of(kind: type[Record]) -> str:
    return f"Ge{kind.__name__}"


def known_micros(known_at: datetime | None) -> int:
    return LATEST if known_at is None else micros(known_at)


def moment(microseconds: int) -> datetime:
    return EPOCH + microseconds * TICK


def record_of(row: Record) -> str:
    apart = {"space", "text"} if isinstance(row, Episode) else _APART
    return _to_json(row.model_dump(exclude=apart, exclude_none=True))


def read(kind: type[R], record: str, **apart: Any) -> R:
    fields = json.loads(record)
    # Pydantic's own parser drops the seconds of an offset, which old local times have.
    for name in _TIMES:
        if name in fields:
            fields[name] = datetime.fromisoformat(fields[name])
    if issubclass(kind, Claim):
        fields = {"subject": None, "object": None, **fields}
        for unit in filter(None, (fields.get("start"), fields.get("end"))):
            unit.update({edge: datetime.fromisoformat(unit[edge]) for edge in ("start", "end")})
    return kind.model_validate(fields | apart)


def read_episode(space: str, record: str, text: str) -> Episode:
    return read(Episode, record, space=space, text=text)


def read_version(kind: type[V], record: str, expired: int, known: int = LATEST, **apart: Any) -> V:
    """The row as it looked at the system time `known`."""
    return read(kind, record, expired_at=moment(expired) if expired <= known else None, **apart)


def read_fact(space: str, known: int, record: str, expired: int, episode_ids: list[str]) -> Fact:
    supporting = tuple(sorted(episode_ids))
    return read_version(Fact, record, expired, known, space=space, episode_ids=supporting)


def floats_of(data: bytes) -> list[float]:
    return _little_endian(array("f", data)).tolist()


def read_vector(episode_id: str, start: int, floats: list[float]) -> Vector:
    data = _little_endian(array("f", floats)).tobytes()
    return Vector(episode_id=episode_id, start=start, data=data)


def _little_endian(floats: "array[float]") -> "array[float]":
    if sys.byteorder == "big":
        floats.byteswap()
    return floats
