"""Telegram Desktop's result.json: one chat, or a whole account."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.dates import from_epoch, from_iso
from graphengine.importers.entries import (
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    as_text,
    made_id,
    present,
)
from graphengine.importers.json_stream import JsonCursor
from graphengine.importers.sources import SourceFile


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    with file.text() as stream:
        cursor = JsonCursor(stream)
        # Files with sorted keys name a chat after its messages, so the names take a first pass.
        chats: list[dict[str, Any]] = []
        with suppress(InputError):
            for _ in _messages(cursor, chats):
                pass
    with file.text() as stream:
        for index, line, message in _messages(JsonCursor(stream), []):
            yield _message(line, message, chats[index], reading.zone)


def _messages(
    cursor: JsonCursor, chats: list[dict[str, Any]], depth: int = 0
) -> Iterator[tuple[int, int, Any]]:
    """Each message, with its chat's place in `chats`, where that chat's other fields are put."""
    index = len(chats)
    chats.append({})
    for key in cursor.fields():
        if key == "messages":
            yield from ((index, line, cursor.value()) for line in cursor.items())
        elif key in ("chats", "left_chats") and depth == 0:
            yield from _messages(cursor, chats, 1)
        elif key == "list" and depth == 1:
            for _ in cursor.items():
                yield from _messages(cursor, chats, 2)
        else:
            chats[index][key] = cursor.value()


def _message(line: int, message: object, chat: dict[str, Any], zone: tzinfo) -> Item:
    if not isinstance(message, dict):
        return Rejected(line, "This is not a Telegram message. Export the chat again.")
    content = message.get("text")
    text = "".join(
        as_text(part.get("text") if isinstance(part, dict) else part)
        for part in (content if isinstance(content, list) else [content])
    ).strip()
    if not text or message.get("type") == "service":
        return Ignored()
    if not (at := _time(message, zone)):
        return Rejected(line, "The message has no usable 'date_unixtime' or 'date'.")
    title, speaker_id = as_text(chat.get("name")), as_text(message.get("from_id"))
    speaker = as_text(message.get("from")).strip() or speaker_id or "Deleted Account"
    metadata = present(format="telegram", title=title)
    role = "user"
    if "forwarded_from" in message:
        metadata["forwarded_by"] = speaker
        speaker = as_text(message["forwarded_from"]).strip() or "Deleted Account"
        speaker_id, role = "", "document"
    thread = f"telegram:{as_text(chat.get('id')) or title}"
    fields = present(
        id=made_id("telegram", thread, message.get("id", speaker), at.timestamp(), text),
        text=text,
        at=at,
        speaker=speaker,
        speaker_id=speaker_id,
        role=role,
        thread=thread,
        metadata=metadata,
    )
    return Entry(line, fields)


def _time(message: dict[str, Any], zone: tzinfo) -> datetime | None:
    """`date` is on the exporter's clock, so its gap to the Unix time gives their offset."""
    exact = from_epoch(message.get("date_unixtime"), zone)
    if not exact:
        return from_iso(message.get("date"), zone)
    local = from_iso(message.get("date"), UTC)
    if local and abs(offset := local - exact) <= timedelta(hours=14) and offset.seconds % 900 == 0:
        return local.replace(tzinfo=timezone(timedelta(seconds=round(offset.total_seconds()))))
    return exact
