"""What every format's reader yields, and the helpers that they share."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any, Literal, NamedTuple

from graphengine.model.base import digest
from graphengine.model.episodes import Role

DateOrder = Literal["dmy", "mdy", "ymd"]
# Called with how much is done, and of how much: bytes of files, or else rows or episodes.
Progress = Callable[[int, int], None]

ROLES: dict[str, Role] = {
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "ai", "bot", "model", "gpt", "chatgpt"], "assistant"),
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["tool", "function"], "tool"),
    "document": "document",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Entry(NamedTuple):
    """The fields of a new episode or fact, not yet checked.

    `made_id` says that the reader made the id from the content. Such an id that is already stored
    is the same message, even if its chat or its author has been renamed since. `label` says
    which record it is, where there are no lines.
    """

    line: int | None
    fields: dict[str, Any]
    made_id: bool = True
    space: str | None = None
    label: str = ""


class Rejected(NamedTuple):
    """A row or message that cannot be used."""

    line: int | None
    cause: str


class Ignored(NamedTuple):
    """A record that holds nobody's words: a notice, a media stub, a discarded retry."""

    records: int = 1


Item = Entry | Rejected | Ignored


@dataclass(frozen=True)
class Reading:
    """The caller's choices for one import.

    Readers leave `notes` on what they assumed, and keep in `shared` what several files need.
    """

    zone: tzinfo = UTC
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    notes: list[str] = field(default_factory=list)
    shared: dict[object, Any] = field(default_factory=dict)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


class ContentIds:
    """Ids for messages that have none. The second "ok" in one minute is another message."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._seen: Counter[str] = Counter()

    def next(self, *content: object) -> str:
        key = digest(*content)
        self._seen[key] += 1
        return made_id(self._prefix, key, self._seen[key])


def made_id(prefix: str, *content: object) -> str:
    return f"{prefix}-{digest(*content)}"


def present(**fields: object) -> dict[str, Any]:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    """A string or a whole number as text, and anything else as none."""
    if isinstance(value, str):
        # JSON can hold half of an emoji, which is not text.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    return str(value) if type(value) is int else ""


def words_of(content: object) -> str:
    """The words in a chat message's content: a string, or a list of strings and typed blocks."""
    blocks = [content] if isinstance(content, str | dict) else as_list(content)
    texts = (
        as_text(block) if isinstance(block, str) else _block_text(as_dict(block))
        for block in blocks
    )
    return "\n\n".join(text.strip() for text in texts if text.strip())


def _block_text(block: dict[str, Any]) -> str:
    kind = block.get("type", block.get("content_type", "text"))
    is_said = kind in ("text", "input_text", "output_text", "audio_transcription")
    return as_text(block.get("text")) if is_said and not block.get("thought") else ""
