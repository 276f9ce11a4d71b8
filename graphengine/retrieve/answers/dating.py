"""Choose the time phrases that date one of the reader's marks."""

import re
from datetime import datetime

from graphengine.language.reader.marks import Mark
from graphengine.language.times import TimePhrase, find_phrases, with_chained

_TIME_SPENT = re.compile(r"(?i)(\w+ (?:years?|yrs?|months?)) (?:as|at|in|with|of|on) (?:\w+ )?$")
# The chance that a phrase needs to date a value, and how near the best a rival must come.
_DATED, _RIVAL = 0.25, 0.6


def phrases_of(mark: Mark, sign: str, text: str, said: datetime) -> tuple[TimePhrase, ...]:
    """One phrase, or a start and an end, or none. `text` is the turn that the mark is in."""
    # "Nine years at Norde" has no word that the time grammar would start from.
    spent = _TIME_SPENT.search(text, max(mark.span[0] - 40, 0), mark.span[0])
    for duration in find_phrases(f"for {spent[1]}", said) if spent and sign in "=+" else ():
        return (duration.model_copy(update={"kind": "since", "last": None}),)
    rivals = _likeliest(mark, with_chained(text, find_phrases(text, said, None)))
    if len(rivals) == 2:
        first, last = sorted((phrase for _, phrase in rivals), key=_place_in_time)
        is_pair = last.kind == "until" or (sign == "~" and last.kind == "at")
        if is_pair and first.kind in ("at", "since") and sign in "=+~":
            return first, last
    unfit = "since" if sign in "-0" else "until"

    def fit(pair: tuple[float, TimePhrase]) -> float:
        chance, phrase = pair
        gap = max(phrase.span[0] - mark.span[1], mark.span[0] - phrase.span[1])
        return chance - 0.5 * (phrase.kind == unfit) - gap / 400

    return (max(rivals, key=fit)[1],) if rivals else ()


def _likeliest(mark: Mark, phrases: list[TimePhrase]) -> list[tuple[float, TimePhrase]]:
    scored = []
    for phrase in phrases:
        start, end = phrase.span
        chances = [chance for (a, b), chance in mark.dating if a < end and start < b]
        is_the_value = start < mark.span[1] and mark.span[0] < end
        if chances and not is_the_value:
            scored.append(((max(chances) + sum(chances) / len(chances)) / 2, phrase))
    best = max((chance for chance, _ in scored), default=0.0)
    return [pair for pair in scored if pair[0] >= max(_DATED, _RIVAL * best)]


def _place_in_time(phrase: TimePhrase) -> tuple[int, int]:
    return (phrase.last or phrase.first or phrase.period).bounds
