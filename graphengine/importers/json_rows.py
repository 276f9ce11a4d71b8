"""Episodes, facts and OpenAI-style message lists in JSON or JSON Lines."""

from collections.abc import Iterator
from typing import Any

from graphengine.importers.columns import layout_of
from graphengine.importers.entries import ContentIds, Item, Reading, Rejected, as_dict, as_text
from graphengine.importers.json_stream import json_records
from graphengine.importers.rows import Row, read_rows
from graphengine.importers.sources import SourceFile

_WRAPPERS = ("episodes", "facts", "triples", "rows", "records", "items", "data", "conversations")
_THREAD_KEYS = ("thread", "thread_id", "conversation_id", "session_id", "id", "uuid")


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    return read_rows(lambda: _rows(file, reading), reading)


def _rows(file: SourceFile, reading: Reading) -> Iterator[Row | Rejected]:
    threads = ContentIds("chat")
    for record in json_records(file, _WRAPPERS):
        if isinstance(record, Rejected):
            yield record
            continue
        line, value = record
        if isinstance(value, dict) and layout_of(value, reading.columns):
            yield line, value
        elif rows := _inner_rows(value if isinstance(value, dict) else {"rows": value}):
            shared = _shared_fields(as_dict(value), rows, threads)
            yield from (_row(line, row, shared, reading) for row in rows)
        else:
            yield _row(line, value, {}, reading)


def _inner_rows(holder: dict[str, Any]) -> list[Any]:
    """The rows of a conversation, or of any other object that holds lists of objects."""
    lists = (value for value in holder.values() if isinstance(value, list))
    if isinstance(holder.get("messages"), list):
        return list(holder["messages"])
    return [row for rows in lists if any(isinstance(row, dict) for row in rows) for row in rows]


def _shared_fields(holder: dict[str, Any], rows: list[Any], threads: ContentIds) -> dict[str, Any]:
    """With no id, a conversation is known by its opening words, which stay as it grows."""
    thread = next(filter(None, (as_text(holder.get(key)) for key in _THREAD_KEYS)), None)
    opening = next((row for row in rows if as_dict(row).get("role") != "system"), None)
    dated = (key for key in ("at", "timestamp", "created_at", "date") if key in holder)
    return {"thread": thread or threads.next(opening), "at": holder.get(next(dated, "at"))}


def _row(line: int, value: object, shared: dict[str, Any], reading: Reading) -> Row | Rejected:
    if not isinstance(value, dict):
        return Rejected(line, 'This is not a JSON object. Write it like {"text": "…"}.')
    if "content" not in value and "role" in value and value.get("tool_calls"):
        value = {**value, "content": None}
    layout = layout_of(value, reading.columns) or {}
    inherited = {key: item for key, item in shared.items() if key not in layout and item}
    return line, value | inherited if "text" in layout else value
