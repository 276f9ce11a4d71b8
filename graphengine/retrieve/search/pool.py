"""The passages that a search is choosing among."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from graphengine.model.episodes import Chunk, Episode
from graphengine.retrieve.search.options import LEGS
from graphengine.retrieve.search.results import Passage
from graphengine.retrieve.view import View
from graphengine.stores.protocol import EpisodeFilter, Hit


@dataclass(eq=False, slots=True)
class Candidate:
    """A passage, and what the search has learned of it. `before` and `after` are adjacent ones."""

    chunk: Chunk
    episode: Episode
    term_set: frozenset[str]
    legs: set[str] = field(default_factory=set)
    score: float = 0.0
    cosine: float | None = None
    graph: float = 0.0
    happened: bool = False
    before: "Candidate | None" = None
    after: "Candidate | None" = None
    superseded_by: tuple[str, ...] = ()
    corrected_by: tuple[str, ...] = ()
    partly_holds: bool = False

    @property
    def text(self) -> str:
        return self.episode.text[self.chunk.start : self.chunk.end]

    @property
    def passage(self) -> Passage:
        return Passage(
            episode_id=self.episode.id,
            space=self.episode.space,
            text=self.text,
            at=self.episode.at,
            speaker=self.episode.speaker,
            role=self.episode.role,
            start=self.chunk.start,
            end=self.chunk.end,
            score=round(self.score, 4),
            legs=tuple(leg for leg in LEGS if leg in self.legs),
            superseded_by=self.superseded_by,
            corrected_by=self.corrected_by,
        )


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Ties go to the newest, then by id. Rounding hides the stores' differences in arithmetic."""
    return sorted(
        candidates,
        key=lambda one: (
            round(one.score, 4),
            one.episode.order,
            one.episode.space,
            -one.chunk.start,
        ),
        reverse=True,
    )


class Pool:
    """One space's candidates. Every episode in it has passed `where`."""

    def __init__(self, view: View, where: EpisodeFilter) -> None:
        self.view, self.where = view, where
        self._episodes: dict[str, dict[int, Candidate]] = {}

    def __iter__(self) -> Iterator[Candidate]:
        return chain.from_iterable(map(dict.values, self._episodes.values()))

    def __len__(self) -> int:
        return sum(map(len, self._episodes.values()))

    def of(self, episode_id: str) -> list[Candidate]:
        """The episode's candidates, in the order of its text."""
        group = self._episodes.get(episode_id, {})
        return [group[start] for start in sorted(group)] if len(group) > 1 else [*group.values()]

    def add(self, hit: Hit, leg: str | None) -> Candidate:
        group = self._episodes.setdefault(hit.episode.id, {})
        if hit.chunk.start not in group:
            group[hit.chunk.start] = Candidate(hit.chunk, hit.episode, frozenset(hit.chunk.terms))
        if leg:
            group[hit.chunk.start].legs.add(leg)
        return group[hit.chunk.start]

    def chunks_of(self, episode_ids: Collection[str]) -> dict[str, list[Hit]]:
        """All the passages of those of the episodes that pass, without adding them."""
        found: dict[str, list[Hit]] = {}
        for episode_id in episode_ids:
            held = self.of(episode_id)
            if held and len(held[0].text) == len(held[0].episode.text.strip()):
                found[episode_id] = [Hit(held[0].chunk, held[0].episode)]
        if missing := [episode_id for episode_id in episode_ids if episode_id not in found]:
            for hit in self.view.space.chunks(replace(self.where, ids=missing)):
                found.setdefault(hit.episode.id, []).append(hit)
        return found


def closest(hits: Iterable[Hit], wanted: frozenset[str]) -> Hit:
    """The first of the passages that hold the most of those terms."""
    return max(hits, key=lambda hit: len(wanted.intersection(hit.chunk.terms)))
