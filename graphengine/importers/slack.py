"""A Slack export: a folder for each channel, with a file for each day."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import PurePosixPath
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.dates import from_epoch
from graphengine.importers.entries import (
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    as_dict,
    as_text,
    made_id,
    present,
)
from graphengine.importers.json_stream import json_records
from graphengine.importers.sources import SourceFile
from graphengine.model.rules import time_zone

_SPOKEN = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share", "bot_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


@dataclass
class Workspace:
    """The people of one export, read once for all of its day files."""

    names: dict[str, str] = field(default_factory=dict)
    zones: dict[str, tzinfo] = field(default_factory=dict)

    def learn(self, user_id: str, user: dict[str, Any]) -> None:
        profile = as_dict(user.get("profile"))
        keys = ("real_name", "display_name", "name")
        names = (as_text(source.get(key)).strip() for key in keys for source in (profile, user))
        if user_id not in self.names and (name := next(filter(None, names), None)):
            self.names[user_id] = name
        if zone := as_text(user.get("tz")):
            with suppress(InputError):
                self.zones[user_id] = time_zone(zone)


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    workspace = _workspace(file, reading)
    channel = PurePosixPath(file.key).parent.name
    records = list(json_records(file, ["messages"]))
    for record in records:
        if not isinstance(record, Rejected):
            message = as_dict(record[1])
            workspace.learn(as_text(message.get("user")), as_dict(message.get("user_profile")))
    for record in records:
        if isinstance(record, Rejected):
            yield record
        else:
            yield _message(record[0], record[1], channel, workspace, reading.zone)


def _workspace(file: SourceFile, reading: Reading) -> Workspace:
    root = file.path.parent.parent
    if root not in reading.shared:
        workspace = reading.shared[root] = Workspace()
        for name in ("users.json", "org_users.json"):
            users = file.neighbours.get(root / name)
            for record in json_records(users) if users else ():
                user = as_dict(record[1])
                workspace.learn(as_text(user.get("id")), user)
    known: Workspace = reading.shared[root]
    return known


def _message(line: int, message: object, channel: str, workspace: Workspace, zone: tzinfo) -> Item:
    if not isinstance(message, dict):
        return Rejected(line, "This is not a Slack message. Export the workspace again.")
    text = _plain(as_text(message.get("text")), workspace).strip()
    if not text or message.get("subtype") not in _SPOKEN:
        return Ignored()
    user_id = as_text(message.get("user") or message.get("bot_id"))
    stamp = message.get("ts")
    if not (at := from_epoch(stamp, workspace.zones.get(user_id, zone))):
        return Rejected(line, "The message has no usable time in 'ts'. Export it again.")
    bot_name = as_text(message.get("username") or as_dict(message.get("bot_profile")).get("name"))
    parent = as_text(message.get("thread_ts"))
    fields = present(
        id=made_id("slack", stamp, user_id, message["text"]),
        text=text,
        at=at,
        speaker=workspace.names.get(user_id) or bot_name or user_id or "unknown",
        speaker_id=user_id,
        role="tool" if message.get("bot_id") or message.get("subtype") == "bot_message" else "user",
        thread=f"slack:{channel}/{parent}" if parent else f"slack:{channel}",
        metadata=present(format="slack", channel=channel),
    )
    return Entry(line, fields)


def _plain(text: str, workspace: Workspace) -> str:
    """Mentions as names, links as people saw them, and the three escapes undone."""

    def shown(match: re.Match[str]) -> str:
        sign, target, label = match.groups()
        if sign == "@":
            return "@" + (workspace.names.get(target) or label or target)
        if sign:
            return ("#" if sign == "#" else "" if label else "@") + (label or target)
        return f"{label} ({target})" if label and label not in target else label or target

    return _MARKUP.sub(shown, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
