"""A query, taken apart: its topic, whom it is about, and its period."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from graphengine.language.terms import STOP_TERMS, query_terms
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.language.wordlists import STOP_WORDS
from graphengine.model.periods import Period
from graphengine.retrieve.view import SELF_REFERENCE, View
from graphengine.stores.protocol import Speaker

_MOST_TERMS, _MOST_COUNTED = 32, 500
_NAME = re.compile(r"(?:\bthe (?=user\b|assistant\b))?(\w+(?:-\w+)*)(?:['’]s\b)?", re.IGNORECASE)
_ASKS_WHEN = re.compile(
    r"(?:^|[.?!,] )(?:since |until )?when\b|\bhow long\b|\bwh(?:at|ich) (?:year|month|day|date)\b",
    re.IGNORECASE,
)
_PAST_AUXILIARY = re.compile(r"\b(?:was|were|has|have|had|first)\b", re.IGNORECASE)
_LOOKS_BACK = re.compile(
    r"\b(?:did|used to|before|previous(?:ly)?|former(?:ly)?|originally|at first)\b", re.IGNORECASE
)
_YOUR_WORDS = re.compile(
    r"\b(?:did you|you(?:'ve| had)? (?:\w{2,}[^\We]ed|said|told|gave|wrote|sent|made)"
    r"|your (?:last |earlier )?(?:advice|answer|recommendation|reply|suggestion)s?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    """`topic` is the text without users' names: a speaker's own words seldom hold their name.

    `weights` gives the topic's terms, in order, with their IDF. `speakers` are the names of those
    whom it is about, in order, and `name_terms` the terms of the words that named them. `asker`
    is who "I" is, if the text says "I". `period` comes from a time phrase in the text.
    """

    text: str
    topic: str
    weights: dict[str, float]
    speakers: tuple[frozenset[str], ...]
    name_terms: frozenset[str]
    asker: Speaker | None
    period: Period | None
    asks_when: bool

    @property
    def recalls_reply(self) -> bool:
        """Whether it asks what "you", the assistant, said."""
        return bool(_YOUR_WORDS.search(self.text))

    @property
    def is_present_tense(self) -> bool:
        return not (_LOOKS_BACK.search(self.text) or _PAST_AUXILIARY.search(self.text))

    def valid(self, view: View) -> Period:
        """The valid time at which it reads facts."""
        return view.as_of or (view.valid if self._is_dated_now(view) else self.period) or view.valid

    def is_about_now(self, view: View) -> bool:
        """Whether it asks how things stand, at `as_of` if there is one."""
        undated = self.period is None or self._is_dated_now(view)
        return undated and not self.asks_when and not _LOOKS_BACK.search(self.text)

    def _is_dated_now(self, view: View) -> bool:
        period = self.period
        return bool(
            period
            and period.precision in ("instant", "day")
            and period.overlaps(view.now, view.now + view.now.resolution)
            and period.bounds[1] - period.bounds[0] <= 25 * 3600 * 10**6
        )


def parse_query(views: Sequence[View], text: str, speaker: str | None) -> Query:
    speakers = [view.space.speakers(view.known_at) for view in views]
    named = _named_speakers(text, [one for group in speakers for one in group])
    names = [span for span, ones in named.items() if any(one.role == "user" for one in ones)]
    phrase = next((p for p in find_phrases(text, views[0].now) if p.kind != "duration"), None)
    topic = _without(text, names)
    # Those who say "yesterday" do not say the date, but a record may: it counts, for less.
    dates = set(query_terms(text[slice(*phrase.span)])) if phrase else set()
    return Query(
        text=text,
        topic=topic,
        weights=_weights(views, query_terms(topic), dates),
        speakers=tuple(dict.fromkeys(frozenset(s.name for s in ones) for ones in named.values())),
        name_terms=frozenset(term for span in names for term in query_terms(text[slice(*span)])),
        asker=_asker(speakers[0], speaker) if SELF_REFERENCE.search(text) else None,
        period=_asked_period(text, phrase) if phrase else None,
        asks_when=bool(_ASKS_WHEN.search(text)),
    )


def _asked_period(text: str, phrase: TimePhrase) -> Period:
    """In a question, "as of May" means in May, not from May on."""
    is_snapshot = text[slice(*phrase.span)].lower().startswith(("as of", "as at"))
    return phrase.first if is_snapshot and phrase.first else phrase.period


def _asker(speakers: Sequence[Speaker], given: str | None) -> Speaker | None:
    if given is not None:
        found = [one for one in speakers if given in (one.name, one.key)]
        return found[0] if found else Speaker(given, None, "user")
    users = {one.key or one.name: one for one in speakers if one.role == "user"}
    return next(iter(users.values())) if len(users) == 1 else None


def _named_speakers(text: str, speakers: Sequence[Speaker]) -> dict[tuple[int, int], list[Speaker]]:
    """The words that are a speaker's first name, or that follow it in their full name."""
    by_first_name: dict[str, list[Speaker]] = {}
    for speaker in speakers:
        by_first_name.setdefault(speaker.name.casefold().partition(" ")[0], []).append(speaker)
    found = {}
    for match in _NAME.finditer(text):
        word = match[1].casefold()
        if word not in by_first_name or (word in STOP_WORDS and match[1].islower()):
            continue
        rest = text[match.start(1) : match.start(1) + 200].casefold()
        in_full = [
            s for s in by_first_name[word] if " " in s.name and rest.startswith(s.name.lower())
        ]
        end = match.start(1) + len(in_full[0].name) if in_full else match.end()
        found[match.start(), end] = in_full or by_first_name[word]
    return found


def _without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """The text with those spans cut out, unless only stop words would remain."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    rest = " ".join(
        " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)).split()
    )
    return rest if set(query_terms(rest)) - STOP_TERMS else text


def _weights(views: Sequence[View], wanted: Sequence[str], dates: set[str]) -> dict[str, float]:
    """Each term's IDF over all the spaces. A long query keeps the rarest terms that occur."""
    wanted = list(dict.fromkeys(wanted))[:_MOST_COUNTED]
    chunks, holding = 0, Counter[str]()
    for view in views:
        counts = view.space.term_counts(wanted)
        chunks += counts.chunks
        holding.update(counts.holding)
    kept = set(sorted(wanted, key=lambda term: holding[term] or math.inf)[:_MOST_TERMS])
    return {
        term: math.log((max(chunks, holding[term]) + 1) / (holding[term] + 0.5))
        * (0.25 if term in dates else 1)
        for term in wanted
        if term in kept
    }
