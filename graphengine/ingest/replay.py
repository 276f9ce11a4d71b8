"""Work out links and fact versions again from claims, each at its own system time."""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from graphengine.ingest.derive import Change, derive
from graphengine.ingest.links import ALIAS_RELATIONS, link_changes, moved_mentions
from graphengine.ingest.settings import changed_relations
from graphengine.model.base import Versioned
from graphengine.model.claims import Claim, Mention
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.ontology import Ontology
from graphengine.model.periods import EPOCH
from graphengine.stores.protocol import FactFilter, Ids, SlotQuery

_Row = TypeVar("_Row", bound=Versioned)


def _by_time(rows: Iterable[_Row]) -> dict[datetime, tuple[list[_Row], list[_Row]]]:
    """What was recorded, and what expired, at each system time."""
    times: dict[datetime, tuple[list[_Row], list[_Row]]] = defaultdict(lambda: ([], []))
    for row in rows:
        times[row.recorded_at][0].append(row)
        if row.expired_at:
            times[row.expired_at][1].append(row)
    return times


def replay_links(family: dict[str, Mention], claims: list[Claim]) -> list[Link]:
    """Every version of a family's links, from every version of the claims that mention it."""
    uses: Counter[str] = Counter()
    aliases: dict[str, Claim] = {}
    current: dict[str, Link] = {}
    history: list[Link] = []
    for time, (added, removed) in sorted(_by_time(claims).items()):
        was = set(aliases)
        aliases = {k: v for k, v in aliases.items() if all(k != claim.id for claim in removed)}
        aliases |= {claim.id: claim for claim in added if claim.relation in ALIAS_RELATIONS}
        touched = {m.id for claim in added + removed for m in claim.mentions if m.id in family}
        uses.update(m.id for claim in added for m in claim.mentions)
        uses.subtract(m.id for claim in removed for m in claim.mentions)
        if was != aliases.keys() or any(bool(uses[m]) != (m in current) for m in touched):
            alive = [mention for mention_id, mention in family.items() if uses[mention_id]]
            stale, fresh = link_changes(current, alive, list(aliases.values()), time)
            history += [current.pop(m).model_copy(update={"expired_at": time}) for m in stale]
            current |= {link.mention.id: link for link in fresh}
    return history + list(current.values())


def replay_facts(
    space: str, claims: list[Claim], links: list[Link], ontologies: dict[datetime, Ontology]
) -> list[Fact | Evidence]:
    """Every version of the facts and evidence of whole slots."""
    ledger = _Replay(space)
    claim_times, link_times = _by_time(claims), _by_time(links)
    ontology = Ontology()
    for time in sorted({*claim_times, *link_times, *ontologies}):
        ledger.time = time
        added, removed = claim_times[time]
        fresh, stale = link_times[time]
        change = Change(added, removed, old_links={link.mention.id: link for link in stale})
        ledger.advance(change, fresh)
        moved = set(moved_mentions(change.old_links, fresh))
        redefined = changed_relations(ontology, ontologies[time]) if time in ontologies else set()
        ontology = ontologies.get(time, ontology)
        if moved or redefined:
            change.moved = [
                claim
                for claim in ledger.standing.values()
                if claim.relation in redefined or any(m.id in moved for m in claim.mentions)
            ]
        derive(ledger, ontology, change)
    return ledger.history()


class _Replay:
    """A `Ledger` in memory."""

    def __init__(self, name: str) -> None:
        self.name, self.time = name, EPOCH
        self.standing: dict[str, Claim] = {}
        self._links: dict[str, Link] = {}
        self._entities: dict[str, set[str]] = defaultdict(set)
        # For each relation, side and holder: (end of reach, start of reach, claim id), sorted.
        self._shelves: dict[tuple[str, str, str], list[tuple[int, int, str]]] = defaultdict(list)
        self._current: dict[str, list[Fact | Evidence]] = defaultdict(list)
        self._expired: list[Fact | Evidence] = []

    def advance(self, change: Change, fresh_links: list[Link]) -> None:
        for mention_id, link in change.old_links.items():
            del self._links[mention_id]
            self._entities[link.entity_id].discard(mention_id)
        for link in fresh_links:
            self._links[link.mention.id] = link
            self._entities[link.entity_id].add(link.mention.id)
        for claim in change.removed:
            del self.standing[claim.id]
            for shelf in self._shelves_of(claim):
                shelf.remove((*claim.reach[::-1], claim.id))
        for claim in change.added:
            self.standing[claim.id] = claim
            for shelf in self._shelves_of(claim):
                insort(shelf, (*claim.reach[::-1], claim.id))

    def _shelves_of(self, claim: Claim) -> list[list[tuple[int, int, str]]]:
        sides = (("subject", claim.subject), ("object", claim.object))
        return [self._shelves[claim.relation, side, one.id] for side, one in sides if one]

    def links(self, *, mention_ids: Ids = None, entity_ids: Ids = None) -> list[Link]:
        wanted = mention_ids or [m for entity in entity_ids or () for m in self._entities[entity]]
        return [self._links[mention_id] for mention_id in wanted if mention_id in self._links]

    def slots(self, queries: Sequence[SlotQuery]) -> list[list[Claim]]:
        return [self._slot(query) for query in queries]

    def _slot(self, query: SlotQuery) -> list[Claim]:
        shelves = [self._shelves[query.relation, query.side, holder] for holder in query.holders]
        if query.around is not None:
            start, end = query.around
            cuts = [
                (shelf, bisect_right(shelf, start, key=lambda row: row[0])) for shelf in shelves
            ]
            before = sorted(r for s, cut in cuts for r in s[max(cut - query.margin, 0) : cut])
            rest = sorted((r for shelf, cut in cuts for r in shelf[cut:]), key=lambda row: row[1])
            overlapping = sum(row[1] < end for row in rest)
            shelves = [before[-query.margin :], rest[: overlapping + query.margin]]
        claims = [self.standing[row[2]] for shelf in shelves for row in shelf]
        if query.values is None:
            return claims
        other = 1 if query.side == "subject" else 0
        return [c for c in claims if c.is_slot_wide or c.mentions[other].id in query.values]

    def facts(self, where: FactFilter) -> list[Fact]:
        return [row for i in where.ids or () for row in self._current[i] if isinstance(row, Fact)]

    def evidence(self, *, fact_ids: Ids = None) -> list[Evidence]:
        return [
            row for i in fact_ids or () for row in self._current[i] if isinstance(row, Evidence)
        ]

    def insert(self, rows: Iterable[Fact | Evidence]) -> None:
        for row in rows:
            self._current[row.id if isinstance(row, Fact) else row.fact_id].append(row)

    def expire(self, rows: Iterable[Fact | Evidence]) -> None:
        for row in rows:
            self._current[row.id if isinstance(row, Fact) else row.fact_id].remove(row)
            self._expired.append(row.model_copy(update={"expired_at": self.time}))

    def history(self) -> list[Fact | Evidence]:
        return self._expired + [row for rows in self._current.values() for row in rows]
