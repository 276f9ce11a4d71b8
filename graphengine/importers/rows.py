"""The rows of any table, as episodes and facts."""

import json
import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, time
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.columns import CLOCK, TIME_FIELDS, TRIPLE, Layout, layout_of, no_layout
from graphengine.importers.dates import DateReader
from graphengine.importers.entries import (
    ROLES,
    ContentIds,
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    as_text,
    present,
    words_of,
)

Row = tuple[int, dict[str, Any]]
Rows = Callable[[], Iterator[Row | Rejected]]


def read_rows(rows: Rows, reading: Reading) -> Iterator[Item]:
    """Goes over the rows twice: the order of day and month is decided over all of them."""
    dates = DateReader(reading)
    _survey(rows, reading, dates)
    ids = ContentIds("row")
    unmapped: dict[str, None] = {}
    for row in rows():
        if isinstance(row, Rejected):
            yield row
            continue
        line, cells = row
        if not (layout := layout_of(cells, reading.columns)):
            yield Rejected(line, no_layout(cells, reading.columns))
            continue
        extra = {name: _json(cells[name]) for name in cells if name not in layout.values()}
        extra = present(**extra)
        unmapped |= dict.fromkeys(list(extra)[: 20 - len(unmapped)])
        values = {field: cells[name] for field, name in layout.items()}
        try:
            values |= _times(values, layout, dates)
            values["metadata"] = extra | _metadata(values.get("metadata"))
            yield _episode(line, values, ids) if "text" in layout else _fact(line, values)
        except InputError as error:
            yield Rejected(line, str(error))
    if unmapped:
        reading.note(f"Other columns were kept as metadata: {', '.join(unmapped)}.")


def _survey(rows: Rows, reading: Reading, dates: DateReader) -> None:
    first, is_usable = None, False
    # A fault part-way is met again, and reported, after the rows before it have gone in.
    with suppress(InputError):
        for line, cells in (row for row in rows() if not isinstance(row, Rejected)):
            first = first or cells
            layout = layout_of(cells, reading.columns) or {}
            is_usable = is_usable or bool(layout)
            for field in TIME_FIELDS:
                if field in layout:
                    dates.observe(cells[layout[field]], line)
    if first and not is_usable:
        raise InputError(no_layout(first, reading.columns))
    dates.settle()


def _times(values: dict[str, Any], layout: Layout, dates: DateReader) -> dict[str, str | None]:
    times = {}
    for field in (field for field in TIME_FIELDS if field in layout):
        value = values[field]
        try:
            if values.get(CLOCK) and (day := dates.read(value)):
                value = f"{day.removesuffix('T00:00:00')} {values[CLOCK]}"
            times[field] = dates.read(value, is_end=field == "invalid_at")
        except InputError as error:
            raise InputError(f"In {layout[field]}, {error}") from None
    return times


def _fact(line: int, values: dict[str, Any]) -> Entry:
    names = {field: " ".join(_text(values, field).split()) for field in TRIPLE}
    if empty := [field for field, name in names.items() if not name]:
        raise InputError(f"The {empty[0]} is empty. A fact needs a subject, relation and object.")
    rest = {field: values.get(field) for field in (*TIME_FIELDS, "metadata")}
    ids = {field: _text(values, field) for field in ("id", "subject_key", "object_key")}
    return Entry(line, present(**names, **rest, **ids), made_id=not ids["id"])


def _episode(line: int, values: dict[str, Any], ids: ContentIds) -> Entry | Ignored:
    is_blocks = isinstance(values["text"], list | dict)
    if is_blocks:
        values["text"] = words_of(values["text"])
    names = ("text", "speaker", "speaker_id", "role", "thread", "seq", "id", "source")
    fields: dict[str, Any] = {name: _text(values, name) for name in names}
    if not fields["text"]:
        if (is_blocks and fields["role"]) or {"tool_calls", "function_call"} & set(
            values["metadata"]
        ):
            return Ignored()
        raise InputError("The text is empty. Fill it in, or remove the row.")
    role = ROLES.get((fields["role"] or fields["speaker"]).lower())
    if fields["role"] and not role:
        # "Customer" or "manager" says who spoke. It is no role of ours.
        values["metadata"]["role"] = fields["role"]
        fields["speaker"] = fields["speaker"] or fields["role"]
    given_id = bool(fields["id"])
    said = (fields["thread"], fields["speaker"], role, values.get("at"), fields["text"])
    fields |= {"id": fields["id"] or ids.next(*said), "role": role, "at": values.get("at")}
    return Entry(line, present(**fields, metadata=values["metadata"]), made_id=not given_id)


def _text(values: dict[str, Any], field: str) -> str:
    value = values.get(field)
    if isinstance(value, list | dict):
        raise InputError(f"The {field} is a list or an object. Give it as text.")
    if isinstance(value, float):
        value = None if math.isnan(value) else int(value) if value.is_integer() else value
    elif isinstance(value, bool):
        value = json.dumps(value)
    text = "" if value is None else as_text(str(value)).replace("\x00", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def _metadata(value: object) -> dict[str, Any]:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    value = _json(value)
    return value if isinstance(value, dict) else present(metadata=value)


def _json(value: object) -> Any:
    """The value as JSON can hold it."""
    if isinstance(value, dict):
        return {str(key): _json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)
