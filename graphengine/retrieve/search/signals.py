"""What speaks for a passage. Each signal is one number for each candidate, mostly from 0 to 1."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from rank_bm25 import BM25Okapi

from graphengine.language.terms import terms
from graphengine.model.periods import Period
from graphengine.retrieve.search.legs import TOLD_WITHIN
from graphengine.retrieve.search.pool import Candidate
from graphengine.retrieve.search.query import Query
from graphengine.retrieve.search.table import Column, Table
from graphengine.retrieve.search.traits import periods_told

Signals = dict[str, Column]
# How much of a term's worth carries over from the passage so many places away.
_CARRIED = {-3: 0.5, -2: 0.65, -1: 0.8, 1: 0.7, 2: 0.5}
_SOON = TOLD_WITHIN.total_seconds() * 1e6
_ORDINARY = 50  # the cosine at this rank is what an unrelated passage gets
_TIME_TERMS = frozenset(
    terms(
        "yesterday today tonight tomorrow ago recently since week weekend month year monday "
        "tuesday wednesday thursday friday saturday sunday january february march april june july "
        "august september october november december spring summer autumn winter"
    )
)
_TIME_CUE = re.compile(r"\b(?:(?:19|20)\d\d|last night|other day|this morning|May|just \w+ed)\b")


def wording(table: Table, query: Query) -> Signals:
    """The query's words in the passage, in the turns around it, and in the question before it."""
    wanted, candidates = list(query.weights), table.candidates
    held = np.array([[term in one.term_set for term in wanted] for one in candidates], float)
    if not held.any():
        return {}
    share = np.array(list(query.weights.values())) / sum(query.weights.values())
    # Only the query's terms are indexed. The lengths are the true ones, and the IDF the store's.
    found, lengths = held.sum(axis=1) > 0, np.array([len(one.chunk.terms) for one in candidates])
    holders = compress(candidates, found)
    index = BM25Okapi([[*filter(query.weights.__contains__, one.chunk.terms)] for one in holders])
    index.doc_len = lengths[found]
    index.idf, index.avgdl, index.k1, index.b = query.weights, lengths.mean(), 1.2, 0.4
    bm25 = np.zeros(len(candidates))
    bm25[found] = index.get_scores(wanted)
    bm25 /= bm25.max()
    asked = np.zeros_like(held)
    for row, traits in enumerate(table.traits):
        if traits.asking and candidates[row].after and found[row]:
            asked[row] = [term in traits.asked for term in wanted]
    carried = np.maximum.reduce([held, *(table.at(n, held) * k for n, k in _CARRIED.items())])
    whole, matches = f" {' '.join(terms(query.text))} ", held.sum(axis=1).tolist()
    return {
        "bm25": bm25,
        "carried_terms": carried @ share,
        "sitting_bm25": table.in_sitting(bm25),
        "answers_terms": table.replied_to(asked @ share),
        "word_order": np.array(
            [_in_order(c, wanted) if n > 1 else 0 for c, n in zip(candidates, matches, strict=True)]
        ),
        "verbatim": np.array(
            [
                n == len(wanted) and whole in f" {' '.join(c.chunk.terms)} "
                for c, n in zip(candidates, matches, strict=True)
            ],
            float,
        ),
    }


def meaning(table: Table) -> Signals:
    """The cosine to the query, of the passage and of those around it."""
    known = sorted(one.cosine for one in table.candidates if one.cosine is not None)
    if not known:
        return {}
    ordinary = known[-min(_ORDINARY, len(known))]
    cosine = np.array([ordinary if c.cosine is None else c.cosine for c in table.candidates])
    lead = np.maximum(cosine - ordinary, 0)
    asks = np.array([bool(one.asking) for one in table.traits])
    return {
        "cosine": cosine - ordinary,
        "cosine_lead": lead,
        "cosine_around": table.around(lead),
        "answers_cosine": table.replied_to(lead * asks),
    }


def people(table: Table, query: Query) -> Signals:
    """Whether it is by or about a person asked about. Of several, the first counts for more."""
    by_assistant = (table.roles == "assistant").astype(float)
    if query.recalls_reply and by_assistant.any():
        return {"speaker": by_assistant}
    groups = query.speakers or ((frozenset([query.asker.name]),) if query.asker else ())
    everyone = frozenset[str]().union(*groups)
    speakers = [one.episode.speaker for one in table.candidates]
    own = np.array([speaker in everyone for speaker in speakers], float)
    # An assistant repeats the user's words at length, and would crowd out the user's own.
    signals = {"echo": by_assistant * (1 - own)}
    if len(groups) > 1:
        signals["first_speaker"] = np.array([speaker in groups[0] for speaker in speakers], float)
    if groups:
        # A name that a word follows is talked about. One before punctuation is only addressed.
        names = "|".join(re.escape(name.partition(" ")[0]) for name in sorted(everyone))
        talked_about = re.compile(rf"\b(?:{names})(?:['’]s| (?!I\b)\w)", re.IGNORECASE)
        signals["speaker" if query.speakers else "asker"] = np.array(
            [mine or bool(talked_about.search(t)) for mine, t in zip(own, table.texts, strict=True)]
        )
    return signals


def substance(table: Table) -> Signals:
    """Whether it tells something, rather than asks or chats."""
    asks = np.array([one.asking for one in table.traits]) / [len(text) for text in table.texts]
    if "assistant" in table.roles:
        # People tell an assistant about themselves as they ask: "What should my beagle eat?"
        asks[table.roles == "user"] /= 2
    return {
        "asks": asks,
        "names": np.log1p([one.names for one in table.traits]),
        "own_doing": np.log1p([one.own_doings for one in table.traits]),
    }


def timing(table: Table, query: Query) -> Signals:
    """The query's period against when it was said and when it happened; dates, for "when?"."""
    said = np.array([one.episode.at.timestamp() for one in table.candidates]) * 1e6
    if not (query.asks_when or query.period):
        newness = (said - said.min()) / max(np.ptp(said), 3 * _SOON)
        return {"newest": newness} if query.is_present_tense else {}
    dated = [
        not _TIME_TERMS.isdisjoint(one.term_set) or bool(_TIME_CUE.search(text))
        for one, text in zip(table.candidates, table.texts, strict=True)
    ]
    signals = {"dated": np.array(dated, float)} if query.asks_when else {}
    if query.period:
        start, end = query.period.bounds
        late = np.maximum(said - end, 0) / _SOON
        # What held in a period was often said before it.
        signals["said_before"] = (said < start).astype(float)
        signals["said_then"] = (said >= start) * np.exp(-late)
        signals["happened_then"] = np.array(
            [
                one.happened or (is_dated and _tells_of(one, query.period))
                for one, is_dated in zip(table.candidates, dated, strict=True)
            ],
            float,
        )
    return signals


def _in_order(candidate: Candidate, wanted: Sequence[str]) -> float:
    """The share of the query's terms that the next one follows closely, as in the query."""
    following, held = dict(pairwise(wanted)), candidate.chunk.terms
    pairs = {
        t for i, t in enumerate(held) if t in following and following[t] in held[i + 1 : i + 4]
    }
    return len(pairs) / len(wanted)


def _tells_of(candidate: Candidate, period: Period) -> bool:
    """Whether a time phrase in it overlaps the period, and is not far vaguer."""
    start, end = period.bounds
    longest = max(4 * (end - start), _SOON)
    return any(
        period.overlaps(told.start, told.end) and told.bounds[1] - told.bounds[0] <= longest
        for told in periods_told(candidate.text, candidate.episode.at)
    )
