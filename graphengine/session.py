"""What all handles on one database share, and how a call's arguments become a view of a space."""

import atexit
import os
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from pydantic import ValidationError

from graphengine.errors import InputError, LimitError, StoreError
from graphengine.ingest.inputs import When, checked_text
from graphengine.ingest.intake import Intake, Intakes
from graphengine.ingest.settings import check_embedder
from graphengine.ingest.worker import Worker
from graphengine.language.embedding import embedder_named
from graphengine.language.protocols import Embedder, Extractor
from graphengine.language.relations import load_relations, with_sound_wordings
from graphengine.language.times import parse_time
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
        timezone: str | None,
        relations: Relations,
        extractor: Extractor | None,
        embedder: Embedder | str | None,
        worker: bool | Literal["all"],
        **credentials: str | None,
    ) -> None:
        if timezone is not None:
            time_zone(timezone)
        custom = _relations(relations)
        if isinstance(embedder, str):
            embedder = embedder_named(embedder)
        for stage, method in ((extractor, "extract"), (embedder, "embed")):
            if stage is not None and not (hasattr(stage, "name") and hasattr(stage, method)):
                raise InputError(
                    f"A {type(stage).__name__} needs a `name` and an `{method}` method."
                )
        self.store = open_store(db, **credentials)
        self.worker = Worker(self.store, worker, extractor, embedder)
        self._intakes = Intakes(self.store, self.worker, timezone, custom)
        self._is_closed = False
        atexit.register(self.close)

    def intake(self, space: str) -> Intake:
        if self._is_closed:
            raise StoreError("This memory is closed. Open a new one.")
        return self._intakes[space]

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
        moment = datetime.now(rules.zone)
        if isinstance(now, datetime):
            moment = now if now.utcoffset() is not None else now.replace(tzinfo=rules.zone)
        elif now is not None:
            given = last_moment(parse_time(now, now=moment), "now")
            is_local = given.utcoffset() == given.replace(tzinfo=rules.zone).utcoffset()
            moment = given.replace(tzinfo=rules.zone) if is_local else given
        valid = None if as_of is None else parse_time(as_of, now=moment)
        known = (
            None if known_at is None else last_moment(parse_time(known_at, now=moment), "known_at")
        )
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
        own = self.view(space, wait, as_of, known_at, now, graph_only=False)
        views = [own]
        for name in dict.fromkeys([others] if isinstance(others, str) else others):
            if name != space:
                other = self.view(name, wait, graph_only=False)
                views.append(View(other.space, other.rules, own.now, own.as_of, own.known_at))
        for view in views:
            check_embedder(view.rules, self.worker.embedder.name, view.space.name)
        return views


def between(view: View, since: When | None, until: When | None) -> Period:
    """From the start of `since` through the end of `until`."""
    return Period(
        start=None if since is None else parse_time(since, now=view.now).start,
        end=None if until is None else parse_time(until, now=view.now).end,
    )


def cut_off(view: View, older_than: When | timedelta | None) -> datetime | None:
    if isinstance(older_than, timedelta):
        return view.now - min(older_than, view.now - EPOCH.replace(year=2))
    if older_than is None:
        return None
    if start := parse_time(older_than, now=view.now).start:
        return start
    raise InputError(f"`older_than` needs a point in time, but {older_than!r} is open-ended.")


def last_moment(period: Period, what: str) -> datetime:
    if period.end is None:
        raise InputError(f"`{what}` needs a point in time, not an open-ended period. Give a date.")
    return period.end - TICK


def checked_seconds(value: float, what: str) -> float:
    if not isinstance(value, int | float) or not value >= 0:
        raise InputError(f"`{what}` is a number of seconds from 0 up, not {value!r}.")
    return value


def _relations(given: Relations) -> tuple[Relation, ...]:
    if isinstance(given, str | os.PathLike):
        return load_relations(given)
    try:
        relations = map(Relation.model_validate, given)
        return tuple(with_sound_wordings(one, f"The relation {one.name}") for one in relations)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"Cannot use a relation ({'.'.join(map(str, fault['loc']))}: {fault['msg']}). "
            "Give `Relation` objects, or the path of a TOML file."
        ) from None
