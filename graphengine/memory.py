"""The public facade. It has no logic of its own; docs/api.md describes the arguments."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy as shallow_copy
from datetime import timedelta, tzinfo
from typing import IO, TYPE_CHECKING, Any, Literal, Self

from graphengine.ingest import editing, retention
from graphengine.ingest.inputs import WAIT, NewEpisode, NewFact, When, checked_text
from graphengine.ingest.intake import Intake
from graphengine.ingest.retention import Erasure
from graphengine.language.protocols import Embedder, Extractor
from graphengine.model.episodes import Episode, Role
from graphengine.model.facts import Entity, Fact
from graphengine.model.rows import Rows
from graphengine.retrieve import graph, history, listing
from graphengine.retrieve.answers import Answer, ask
from graphengine.retrieve.context import Context, context, profile
from graphengine.retrieve.history import Axis, Change, Explanation
from graphengine.retrieve.listing import Page, Status
from graphengine.retrieve.search import SearchOptions, SearchResult, search
from graphengine.session import Relations, Session, between, checked_seconds, cut_off

if TYPE_CHECKING:
    from graphengine.importers.report import ImportReport

Location = str | os.PathLike[str]
Metadata = Mapping[str, Any]


class Memory:
    """One space of a knowledge graph, in a file or on Neo4j. Safe to share between threads.

    `timezone` and `relations` are stored with the space on the next write. With `worker=False`,
    queued episodes are left to another process; with "all", every space's queue is served.
    """

    def __init__(
        self,
        db: Location = "graphengine.db",
        *,
        space: str = "default",
        timezone: str | tzinfo | None = None,
        relations: Relations = (),
        extractor: Extractor | None = None,
        embedder: Embedder | str | None = None,
        worker: bool | Literal["all"] = True,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self._space = checked_text(space, "space's name")
        self._session = Session(
            db,
            timezone=timezone,
            relations=relations,
            extractor=extractor,
            embedder=embedder,
            worker=worker,
            username=username,
            password=password,
            database=database,
        )
        self._owns_session = True
        self._session.intake(space)

    def __repr__(self) -> str:
        return f"Memory({self._session.store!r}, space={self._space!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the current batch and leave the rest queued. `in_space` handles close nothing."""
        if self._owns_session:
            self._session.close()

    @property
    def space(self) -> str:
        return self._space

    def in_space(self, name: str) -> Self:
        """A cheap handle on another space, with the same connection and worker."""
        handle = shallow_copy(self)
        handle._space, handle._owns_session = self._session.intake(name).name, False
        return handle

    def spaces(self, *, limit: int | None = None, offset: int = 0) -> list[str]:
        """The names of the database's spaces, sorted."""
        return self._intake.store.spaces()[Page.of(limit, offset).cut]

    @property
    def _intake(self) -> Intake:
        return self._session.intake(self._space)

    # Writing

    def add(
        self,
        text: str,
        *,
        at: When | None = None,
        speaker: str | None = None,
        speaker_id: str | None = None,
        role: Role = "user",
        thread: str | None = None,
        seq: int | None = None,
        id: str | None = None,
        metadata: Metadata | None = None,
        source: str | None = None,
    ) -> str:
        """Store the text durably and return its episode's id. It is read in the background."""
        row = {"text": text, "at": at, "speaker": speaker, "speaker_id": speaker_id, "role": role}
        rest = {"thread": thread, "seq": seq, "id": id, "metadata": metadata, "source": source}
        return self._intake.add(NewEpisode, [row | rest])[0]

    def add_fact(
        self,
        subject: str,
        relation: str,
        object: str,
        *,
        valid_at: When | None = None,
        invalid_at: When | None = None,
        at: When | None = None,
        id: str | None = None,
        metadata: Metadata | None = None,
        subject_key: str | None = None,
        object_key: str | None = None,
    ) -> str:
        """Store a structured fact, with no extraction, and return its episode's id."""
        row = {"subject": subject, "relation": relation, "object": object, "id": id}
        times = {"valid_at": valid_at, "invalid_at": invalid_at, "at": at}
        rest = {"metadata": metadata, "subject_key": subject_key, "object_key": object_key}
        return self._intake.add(NewFact, [row | times | rest])[0]

    def add_many(self, episodes: Iterable[Metadata | str]) -> list[str]:
        """`add` for many: each is a text, or a mapping of `add`'s arguments. All go in, or none."""
        return self._intake.add(NewEpisode, episodes)

    def add_facts(self, rows: Iterable[Metadata | Sequence[Any]]) -> list[str]:
        """`add_fact` for many: each a mapping or a tuple of its arguments. All go in, or none."""
        return self._intake.add(NewFact, rows)

    def add_messages(
        self,
        messages: Iterable[object],
        *,
        thread: str | None = None,
        speaker: str | None = None,
        at: When | None = None,
    ) -> list[str]:
        """Add OpenAI-style or LangChain messages. Those already in the thread are not doubled."""
        from graphengine.importers.messages import add_episodes, episodes_from

        rows = episodes_from(messages, thread=thread, speaker=speaker, at=at)
        return add_episodes(self._intake, rows)

    def import_from(
        self,
        source: object,
        *,
        format: str | None = None,
        dry_run: bool = False,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> "ImportReport":
        """Import a file, a folder, a zip, a data frame, or a Graphiti database by its URL."""
        from graphengine.importers.run import import_from

        return import_from(
            self._intake,
            source,
            format=format,
            dry_run=dry_run,
            columns=columns,
            date_order=date_order,
            encoding=encoding,
            progress=progress,
        )

    def retract(self, fact_id: str) -> str:
        """Record that a fact was never true. Returns the id of the retraction's episode."""
        self._intake.catch_up(WAIT, graph_only=True)
        return self._intake.edit(editing.retract, checked_text(fact_id, "fact's id"))

    def merge(self, entity: str, into: str) -> str:
        """Make two entities one, under the name of `into`. Returns the merge's episode id."""
        view = self._session.view(self._space, WAIT)
        return self._intake.edit(editing.merge, *map(view.known_entity_id, (entity, into)))

    def unmerge(self, name: str) -> str:
        """Part a name from the entity that it was merged into, by `merge` or by the engine."""
        self._intake.catch_up(WAIT, graph_only=True)
        return self._intake.edit(editing.unmerge, checked_text(name, "name"))

    # Erasing

    def forget(self, episode_id: str, *, dry_run: bool = False) -> Erasure:
        """Erase an episode and all that relied on it, at every system time."""
        return retention.forget(self._intake, checked_text(episode_id, "episode's id"), dry_run)

    def erase(
        self,
        *,
        thread: str | None = None,
        entity: str | None = None,
        older_than: timedelta | When | None = None,
        text_only: bool = False,
        dry_run: bool = False,
    ) -> Erasure:
        """Forget the episodes that meet every condition, or with `text_only` keep their facts."""
        view = self._session.view(self._space, WAIT if dry_run or entity is not None else 0)
        return retention.erase(
            self._intake,
            thread=thread,
            entity=None if entity is None else view.someone(entity),
            said_before=cut_off(view, older_than),
            text_only=text_only,
            dry_run=dry_run,
        )

    def erase_space(self, *, dry_run: bool = False) -> Erasure:
        """Erase this space and all that it holds."""
        return retention.erase_space(self._intake, dry_run)

    # The queue

    def flush(self, timeout: float | None = None) -> None:
        """Wait until all that the space has queued has been read, or has failed."""
        seconds = None if timeout is None else checked_seconds(timeout, "timeout")
        self._intake.flush(seconds)

    def status(self) -> Status:
        """The space's size, and its pending and failed episodes. It does not wait."""
        return listing.status(self._session.view(self._space, 0), self._session.stages.usage)

    def retry(self, episode_id: str | None = None) -> int:
        """Queue one failed episode again, or all of them. Returns how many."""
        return self._intake.requeue(lambda space: editing.retry(space, episode_id))

    def reprocess(self) -> int:
        """Queue every episode for this memory's extractor and embedder. Returns how many."""
        return self._intake.reprocess()

    def work(self, *, until_idle: bool = False) -> None:
        """Serve every space's queue, until another thread calls `close` or none has work left."""
        self._session.work(until_idle)

    # Listing

    def facts(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        limit: int | None = None,
        offset: int = 0,
        wait: float = WAIT,
    ) -> Rows[Fact]:
        """The graph at one moment."""
        view = self._session.view(self._space, wait, as_of, known_at, now)
        return listing.facts(view, subject, relation, object, view.valid, Page.of(limit, offset))

    def timeline(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        known_at: When | None = None,
        limit: int | None = None,
        offset: int = 0,
        wait: float = WAIT,
    ) -> Rows[Fact]:
        """Every interval, in order."""
        view = self._session.view(self._space, wait, known_at=known_at)
        return listing.facts(view, subject, relation, object, None, Page.of(limit, offset))

    def episodes(
        self,
        *,
        thread: str | None = None,
        speaker: str | None = None,
        role: Role | None = None,
        source: str | None = None,
        since: When | None = None,
        until: When | None = None,
        known_at: When | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
        wait: float = WAIT,
    ) -> Rows[Episode]:
        """Episodes in the order in which they were said. `add` stores them, so it never waits."""
        checked_seconds(wait, "wait")
        view = self._session.view(self._space, 0, known_at=known_at)
        fields = {"thread": thread, "speaker": speaker, "role": role, "source": source}
        said = between(view, since, until)
        return listing.episodes(view, fields, said, Page.of(limit, offset), newest_first)

    def episode(self, id: str, *, wait: float = WAIT) -> Episode:
        """One episode, by its id. Like `episodes`, it never waits."""
        checked_seconds(wait, "wait")
        return listing.episode(self._session.view(self._space, 0), checked_text(id, "episode's id"))

    def entities(
        self,
        name: str | None = None,
        *,
        type: str | None = None,
        known_at: When | None = None,
        limit: int | None = None,
        offset: int = 0,
        wait: float = WAIT,
    ) -> Rows[Entity]:
        """Entities by name; with `name`, those that it could mean."""
        view = self._session.view(self._space, wait, known_at=known_at)
        return listing.entities(view, name, type, Page.of(limit, offset))

    def changes(
        self,
        since: When,
        until: When | None = None,
        *,
        axis: Axis = "system",
        known_at: When | None = None,
        limit: int | None = None,
        offset: int = 0,
        wait: float = WAIT,
    ) -> Rows[Change]:
        """What was learned (system time) or what began and ended (valid time), in order."""
        view = self._session.view(self._space, wait, known_at=known_at)
        return history.changes(view, between(view, since, until), axis, Page.of(limit, offset))

    def explain(
        self, fact_id: str, *, known_at: When | None = None, wait: float = WAIT
    ) -> Explanation:
        """Why a fact is believed, and what ended it."""
        view = self._session.view(self._space, wait, known_at=known_at)
        return history.explain(view, checked_text(fact_id, "fact's id"))

    def neighbours(
        self,
        entity: str,
        *,
        hops: int = 1,
        relations: Collection[str] | None = None,
        as_of: When | None = None,
        known_at: When | None = None,
        limit: int = 100,
        wait: float = WAIT,
    ) -> Rows[Fact]:
        """The facts within so many hops of an entity, each valid at that time."""
        view = self._session.view(self._space, wait, as_of, known_at)
        return graph.neighbours(view, entity, hops=hops, relations=relations, limit=limit)

    def paths(
        self,
        source: str,
        target: str,
        *,
        max_hops: int = 3,
        as_of: When | None = None,
        known_at: When | None = None,
        limit: int = 10,
        wait: float = WAIT,
    ) -> list[Rows[Fact]]:
        """Chains of facts between two entities at one time, shortest first."""
        view = self._session.view(self._space, wait, as_of, known_at)
        return graph.paths(view, source, target, max_hops=max_hops, limit=limit)

    def export(
        self,
        target: Location | IO[str],
        *,
        format: str | None = None,
        about: str | None = None,
        as_of: When | None = None,
        known_at: When | None = None,
        wait: float = WAIT,
    ) -> int:
        """Write an archive, the graph at a moment, or all that is held `about` one entity."""
        from graphengine.exporters import export

        view = self._session.view(self._space, wait, as_of, known_at, graph_only=False)
        return export(view, target, format=format, about=about)

    # Asking

    def search(
        self,
        query: str,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        speaker: str | None = None,
        limit: int = 10,
        where: Metadata | None = None,
        spaces: Sequence[str] = (),
        rerank: bool = False,
        diversity: float = 0.0,
        recency: float = 0.0,
        legs: Collection[str] | None = None,
        wait: float = WAIT,
    ) -> SearchResult:
        """Facts and passages, best first, from this space and any other `spaces`."""
        options = SearchOptions(speaker, limit, where, rerank, diversity, recency, legs)
        views = self._session.query_views(query, self._space, spaces, wait, as_of, known_at, now)
        return search(views, query, self._session.stages.embedder, options)

    def ask(
        self,
        question: str,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        speaker: str | None = None,
        spaces: Sequence[str] = (),
        reader: bool = True,
        wait: float = WAIT,
    ) -> Answer:
        """Short values with their sources, or none. With `reader=False`, from the graph alone."""
        views = self._session.query_views(question, self._space, spaces, wait, as_of, known_at, now)
        return ask(views, question, self._session.stages.embedder, speaker, reader)

    def context(
        self,
        query: str,
        *,
        max_tokens: int = 1000,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        speaker: str | None = None,
        where: Metadata | None = None,
        spaces: Sequence[str] = (),
        rerank: bool = False,
        diversity: float = 0.0,
        recency: float = 0.0,
        count_tokens: Callable[[str], int] | None = None,
        wait: float = WAIT,
    ) -> Context:
        """A dated, cited block for an LLM's prompt, never over `max_tokens`."""
        options = SearchOptions(
            speaker, where=where, rerank=rerank, diversity=diversity, recency=recency
        )
        views = self._session.query_views(query, self._space, spaces, wait, as_of, known_at, now)
        embedder = self._session.stages.embedder
        return context(
            views, query, embedder, options, max_tokens=max_tokens, count_tokens=count_tokens
        )

    def profile(
        self,
        entity: str,
        *,
        max_tokens: int = 300,
        as_of: When | None = None,
        known_at: When | None = None,
        now: When | None = None,
        count_tokens: Callable[[str], int] | None = None,
        wait: float = WAIT,
    ) -> Context:
        """What holds about someone, as a compact block for a system prompt."""
        view = self._session.view(self._space, wait, as_of, known_at, now)
        return profile(view, entity, max_tokens=max_tokens, count_tokens=count_tokens)
