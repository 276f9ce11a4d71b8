"""One transaction on one space. Changes wait until a read needs them, or go with the commit."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, TypeVar

from graphengine.model.base import digest
from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import DAWN, micros
from graphengine.stores.neo4j import properties
from graphengine.stores.neo4j.keys import Keys, Version
from graphengine.stores.neo4j.passages import mismatch
from graphengine.stores.neo4j.properties import Properties
from graphengine.stores.neo4j.reader import Neo4jReader
from graphengine.stores.neo4j.records import LATEST, label_of, moment, read
from graphengine.stores.neo4j.scope import Scope
from graphengine.stores.neo4j.server import Rows, Step, Transaction
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import Row

Item = TypeVar("Item")

# With this many chunks, a space's vectors go into the vector index.
LARGE_SPACE = 1_000
_ROWS_A_STATEMENT = 2_000
_ADDED: dict[type[Row], str] = {Episode: "episodes", Chunk: "chunks", Job: "jobs"}
# In the order of saving.
_PROPERTIES: dict[type[Row], Callable[[Keys, Any], Properties]] = {
    Settings: properties.settings,
    Tombstone: properties.tombstone,
    Episode: properties.episode,
    Chunk: properties.chunk,
    Job: properties.job,
    Vector: properties.vector,
    Claim: properties.claim,
    Link: properties.link,
    Fact: properties.fact,
    Evidence: properties.evidence,
}


class Neo4jWriter(Neo4jReader):
    """`indexed_dimensions` is set once it has saved vectors that belong in the vector index."""

    def __init__(self, transaction: Transaction, name: str) -> None:
        super().__init__(Scope(name, self._read, is_writing=True))
        self._transaction = transaction
        self._steps: list[Step] = []
        self._inserted: dict[type[Row], dict[str, Properties]] = {}
        self._entity_keys: set[str] = set()
        self.indexed_dimensions: int | None = None
        lock = self._scope.step(cypher("spaces.lock"), name=name)
        last, self._dimensions, self._settings, seqs = transaction.lock(lock)[0]
        self._last_seqs: dict[str, int] = dict(seqs)
        self._last = max(micros(datetime.now(UTC)), (DAWN if last is None else last) + 1)
        self._time = moment(self._last)

    @property
    def time(self) -> datetime:
        return self._time

    def carry_time(self, moment: datetime) -> None:
        self._last = max(self._last, micros(moment))

    def settings(self, *, history: bool = False) -> list[Settings]:
        if history or self._settings is None:
            return super().settings(history=history)
        return [read(Settings, record) for record in self._settings]

    def last_seqs(self, threads: Collection[str | None]) -> dict[str | None, int]:
        by_key = self._keys.lookup(threads)
        if by_key.keys() <= self._last_seqs.keys():
            return {thread: self._last_seqs[key] for key, thread in by_key.items()}
        return super().last_seqs(threads)

    def insert(self, rows: Iterable[Row]) -> None:
        for row in rows:
            stored = _PROPERTIES[type(row)](self._keys, row)
            if isinstance(row, Settings):
                self._settings = None
            elif isinstance(row, Episode):
                self._last_seqs.clear()
            elif isinstance(row, Link):
                self._entity_keys.add(stored["properties"]["entity_key"])
            elif isinstance(row, Vector):
                given = len(stored["embedding"])
                self._dimensions = self._dimensions or given
                if given != self._dimensions:
                    raise mismatch(self._dimensions, given)
            self._inserted.setdefault(type(row), {})[stored["key"]] = stored

    def expire(self, rows: Iterable[Version]) -> None:
        expiry = {"time": micros(self._time), "expired_at": properties.native(self._time)}
        self._change_versions("expire", rows, **expiry)

    def delete(self, rows: Iterable[Version]) -> None:
        self._change_versions("erase", rows)

    def delete_episodes(self, episode_ids: Collection[str]) -> None:
        self._last_seqs.clear()
        self.erase_text(episode_ids)
        self._change(cypher("episodes.erase"), self._keys.each(episode_ids), known=LATEST)

    def erase_text(self, episode_ids: Collection[str]) -> None:
        self._change(cypher("episodes.erase_text"), self._keys.each(episode_ids))

    def delete_vectors(self) -> None:
        if self._dimensions:
            self._queue_inserts()
            label = self._keys.vector_label(self._dimensions)
            self._queue(cypher("chunks.erase_vectors"), label=label)
        self._dimensions = None

    def finish(self, worker: str, episode_ids: Collection[str]) -> set[str]:
        return self._among(episode_ids, cypher("jobs.finish"), worker=digest(worker))

    def commit(self) -> None:
        # An `add` inserts only these, so they share the last statement and save three round trips.
        last: dict[str, list[Properties]] = {name: [] for name in _ADDED.values()}
        sizes = [len(rows) for rows in self._inserted.values()]
        if self._inserted.keys() <= _ADDED.keys() and sum(sizes) <= _ROWS_A_STATEMENT:
            for kind, name in _ADDED.items():
                last[name] += self._inserted.pop(kind, {}).values()
        self._send()
        for keys in _batches(sorted(self._entity_keys)):
            self._queue(cypher("entities.refresh"), entity_keys=keys, name=self.name)
        self._queue(cypher("spaces.stamp"), time=self._last, **last)
        self._transaction.commit(self._steps)

    def _read(self, step: Step) -> Rows:
        return self._send(step)[-1]

    def _send(self, *reads: Step) -> list[Rows]:
        """Run the waiting changes, then the reads."""
        self._queue_inserts()
        changes, self._steps = self._steps, []
        answers = self._transaction.run([*changes, *reads]) if changes or reads else []
        # A change returns nothing, or the entities that lost a row, or whether vectors are indexed.
        for rows in answers[: len(changes)]:
            for (outcome,) in rows:
                if isinstance(outcome, list):
                    self._entity_keys.update(outcome)
                elif outcome:
                    self.indexed_dimensions = outcome
        return answers

    def _queue(self, statement: str, **parameters: Any) -> None:
        self._steps.append(self._scope.step(statement, **parameters))

    def _change(self, statement: str, keys: list[str], **parameters: Any) -> None:
        for batch in _batches(keys):
            self._queue_inserts()
            self._queue(statement, keys=batch, **parameters)

    def _change_versions(self, verb: str, rows: Iterable[Version], **parameters: Any) -> None:
        keys: dict[type[Row], set[str]] = {}
        for row in rows:
            keys.setdefault(type(row), set()).add(self._keys.version(row))
        for kind, group in keys.items():
            self._change(_on_versions(verb, kind), list(group), **parameters)

    def _queue_inserts(self) -> None:
        for kind in _PROPERTIES:
            for rows in _batches(list(self._inserted.pop(kind, {}).values())):
                self._queue_insert(kind, rows)

    def _queue_insert(self, kind: type[Row], rows: list[Properties]) -> None:
        if kind in (Settings, Tombstone):
            self._queue(cypher("rows.save", label=label_of(kind)), rows=rows)
        elif kind is Vector:
            self._queue(
                cypher("chunks.save_vectors"),
                rows=rows,
                large=LARGE_SPACE,
                dimensions=self._dimensions,
                label=self._keys.vector_label(self._dimensions),
            )
        elif name := _ADDED.get(kind):
            self._queue(cypher(f"{name}.save"), **{name: rows})
        else:
            self._queue(_on_versions("create", kind), rows=rows, keys=[row["key"] for row in rows])


def _on_versions(verb: str, kind: type[Row]) -> str:
    return cypher(f"facts.{verb}") if kind is Fact else cypher(f"rows.{verb}", label=label_of(kind))


def _batches(items: list[Item]) -> Iterator[list[Item]]:
    for start in range(0, len(items), _ROWS_A_STATEMENT):
        yield items[start : start + _ROWS_A_STATEMENT]
