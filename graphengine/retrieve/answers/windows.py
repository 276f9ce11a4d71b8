"""Choose the text that the reader gets to see, and cut it into windows that it can take in."""

from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.reader.marks import Span, Turn
from graphengine.model.episodes import Episode
from graphengine.model.periods import Period
from graphengine.retrieve.answers.sentences import condensed
from graphengine.retrieve.answers.tracks import Quote
from graphengine.retrieve.search.pool import Candidate

_WINDOW_CHARS, _MOST_CHARS = 1100, 2600
# What is kept of the best episode if it is long, and of any other.
LONG_TEXT, _OTHER_CHARS = 950, 800


class Excerpt(NamedTuple):
    """Parts of an episode, shown as one turn."""

    episode: Episode
    parts: list[Span]

    @property
    def turn(self) -> Turn:
        role = self.episode.role if self.episode.kind == "text" else "document"
        return Turn(self.episode.speaker, role, "".join(self._shown()))

    def quote(self, span: Span) -> Quote:
        """Where a span of the turn lies in the episode. One that crosses a cut stops there."""
        start, end = span
        for (first, last), shown in zip(self.parts, self._shown(), strict=True):
            if start < len(shown):
                return Quote(self.episode, min(first + start, last), min(first + end, last))
            start, end = start - len(shown), end - len(shown)
        raise ValueError("the span is outside the turn")

    def _shown(self) -> list[str]:
        text = self.episode.text
        following = [start for start, _ in self.parts[1:]]
        gaps = [text[end:start] for (_, end), start in zip(self.parts, following, strict=False)]
        joints = [gap if gap.isspace() else "\n\n" if "\n" in gap else " " for gap in gaps]
        return [text[a:b] + joint for (a, b), joint in zip(self.parts, [*joints, ""], strict=True)]


def excerpts_of(found: Sequence[Candidate], question: str, period: Period | None) -> list[Excerpt]:
    """As much of the best passages as fits the budget, in the order said."""
    groups: dict[tuple[str, str], list[Candidate]] = {}
    for one in found:
        groups.setdefault((one.episode.space, one.episode.id), []).append(one)
    excerpts, room = [], _MOST_CHARS
    for rank, group in enumerate(groups.values()):
        episode, parts = group[0].episode, sorted((c.chunk.start, c.chunk.end) for c in group)
        budget = _OTHER_CHARS if rank else LONG_TEXT
        if len(episode.text) > budget:
            parts = condensed(episode, parts, question, period, budget)
        room -= sum(end - start for start, end in parts)
        if room < 0:
            break
        if parts:
            excerpts.append(Excerpt(episode, parts))
    return sorted(excerpts, key=lambda one: one.episode.order)


def windows(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    groups: list[list[Excerpt]] = []
    size = 0
    for excerpt in excerpts:
        length = len(excerpt.turn.text)
        if not groups or size + length > _WINDOW_CHARS:
            groups.append([])
            size = 0
        groups[-1].append(excerpt)
        size += length
    return groups
