"""What changed, and why a fact is believed."""

from datetime import datetime
from typing import Literal

from graphengine.errors import InputError, NotFoundError
from graphengine.model.base import Record
from graphengine.model.claims import Claim, ClaimKind
from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Period
from graphengine.model.rows import Rows
from graphengine.retrieve.listing import Page
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter

Axis = Literal["system", "valid"]
_OPENING = 200


class Change(Record):
    """In system time a fact is added, revised or retracted; in valid time it started or ended."""

    at: datetime
    kind: Literal["added", "revised", "retracted", "started", "ended"]
    fact: Fact


class Source(Record):
    """The words behind a claim: `quote` is `text[start:end]` of its episode."""

    episode_id: str
    quote: str
    start: int
    end: int
    at: datetime
    author: str
    kind: ClaimKind


class Explanation(Record):
    """`fact` is its last known version. `outranked` are statements that lost a tie to it."""

    fact: Fact
    versions: tuple[Fact, ...]
    supported_by: tuple[Source, ...]
    ended_by: tuple[Source, ...]
    retracted_by: tuple[Source, ...]
    outranked: tuple[Source, ...]


def changes(view: View, period: Period, axis: Axis, page: Page) -> Rows[Change]:
    if axis not in ("system", "valid"):
        raise InputError(f"`axis` is 'system' or 'valid', not {axis!r}.")
    found = _system_changes(view, period) if axis == "system" else _valid_changes(view, period)
    inside = [one for one in found if period.overlaps(one.at, one.at + TICK)]
    inside.sort(
        key=lambda one: (one.at, one.kind in ("added", "started"), one.fact.text, one.fact.id)
    )
    return Rows[Change](inside[page.cut])


def _valid_changes(view: View, period: Period) -> list[Change]:
    facts = view.space.facts(FactFilter(bounded=period, known_at=view.known_at))
    return [Change(at=f.valid_at, kind="started", fact=f) for f in facts if f.valid_at] + [
        Change(at=f.invalid_at, kind="ended", fact=f)
        for f in facts
        if f.invalid_at and not f.is_event
    ]


def _system_changes(view: View, period: Period) -> list[Change]:
    versions = view.space.facts(FactFilter(changed=period, history=True, known_at=view.known_at))
    recorded = {(fact.id, fact.recorded_at) for fact in versions}
    expired = {(fact.id, fact.expired_at) for fact in versions}
    return [
        Change(
            at=f.recorded_at,
            kind="revised" if (f.id, f.recorded_at) in expired else "added",
            fact=f,
        )
        for f in versions
    ] + [
        Change(at=fact.expired_at, kind="retracted", fact=fact)
        for fact in versions
        if fact.expired_at and (fact.id, fact.expired_at) not in recorded
    ]


def explain(view: View, fact_id: str) -> Explanation:
    versions = view.space.facts(FactFilter(ids=[fact_id], history=True, known_at=view.known_at))
    if not versions:
        raise NotFoundError(
            f"There is no fact {fact_id!r} at that time. `timeline` lists their ids."
        )
    versions.sort(key=lambda version: version.recorded_at)
    fact = versions[-1]
    last_believed = fact.expired_at - TICK if fact.expired_at else None
    evidence = [
        row
        for row in view.space.evidence(fact_ids=[fact_id], known_at=view.known_at, history=True)
        if row.is_known_at(None if row.role == "retracts" else last_believed)
    ]
    claims = view.space.claims(
        ClaimFilter(ids={row.claim_id for row in evidence}, known_at=view.known_at, history=True)
    )
    sources = sources_of(view, claims)

    def in_role(role: str) -> tuple[Source, ...]:
        found = {
            sources[row.claim_id]
            for row in evidence
            if row.role == role and row.claim_id in sources
        }
        return tuple(sorted(found, key=lambda one: (one.at, one.episode_id, one.start)))

    return Explanation(
        fact=fact,
        versions=tuple(versions),
        supported_by=in_role("supports"),
        ended_by=in_role("ends"),
        retracted_by=in_role("retracts"),
        outranked=in_role("outranked"),
    )


def sources_of(view: View, claims: list[Claim]) -> dict[str, Source]:
    """By claim id, leaving out any whose episode has been erased meanwhile."""
    episodes = view.space.episodes(EpisodeFilter(ids={claim.episode_id for claim in claims}))
    texts = {episode.id: episode.text for episode in episodes}
    return {
        claim.id: Source(
            episode_id=claim.episode_id,
            # A claim that no words make, such as a retraction's, quotes its episode's opening.
            quote=texts[claim.episode_id][claim.span[0] : claim.span[1] or _OPENING],
            start=claim.span[0],
            end=claim.span[1] or len(texts[claim.episode_id][:_OPENING]),
            at=claim.at,
            author=claim.author or "",
            kind=claim.kind,
        )
        for claim in claims
        if claim.episode_id in texts
    }
