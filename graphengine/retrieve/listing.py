"""Plain look-ups: facts, timelines, episodes, entities and the state of the queue."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from graphengine.errors import InputError, NotFoundError
from graphengine.model.base import Record
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity, Fact
from graphengine.model.periods import Period
from graphengine.model.rows import Rows
from graphengine.retrieve.search.options import SearchOptions, check_count
from graphengine.retrieve.view import View
from graphengine.stores.protocol import EpisodeFilter, FactFilter

_MOST_ROWS = 2**30


class Page(NamedTuple):
    limit: int | None
    offset: int

    @classmethod
    def of(cls, limit: int | None, offset: int) -> "Page":
        check_count("limit", 0 if limit is None else limit)
        check_count("offset", offset)
        return cls(limit and min(limit, _MOST_ROWS), min(offset, _MOST_ROWS))

    @property
    def cut(self) -> slice:
        return slice(self.offset, None if self.limit is None else self.offset + self.limit)


class Failure(Record):
    """An episode that could not be read. It is stored and searchable; `retry` queues it again."""

    episode_id: str
    attempts: int
    cause: str


class Status(Record):
    """A space's size and queue. `usage` is what its own extractor counts, such as tokens."""

    space: str
    episodes: int
    facts: int
    pending: int
    failed: int
    failures: tuple[Failure, ...]
    timezone: str
    embedder: str | None
    usage: dict[str, int]


def facts(
    view: View,
    subject: str | None,
    relation: str | None,
    object_: str | None,
    valid: Period | None,
    page: Page,
) -> Rows[Fact]:
    name, is_inverse = (None, False) if relation is None else view.rules.ontology.resolve(relation)
    subjects, objects = (_ids(view, side) for side in (subject, object_))
    if is_inverse:
        subjects, objects = objects, subjects
    where = FactFilter(
        subject_ids=subjects,
        object_ids=objects,
        relations=None if name is None else [name],
        valid=valid,
        known_at=view.known_at,
    )
    if name is not None and view.rules.ontology[name].symmetric and (subjects or objects):
        mirrored = replace(where, subject_ids=objects, object_ids=subjects)
        ids = {fact.id for side in (where, mirrored) for fact in view.space.facts(side)}
        where = FactFilter(ids=ids, known_at=view.known_at)
    return Rows[Fact](view.space.facts(where, limit=page.limit, offset=page.offset))


def _ids(view: View, name: str | None) -> list[str] | None:
    if name is None:
        return None
    entity_id = view.entity_id(name)
    return [] if entity_id is None else [entity_id]


def episodes(
    view: View, fields: Mapping[str, str | None], said: Period, page: Page, newest_first: bool
) -> Rows[Episode]:
    given = {name: value for name, value in fields.items() if value is not None}
    where = replace(SearchOptions(where=given).episodes(view), said=said)
    return Rows[Episode](
        view.space.episodes(where, limit=page.limit, offset=page.offset, newest_first=newest_first)
    )


def episode(view: View, episode_id: str) -> Episode:
    for found in view.space.episodes(EpisodeFilter(ids=[episode_id])):
        return found
    raise NotFoundError(f"There is no episode {episode_id!r}. `episodes` lists their ids.")


def entities(view: View, name: str | None, type_: str | None, page: Page) -> Rows[Entity]:
    if not isinstance(type_, str | None):
        raise InputError(f"`type` is a word such as 'person', not {type_!r:.60}.")
    if name is not None:
        found = view.entities(link.entity_id for link in view.candidates(name))
        return Rows[Entity]([one for one in found if type_ in (None, one.type)][page.cut])
    ids = view.space.entity_ids(
        type=type_, known_at=view.known_at, limit=page.limit, offset=page.offset
    )
    return Rows[Entity](view.entities(ids))


def status(view: View, usage: dict[str, int]) -> Status:
    failures = tuple(
        Failure(episode_id=job.episode_id, attempts=job.attempts, cause=job.cause or "")
        for job in view.space.failures()
    )
    return Status(
        space=view.space.name,
        episodes=view.space.count_episodes(EpisodeFilter()),
        facts=view.space.count_facts(FactFilter()),
        pending=view.space.pending(),
        failed=len(failures),
        failures=failures,
        timezone=view.rules.timezone,
        embedder=view.rules.embedder,
        usage=usage,
    )
