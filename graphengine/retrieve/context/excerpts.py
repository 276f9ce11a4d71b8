"""The part of a passage that bears on the query, for when the whole does not fit."""

import re
from collections.abc import Iterator, Mapping

from graphengine.language.terms import terms
from graphengine.retrieve.search import Passage

# A sentence, or 200 characters of one that runs on.
_PIECE = re.compile(
    r"\S.{0,200}?(?:[.!?][\"”’)]*(?=\s)|[。！？]|$)|\S.{0,199}(?=\s)|\S.{0,199}", re.MULTILINE
)


def excerpts(passage: Passage, weights: Mapping[str, float]) -> Iterator[Passage]:
    """Ever shorter runs of its sentences, each of which keeps the most apt one."""
    spans = [match.span() for match in _PIECE.finditer(passage.text)]
    worth = [
        sum(weights.get(t, 0) for t in sorted(set(terms(passage.text[a:b])))) for a, b in spans
    ]
    if not any(worth):
        return
    best, first, last = worth.index(max(worth)), 0, len(spans) - 1
    while first < last:
        # What follows a match more often completes it than what comes before.
        if last == best or (first < best and worth[first] <= worth[last]):
            first += 1
        else:
            last -= 1
        start, end = spans[first][0], spans[last][1]
        cut = {"start": passage.start + start, "end": passage.start + end}
        yield passage.model_copy(update={"text": passage.text[start:end], **cut})
