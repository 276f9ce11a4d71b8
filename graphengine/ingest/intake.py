"""The way into one space: check rows, store them durably, and queue them for the worker."""

import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from graphengine.errors import ConflictError, InputError
from graphengine.ingest import editing
from graphengine.ingest.inputs import NewEpisode, NewFact, checked_text, parse_input
from graphengine.ingest.preparing import Prepared, prepare_episode, prepare_fact
from graphengine.ingest.recording import record_claims
from graphengine.ingest.settings import (
    change_rules,
    check_embedder,
    default_rules,
    read_rules,
    rules_in,
)
from graphengine.ingest.worker import Worker
from graphengine.language.passages import split_passages
from graphengine.language.terms import terms
from graphengine.model.base import digest, is_digest
from graphengine.model.claims import BY_ADD_FACT, Claim
from graphengine.model.episodes import Chunk, Episode, Job
from graphengine.model.linking import main_mention
from graphengine.model.ontology import Relation
from graphengine.model.rules import Rules
from graphengine.stores.protocol import EpisodeFilter, Row, SpaceReader, SpaceWriter, Store


class Outcome(NamedTuple):
    id: str
    status: Literal["added", "skipped", "conflict"]


class Intakes:
    """One intake for each space in use, and the settings that the caller wants them to have."""

    def __init__(
        self, store: Store, worker: Worker, timezone: str | None, relations: Sequence[Relation]
    ) -> None:
        self.store, self.worker = store, worker
        self._timezone, self._relations = timezone, relations
        self._by_name: dict[str, Intake] = {}

    def __getitem__(self, name: str) -> "Intake":
        if checked_text(name, "space's name") not in self._by_name:
            self._by_name.setdefault(name, Intake(self, name))
            self.worker.serve(name)
        return self._by_name[name]

    def preferred(self, rules: Rules) -> Rules:
        if self._timezone is None and not self._relations:
            return rules
        custom = {relation.name: relation for relation in (*rules.custom, *self._relations)}
        return rules.but(timezone=self._timezone or rules.timezone, custom=tuple(custom.values()))


class Intake:
    def __init__(self, intakes: Intakes, name: str) -> None:
        self._intakes = intakes
        self.store, self.name = intakes.store, name
        self.reader: SpaceReader = self.store.space(name)
        self._known_rules: Rules | None = None
        self._is_settled = False
        self._lock = threading.Lock()
        # The system time of the last write here that has yet to reach each.
        self._awaited: dict[Literal["graph", "vectors"], datetime] = {}

    def in_space(self, name: str) -> "Intake":
        return self._intakes[name]

    def rules(self) -> Rules:
        stored = read_rules(self.reader)
        # A space that was erased has the default rules again.
        is_settled = self._is_settled and stored is not default_rules()
        self._known_rules = stored if is_settled else self._intakes.preferred(stored)
        return self._known_rules

    def settle(self, space: SpaceWriter) -> Rules:
        """The space's rules. The first write also records the caller's time zone and relations."""
        rules = read_rules(space)
        if rules is default_rules() or not self._is_settled:
            rules = change_rules(space, rules_in(space), self._intakes.preferred(rules))
        self._known_rules = rules
        return rules

    def check(self, row: NewEpisode | NewFact) -> Prepared:
        rules = self._known_rules or self.rules()
        now = datetime.now(rules.zone)
        if isinstance(row, NewEpisode):
            return prepare_episode(row, now)
        return prepare_fact(self._with_ids_resolved(row), now, rules.ontology)

    def add(self, kind: type[NewEpisode] | type[NewFact], rows: Iterable[object]) -> list[str]:
        """Check every row, then store them all. Gives their ids."""
        if hasattr(rows, "columns"):  # It would give its column names as rows.
            raise InputError("Expected a list of rows. Give a data frame to `import_from`.")
        if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
            raise InputError(f"Expected a list of rows, not a {type(rows).__name__}.")
        rows = list(rows)
        prepared = []
        for number, row in enumerate(rows, 1):
            try:
                prepared.append(self.check(parse_input(kind, row)))
            except InputError as error:
                if len(rows) == 1:
                    raise
                raise type(error)(f"Row {number}: {error} Nothing was added.") from None
        return [outcome.id for outcome in self.submit(prepared, all_or_none=True)]

    def submit(
        self, prepared: Sequence[Prepared], *, dry_run: bool = False, all_or_none: bool = False
    ) -> list[Outcome]:
        """Store the new ones in one transaction. With `all_or_none`, a conflict is an error."""
        if dry_run or not prepared:
            return _outcomes(self.reader, prepared)
        attempts = 0

        def write(space: SpaceWriter) -> tuple[list[Outcome], datetime]:
            nonlocal attempts
            attempts += 1
            outcomes = _outcomes(space, prepared, is_retry=attempts > 1)
            clash = next((one.id for one in outcomes if one.status == "conflict"), None)
            if all_or_none and clash is not None:
                raise ConflictError(
                    f"The id {clash!r} is taken by an episode with other content. Episodes never "
                    "change: use a new id, or `source=` for a new version of a document."
                )
            rules = self.settle(space)
            if self.has_worker:
                check_embedder(rules, self._intakes.worker.stages.embedder.name, self.name)
            new = [
                row for row, one in zip(prepared, outcomes, strict=True) if one.status == "added"
            ]
            _insert(space, new, rules)
            return outcomes, space.time

        outcomes, time = self.store.write(self.name, write)
        self._is_settled = True
        self.note_queued(time, needs_reading=any(row.statement is None for row in prepared))
        return outcomes

    def requeue(self, choose: Callable[[SpaceWriter], int]) -> int:
        """Run a write that queues stored episodes again, and gives how many."""

        def write(space: SpaceWriter) -> tuple[int, datetime]:
            self.settle(space)
            return choose(space), space.time

        count, time = self.store.write(self.name, write)
        self.note_queued(time)
        return count

    def reprocess(self) -> int:
        embedder = self._intakes.worker.stages.embedder
        if self.rules().embedder not in (None, embedder.name):
            # The old vectors go only once the new embedder is known to work.
            self._intakes.worker.stages.load(embedder)
        return self.requeue(lambda space: editing.reprocess(space, embedder.name))

    def edit(self, edit: Callable[..., str], *arguments: str) -> str:
        """Run one of the writes in `editing` that makes an episode, and give that one's id."""
        episode_id = uuid.uuid4().hex
        return self.store.write(self.name, lambda space: edit(space, episode_id, *arguments))

    @property
    def has_worker(self) -> bool:
        return self._intakes.worker.is_on

    def flush(self, seconds: float | None, recorded_by: datetime | None = None) -> None:
        if time := recorded_by or self.reader.last_time():
            self._intakes.worker.wait(self.reader, time, seconds)

    def note_queued(self, time: datetime, *, needs_reading: bool = True) -> None:
        with self._lock:
            self._awaited["vectors"] = max(time, self._awaited.get("vectors", time))
            if needs_reading:
                self._awaited["graph"] = max(time, self._awaited.get("graph", time))
        self._intakes.worker.wake()

    def catch_up(self, seconds: float, *, graph_only: bool = False) -> None:
        """Wait for what was added here. Structured facts are in the graph already."""
        time = self._awaited.get("graph" if graph_only else "vectors")
        if time is None or seconds <= 0:
            return
        self._intakes.worker.wait(self.reader, time, seconds)
        with self._lock:
            self._awaited = {kind: last for kind, last in self._awaited.items() if last > time}

    def _with_ids_resolved(self, row: NewFact) -> NewFact:
        for side in ("subject", "object"):
            name = getattr(row, side)
            if is_digest(name) and (main := main_mention(self.reader.links(entity_ids=[name]))):
                row = row.model_copy(update={side: main.name, f"{side}_key": main.key})
        return row


def _outcomes(
    space: SpaceReader, rows: Sequence[Prepared], is_retry: bool = False
) -> list[Outcome]:
    ids = {row.id for row in rows if is_retry or not row.has_fresh_id}
    stored = {one.id: one for one in space.episodes(EpisodeFilter(ids=ids))} if ids else {}
    unknown = {digest(episode_id) for episode_id in ids - stored.keys()}
    forgotten = space.forgotten(unknown) if unknown else set()
    earlier: dict[str, Prepared] = {}
    outcomes = []
    for row in rows:
        if row.id in stored:
            is_same = row.is_same_as(stored[row.id])
        elif row.id in earlier:
            is_same = all(earlier[row.id].fields.get(k, v) == v for k, v in row.fields.items())
        elif forgotten and digest(row.id) in forgotten:
            is_same = True
        else:
            earlier[row.id] = row
            outcomes.append(Outcome(row.id, "added"))
            continue
        outcomes.append(Outcome(row.id, "skipped" if is_same else "conflict"))
    return outcomes


def _insert(space: SpaceWriter, new: list[Prepared], rules: Rules) -> None:
    threads = {row.fields.get("thread") for row in new if "seq" not in row.fields}
    seqs = space.last_seqs(threads) if threads else {}
    rows: list[Row] = []
    claims = []
    for row in new:
        thread = row.fields.get("thread")
        fields = {"at": row.now, "seq": seqs.get(thread, 0) + 1, **row.fields}
        episode = Episode(id=row.id, space=space.name, recorded_at=space.time, **fields)
        seqs[thread] = max(episode.seq, seqs.get(thread, episode.seq))
        rows += [episode, *_chunks(episode), Job(episode_id=row.id)]
        if row.statement:
            claims.append(Claim.of(row.statement, episode, BY_ADD_FACT, space.time))
    space.insert(rows)
    record_claims(space, rules.ontology, claims)


def _chunks(episode: Episode) -> list[Chunk]:
    return [
        Chunk(
            episode_id=episode.id, start=start, end=end, terms=tuple(terms(episode.text[start:end]))
        )
        for start, end in split_passages(episode.text)
    ]
