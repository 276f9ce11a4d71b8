"""Find the track that a question is about: in the graph, by reading, or both."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question
from graphengine.model.claims import Mention
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.retrieve.answers.choosing import holding
from graphengine.retrieve.answers.events import dated_event
from graphengine.retrieve.answers.graph_tracks import graph_track, slot_track
from graphengine.retrieve.answers.narratives import narrated
from graphengine.retrieve.answers.proposals import Proposal, one_per_breath, propose
from graphengine.retrieve.answers.read_tracks import read_track
from graphengine.retrieve.answers.routes import find_routes, shared_part
from graphengine.retrieve.answers.tracks import Held, Track
from graphengine.retrieve.answers.vetting import vetted
from graphengine.retrieve.answers.windows import Excerpt, excerpts_of
from graphengine.retrieve.search import SearchOptions, find_passages
from graphengine.retrieve.search.pool import Candidate
from graphengine.retrieve.view import View

# The reader's confidence: that the best proposal needs, that any needs (outright, and as a share of
# the best), that one needs to change what the graph says, and that a hop needs.
_SURE, _FAINT, _SHARE, _NEWS, _HOP = 0.3, 0.15, 0.3, 0.4, 0.5
_LONGEST_QUESTION, _PASSAGES = 400, 14


class Found(NamedTuple):
    """A track, the part of the asked period in which it applies, and the hops that led to it."""

    track: Track
    period: Period | None
    via: tuple[Fact, ...] = ()


class Lookup:
    def __init__(
        self, views: Sequence[View], embedder: Embedder, asker: Mention | None, may_read: bool
    ) -> None:
        self._views, self._embedder, self._asker, self._may_read = views, embedder, asker, may_read
        self._searched: dict[str, list[Candidate]] = {}

    def find(self, question: Question, period: Period | None, hops_left: int = 2) -> list[Found]:
        """Several, if a hop's value changed inside the period."""
        found: list[Found] = []
        accounted: set[tuple[str, str]] = set()
        for view in self._views:
            asker_id = view.entity_of(self._asker) if self._asker else None
            for route in find_routes(view, question, asker_id, period):
                track, episode_ids = graph_track(view, route)
                found.append(Found(track, route.period, route.via))
                episode_ids |= {i for fact in route.via for i in fact.episode_ids}
                accounted |= {(view.space.name, episode_id) for episode_id in episode_ids}
        if not self._may_read or len(question.text) > _LONGEST_QUESTION:
            return found
        excerpts = excerpts_of(self.passages(question), question.text, period)
        unread = [
            episode
            for episode in (excerpt.episode for excerpt in excerpts)
            if episode.role in ("user", "document") and (episode.space, episode.id) not in accounted
        ]
        if not unread or (found and all(episode.kind == "fact" for episode in unread)):
            return found
        if hops_left and (hopped := self._by_hops(question, period, hops_left)):
            return hopped
        if any(one.via for one in found) or len(found) > 1:
            return found
        track = self._read(question, period, excerpts, found[0].track if found else [], accounted)
        return [Found(track, period)] if track else found

    def event(self, question: Question, period: Period | None) -> Held | None:
        if not self._may_read or len(question.text) > _LONGEST_QUESTION:
            return None
        return dated_event(question, period, self.passages(question), self._embedder)

    def passages(self, question: Question) -> list[Candidate]:
        if question.original not in self._searched:
            # A late report may be said after the time that it is about: only `known_at` filters.
            timeless = [replace(view, as_of=None) for view in self._views]
            speaker = self._asker and (self._asker.key or self._asker.name)
            self._searched[question.original] = find_passages(
                timeless, question.original, self._embedder, SearchOptions(speaker, limit=_PASSAGES)
            )
        return self._searched[question.original]

    def _by_hops(self, question: Question, period: Period | None, hops_left: int) -> list[Found]:
        from graphengine.language.reader import reading

        inner = reading.inner_description(question.text)
        if inner is None or inner[1] < _HOP:
            return []
        (start, end), text = inner[0], question.text
        if len(text[start:end].split()) < 2 or len(text.split()) - len(text[start:end].split()) < 2:
            return []
        start -= 4 if text[:start].lower().endswith("the ") else 0
        description = question._replace(
            text=text[start:end], form="value", scope="now", original=text[start:end]
        )
        found = []
        for step in self.find(description, period, 0):
            for held in holding(description, step.track, step.period, self._views[0].now)[:3]:
                outer = f"{text[:start]}{held.value}{text[end:]}"
                within = step.period and shared_part(step.period, held.fact)
                found += [
                    one._replace(via=(*step.via, held.fact, *one.via))
                    for one in self.find(
                        question._replace(text=outer, original=outer), within, hops_left - 1
                    )
                ]
        return found

    def _read(
        self,
        question: Question,
        period: Period | None,
        excerpts: list[Excerpt],
        known: Track,
        accounted: set[tuple[str, str]],
    ) -> Track:
        proposals, coexists = propose(question.text, self._asker and self._asker.name, excerpts)
        proposals = [one for view in self._views for one in vetted(view, proposals)]
        is_open = not known and question.form == "value"
        if is_open and period and (told := narrated(proposals, question.text, period)) is not None:
            return told
        best = max((one.confidence for one in proposals), default=0.0)
        if best < _SURE:
            return []
        proposals = [one for one in proposals if one.confidence >= max(_FAINT, _SHARE * best)]
        for proposal in sorted(proposals, key=lambda one: -one.confidence)[:3]:
            if not known:
                known, episode_ids = slot_track(self._view_of(proposal), proposal)
                accounted = {(proposal.quote.episode.space, one) for one in episode_ids}
        proposals = [one for one in proposals if one.quote.episode.kind == "text"]
        has_news = any(
            one.confidence >= _NEWS
            for one in proposals
            if (one.quote.episode.space, one.quote.episode.id) not in accounted
        )
        if known and not has_news:
            return known
        proposals.sort(key=lambda one: (one.quote.episode.order, one.quote.start))
        return read_track(
            proposals if coexists else one_per_breath(proposals), coexists, known, question.text
        )

    def _view_of(self, proposal: Proposal) -> View:
        return next(view for view in self._views if view.space.name == proposal.quote.episode.space)
