"""Bring facts up to date with changed claims and links, by running timelines again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from graphengine.model.claims import Claim
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.ontology import Ontology
from graphengine.model.slots import Slot, entries_of, evidence_of, fact_of, holder_sides, in_both
from graphengine.model.timeline import Entry, Interval, Timeline, timeline
from graphengine.model.timeline.entries import step_ids
from graphengine.model.timeline.stretch import Stretch, stretch_around
from graphengine.stores.protocol import FactFilter, Ids, SlotQuery

_FIRST_MARGIN = 4


class Ledger(Protocol):
    """The part of a transaction that deriving needs. `forget` replays history on one in memory."""

    @property
    def name(self) -> str: ...
    @property
    def time(self) -> datetime: ...
    def links(self, *, mention_ids: Ids = None, entity_ids: Ids = None) -> list[Link]: ...
    def slots(self, queries: Sequence[SlotQuery]) -> list[list[Claim]]: ...
    def facts(self, where: FactFilter) -> list[Fact]: ...
    def evidence(self, *, fact_ids: Ids = None) -> list[Evidence]: ...
    def insert(self, rows: Iterable[Fact | Evidence]) -> None: ...
    def expire(self, rows: Iterable[Fact | Evidence]) -> None: ...


@dataclass
class Change:
    """What a transaction has already done to claims and links.

    `moved` are standing claims whose links or relation changed, and `old_links` the links that it
    expired, by mention id.
    """

    added: list[Claim] = field(default_factory=list)
    removed: list[Claim] = field(default_factory=list)
    moved: list[Claim] = field(default_factory=list)
    old_links: dict[str, Link] = field(default_factory=dict)


@dataclass
class _Request:
    """How much of a slot to fetch: some values, the part around a stretch of time, or all."""

    values: set[str] | None = None
    around: tuple[int, int] | None = None
    margin: int = _FIRST_MARGIN


def derive(ledger: Ledger, ontology: Ontology, change: Change) -> None:
    """Expire the fact versions and evidence that now differ, and insert the new ones."""
    if change.added or change.removed or change.moved:
        _Derivation(ledger, ontology).run(change)


class _Derivation:
    def __init__(self, ledger: Ledger, ontology: Ontology) -> None:
        self._ledger, self._ontology = ledger, ontology
        self._links: dict[str, Link] = {}
        self._mentions: dict[str, set[str]] = {}

    def run(self, change: Change) -> None:
        stretches = self._fetch(self._requests(change))
        claims = {e.claim.id: e.claim for part in stretches.values() for e in part.entries}
        partners = {s for claim in claims.values() for s in self._entries(claim)} - set(stretches)
        beyond = self._fetch({slot: _Request() for slot in partners})
        timelines = {
            slot: timeline([*part.entries, *([part.closer] if part.closer else [])])
            for slot, part in (stretches | beyond).items()
        }
        rows: list[Fact | Evidence] = []
        now = self._ledger.time
        for slot in stretches:
            for interval in timelines[slot].intervals:
                if interval.steps[0].entry.claim.id not in claims:
                    continue
                for edge in self._edges(slot, interval, timelines):
                    relation = self._ontology[slot.relation]
                    rows.append(fact_of(edge, relation, self._links, self._ledger.name, now))
                    rows += evidence_of(edge, now)
        rows += [
            Evidence(
                fact_id=fact_id,
                claim_id=cause.id,
                episode_id=cause.episode_id,
                role="retracts",
                recorded_at=now,
            )
            for line in timelines.values()
            for claim, cause in line.struck
            if claim.id in claims
            for fact_id in step_ids(claim)
        ]
        fresh = {claim.id for claim in change.added}
        earlier = [*claims.values(), *change.removed, *change.moved]
        self._store(rows, {i for c in earlier if c.id not in fresh for i in step_ids(c)})

    def _requests(self, change: Change) -> dict[Slot, _Request]:
        self._load_links([*change.added, *change.removed, *change.moved])
        before = self._links | change.old_links
        touched: dict[Slot, list[Entry]] = defaultdict(list)
        for claims, links in ((change.added, self._links), (change.removed, before)):
            for claim in claims:
                for slot, entry in entries_of(claim, self._ontology[claim.relation], links).items():
                    touched[slot].append(entry)
        requests = {slot: self._request(slot, entries) for slot, entries in touched.items()}
        for claim in change.moved:
            for links in (before, self._links):
                for slot in entries_of(claim, self._ontology[claim.relation], links):
                    requests[slot] = _Request()
        return requests

    def _request(self, slot: Slot, touched: list[Entry]) -> _Request:
        relation = self._ontology[slot.relation]
        if len(holder_sides(relation)) > 1:
            return _Request()
        starts, ends = zip(*(entry.claim.reach for entry in touched), strict=True)
        request = _Request(around=(min(starts), max(ends)))
        if relation.cardinality == "many_to_many" and not any(
            e.claim.is_slot_wide for e in touched
        ):
            request.values = {entry.value for entry in touched if entry.value}
        return request

    def _fetch(self, requests: dict[Slot, _Request]) -> dict[Slot, Stretch]:
        """Widen each request until it holds all that its changes can affect."""
        self._load_mentions(
            {
                entity
                for slot, ask in requests.items()
                for entity in (slot.entity_id, *(ask.values or ()))
            }
        )
        stretches: dict[Slot, Stretch] = {}
        while waiting := {slot: ask for slot, ask in requests.items() if slot not in stretches}:
            queries = [(slot, q) for slot, ask in waiting.items() for q in self._queries(slot, ask)]
            found: dict[Slot, dict[str, Claim]] = {slot: {} for slot in waiting}
            answers = self._ledger.slots([query for _, query in queries])
            for (slot, _), claims in zip(queries, answers, strict=True):
                found[slot] |= {claim.id: claim for claim in claims}
            self._load_links(claim for claims in answers for claim in claims)
            for slot, ask in waiting.items():
                entries = [self._entries(claim)[slot] for claim in found[slot].values()]
                if (part := _enough(ask, entries)) is not None:
                    stretches[slot] = part
        return stretches

    def _queries(self, slot: Slot, ask: _Request) -> list[SlotQuery]:
        holders = frozenset(self._mentions[slot.entity_id])
        if ask.values is not None and slot.side:
            values = frozenset(m for entity in ask.values for m in self._mentions[entity])
            return [SlotQuery(slot.relation, slot.side, holders, values)]
        return [
            SlotQuery(slot.relation, side, holders, None, ask.around, ask.margin)
            for side in ((slot.side,) if slot.side else ("subject", "object"))
        ]

    def _entries(self, claim: Claim) -> dict[Slot, Entry]:
        return entries_of(claim, self._ontology[claim.relation], self._links)

    def _edges(self, slot: Slot, interval: Interval, lines: dict[Slot, Timeline]) -> list[Interval]:
        partner = next((s for s in self._entries(interval.steps[0].entry.claim) if s != slot), None)
        if partner is None:
            return [interval]
        pairs = (
            # Either slot must come to the very same edge.
            (interval, other) if slot < partner else (other, interval)
            for other in lines[partner].intervals
            if other.value == slot.entity_id
        )
        return [edge for pair in pairs if (edge := in_both(*pair))]

    def _load_links(self, claims: Iterable[Claim]) -> None:
        if wanted := {m.id for claim in claims for m in claim.mentions} - self._links.keys():
            self._links |= {k.mention.id: k for k in self._ledger.links(mention_ids=wanted)}

    def _load_mentions(self, entity_ids: set[str]) -> None:
        if wanted := entity_ids - self._mentions.keys():
            self._mentions |= {entity_id: set() for entity_id in wanted}
            for link in self._ledger.links(entity_ids=wanted):
                self._links[link.mention.id] = link
                self._mentions[link.entity_id].add(link.mention.id)

    def _store(self, rows: list[Fact | Evidence], fact_ids: Collection[str]) -> None:
        stored: list[Fact | Evidence] = []
        if fact_ids:
            stored += self._ledger.facts(FactFilter(ids=fact_ids))
            stored += self._ledger.evidence(fact_ids=fact_ids)
        old, new = ({_content(row): row for row in group} for group in (stored, rows))
        self._ledger.expire([row for content, row in old.items() if content not in new])
        self._ledger.insert([row for content, row in new.items() if content not in old])


def _enough(ask: _Request, entries: list[Entry]) -> Stretch | None:
    """The stretch to run, or `None` after widening the request."""
    if ask.values is not None:
        if not any(
            e.exclusive or e.claim.corrects or (e.value is None and e.kind == "retracts")
            for e in entries
        ):
            return Stretch(entries)
        ask.values = None
        return None
    if ask.around is None:
        return Stretch(entries)
    part = stretch_around(entries, ask.around, ask.margin)
    ask.margin *= 8
    return part


def _content(row: Fact | Evidence) -> tuple[object, ...]:
    skipped = ("recorded_at", "expired_at", "episode_ids", "space")
    return tuple(value for name, value in row.__dict__.items() if name not in skipped)
