"""Which slots a claim sits in, and the facts that their timelines make."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from graphengine.model.claims import DISTINCT_FROM, SAME_AS, Claim
from graphengine.model.facts import Evidence, EvidenceRole, Fact, Link
from graphengine.model.ontology import Relation
from graphengine.model.timeline import Entry, Interval

Side = Literal["subject", "object"]
Links = Mapping[str, Link]


class Slot(NamedTuple):
    """A relation, and the entity that holds its values. A symmetric relation has no side."""

    relation: str
    side: Side | None
    entity_id: str


def holder_sides(relation: Relation) -> tuple[Side, ...]:
    if relation.name in (SAME_AS, DISTINCT_FROM):
        return ()
    if relation.symmetric or relation.cardinality == "one_to_one":
        return "subject", "object"
    return ("object",) if relation.cardinality == "one_to_many" else ("subject",)


def entries_of(claim: Claim, relation: Relation, links: Links) -> dict[Slot, Entry]:
    """The claim as each of its slots sees it. `links` are by mention id."""
    ends = {
        side: mention and links[mention.id]
        for side, mention in (("subject", claim.subject), ("object", claim.object))
    }
    entries = {}
    for side in holder_sides(relation):
        holder, value = ends[side], ends["object" if side == "subject" else "subject"]
        if holder:
            slot = Slot(relation.name, None if relation.symmetric else side, holder.entity_id)
            entries[slot] = Entry.of(
                claim,
                value.entity_id if value else None,
                value.entity_name if value else "",
                one_at_a_time=relation.cardinality != "many_to_many",
            )
    return entries


def in_both(one: Interval, other: Interval) -> Interval | None:
    """An edge that sits in two slots holds while both say so: it ends at the earlier closing."""
    shared = {step.id for step in other.steps}
    steps = [step for step in one.steps if step.id in shared]
    start = max((i.start for i in (one, other) if i.start), default=None)
    end = min((i.end for i in (one, other) if i.end), default=None)
    if not steps or (start and end and end.time <= start.time):
        return None
    ended_by = [
        e for i in (one, other) if i.end and end and i.end.time == end.time for e in i.ended_by
    ]
    return Interval(one.value, start, end, steps, ended_by, one.outranked + other.outranked)


def fact_of(
    interval: Interval, relation: Relation, links: Links, space: str, now: datetime
) -> Fact:
    claim = interval.supports[0].claim
    subject, object_ = (links[mention.id] for mention in claim.mentions)
    return Fact(
        id=interval.id,
        space=space,
        subject=subject.entity_name,
        relation=relation.name,
        object=object_.entity_name,
        subject_id=subject.entity_id,
        object_id=object_.entity_id,
        text=sentence(subject.entity_name, relation, object_.entity_name, bool(claim.exclusive)),
        **bounds_of(interval),
        author=claim.author or "",
        recorded_at=now,
    )


def bounds_of(interval: Interval) -> dict[str, Any]:
    """Its times, as the fields of a `Fact`."""
    start, end = interval.start, interval.end
    return {
        "valid_at": start.time if start else None,
        "valid_at_precision": start.precision if start else None,
        "valid_at_stated": bool(start and start.stated),
        "invalid_at": end.time if end else None,
        "invalid_at_precision": end.precision if end else None,
        "invalid_at_stated": bool(end and end.stated),
        "is_event": interval.is_event,
    }


def sentence(subject: str, relation: Relation, object_: str, is_attribute: bool = False) -> str:
    words = relation.name.replace("_", " ")
    plain = (
        f"{{subject}}'s {words} is {{object}}"
        if is_attribute
        else f"{{subject}} {words} {{object}}"
    )
    # Names are never read as a template, whatever braces they hold.
    parts = (relation.template or plain).split("{subject}")
    return subject.join(part.replace("{object}", object_) for part in parts)


def evidence_of(interval: Interval, now: datetime) -> Iterator[Evidence]:
    endings = [step.entry for step in interval.steps if step.entry.claim.kind == "ends"]
    roles: dict[EvidenceRole, list[Entry]] = {
        "supports": interval.supports,
        "ends": interval.ended_by + endings,
        "outranked": interval.outranked,
    }
    fact_id = interval.id
    for role, entries in roles.items():
        for claim in {entry.claim.id: entry.claim for entry in entries}.values():
            yield Evidence(
                fact_id=fact_id,
                claim_id=claim.id,
                episode_id=claim.episode_id,
                role=role,
                recorded_at=now,
            )
