"""What passages state, whether that still stands, and what has taken its place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Period
from graphengine.model.slots import holder_sides
from graphengine.retrieve.search.pool import Candidate, Pool, best_first, closest
from graphengine.retrieve.search.query import Query
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter

_ROUNDS = 3  # how far a chain of replacements is followed
_OUTDATED = 4.0  # what an old version of a document loses
Stated = dict[Candidate, list[Fact]]


def vantage(view: View) -> datetime:
    """The last moment that the read looks at."""
    end = view.as_of.end if view.as_of else None
    return end - TICK if end else view.now


def slots_of(view: View, facts: Iterable[Fact]) -> set[tuple[str, str]]:
    """Each fact's relation, with the entity whose values of that relation follow one another."""
    return {
        (fact.relation, fact.subject_id if side == "subject" else fact.object_id)
        for fact in facts
        for side in holder_sides(view.rules.ontology[fact.relation])
    }


def slot_mates(view: View, facts: Sequence[Fact], where: FactFilter, each: int) -> list[Fact]:
    """The newest facts in the same slots that pass `where`, where one value may replace another."""
    ontology = view.rules.ontology
    slots = slots_of(
        view,
        (
            f
            for f in facts
            if f.relation not in ontology or ontology[f.relation].cardinality != "many_to_many"
        ),
    )
    if not slots:
        return []
    relations = {relation for relation, _ in slots}
    holders = sorted({holder for _, holder in slots})
    found = view.space.edges(holders, replace(where, relations=relations), each * len(relations))
    mates = {fact.id: fact for group in found.values() for fact in group}
    return [fact for fact in mates.values() if slots & slots_of(view, [fact]) and not fact.is_event]


def mark_old_versions(pool: Pool, query: Query) -> None:
    """Mark the passages of documents that have a newer version, and lower them if that matters."""
    versions = [one for one in pool if one.episode.source is not None]
    if not versions:
        return
    view, since = pool.view, min(one.episode.at for one in versions)
    where = EpisodeFilter(
        known_at=view.known_at,
        sources={one.episode.source or "" for one in versions},
        said=Period(start=since, end=view.as_of.end if view.as_of else None),
    )
    newest: dict[str | None, Episode] = {one.source: one for one in view.space.episodes(where)}
    for one in versions:
        latest = newest.get(one.episode.source)
        if latest and latest.order > one.episode.order:
            one.superseded_by = (latest.id,)
            one.score -= _OUTDATED * query.is_about_now(view)


def settle(
    ranked: Sequence[Candidate], pools: Mapping[str, Pool], query: Query, limit: int
) -> tuple[list[Candidate], Stated]:
    """The best `limit`, marked, with no stale passage above its replacement; and their facts."""
    window = list(ranked[: limit + max(5, limit // 2)])
    stated: Stated = {}
    ahead: dict[Candidate, list[Candidate]] = {}
    fresh = window
    for turn in range(_ROUNDS):
        for name, pool in pools.items():
            own = [one for one in fresh if one.episode.space == name]
            stated |= _mark(pool.view, own)
            ahead |= _replacements(pool, own, stated, query, may_add=turn < _ROUNDS - 1)
        fresh = list(dict.fromkeys(c for group in ahead.values() for c in group if c not in stated))
        if not fresh:
            break
    # What was struck out, with nothing to show in its place, goes last.
    floor = min((one.score for one in window), default=0)
    for one in window:
        if one.corrected_by and not ahead.get(one):
            one.score = floor - 1
    return _replacements_first(best_first(window), ahead, stated)[:limit], stated


def _mark(view: View, candidates: Sequence[Candidate]) -> Stated:
    """Set `superseded_by` and `corrected_by`, and return the facts that each passage supports."""
    space, known_at = view.space, view.known_at
    stated: Stated = {one: [] for one in candidates}
    episode_ids = {one.episode.id for one in candidates}
    claims = space.claims(ClaimFilter(episode_ids=episode_ids, known_at=known_at)) if stated else []
    homes: dict[str, list[Candidate]] = {}
    for claim in claims:
        start, end = claim.span
        for one in candidates:
            overlaps = start == end or (start < one.chunk.end and one.chunk.start < end)
            if one.episode.id == claim.episode_id and overlaps:
                homes.setdefault(claim.id, []).append(one)
    if not homes:
        return stated
    own = space.evidence(episode_ids=episode_ids, known_at=known_at)
    support = [row for row in own if row.role == "supports" and row.claim_id in homes]
    where = FactFilter(ids={row.fact_id for row in support}, known_at=known_at)
    facts = {fact.id: fact for fact in space.facts(where)}
    ended = {key for key, fact in facts.items() if _has_ended(fact, vantage(view))}
    later: dict[tuple[str, str], list[str]] = {}
    for row in space.evidence(fact_ids={*homes, *ended}, known_at=known_at):
        later.setdefault((row.role, row.fact_id), []).append(row.episode_id)
    for row in support:
        enders = later.get(("ends", row.fact_id), []) if row.fact_id in ended else []
        for one in homes[row.claim_id] if row.fact_id in facts else ():
            stated[one].append(facts[row.fact_id])
            one.partly_holds |= row.fact_id not in ended and one.episode.source is None
            if one.episode.id not in enders:
                one.superseded_by = _joined(one.superseded_by, enders)
    for claim_id, group in homes.items():
        for one in group:
            strikers = [
                key for key in later.get(("retracts", claim_id), ()) if key != one.episode.id
            ]
            one.corrected_by = _joined(one.corrected_by, strikers)
    return stated


def _replacements(
    pool: Pool, candidates: Sequence[Candidate], stated: Stated, query: Query, *, may_add: bool
) -> dict[Candidate, list[Candidate]]:
    """For each stale passage, those that must come before it: today's value, then its ender."""
    view, wanted = pool.view, {one: list(one.corrected_by) for one in candidates}
    if query.is_about_now(view):
        superseded = [one for one in candidates if one.superseded_by]
        ended = {c: [f for f in stated[c] if _has_ended(f, vantage(view))] for c in superseded}
        where = FactFilter(valid=Period.instant(vantage(view)), known_at=view.known_at)
        holding = slot_mates(view, [f for facts in ended.values() for f in facts], where, 2)
        for one in superseded:
            slots = slots_of(view, ended[one])
            current = [_telling(pool, fact) for fact in holding if slots & slots_of(view, [fact])]
            wanted[one] += [*filter(None, current), *one.superseded_by]
    keys = {key for group in wanted.values() for key in group}
    chunks = pool.chunks_of(keys if may_add else {key for key in keys if pool.of(key)})
    return {
        one: [
            pool.add(closest(chunks[key], one.term_set), None if pool.of(key) else "graph")
            for key in dict.fromkeys(group)
            if key in chunks and key != one.episode.id
        ]
        for one, group in wanted.items()
    }


def _telling(pool: Pool, fact: Fact) -> str | None:
    """The episode of the best passage that supports the fact."""
    held = best_first(one for key in fact.episode_ids for one in pool.of(key))
    return held[0].episode.id if held else next(iter(fact.episode_ids), None)


def _replacements_first(
    ranked: Sequence[Candidate], ahead: Mapping[Candidate, Sequence[Candidate]], marked: Stated
) -> list[Candidate]:
    """The same order, but a replacement rises to just above what it replaces."""
    placed: list[Candidate] = []
    seen: set[Candidate] = set()
    for first in ranked:
        stack = [(first, False)]
        while stack:
            one, is_ready = stack.pop()
            if is_ready:
                one.score = first.score
                placed.append(one)
            elif one not in seen and one in marked:
                seen.add(one)
                stack += [(one, True), *((other, False) for other in ahead.get(one, ())[::-1])]
    return placed


def _has_ended(fact: Fact, moment: datetime) -> bool:
    return not fact.is_event and fact.invalid_at is not None and fact.invalid_at <= moment


def _joined(held: tuple[str, ...], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*held, *more)))
