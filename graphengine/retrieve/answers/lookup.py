"""Find the track that a question is about: in the graph, by reading, or both."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question
from graphengine.model.claims import Mention
from graphengine.model.facts import Fact
from graphengine.model.periods import Period, micros
from graphengine.retrieve.answers.choosing import holding
from graphengine.retrieve.answers.events import dated_event
from graphengine.retrieve.answers.graph_tracks import graph_track, slot_track
from graphengine.retrieve.answers.hops import Hop, find_hop
from graphengine.retrieve.answers.mending import mended
from graphengine.retrieve.answers.narratives import narrated
from graphengine.retrieve.answers.proposals import Proposal, propose, surest
from graphengine.retrieve.answers.read_tracks import read_track
from graphengine.retrieve.answers.renames import under_other_name
from graphengine.retrieve.answers.routes import find_routes, shared_part
from graphengine.retrieve.answers.tracks import Held, Track
from graphengine.retrieve.answers.vetting import (
    is_anothers,
    is_on_the_way,
    is_other_matter,
    is_turned_round,
    vetted,
)
from graphengine.retrieve.answers.weighing import convincing, one_per_breath, plausible
from graphengine.retrieve.answers.windows import LONG_TEXT, Excerpt, excerpts_of, windows
from graphengine.retrieve.search import SearchOptions, find_passages
from graphengine.retrieve.search.pool import Candidate
from graphengine.retrieve.view import View

_LONGEST_QUESTION, _PASSAGES = 400, 14
_LONE_NAME, _NAME_START = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}\b(?! [A-Z])"), 4
_SURE_ENOUGH, _BEYOND_DOUBT = 0.75, 0.9


class Found(NamedTuple):
    """A track, the part of the asked period in which it applies, and the hops that led to it.

    `is_denied` says that the track is empty because the text rules its value out. `is_open` is
    as in `Route`.
    """

    track: Track
    period: Period | None
    via: tuple[Fact, ...] = ()
    is_denied: bool = False
    is_open: bool = False


class Lookup:
    def __init__(
        self, views: Sequence[View], embedder: Embedder, asker: Mention | None, may_read: bool
    ) -> None:
        self._views, self._embedder, self._asker, self._may_read = views, embedder, asker, may_read
        # A question may try several ways to its answer, which share these steps.
        self.in_graph, self._search = cache(self._in_graph), cache(self._find_passages)
        self._excerpts = cache(self._cut_excerpts)

    def _in_graph(
        self, question: Question, period: Period | None
    ) -> tuple[list[Found], set[tuple[str, str]]]:
        """Also gives the episodes, each with its space, that the graph has taken into account."""
        found: list[Found] = []
        accounted: set[tuple[str, str]] = set()
        for view in self._views:
            asker_id = view.entity_of(self._asker) if self._asker else None
            for route in find_routes(view, question, asker_id, period):
                track, episode_ids = graph_track(view, route)
                found.append(Found(track, route.period, route.via, is_open=route.is_open))
                episode_ids |= {i for fact in route.via for i in fact.episode_ids}
                accounted |= {(view.space.name, episode_id) for episode_id in episode_ids}
        return found, accounted

    def find(self, question: Question, period: Period | None, hops_left: int = 2) -> list[Found]:
        """Several, if a hop's value changed inside the period."""
        found, accounted = self.in_graph(question, period)
        if not self._can_read(question):
            return found
        direct = found[0].track if len(found) == 1 and not found[0].via else []
        if _is_closed(direct, period):
            return found
        excerpts = self._excerpts(question, period)
        unread = [
            episode
            for episode in (excerpt.episode for excerpt in excerpts)
            if episode.role in ("user", "document")
            # The extractor takes too little from a long text to have accounted for it.
            and ((episode.space, episode.id) not in accounted or len(episode.text) > LONG_TEXT)
        ]
        if not unread or (found and all(episode.kind == "fact" for episode in unread)):
            return found
        hop = find_hop(question) if hops_left and not direct else None
        hopped = self._by_hop(hop, question, period, hops_left) if hop else None
        # Questions about an article often describe its subject, which needs no looking up.
        if not sureness(hopped or []) and any(len(one.text) > LONG_TEXT for one in unread):
            hopped = None
        if hop and hopped is not None and (sureness(hopped) or not hop.may_be_a_name):
            return hopped
        if len(found) > 1:
            return found
        read = self._read(question, period, excerpts, found[0] if found else Found([], period))
        # It takes a sure reading to show that what looked like a description was a name.
        if hopped is not None and sureness([read]) < _BEYOND_DOUBT:
            return hopped
        return [read] if read.track or read.is_denied else found

    def event(self, question: Question, period: Period | None) -> Held | None:
        if not self._can_read(question):
            return None
        return dated_event(question, period, self.passages(question), self._embedder)

    def is_crowded(self, question: Question) -> bool:
        """Whether there is more on the topic than the reader can take in at once."""
        return self._can_read(question) and len(windows(self._excerpts(question, None))) > 1

    def names_a_stranger(self, question: Question) -> bool:
        """Whether it has a name that no episode has: a trip to Rome dates none to Tokyo."""
        if not self._can_read(question):
            return False
        episodes = {one.episode.id: one.episode for one in self.passages(question)}.values()
        said = " ".join(f"{one.speaker} {one.text}" for one in episodes).casefold()
        known = [named.span for view in self._views for named in view.named_in(question.text)]
        return any(
            name[0][:_NAME_START].casefold() not in f"{said} {question.asker.casefold()}"
            for name in _LONE_NAME.finditer(question.text)
            if not any(start <= name.start() < end for start, end in known)
        )

    def _can_read(self, question: Question) -> bool:
        return self._may_read and len(question.text) <= _LONGEST_QUESTION

    def passages(self, question: Question) -> list[Candidate]:
        return self._search(question.original)

    def _find_passages(self, query: str) -> list[Candidate]:
        # A late report may be said after the time that it is about: only `known_at` filters.
        timeless = [replace(view, as_of=None) for view in self._views]
        speaker = (self._asker.key or self._asker.name) if self._asker else None
        options = SearchOptions(speaker, limit=_PASSAGES)
        return find_passages(timeless, query, self._embedder, options)

    def _cut_excerpts(self, question: Question, period: Period | None) -> list[Excerpt]:
        return excerpts_of(self.passages(question), question.text, period)

    def _by_hop(
        self, hop: Hop, question: Question, period: Period | None, hops_left: int
    ) -> list[Found] | None:
        """None if the question is better read as a whole."""
        found = []
        steps = self.find(hop.inner, period, 0)
        # A description stands for a person or a thing. An amount means that it was none.
        if any(not re.search(r"[^\W\d]", held.value) for step in steps for held in step.track):
            return None
        rest = f"{hop.before} {hop.after}"
        if any(held.mentioned_in(rest) == 1 for step in steps for held in step.track):
            return None
        for step in steps:
            for held in holding(hop.inner, step.track, step.period, self._views[0].now)[:3]:
                within = step.period and shared_part(step.period, held.fact)
                found += [
                    one._replace(via=(*step.via, held.fact, *one.via))
                    for one in self.find(hop.outer(question, held.value), within, hops_left - 1)
                ]
        return found if sureness(found) >= _SURE_ENOUGH or (steps and hop.is_sure) else None

    def _read(
        self, question: Question, period: Period | None, excerpts: list[Excerpt], in_graph: Found
    ) -> Found:
        known = in_graph.track
        asker = self._asker.name if self._asker else None
        proposals, coexists = propose(question.text, asker, excerpts)
        if renamed := under_other_name(self._views, question.text, excerpts):
            proposals = surest(proposals + propose(renamed, asker, excerpts)[0])
        proposals = [one for view in self._views for one in vetted(view, proposals)]
        proposals = plausible(proposals, question)
        proposals = [
            one
            for one in proposals
            if not is_on_the_way(one, in_graph.via, known)
            and not is_other_matter(self._view_of(one), one, known)
        ]
        if question.form == "value" and period and not any(map(_is_from_elsewhere, known)):
            told = narrated(proposals, question.text, period)
            if told is not None:
                return in_graph._replace(track=told)
        proposals = mended(convincing(proposals, len(excerpts)), question)
        if is_turned_round(proposals, known):
            known, in_graph = [], in_graph._replace(is_open=False)
        for proposal in sorted(proposals, key=lambda one: -one.confidence)[:3]:
            known = known or slot_track(self._view_of(proposal), proposal)
        proposals = [
            one
            for one in proposals
            if one.quote.episode.kind == "text" and not is_anothers(self._view_of(one), one, known)
        ]
        track = read_track(
            proposals if coexists else one_per_breath(proposals), coexists, known, question.text
        )
        is_denied = not track and any(one.is_denial for one in proposals)
        return in_graph._replace(track=track, is_denied=is_denied)

    def _view_of(self, proposal: Proposal) -> View:
        return next(view for view in self._views if view.space.name == proposal.quote.episode.space)


def sureness(found: list[Found]) -> float:
    return max((held.confidence for one in found for held in one.track), default=0.0)


def _is_from_elsewhere(held: Held) -> bool:
    """Whether a stored value rests on more than long prose."""
    return any(len(quote.episode.text) <= LONG_TEXT for quote in held.quotes)


def _is_closed(track: Track, period: Period | None) -> bool:
    """Whether the period lies inside an interval that was given with both its dates."""
    return period is not None and any(
        claim.start.bounds[0] <= period.bounds[0] and period.bounds[1] <= claim.end.bounds[1]
        for held in track
        for claim in held.claims
        if claim.start and claim.end and claim.end.bounds[0] < micros(claim.at)
    )
