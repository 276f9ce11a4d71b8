"""Sentences: where they lie in a text, and which of a long text's bear on a question."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from graphengine.language.reader.marks import Span
from graphengine.language.terms import query_terms, terms
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.model.episodes import Episode
from graphengine.model.periods import Period
from graphengine.retrieve.answers.tracks import Quote

YEAR = 365.25 * 86_400 * 10**6  # in microseconds, as `Period.bounds` are
_END = re.compile(r"[.!?]+[\"”)]*\s+|\n+")
# An initial, a title with no vowel ("Dr", "Sgt"), or one of the common titles that have one.
_SHORTENED = re.compile(
    r"\b(?:(?!Ltd)[A-Z][b-df-hj-np-tv-xz]*|Capt|Col|Gen|Gov|Hon|Prof|Rev|Sen) ?$"
)
_REACH, _LONGEST_TITLE = 400, 90


def sentences(text: str, start: int, end: int) -> list[Span]:
    stops = (one.end() for one in _END.finditer(text, start, end) if not _is_shortening(one))
    cuts = [start, *stops, end]
    spans = [(a, a + len(text[a:b].rstrip())) for a, b in pairwise(cuts)]
    return [(a, b) for a, b in spans if a < b]


def _is_shortening(stop: re.Match[str]) -> bool:
    before = stop.string, max(stop.start() - 8, 0), stop.start()
    return stop[0].rstrip(" ") == "." and bool(_SHORTENED.search(*before))


def sentence_around(quote: Quote) -> Quote:
    text = quote.episode.text
    near = sentences(text, max(quote.start - _REACH, 0), min(quote.end + _REACH, len(text)))
    own = [(a, b) for a, b in near if a < quote.end and quote.start < b]
    return Quote(quote.episode, own[0][0], own[-1][1]) if own else quote


def dates_in(quote: Quote) -> list[TimePhrase]:
    return [one for one in find_phrases(quote.text, quote.episode.at) if one.kind != "duration"]


def extent(phrase: TimePhrase) -> tuple[int, int]:
    """From the first to the last time that it names: "since 2019" names only 2019."""
    first, last = phrase.first or phrase.last, phrase.last or phrase.first
    return (first or phrase.period).bounds[0], (last or phrase.period).bounds[1]


def condensed(
    episode: Episode, passages: Sequence[Span], question: str, period: Period | None, budget: int
) -> list[Span]:
    """The episode's title, and the sentences that share rare words or dates with the question."""
    text = episode.text
    title_end = max(text.find("\n", 0, _LONGEST_TITLE), 0)
    spans = [span for a, b in sorted(passages) for span in sentences(text, max(a, title_end), b)]
    held = [set(terms(text[a:b])) for a, b in spans]
    counts = Counter(term for own in held for term in own)
    asked = set(query_terms(question)) - set(terms(text[:title_end]))
    weights = {term: math.log(1 + len(spans) / (1 + counts[term])) for term in asked & set(counts)}
    timely = [_timeliness(Quote(episode, *span), period) for span in spans]
    scores = [
        sum(weights[term] for term in weights.keys() & own) / (sum(weights.values()) or 1)
        + timely[index]
        # A sentence often takes its date from the one before, and the first says who "she" is.
        + 0.25 * (timely[index - 1] if index else 1)
        for index, own in enumerate(held)
    ]
    kept = [(0, title_end)] if title_end else []
    for index in sorted(range(len(spans)), key=lambda index: -round(scores[index], 6)):
        start, end = spans[index]
        if end - start <= budget:
            budget -= end - start
            kept.append(spans[index])
    return sorted(kept)


def _timeliness(sentence: Quote, period: Period | None) -> float:
    """Near 1 if it has a date at the period's start or end, where a change would be told."""
    if period is None:
        return 0.0
    start, end = period.bounds
    best = 0.0
    for first, last in map(extent, dates_in(sentence)):
        outside = max(0, first - end, start - last) / YEAR
        off_edge = min(abs(first - start), abs(last - end) + YEAR / 2, abs(first - end) + YEAR)
        best = max(best, 0.25 / (1 + outside / 3) + 0.75 / (1 + off_edge / YEAR / 1.5))
    return best
