"""Turn a caller's row into an episode, and a structured fact into its statement."""

import json
import uuid
from datetime import UTC, datetime
from typing import Any, NamedTuple

from graphengine.errors import InputError
from graphengine.ingest.inputs import NewEpisode, NewFact, When, check_size, period_of
from graphengine.model.base import digest
from graphengine.model.claims import ClaimKind, Mention, Statement
from graphengine.model.episodes import Episode
from graphengine.model.ontology import Ontology
from graphengine.model.periods import Period, iso_at_precision
from graphengine.model.slots import sentence

# How databases say "no end".
_FOR_EVER = "9999-12-31"


class Prepared(NamedTuple):
    """A checked row. `fields` are those of its episode that the caller settled."""

    id: str
    fields: dict[str, Any]
    now: datetime
    statement: Statement | None = None
    has_fresh_id: bool = False
    has_hashed_id: bool = False

    def is_same_as(self, stored: Episode) -> bool:
        """An omitted `at` or `seq` is not compared, nor is text that retention has erased."""
        return self.has_hashed_id or all(
            getattr(stored, name) == value or (name == "text" and not stored.text)
            for name, value in self.fields.items()
        )


def prepare_episode(row: NewEpisode, now: datetime) -> Prepared:
    check_size(row.text)
    fields: dict[str, Any] = {
        "kind": "text",
        "text": row.text,
        "speaker": row.speaker or row.speaker_id or row.role,
        "speaker_id": row.speaker_id,
        "role": row.role,
        "thread": row.thread,
        "source": row.source,
        "metadata": row.metadata or {},
    }
    if row.at is not None:
        fields["at"] = _unit(row.at, now, "at").start
    if row.seq is not None:
        fields["seq"] = row.seq
    return Prepared(row.id or uuid.uuid4().hex, fields, now, has_fresh_id=row.id is None)


def prepare_fact(row: NewFact, now: datetime, ontology: Ontology) -> Prepared:
    name, is_inverse = ontology.resolve(row.relation)
    relation = ontology[name]
    sides = [(row.subject.strip(), row.subject_key), (row.object.strip(), row.object_key)]
    (subject, subject_key), (object_, object_key) = reversed(sides) if is_inverse else sides
    fields: dict[str, Any] = {"kind": "fact", "metadata": row.metadata or {}}
    if row.at is not None:
        fields["at"] = _unit(row.at, now, "at").start
    said = fields.get("at", now)
    start = None if row.valid_at is None else _unit(row.valid_at, now, "valid_at", said)
    end = None
    if row.invalid_at is not None and not str(row.invalid_at).startswith(_FOR_EVER):
        end = _unit(row.invalid_at, now, "invalid_at", said)
    fields["text"] = sentence(subject, relation, object_) + _dates(start, end)
    kind, end = _kind_and_end(start, end)
    if start and end and end.bounds[1] <= start.bounds[0]:
        raise InputError(
            f"The fact ends before it starts: valid_at is {row.valid_at} and invalid_at is "
            f"{row.invalid_at}. Swap them, or leave one out."
        )
    statement = Statement(
        subject=Mention(name=subject, type=relation.subject_type, key=subject_key),
        relation=name,
        object=Mention(name=object_, type=relation.object_type, key=object_key),
        kind=kind,
        start=start,
        end=end,
        span=(0, len(fields["text"])),
    )
    units = [unit and (*unit.bounds, unit.precision) for unit in (start, end)]
    arguments = (subject, subject_key, name, object_, object_key, *units, fields.get("at"))
    fact_id = row.id or digest(*arguments, json.dumps(fields["metadata"], sort_keys=True))
    return Prepared(fact_id, fields, now, statement, has_hashed_id=row.id is None)


def _dates(start: Period | None, end: Period | None) -> str:
    worded = {"in": start} if start == end else {"from": start, "until": end}
    parts = [
        f"{word} {iso_at_precision(unit.start, unit.precision)}"
        for word, unit in worded.items()
        if unit and unit.start
    ]
    return f" ({' '.join(parts)})" if parts else ""


def _kind_and_end(start: Period | None, end: Period | None) -> tuple[ClaimKind, Period | None]:
    if end is None:
        return "starts" if start else "holds", None
    is_exclusive = end.precision in ("instant", "day")
    if start == end or (start and is_exclusive and start.start == end.start):
        return "happened", start
    if is_exclusive:
        end = end.model_copy(update={"end": end.start})
    return "during" if start else "holds", end


def _unit(value: When, now: datetime, what: str, said: datetime | None = None) -> Period:
    """Bare dates are in the space's zone, and "yesterday" counts from when it was said."""
    period = period_of(value, said or now, now.tzinfo or UTC)
    if period.start is None or period.end is None:
        raise InputError(
            f"`{what}` needs a point in time, but {value!r} is open-ended. Give a date."
        )
    return period
