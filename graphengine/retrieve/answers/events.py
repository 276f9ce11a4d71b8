"""Date an event by the sentence that tells of it. Most of real chat is events, not states."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from graphengine.language.embedding import unit_vectors
from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question
from graphengine.language.terms import query_terms, terms
from graphengine.language.times import find_phrases
from graphengine.model.periods import Period
from graphengine.retrieve.answers.sentences import sentences
from graphengine.retrieve.answers.tracks import Held, Quote, read_fact
from graphengine.retrieve.search.pool import Candidate

_PASSAGES, _MOST_SENTENCES = 8, 48
# A sentence's fit is its cosine plus these shares of: the question's words in it and in its
# passage, and (against it) how far its passage is behind the best.
_WORDS, _ANYWHERE, _BEHIND = 0.3, 0.2, 0.1
_DATED, _DATE_FIT, _BAR = 0.3, 0.45, 0.4
# How surely a date carries over to the next sentence, and to a nearby turn of the same speaker.
_NEXT_SENTENCE, _NEARBY_TURN = 0.6, 0.2
_SITTING, _NEARBY = timedelta(hours=1), 6
_JUST_NOW = re.compile(
    r"(?i)\b(?:just|finally)(?: \w+ly)? "
    r"(?:\w+ed|got|had|won|took|made|met|left|did|came|went|bought|lost|saw|found|began)\b"
)
_IS_QUESTION = re.compile(r"(?i)^(?:[^,]*|(?:wh\w+|how|do|did|have|are|is|can|any\w*)\b.*)\?$")
_WISH = re.compile(
    r"(?i)\b(?:wanna|wants?|wish|would|['’]d (?:love|like)|thinking (?:of|about)|might|maybe|"
    r"hop(?:e|es|ing)|dream(?:s|ing)?|considering|tempted|eyeing|if|someday|one day)\b"
)
_ASKS_PLAN = re.compile(r"(?i)\b(?:plan\w*|will|is|are|am|going to|hop\w+|want\w*)\b")
_DENIAL = re.compile(r"(?i)\b(?:not|never|\w+n['’]t|cancell?ed|called off)((?: \w+){1,2})")


class _Sentence(NamedTuple):
    """`place` counts sentences in the passage. `unit` is the time that it names itself."""

    quote: Quote
    passage: Candidate
    place: int
    unit: Period | None

    @property
    def looks_ahead(self) -> bool:
        return bool(self.unit and self.unit.start and self.unit.start > self.quote.episode.at)


def dated_event(
    question: Question, period: Period | None, found: Sequence[Candidate], embedder: Embedder
) -> Held | None:
    """None if the sentence that fits best has no date near it: another's would be a guess."""
    passages = [one for one in found if one.episode.role in ("user", "document")][:_PASSAGES]
    told = [one for passage in passages for one in _sentences(passage, question)][:_MOST_SENTENCES]
    if not told:
        return None
    fits = _fits(question, told, embedder)
    dated = [
        (one, fit)
        for one, fit in zip(told, fits, strict=True)
        if one.unit and (period is None or period.overlaps(one.unit.start, one.unit.end))
    ]
    pairs = [
        (fit + _DATED * sureness + _DATE_FIT * date_fit, fit, one, date)
        for one, fit in zip(told, fits, strict=True)
        for date, date_fit in dated
        if (sureness := _carries(date, one, question))
    ]
    if not pairs:
        return None
    score, fit, event, date = max(pairs, key=lambda pair: pair[0])
    if fit < _BAR or score < max(fits) or date.unit is None:
        return None
    quotes = tuple(dict.fromkeys([event.quote, date.quote]))
    fact = read_fact(
        question.text,
        event.quote.text,
        quotes,
        valid_at=date.unit.start,
        valid_at_precision=date.unit.precision,
        valid_at_stated=True,
        invalid_at=date.unit.end,
        is_event=True,
    )
    return Held(event.quote.text, fact, quotes, confidence=min(fit, 1.0))


def _sentences(passage: Candidate, question: Question) -> Iterator[_Sentence]:
    episode, chunk = passage.episode, passage.chunk
    asked = set(query_terms(question.text))
    for place, span in enumerate(sentences(episode.text, chunk.start, chunk.end)):
        quote = Quote(episode, *span)
        is_wish = _WISH.search(quote.text.partition(",")[0]) and not _ASKS_PLAN.search(
            question.text
        )
        is_denied = any(asked.intersection(terms(what)) for what in _DENIAL.findall(quote.text))
        if not (is_wish or is_denied or _IS_QUESTION.match(quote.text)):
            yield _Sentence(quote, passage, place, _unit(quote))


def _unit(sentence: Quote) -> Period | None:
    said = sentence.episode.at
    for phrase in find_phrases(sentence.text, said):
        if phrase.kind not in ("until", "before", "after"):
            return phrase.first
    if _JUST_NOW.search(sentence.text):
        return Period.instant(said).model_copy(update={"precision": "day"})
    return None


def _fits(question: Question, told: list[_Sentence], embedder: Embedder) -> list[float]:
    import numpy as np

    # Speakers seldom say their own names.
    names = {word for one in told for word in one.quote.episode.speaker.casefold().split()}
    idle = {*names, "when", "s", "did", "does", "was", "will", "is"}
    topic = " ".join(w for w in re.findall(r"[\w-]+", question.text) if w.casefold() not in idle)
    vectors = unit_vectors(embedder, [topic or question.text, *(one.quote.text for one in told)])
    asked, *others = (np.frombuffer(vector, "<f4") for vector in vectors)
    wanted = set(query_terms(topic))
    share = 1 / max(len(wanted), 1)
    return [
        float(asked @ vector)
        + _WORDS * share * len(wanted.intersection(terms(one.quote.text)))
        + _ANYWHERE * share * len(wanted & one.passage.term_set)
        - _BEHIND * (told[0].passage.score - one.passage.score)
        for one, vector in zip(told, others, strict=True)
    ]


def _carries(date: _Sentence, event: _Sentence, question: Question) -> float:
    """How surely the one sentence's date is that of the other, from 0 to 1."""
    if re.search(r"(?i)\bwill\b", question.text) and not date.looks_ahead:
        return 0.0
    if date is event or event.unit:
        return float(date is event)
    if date.looks_ahead and not _ASKS_PLAN.search(question.text):
        return 0.0
    if date.passage is event.passage:
        return _NEXT_SENTENCE ** abs(date.place - event.place)
    one, other = date.quote.episode, event.quote.episode
    is_nearby = abs(one.at - other.at) <= _SITTING and abs(one.seq - other.seq) <= _NEARBY
    is_same_voice = (one.space, one.thread, one.speaker) == (
        other.space,
        other.thread,
        other.speaker,
    )
    return _NEARBY_TURN * (is_nearby and is_same_voice)
