"""The data in the explorer's page.

Valid times are milliseconds on the wall clock of the space's zone. System times are places in
`steps`, since two may be closer together than a browser's clock can tell.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from graphengine.interfaces import wording
from graphengine.interfaces.notebook.neighbourhood import Neighbourhood
from graphengine.interfaces.notebook.placing import positions
from graphengine.model.base import Versioned
from graphengine.model.facts import Evidence, Fact
from graphengine.model.periods import micros
from graphengine.retrieve.history import Source, sources_of
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter

Json = dict[str, Any]
_QUOTES_A_ROLE, _LONGEST_QUOTE = 6, 600


def scene(view: View, part: Neighbourhood, known_at: datetime | None) -> Json:
    """`view` has the system time that `part` was read at. The slider starts at `known_at`."""
    versions: dict[str, list[Fact]] = defaultdict(list)
    for version in part.versions:
        versions[version.id].append(version)
    evidence = view.space.evidence(fact_ids=list(versions), known_at=view.known_at, history=True)
    quoted = _quoted(evidence)
    claim_ids = {row.claim_id for rows in quoted.values() for row in rows}
    claims = view.space.claims(ClaimFilter(ids=claim_ids, known_at=view.known_at, history=True))
    sources = sources_of(view, claims)
    clock = _Clock(view, [*part.versions, *(row for rows in quoted.values() for row in rows)])
    handed_on = _handed_on(evidence)

    facts = [
        {
            "id": fact_id,
            "versions": [_version(version, clock) for version in history],
            "quotes": [
                _quote(row, sources[row.claim_id], clock)
                for row in quoted[fact_id]
                if row.claim_id in sources
            ],
            "isHandedOn": (fact_id, history[-1].expired_at) in handed_on,
        }
        for fact_id, history in versions.items()
    ]
    valid = view.valid
    return {
        "space": view.space.name,
        "zone": view.rules.timezone,
        "focus": part.focus,
        "isWhole": part.is_whole,
        "total": part.total,
        "now": clock.wall(view.now),
        "trueAt": clock.wall(valid.start or valid.end),
        "knownAt": clock.step(known_at) if known_at else len(clock.steps),
        "steps": [clock.wall(moment) for moment in clock.steps],
        "entities": _entities(part.versions),
        "facts": facts,
    }


class _Clock:
    def __init__(self, view: View, rows: Iterable[Versioned]) -> None:
        self._zone = view.rules.zone
        times = {time for row in rows for time in (row.recorded_at, row.expired_at)}
        self.steps = sorted(filter(None, times))

    def wall(self, moment: datetime | None) -> float | None:
        if moment is None:
            return None
        try:
            offset = moment.astimezone(self._zone).utcoffset()
        except OverflowError:  # The first or last day of the calendar.
            offset = moment.utcoffset()
        return micros(moment) / 1000 + (offset or timedelta()) / timedelta(milliseconds=1)

    def step(self, moment: datetime) -> int:
        """How many of the writes had been made by then."""
        return bisect_right(self.steps, moment)

    def belief(self, row: Versioned) -> Json:
        expired = row.expired_at and self.step(row.expired_at)
        return {"recorded": self.step(row.recorded_at), "expired": expired}


def _quoted(evidence: list[Evidence]) -> dict[str, list[Evidence]]:
    """By fact. Of something said many times, the first and the latest tellings."""
    groups: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for row in evidence:
        if row.role != "outranked":
            groups[row.fact_id, row.role].append(row)
    quoted: dict[str, list[Evidence]] = defaultdict(list)
    for (fact_id, _), rows in groups.items():
        quoted[fact_id] += rows[:1] + rows[1:][1 - _QUOTES_A_ROLE :]
    return quoted


def _handed_on(evidence: list[Evidence]) -> set[tuple[str, datetime | None]]:
    """When a fact's claim went to another fact, as after a merge. That corrects nothing."""
    supports = [row for row in evidence if row.role == "supports"]
    taken_up = {(row.claim_id, row.recorded_at) for row in supports}
    return {(r.fact_id, r.expired_at) for r in supports if (r.claim_id, r.expired_at) in taken_up}


def _version(fact: Fact, clock: _Clock) -> Json:
    return {
        **clock.belief(fact),
        "subject": fact.subject_id,
        "relation": fact.relation.replace("_", " "),
        "object": fact.object_id,
        "text": fact.text,
        "start": clock.wall(fact.valid_at),
        "end": clock.wall(fact.invalid_at),
        "from": wording.start(fact),
        "to": wording.end(fact),
        "isEvent": fact.is_event,
    }


def _quote(row: Evidence, source: Source, clock: _Clock) -> Json:
    return {
        **clock.belief(row),
        "role": row.role,
        "text": wording.excerpt(source.quote, _LONGEST_QUOTE) or wording.ERASED,
        "author": source.author,
        "at": wording.moment(source.at),
    }


def _entities(versions: list[Fact]) -> Json:
    """By id, each under its latest name."""
    names: dict[str, str] = {}
    for fact in versions:
        names |= {fact.subject_id: fact.subject, fact.object_id: fact.object}
    places = positions((fact.subject_id, fact.object_id) for fact in versions)
    return {id: {"name": name, "place": places[id]} for id, name in names.items()}
