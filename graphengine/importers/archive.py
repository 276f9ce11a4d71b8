"""Reads the archive that `export` writes."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from graphengine.errors import InputError, StoreFormatError
from graphengine.exporters.archive import ARCHIVE_VERSION, decode
from graphengine.importers.sources import SourceFile
from graphengine.model.episodes import Episode, Job
from graphengine.model.periods import with_fixed_offset
from graphengine.stores.protocol import Row


class Archive:
    """Its rows, which can be gone over again. Opening checks them all, so none is half restored."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        header = _parse(*next(file.lines(), (1, "")))
        if header.get("graphengine") != "archive":
            raise InputError(
                "This is not the archive of a whole space, so it cannot be restored. "
                "Make one with `graphengine export FILE.jsonl`, without --about."
            )
        if header.get("version") != ARCHIVE_VERSION:
            raise StoreFormatError(
                f"The archive has format version {header.get('version')}, and this release reads "
                f"version {ARCHIVE_VERSION}. Upgrade graphengine."
            )
        try:
            last = header["last_time"]
            self.last_time = with_fixed_offset(datetime.fromisoformat(last)) if last else None
        except (KeyError, TypeError, ValueError):
            raise _damaged(1, "no usable last_time") from None
        kinds: dict[str, str] = {}
        self.has_unread_text = False
        for row in self:
            if isinstance(row, Episode):
                kinds[row.id] = row.kind
            elif isinstance(row, Job) and kinds.get(row.episode_id) == "text":
                self.has_unread_text = True
        self.episodes = len(kinds)

    def __iter__(self) -> Iterator[Row]:
        count, has_ended = 0, False
        for number, line in self._file.lines():
            if number == 1 or not line.strip():
                continue
            value = _parse(number, line)
            if has_ended or (not self.last_time and "end" not in value):
                raise _damaged(number, "a row after the end")
            if has_ended := "end" in value:
                if value["end"] != {"rows": count}:
                    raise _damaged(number, f"{count} rows where the last line says {value['end']}")
                continue
            try:
                yield decode(value)
            except ValidationError as error:
                raise _damaged(number, error.errors()[0]["msg"]) from None
            except (KeyError, TypeError, ValueError):
                raise _damaged(number, "not a row of an archive") from None
            count += 1
        if not has_ended:
            raise _damaged(count + 1, "the closing line is missing")


def _parse(number: int, line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise _damaged(number, "not a JSON object")
    return value


def _damaged(line: int, cause: str) -> InputError:
    return InputError(
        f"The archive is cut off or damaged at line {line} ({cause}), so nothing was restored. "
        "Copy or export it again."
    )
