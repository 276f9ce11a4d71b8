"""A Graphiti database, read over Bolt in read-only transactions."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.dates import from_iso
from graphengine.importers.entries import (
    ROLES,
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    as_list,
    as_text,
    made_id,
    present,
)
from graphengine.stores.neo4j.address import parse_address
from graphengine.stores.neo4j.server import Server, Step
from graphengine.stores.neo4j.statements import cypher

_PAGE = 500
_PATIENCE_SECONDS = 30.0
# "name: words", or "name(role): words" as Graphiti's own server writes it.
_SPOKEN = re.compile(r"([^:()\n]{0,60})(?:\(([^:()\n]{0,60})\))?:\s+(.+)", re.DOTALL)


@contextmanager
def open_graphiti(url: str) -> Iterator["Graphiti"]:
    if not re.match(r"(?:bolt|neo4j)(?:\+ss?c?)?://", url, re.IGNORECASE):
        raise InputError(
            "The only URL that can be imported is a Graphiti database's, such as "
            "bolt://localhost:7687. Download anything else, and import the file."
        )
    with closing(Server(parse_address(url, None, None, None), _PATIENCE_SECONDS)) as server:
        yield Graphiti(server)


class Graphiti:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.name = server.address.uri
        # With no patience, so that a wrong address is reported at once.
        self._episode_ids = [row[0] for row in server.once(_step("episode_ids"))]
        self._edge_ids = self._column("edge_ids")
        self.size = len(self._episode_ids) + len(self._edge_ids)
        if not self.size:
            raise InputError(
                f"{self.name} holds no Graphiti graph. Check the database's name. "
                "To move graphengine's own spaces, use `graphengine copy`."
            )

    def read(self, reading: Reading) -> Iterator[Item]:
        for node in self._pages("episodes", self._episode_ids):
            yield _episode(node, reading)
        namesakes = set(self._column("namesakes"))
        for edge in self._pages("edges", self._edge_ids):
            yield _fact(edge, namesakes, reading)

    def _pages(self, query: str, ids: list[str]) -> Iterator[dict[str, Any]]:
        for start in range(0, len(ids), _PAGE):
            yield from self._column(query, ids=ids[start : start + _PAGE])

    def _column(self, query: str, **parameters: object) -> list[Any]:
        return [row[0] for row in self._server.query(_step(query, **parameters))]


def _step(query: str, **parameters: object) -> Step:
    return Step(cypher(f"graphiti.{query}"), parameters)


def _episode(node: dict[str, Any], reading: Reading) -> Item:
    text, speaker, role = as_text(node["content"]).strip(), "", "document"
    if not text:
        return Ignored()
    if node["source"] == "message":
        role = "user"
        if spoken := _SPOKEN.fullmatch(text):
            labels = [label.strip() for label in spoken.groups("")[:2]]
            role = next((ROLES[one.lower()] for one in labels if one.lower() in ROLES), role)
            speaker = next((one for one in labels if one and one.lower() not in ROLES), "")
            text = spoken[3]
    created = _time(node["created_at"], reading)
    kept = {key: as_text(node[key]) for key in ("uuid", "name", "source", "source_description")}
    fields = present(
        id=as_text(node["uuid"]),
        text=text,
        at=_time(node["valid_at"], reading) or created,
        speaker=speaker,
        role=role,
        metadata=present(format="graphiti", **kept, created_at=created and created.isoformat()),
    )
    return Entry(None, fields, space=as_text(node["group_id"]), label=f"Episode {node['uuid']}")


def _fact(edge: dict[str, Any], namesakes: set[str], reading: Reading) -> Item:
    label = f"Edge {edge['uuid']}"
    keys = ("valid_at", "invalid_at", "created_at", "expired_at", "reference_time")
    times = {key: _time(edge[key], reading) for key in keys}
    if unread := [key for key in keys if edge[key] is not None and not times[key]]:
        return Rejected(None, f"{label}: its {unread[0]} is not a date and time.")
    start, end = times["valid_at"], times["invalid_at"] or times["expired_at"]
    if start and end and end <= start and not (end < start and times["invalid_at"]):
        # Graphiti's intervals are half-open too, so this one never held.
        return Ignored()
    system = {key: time.isoformat() for key in keys[2:4] if (time := times[key])}
    fields = present(
        # With its end in the id, an edge that has been closed since the last import is read again.
        id=made_id("graphiti", edge["uuid"], end and end.timestamp()),
        subject=as_text(edge["subject"]),
        relation=as_text(edge["name"]),
        object=as_text(edge["object"]),
        subject_key=edge["subject_uuid"] if edge["subject_uuid"] in namesakes else None,
        object_key=edge["object_uuid"] if edge["object_uuid"] in namesakes else None,
        valid_at=start,
        invalid_at=end,
        at=times["reference_time"] or times["created_at"],
        metadata=present(
            format="graphiti",
            uuid=as_text(edge["uuid"]),
            fact=as_text(edge["fact"]),
            episodes=[as_text(uuid) for uuid in as_list(edge["episodes"])],
            **system,
        ),
    )
    return Entry(None, fields, space=as_text(edge["group_id"]), label=label)


def _time(value: Any, reading: Reading) -> datetime | None:
    """Graphiti stores native times, or in some releases ISO text. One with no zone is UTC."""
    text = value.iso_format() if hasattr(value, "iso_format") else value
    moment = from_iso(text, UTC)
    return moment and from_iso(moment.isoformat(), reading.zone)
