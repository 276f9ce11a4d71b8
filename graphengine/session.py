"""What all handles on one database share, and how a call's arguments become a view of a space."""

import atexit
import os
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from pydantic import ValidationError

from graphengine.errors import InputError, LimitError, StoreError
from graphengine.ingest.inputs import When, checked_text, period_of
from graphengine.ingest.intake import Intake, Intakes
from graphengine.ingest.settings import check_embedder
from graphengine.ingest.stages import Stages
from graphengine.ingest.worker import Worker
from graphengine.language.protocols import Embedder, Extractor
from graphengine.language.relations import load_relations, with_sound_wordings
from graphengine.model.episodes import MAX_QUERY_CHARS
from graphengine.model.ontology import Relation
from graphengine.model.periods import EPOCH, TICK, Period
from graphengine.model.rules import time_zone
from graphengine.retrieve.view import View
from graphengine.stores import open_store

Relations = Iterable[Relation] | str | os.PathLike[str]


class Session:
    def __init__(
        self,
        db: str | os.PathLike[str],
        *,
        timezone: str | tzinfo | None,
        relations: Relations,
        extractor: Extractor | None,
        embedder: Embedder | str | None,
        worker: bool | Literal["all"],
        **credentials: str | None,
    ) -> None:
        zone = None if timezone is None else str(timezone)
        if zone is not None:
            time_zone(zone)
        if worker not in (True, False, "all"):
            raise InputError(f"`worker` is True, False or 'all', not {worker!r:.60}.")
        custom = _relations(relations)
        self.stages = Stages(extractor, embedder)
        self.store = open_store(checked_location(db), **credentials)
        self.worker = Worker(self.store, worker, self.stages)
        self._intakes = Intakes(self.store, self.worker, zone, custom)
        self._is_closed = False
        atexit.register(self.close)

    def intake(self, space: str) -> Intake:
        self._check_open()
        return self._intakes[space]

    def work(self, until_idle: bool) -> None:
        self._check_open()
        self.worker.work(until_idle)

    def _check_open(self) -> None:
        if self._is_closed:
            raise StoreError("This memory is closed. Open a new one.")

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            atexit.unregister(self.close)
            self.worker.stop()
            self.store.close()

    def view(
        self,
        space: str,
        wait: float,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        *,
        graph_only: bool = True,
    ) -> View:
        intake = self.intake(space)
        intake.catch_up(checked_seconds(wait, "wait"), graph_only=graph_only)
        rules = intake.rules()
        moment = _moment(now, rules.zone)
        valid = None if as_of is None else period_of(as_of, moment, rules.zone)
        known = None if known_at is None else _last_of(known_at, moment, rules.zone, "known_at")
        return View(intake.reader, rules, moment, valid, known)

    def query_views(
        self,
        query: str,
        space: str,
        others: Sequence[str],
        wait: float,
        as_of: When | None,
        known_at: When | None,
        now: When | None,
    ) -> list[View]:
        """Views of the caller's space and of the others that they named, at the same two times."""
        if len(checked_text(query, "query")) > MAX_QUERY_CHARS:
            raise LimitError(
                f"The query has {len(query):,} characters; the limit is {MAX_QUERY_CHARS:,}. "
                "Shorten it."
            )
        if not isinstance(others, Iterable | None):
            raise InputError(f"`spaces` is a list of names, not {others!r:.60}.")
        names = [others] if isinstance(others, str) else others or ()
        own = self.view(space, wait, as_of, known_at, now, graph_only=False)
        views = [own]
        for name in dict.fromkeys(checked_text(name, "space's name") for name in names):
            if name != space:
                other = self.view(name, wait, graph_only=False)
                views.append(View(other.space, other.rules, own.now, own.as_of, own.known_at))
        for view in views:
            check_embedder(view.rules, self.stages.embedder.name, view.space.name)
        return views


def _moment(now: When | None, zone: tzinfo) -> datetime:
    """In a named zone where possible, so that "last March" has March's offset."""
    if now is None:
        return datetime.now(zone)
    given = _last_of(now, datetime.now(zone), zone, "now")
    if isinstance(now, datetime) and now.utcoffset() is not None:
        return now
    local = given.replace(tzinfo=zone)
    return local if local.utcoffset() == given.utcoffset() else given


def _last_of(value: When, now: datetime, zone: tzinfo, what: str) -> datetime:
    if end := period_of(value, now, zone).end:
        return end - TICK
    raise InputError(f"`{what}` needs a point in time, but {value!r} is open-ended. Give a date.")


def between(view: View, since: When | None, until: When | None) -> Period:
    """From the start of `since` through the end of `until`."""
    start = None if since is None else period_of(since, view.now, view.rules.zone).start
    end = None if until is None else period_of(until, view.now, view.rules.zone).end
    if start and end and end <= start:
        raise InputError("`until` is before `since`. Swap them, or leave `until` out.")
    return Period(start=start, end=end)


def cut_off(view: View, older_than: When | timedelta | None) -> datetime | None:
    if older_than is None:
        return None
    if isinstance(older_than, timedelta):
        if older_than < timedelta(0):
            raise InputError("`older_than` is negative, which would erase today too. Give an age.")
        return view.now - min(older_than, view.now - EPOCH.replace(year=2))
    if start := between(view, older_than, None).start:
        return start
    raise InputError(f"`older_than` needs a point in time, but {older_than!r} is open-ended.")


def checked_location(db: object) -> str:
    location = os.fspath(db) if isinstance(db, os.PathLike) else db
    if not isinstance(location, str):
        raise InputError(f"A store is given by its path or its Neo4j URL, not by {db!r:.60}.")
    return location


def checked_seconds(value: float, what: str) -> float:
    if not isinstance(value, int | float) or not value >= 0:
        raise InputError(f"`{what}` is a number of seconds from 0 up, not {value!r}.")
    return value


def _relations(given: Relations) -> tuple[Relation, ...]:
    if isinstance(given, str | os.PathLike):
        return load_relations(given)
    if isinstance(given, Relation) or not isinstance(given, Iterable):
        raise InputError("`relations` is a list of `Relation` objects, or the path of a TOML file.")
    try:
        relations = map(Relation.model_validate, given)
        return tuple(with_sound_wordings(one, f"The relation {one.name}") for one in relations)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"Cannot use a relation ({'.'.join(map(str, fault['loc']))}: {fault['msg']}). "
            "Give `Relation` objects, or the path of a TOML file."
        ) from None
