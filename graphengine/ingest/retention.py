"""Choose what to erase, erase it or only show what would go, and report."""

from collections.abc import Callable
from datetime import datetime

from graphengine.errors import InputError, NotFoundError
from graphengine.ingest.about import Dossier
from graphengine.ingest.erasure import erase_episodes
from graphengine.ingest.inputs import WAIT, checked_text
from graphengine.ingest.intake import Intake
from graphengine.model.base import Record, digest
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity, Fact
from graphengine.model.periods import Period
from graphengine.stores.protocol import EpisodeFilter, FactFilter, SpaceReader, SpaceWriter


class Erasure(Record):
    """What went, or in a dry run would go.

    `erased` are the facts that nothing else supported. `reopened` are those that now last longer,
    or are believed again, because what superseded or corrected them is gone.
    """

    episode_ids: tuple[str, ...] = ()
    erased: tuple[Fact, ...] = ()
    reopened: tuple[Fact, ...] = ()
    dry_run: bool = False


class _UndoneError(Exception):
    """Undoes the transaction, and carries its report out."""

    def __init__(self, report: Erasure) -> None:
        self.report = report


def forget(intake: Intake, episode_id: str, dry_run: bool) -> Erasure:
    def choose(space: SpaceReader) -> list[Episode]:
        found = space.episodes(EpisodeFilter(ids=[episode_id]))
        if not found and not space.forgotten([digest(episode_id)]):
            raise NotFoundError(f"There is no episode {episode_id!r}. `episodes` lists their ids.")
        return found

    if dry_run:
        intake.catch_up(WAIT, graph_only=True)
    return _erase(intake, choose, False, dry_run)


def erase(
    intake: Intake,
    *,
    thread: str | None,
    entity: Entity | None,
    said_before: datetime | None,
    text_only: bool,
    dry_run: bool,
) -> Erasure:
    """The episodes that meet every condition given."""
    if thread is None and entity is None and said_before is None:
        raise InputError(
            "Say what to erase: a `thread`, an `entity` or `older_than`. "
            "To erase everything, use `erase_space`."
        )
    where = EpisodeFilter(
        ids={one.id for one in Dossier(intake.reader, entity).episodes()} if entity else None,
        threads=None if thread is None else [checked_text(thread, "thread")],
        said=Period(end=said_before) if said_before else None,
        # A retraction or a merge goes only with what it was about.
        kinds=["text", "fact"],
    )

    def choose(space: SpaceReader) -> list[Episode]:
        return [episode for episode in space.episodes(where) if episode.text or not text_only]

    if text_only and (chosen := choose(intake.reader)):
        # Text that went before it was read would leave no facts to keep.
        intake.flush(WAIT if intake.has_worker else 0, max(one.recorded_at for one in chosen))
    return _erase(intake, choose, text_only, dry_run)


def erase_space(intake: Intake, dry_run: bool) -> Erasure:
    if dry_run:
        intake.catch_up(WAIT, graph_only=True)
    report = Erasure(
        episode_ids=tuple(episode.id for episode in intake.reader.episodes(EpisodeFilter())),
        erased=tuple(intake.reader.facts(FactFilter())),
        dry_run=dry_run,
    )
    if not dry_run:
        intake.store.drop_space(intake.name)
        intake.store.scrub()
    return report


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
        if dry_run or not ids:
            raise _UndoneError(report)
        return report, space.time

    try:
        report, time = intake.store.write(intake.name, write)
        intake.note_queued(time)
    except _UndoneError as undone:
        report = undone.report
    # Even if nothing went now: an earlier call may have been cut short just here.
    if not dry_run:
        intake.store.scrub()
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
