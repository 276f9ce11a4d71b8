"""Read and embed a batch of queued episodes, and store the result in one transaction."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from graphengine.errors import ModelError
from graphengine.ingest.recording import record_claims
from graphengine.ingest.settings import change_rules, check_embedder, rules_in
from graphengine.ingest.versions import adjacent_versions, dropped_statements
from graphengine.language.embedding import unit_vectors
from graphengine.language.passages import passage_input
from graphengine.language.protocols import CONTEXT_EPISODES, Embedder, Extractor, Reading
from graphengine.model.claims import Claim, Statement
from graphengine.model.episodes import Episode, Job, Vector
from graphengine.model.names import plain_name, plain_words
from graphengine.model.ontology import Ontology
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, SpaceReader, SpaceWriter

TEXTS = EpisodeFilter(kinds=["text"])
_CHARS_WORTH_A_THREAD = 1_000


class DisownedError(Exception):
    """Undoes a write with nothing to store, which would otherwise bring an erased space back."""


def finish_jobs(space: SpaceWriter, worker: str, episode_ids: list[str]) -> set[str]:
    """Those still ours: not forgotten, queued again or taken over meanwhile."""
    if owned := space.finish(worker, episode_ids):
        return owned
    raise DisownedError


@dataclass
class Batch:
    """Episodes by id, and what has been worked out about them so far."""

    jobs: dict[str, Job]
    episodes: dict[str, Episode]
    vectors: list[Vector] = field(default_factory=list)
    statements: dict[str, list[Statement]] = field(default_factory=dict)
    neighbours: dict[str, tuple[list[Episode], list[Episode]]] = field(default_factory=dict)

    @property
    def texts(self) -> list[Episode]:
        return [one for one in self.episodes.values() if one.kind == "text" and one.text]

    @contextmanager
    def embedding(self, space: SpaceReader, embedder: Embedder) -> Iterator[None]:
        """The vectors are there when the block ends. A model frees the GIL, so the two overlap."""
        if sum(len(one.text) for one in self.texts) < _CHARS_WORTH_A_THREAD:
            self._embed(space, embedder)
            yield
            return
        faults: list[BaseException] = []

        def embed() -> None:
            try:
                self._embed(space, embedder)
            except BaseException as error:
                faults.append(error)

        thread = threading.Thread(target=embed, name="graphengine-embed", daemon=True)
        thread.start()
        try:
            yield
        finally:
            thread.join()
        if faults:
            raise faults[0]

    def _embed(self, space: SpaceReader, embedder: Embedder) -> None:
        again = [job.episode_id for job in self.jobs.values() if job.again or job.attempts]
        done = {vector.episode_id for vector in space.vectors(again)} if again else set()
        hits = space.chunks(EpisodeFilter(ids=self.episodes.keys() - done))
        texts = [passage_input(hit.episode, hit.chunk.start, hit.chunk.end) for hit in hits]
        self.vectors = [
            Vector(episode_id=hit.episode.id, start=hit.chunk.start, data=data)
            for hit, data in zip(hits, unit_vectors(embedder, texts) if texts else [], strict=True)
        ]

    def extract(self, space: SpaceReader, extractor: Extractor, ontology: Ontology) -> None:
        if not self.texts:
            return
        ids = [episode.id for episode in self.texts]
        self.neighbours = space.surroundings(ids, CONTEXT_EPISODES, CONTEXT_EPISODES, TEXTS)
        readings = [
            Reading(episode, [one for one in self.neighbours[episode.id][0] if one.text])
            for episode in self.texts
            if episode.id in self.neighbours
        ]
        results = extractor.extract(readings, ontology)
        if len(results) != len(readings):
            raise ModelError(
                f"The extractor gave {len(results)} lists for {len(readings)} episodes. "
                "It must give one list for each."
            )
        for reading, statements in zip(readings, results, strict=True):
            context = _Context(reading)
            stored = [_as_stored(statement, context, ontology) for statement in statements]
            self.statements[reading.episode.id] = stored

    def store_vectors(self, space: SpaceWriter, owned: set[str], embedder: str) -> Ontology:
        rules = rules_in(space)
        check_embedder(rules, embedder, space.name)
        if vectors := [vector for vector in self.vectors if vector.episode_id in owned]:
            if rules.embedder is None:
                change_rules(space, rules, rules.but(embedder=embedder))
            space.insert(vectors)
        return rules.ontology

    def store(self, space: SpaceWriter, worker: str, embedder: str, extractor: str) -> None:
        owned = finish_jobs(space, worker, list(self.jobs))
        ontology = self.store_vectors(space, owned, embedder)
        read = [self.episodes[episode_id] for episode_id in self.statements if episode_id in owned]
        stored: dict[str, dict[str, Claim]] = defaultdict(dict)
        for claim in space.claims(ClaimFilter(episode_ids=[e.id for e in read])) if read else ():
            stored[claim.episode_id][claim.id] = claim
        added: list[Claim] = []
        removed: list[Claim] = []
        stale: set[str] = set()
        for episode in read:
            statements = self.statements[episode.id]
            previous, following = adjacent_versions(space, episode)
            if previous:
                statements = statements + dropped_statements(
                    self._said_in(space, previous, owned), previous, statements, episode
                )
            claims = {
                c.id: c for c in (Claim.of(s, episode, extractor, space.time) for s in statements)
            }
            old = stored[episode.id]
            before, after = self.neighbours[episode.id]
            erased = {one.id for one in before if not one.text}
            added += [claim for claim in claims.values() if claim.id not in old]
            removed += [
                c for c in old.values() if c.id not in claims and erased.isdisjoint(c.relies_on)
            ]
            is_first = not self.jobs[episode.id].again
            # A late arrival changes the context of those that were read without it.
            stale |= {one.id for one in after if is_first and one.recorded_at < episode.recorded_at}
            if following and (is_first or claims.keys() != old.keys()):
                stale.add(following.id)
        record_claims(space, ontology, added, removed)
        requeue(space, stale - owned)

    def _said_in(self, space: SpaceReader, episode: Episode, owned: set[str]) -> list[Statement]:
        if episode.id in owned and episode.id in self.statements:
            return self.statements[episode.id]
        return list(space.claims(ClaimFilter(episode_ids=[episode.id])))


def requeue(space: SpaceWriter, episode_ids: set[str]) -> None:
    if episode_ids:
        present = space.episodes(EpisodeFilter(ids=episode_ids, kinds=["text"]))
        space.insert(Job(episode_id=one.id, again=True) for one in present if one.text)


def _as_stored(statement: Statement, context: "_Context", ontology: Ontology) -> Statement:
    if not isinstance(statement, Statement):
        raise ModelError(f"The extractor gave a {type(statement).__name__}, not a Statement.")
    name, is_inverse = ontology.resolve(statement.relation)
    sides = {"subject": statement.object, "object": statement.subject} if is_inverse else {}
    relies_on = context.behind(statement)
    return statement.model_copy(update={"relation": name, "relies_on": relies_on, **sides})


class _Context:
    """Finds where names came from, so that `forget` works even if an extractor does not say."""

    def __init__(self, reading: Reading) -> None:
        self._own, self._before = reading
        self._words: dict[str, str] = {}

    def behind(self, statement: Statement) -> tuple[str, ...]:
        relied = list(statement.relies_on)
        for name in (mention.name for mention in statement.mentions if self._before):
            is_own = name == self._own.speaker or name in self._own.text
            if not is_own and not self._names(self._own, name):
                holders = [one.id for one in self._before if self._names(one, name)]
                if set(holders).isdisjoint(relied):
                    relied += holders[-1:]
        return tuple(relied)

    def _names(self, episode: Episode, name: str) -> bool:
        if episode.id not in self._words:
            self._words[episode.id] = f" {plain_words(f'{episode.speaker} {episode.text}')} "
        return f" {plain_name(name)} " in self._words[episode.id]
