"""Claude's conversations.json."""

import json
from collections.abc import Iterator
from typing import Any

from graphengine.importers.dates import from_iso
from graphengine.importers.entries import (
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    as_dict,
    as_list,
    as_text,
    made_id,
    present,
    words_of,
)
from graphengine.importers.json_stream import json_records
from graphengine.importers.sources import SourceFile
from graphengine.importers.trees import in_order, live_branch

_MOST_ATTACHED_BYTES = 1_000_000
_ROOT = "00000000-"
_ROLES = {"human": "user", "user": "user", "assistant": "assistant"}


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    for record in json_records(file, ["conversations"]):
        if isinstance(record, Rejected):
            yield record
        elif isinstance(record[1], dict) and isinstance(record[1].get("chat_messages") or [], list):
            yield from _conversation(record[0], record[1], reading)
        else:
            yield Rejected(record[0], "This is not a Claude conversation. Export it again.")


def _conversation(line: int, conversation: dict[str, Any], reading: Reading) -> Iterator[Item]:
    messages: dict[str, dict[str, Any]] = {}
    for index, message in enumerate(map(as_dict, as_list(conversation.get("chat_messages")))):
        key = as_text(message.get("uuid"))
        messages[key if key and key not in messages else f"#{index}"] = message
    parents, previous = {}, ""
    for key, message in messages.items():
        # Older exports name no parents: each message follows the one before.
        parent = as_text(message.get("parent_message_uuid"))
        parents[key] = parent if parent in messages or parent.startswith(_ROOT) else previous
        previous = key
    times = {key: from_iso(one.get("created_at"), reading.zone) for key, one in messages.items()}
    branch = live_branch(parents, times, as_text(conversation.get("current_leaf_message_uuid")))
    yield Ignored(len(messages) - len(branch))

    title, started = as_text(conversation.get("name")), conversation.get("created_at")
    name = as_text(conversation.get("uuid"))
    thread = f"claude:{name}" if name else made_id("claude", title, started)
    dated = in_order([times[key] for key in branch], from_iso(started, reading.zone))
    for key, at in zip(branch, dated, strict=True):
        message = messages[key]
        text = _words(message)
        role = _ROLES.get(as_text(message.get("sender")))
        attachments = [
            present(name=as_text(one.get("file_name")), text=as_text(one.get("extracted_content")))
            for one in map(as_dict, as_list(message.get("attachments")))
        ]
        if len(json.dumps(attachments, ensure_ascii=False).encode()) > _MOST_ATTACHED_BYTES:
            cause = f"The attachments of message {key} are past the limit of 1 MB."
            yield Rejected(line, f"{cause} Import them as documents.")
            attachments = []
        if not text and any("text" in one for one in attachments):
            text = "\n\n".join(one.get("text", "") for one in attachments).strip()
            role, attachments = "document", []
        if not text:
            yield Ignored()
        elif not role:
            yield Rejected(line, f"Message {key} is from neither 'human' nor 'assistant'.")
        else:
            fields = present(
                id=made_id("claude", thread, key, text),
                text=text,
                at=at,
                role=role,
                thread=thread,
                metadata=present(format="claude", title=title, attachments=attachments),
            )
            yield Entry(line, fields)


def _words(message: dict[str, Any]) -> str:
    """`text` repeats the blocks, but with thinking and tool calls run in."""
    blocks = message.get("content")
    is_plain = all(as_dict(block).get("type") == "text" for block in as_list(blocks))
    return words_of(blocks) or (words_of(message.get("text")) if is_plain else "")
