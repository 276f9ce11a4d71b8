"""How an episode is cut into the passages that search ranks."""

import re

from graphengine.model.episodes import Episode

# The embedder reads 256 tokens, so this stays well under `MAX_PASSAGE_CHARS`.
PASSAGE_CHARS = 800
_SHORTEST = PASSAGE_CHARS // 3
_BREAKS = (
    re.compile(r"\n\s*\n"),
    re.compile(r"\n"),
    re.compile(r"(?<!\b[A-Z])(?<!\b[DMS][rst])[.!?][\"'”’)\]]*\s|[。！？।]"),
    re.compile(r"[;:,]\s|[、，；]"),
    re.compile(r"\s"),
)
_VISIBLE = re.compile(r"\S")


def split_passages(text: str) -> list[tuple[int, int]]:
    """The start and end of each passage. Together they hold all but the white space between."""
    spans: list[tuple[int, int]] = []
    end, length = 0, len(text.rstrip())
    while first := _VISIBLE.search(text, end):
        start = first.start()
        end = length if length - start <= PASSAGE_CHARS else _cut(text, start)
        spans.append((start, start + len(text[start:end].rstrip())))
    return spans


def passage_input(episode: Episode, start: int, end: int) -> str:
    """What the embedder reads for a passage."""
    return episode.text[start:end]


def _cut(text: str, start: int) -> int:
    """The last break of the strongest kind that leaves a passage of a useful size."""
    for pattern in _BREAKS:
        ends = [m.end() for m in pattern.finditer(text, start + _SHORTEST, start + PASSAGE_CHARS)]
        if ends:
            return ends[-1]
    return start + PASSAGE_CHARS
