"""Date an event by the sentence that tells of it. Most of real chat is events, not states."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.embedding import unit_vectors
from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question
from graphengine.language.terms import query_terms, terms
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.model.periods import Period
from graphengine.retrieve.answers.proposals import WISH
from graphengine.retrieve.answers.sentences import sentences
from graphengine.retrieve.answers.tracks import Held, Quote, read_fact
from graphengine.retrieve.search.pool import Candidate

_PASSAGES, _MOST_SENTENCES = 6, 40
_RANK, _WORDS, _DATED, _ANYWHERE = 0.04, 0.3, 0.3, 0.2
_BAR = 0.45
_JUST_NOW = re.compile(
    r"(?i)\b(?:just|finally)(?: \w+ly)? "
    r"(?:\w+ed|got|had|won|took|made|met|left|did|came|went|bought|lost|saw|found|began)\b"
)
_ASKS_PLAN = re.compile(r"(?i)\b(?:plan\w*|will|is|are|am|going to|hop\w+|want\w*)\b")
_DENIAL = re.compile(r"(?i)\b(?:not|never|\w+n['’]t|cancell?ed|called off)(?P<what>(?: \w+){1,2})")


class _Telling(NamedTuple):
    """`sureness` is how surely `unit` is the time of this sentence, from 0 to 1."""

    quote: Quote
    unit: Period | None
    sureness: float
    behind: float
    term_set: frozenset[str]


def dated_event(
    question: Question, period: Period | None, found: Sequence[Candidate], embedder: Embedder
) -> Held | None:
    """None if the sentences that fit best give no date: a lesser match's would be a guess."""
    import numpy as np

    told = [one for one in found if one.episode.role in ("user", "document")][:_PASSAGES]
    tellings = [
        telling
        for one in told
        for telling in _tellings(one, question, told[0].score - one.score)
        if not (period and telling.unit) or period.overlaps(telling.unit.start, telling.unit.end)
    ][:_MOST_SENTENCES]
    if not tellings:
        return None
    speakers = {word for one in found for word in one.episode.speaker.casefold().split()}
    topic = " ".join(
        word
        for word in re.findall(r"[\w-]+", question.text)[1:]
        if word.casefold() not in {*speakers, "s", "did", "does", "was", "will", "is"}
    )
    asked, *vectors = (
        np.frombuffer(vector, "<f4")
        for vector in unit_vectors(embedder, [topic, *(one.quote.text for one in tellings)])
    )
    wanted = set(query_terms(topic))
    fits = [
        float(asked @ vector)
        + _WORDS * len(wanted.intersection(terms(one.quote.text))) / (len(wanted) or 1)
        + _ANYWHERE * len(wanted & one.term_set) / (len(wanted) or 1)
        - _RANK * one.behind
        for one, vector in zip(tellings, vectors, strict=True)
    ]
    fit, best = max(
        zip(fits, tellings, strict=True), key=lambda pair: pair[0] + _DATED * pair[1].sureness
    )
    if best.unit is None or fit < _BAR:
        return None
    fact = read_fact(
        question.text,
        best.quote.text,
        [best.quote],
        valid_at=best.unit.start,
        valid_at_precision=best.unit.precision,
        valid_at_stated=True,
        invalid_at=best.unit.end,
        is_event=True,
    )
    return Held(best.quote.text, fact, (best.quote,), confidence=min(fit, 1.0))


def _tellings(passage: Candidate, question: Question, behind: float) -> list[_Telling]:
    episode, chunk = passage.episode, passage.chunk
    phrases = find_phrases(passage.text, episode.at)
    spans = sentences(episode.text, chunk.start, chunk.end)
    dates = [
        (index, unit)
        for index, (start, end) in enumerate(spans)
        for phrase in phrases
        if start <= chunk.start + phrase.span[0] < end and (unit := _unit(phrase))
        if not episode.text.endswith("?", start, end)
    ]
    tellings = []
    for index, span in enumerate(spans):
        quote = Quote(episode, *span)
        is_wish = WISH.search(quote.text) and not _ASKS_PLAN.search(question.text)
        if quote.text.endswith("?") or is_wish or _is_denied(quote.text, question):
            continue
        # A date carries forward to the next sentences more often than back.
        place, unit = min(dates, key=lambda one: abs(index - one[0] - 0.2), default=(0, None))
        sureness = 0.6 ** abs(index - place) if unit else 0.0
        if sureness < 1 and _JUST_NOW.search(quote.text):
            unit, sureness = Period.instant(episode.at).model_copy(update={"precision": "day"}), 0.6
        tellings.append(_Telling(quote, unit, sureness, behind, passage.term_set))
    return tellings


def _is_denied(sentence: str, question: Question) -> bool:
    asked = set(query_terms(question.text))
    return not _DENIAL.search(question.text) and any(
        asked.intersection(query_terms(denial["what"])) for denial in _DENIAL.finditer(sentence)
    )


def _unit(phrase: TimePhrase) -> Period | None:
    if phrase.kind in ("until", "before", "after"):
        return None
    return phrase.first
