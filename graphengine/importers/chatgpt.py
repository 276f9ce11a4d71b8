"""ChatGPT's conversations.json."""

import re
from collections.abc import Iterator
from typing import Any

from graphengine.importers.dates import from_epoch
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

# Citations are written between private-use characters.
_CITATION = re.compile("\ue200(?:file)?cite[^\ue200\ue201]*\ue201|[\ue203\ue204\ue206]")


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    for record in json_records(file, ["conversations"]):
        if isinstance(record, Rejected):
            yield record
        elif isinstance(record[1], dict) and isinstance(record[1].get("mapping") or {}, dict):
            yield from _conversation(record[0], record[1], reading)
        else:
            yield Rejected(record[0], "This is not a ChatGPT conversation. Export it again.")


def _conversation(line: int, conversation: dict[str, Any], reading: Reading) -> Iterator[Item]:
    nodes = {key: as_dict(node) for key, node in as_dict(conversation.get("mapping")).items()}
    messages = {key: as_dict(node.get("message")) for key, node in nodes.items()}
    times = {key: from_epoch(one.get("create_time"), reading.zone) for key, one in messages.items()}
    above = {as_text(one): key for key in nodes for one in as_list(nodes[key].get("children"))}
    parents = {key: as_text(nodes[key].get("parent")) or above.get(key, "") for key in nodes}
    branch = live_branch(parents, times, as_text(conversation.get("current_node")))
    said = [(key, text) for key in branch if (text := _words(messages[key]))]
    yield Ignored(sum(map(bool, messages.values())) - len(said))

    title = as_text(conversation.get("title"))
    started = conversation.get("create_time")
    name = as_text(conversation.get("conversation_id") or conversation.get("id"))
    thread = f"chatgpt:{name}" if name else made_id("chatgpt", title, started)
    dated = in_order([times[key] for key, _ in said], from_epoch(started, reading.zone))
    for (key, text), at in zip(said, dated, strict=True):
        model = as_text(as_dict(messages[key].get("metadata")).get("model_slug"))
        fields = present(
            id=made_id("chatgpt", thread, key, text),
            text=text,
            at=at,
            role=messages[key]["author"]["role"],
            thread=thread,
            metadata=present(format="chatgpt", title=title, model=model),
        )
        yield Entry(line, fields)


def _words(message: dict[str, Any]) -> str:
    """What a person or the assistant said to the other: no thoughts, code runs or tool calls."""
    content = as_dict(message.get("content"))
    if (
        as_dict(message.get("author")).get("role") not in ("user", "assistant")
        or as_dict(message.get("metadata")).get("is_visually_hidden_from_conversation")
        or message.get("recipient") not in (None, "all")
        or content.get("content_type") not in (None, "text", "multimodal_text")
    ):
        return ""
    return _CITATION.sub("", words_of(content.get("parts"))).strip()
