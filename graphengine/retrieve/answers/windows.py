"""Choose the text that the reader gets to see, and cut it into windows that it can take in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.protocols import Embedder
from graphengine.language.reader.marks import Turn
from graphengine.retrieve.answers.tracks import Quote
from graphengine.retrieve.search import SearchOptions, find_passages
from graphengine.retrieve.view import View

_PASSAGES, _WINDOW_CHARS, _MOST_CHARS, _TITLE_CHARS = 14, 1100, 3200, 90
SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z] )(?<!\b[DMS][rst])(?<!\bMrs)[.!?]+[\"”)]*\s+|\n+"
)


class Excerpt(NamedTuple):
    """`rank` is its place in the search. A later part of a document is shown after its `title`."""

    quote: Quote
    rank: int
    title: str = ""

    @property
    def turn(self) -> Turn:
        episode = self.quote.episode
        role = episode.role if episode.kind == "text" else "document"
        return Turn(episode.speaker, role, self.title + self.quote.text)


def relevant_excerpts(
    views: Sequence[View], query: str, embedder: Embedder, speaker: str | None
) -> list[Excerpt]:
    """The best passages that fit the budget, in the order said."""
    # A late report may be said after the time that it is about, so only `known_at` filters.
    timeless = [View(view.space, view.rules, view.now, None, view.known_at) for view in views]
    found = find_passages(timeless, query, embedder, SearchOptions(speaker, limit=_PASSAGES))
    excerpts, size = [], 0
    for rank, one in enumerate(found):
        size += one.chunk.end - one.chunk.start
        if size > _MOST_CHARS:
            break
        heading = one.episode.text[:_TITLE_CHARS].partition("\n")
        title = f"{heading[0]}\n\n" if one.chunk.start and heading[1] else ""
        excerpts.append(Excerpt(Quote(one.episode, one.chunk.start, one.chunk.end), rank, title))
    return sorted(excerpts, key=lambda one: (one.quote.episode.order, one.quote.start))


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


def sentence_around(quote: Quote) -> Quote:
    text, start, end = quote.episode.text, max(quote.start - 400, 0), quote.end + 400
    for match in SENTENCE_END.finditer(text, start, end):
        if match.end() <= quote.start:
            start = match.end()
        elif match.start() >= quote.end - 1:
            end = match.start() + len(match[0].rstrip())
            break
    return Quote(quote.episode, start, min(end, len(text)))
