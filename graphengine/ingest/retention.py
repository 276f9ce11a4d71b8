"""Choose what to erase, erase it or only show what would go, and report."""

import re
from collections.abc import Callable
from datetime import datetime

from graphengine.errors import InputError, NotFoundError
from graphengine.ingest.erasure import erase_episodes
from graphengine.ingest.intake import Intake
from graphengine.language.terms import terms
from graphengine.model.base import Record, digest
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.stores.protocol import (
    ClaimFilter,
    EpisodeFilter,
    FactFilter,
    SpaceReader,
    SpaceWriter,
)


class Erasure(Record):
    """What went, or in a dry run would go.

    `erased` are the facts that nothing else supported. `reopened` are those that now last longer,
    or are believed again, because what superseded or corrected them is gone.
    """

    episode_ids: tuple[str, ...] = ()
    erased: tuple[Fact, ...] = ()
    reopened: tuple[Fact, ...] = ()
    dry_run: bool = False


class _DryRunError(Exception):
    """Undoes the transaction, and carries its report out."""

    def __init__(self, report: Erasure) -> None:
        self.report = report


def forget(intake: Intake, episode_id: str, dry_run: bool) -> Erasure:
    def choose(space: SpaceReader) -> list[Episode]:
        found = space.episodes(EpisodeFilter(ids=[episode_id]))
        if not found and not space.forgotten([digest(episode_id)]):
            raise NotFoundError(f"There is no episode {episode_id!r}. `episodes` lists their ids.")
        return found

    return _erase(intake, choose, False, dry_run)


def erase(
    intake: Intake,
    *,
    thread: str | None,
    entity: tuple[str, str | None] | None,
    said_before: datetime | None,
    text_only: bool,
    dry_run: bool,
) -> Erasure:
    """The episodes that meet every condition given. `entity` is its name and, if known, its id."""
    if thread is None and entity is None and said_before is None:
        raise InputError(
            "Say what to erase: a `thread`, an `entity` or `older_than`. "
            "To erase everything, use `erase_space`."
        )

    def choose(space: SpaceReader) -> list[Episode]:
        where = EpisodeFilter(
            ids=episodes_about(space, *entity) if entity else None,
            threads=None if thread is None else [thread],
            said=Period(end=said_before) if said_before else None,
            # A retraction or a merge goes only with what it was about.
            kinds=("text", "fact"),
        )
        return [episode for episode in space.episodes(where) if episode.text or not text_only]

    return _erase(intake, choose, text_only, dry_run)


def erase_space(intake: Intake, dry_run: bool) -> Erasure:
    report = Erasure(
        episode_ids=tuple(episode.id for episode in intake.reader.episodes(EpisodeFilter())),
        erased=tuple(intake.reader.facts(FactFilter())),
        dry_run=dry_run,
    )
    if not dry_run:
        intake.store.drop_space(intake.name)
        intake.store.scrub()
    return report


def episodes_about(space: SpaceReader, name: str, entity_id: str | None) -> set[str]:
    """What the entity said, what was understood to be about it, and what holds one of its names."""
    mentions = [k.mention for k in space.links(entity_ids=[entity_id])] if entity_id else []
    keys = {mention.key for mention in mentions if mention.key} or {name}
    names = {mention.name for mention in mentions} or {name}
    claims = space.claims(ClaimFilter(mention_ids=[m.id for m in mentions], history=True))
    found = {claim.episode_id for claim in claims}
    found |= {one.id for one in space.episodes(EpisodeFilter(speaker_ids=keys))}
    spoken = space.episodes(EpisodeFilter(speakers=names))
    found |= {one.id for one in spoken if one.speaker_id is None or not mentions}
    for one in names:
        counts = space.term_counts(terms(one)).holding
        if counts:
            rarest = min(counts, key=lambda term: counts[term])
            written = re.compile(rf"(?<![a-z0-9]){re.escape(one)}(?![a-z0-9])", re.IGNORECASE)
            hits = space.matching([rarest], EpisodeFilter(), counts[rarest] + 1)
            found |= {hit.episode.id for hit in hits if written.search(hit.episode.text)}
    return found


def _erase(
    intake: Intake, choose: Callable[[SpaceReader], list[Episode]], text_only: bool, dry_run: bool
) -> Erasure:
    def write(space: SpaceWriter) -> tuple[Erasure, datetime]:
        episodes = choose(space)
        ids = tuple(episode.id for episode in episodes)
        if text_only:
            space.erase_text(ids)
        before, after = ([], []) if text_only else erase_episodes(space, episodes)
        report = Erasure(
            episode_ids=ids,
            erased=tuple(_without_counterpart(before, after, whole=False)),
            reopened=tuple(_without_counterpart(after, before, whole=True)),
            dry_run=dry_run,
        )
        if dry_run:
            raise _DryRunError(report)
        return report, space.time

    try:
        report, time = intake.store.write(intake.name, write)
    except _DryRunError as undone:
        return undone.report
    intake.store.scrub()
    intake.note_queued(time)
    return report


def _without_counterpart(facts: list[Fact], others: list[Fact], *, whole: bool) -> list[Fact]:
    """The facts that no other of the same edge overlaps, or with `whole`, contains.

    They are not matched by id, because a fact's id changes when its first evidence goes.
    """
    spans: dict[tuple[str, str, str], list[tuple[int, int]]] = {}
    for other in others:
        edge = other.subject_id, other.relation, other.object_id
        spans.setdefault(edge, []).append(Period(start=other.valid_at, end=other.invalid_at).bounds)

    def has_counterpart(fact: Fact) -> bool:
        first, last = Period(start=fact.valid_at, end=fact.invalid_at).bounds
        return any(
            start <= first and last <= end if whole else start < last and first < end
            for start, end in spans.get((fact.subject_id, fact.relation, fact.object_id), ())
        )

    return [fact for fact in facts if not has_counterpart(fact)]
