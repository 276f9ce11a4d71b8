"""The lossless archive: JSON Lines with a header, one line for each row, and a closing count."""

import base64
import json
from typing import IO, Any

from graphengine.exporters.snapshot import Snapshot
from graphengine.model.base import Record
from graphengine.model.episodes import Vector
from graphengine.stores.protocol import ROW_TYPES, Row, SpaceReader

ARCHIVE_VERSION = 1
_KINDS = {kind.__name__.lower(): kind for kind in ROW_TYPES}


def write_archive(space: SpaceReader, out: IO[str]) -> int:
    snapshot = Snapshot(space)
    header = {
        "graphengine": "archive",
        "version": ARCHIVE_VERSION,
        "space": space.name,
        "last_time": snapshot.last_time and snapshot.last_time.isoformat(),
    }
    write_line(out, header)
    count = 0
    for row in snapshot:
        write_line(out, encode(row))
        count += 1
    write_line(out, {"end": {"rows": count}})
    return snapshot.episodes


def write_line(out: IO[str], value: dict[str, Any]) -> None:
    line = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Some readers take these for line ends.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    out.write(line + "\n")


def encode(row: Record) -> dict[str, Any]:
    """One key, the row's type, over its fields."""
    if isinstance(row, Vector):
        fields = {**dict(row), "data": base64.b64encode(row.data).decode()}
    else:
        fields = row.model_dump(mode="json")
    return {type(row).__name__.lower(): fields}


def decode(value: dict[str, Any]) -> Row:
    """Raises ValueError, KeyError or TypeError if it is not what `encode` writes."""
    ((name, fields),) = value.items()
    if _KINDS[name] is Vector:
        fields = {**fields, "data": base64.b64decode(fields["data"], validate=True)}
    return _KINDS[name].model_validate(fields)
