"""Find the track that a question is about: in the graph, by reading, or both."""

from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.protocols import Embedder
from graphengine.language.questions import Question
from graphengine.model.claims import Mention
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.retrieve.answers.choosing import holding
from graphengine.retrieve.answers.graph_tracks import graph_track
from graphengine.retrieve.answers.proposals import Proposal, propose
from graphengine.retrieve.answers.read_tracks import read_track
from graphengine.retrieve.answers.routes import Route, find_routes, shared_part
from graphengine.retrieve.answers.tracks import Track, share_named
from graphengine.retrieve.answers.windows import Excerpt, relevant_excerpts
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter

P = dict(bar=0.5, low=0.25, hop=0.5, over=0.5, graph=1)
_LONGEST_QUESTION = 400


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
        speaker = self._asker and (self._asker.key or self._asker.name)
        excerpts = relevant_excerpts(self._views, question.original, self._embedder, speaker)
        unread = [
            episode
            for episode in (excerpt.quote.episode for excerpt in excerpts)
            if episode.role in ("user", "document") and (episode.space, episode.id) not in accounted
        ]
        if not unread or (found and all(episode.kind == "fact" for episode in unread)):
            return found
        if hops_left and (hopped := self._by_hops(question, period, hops_left)):
            return hopped
        if any(one.via for one in found) or len(found) > 1:
            return found
        track = self._read(question, excerpts, found[0].track if found else [], accounted)
        return [Found(track, period)] if track else found

    def _by_hops(self, question: Question, period: Period | None, hops_left: int) -> list[Found]:
        from graphengine.language.reader import reading

        inner = reading.inner_description(question.text)
        if inner is None or inner[1] < P["hop"]:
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
        excerpts: list[Excerpt],
        known: Track,
        accounted: set[tuple[str, str]],
    ) -> Track:
        proposals, coexists = propose(question.text, self._asker and self._asker.name, excerpts)
        best = max((one.confidence for one in proposals), default=0.0)
        if best < P["bar"]:
            return []
        proposals = self._standing([one for one in proposals if one.confidence >= P["low"]])
        if structured := [one for one in proposals if one.quote.episode.kind == "fact"]:
            known = known or self._slot_of(max(structured, key=lambda one: one.confidence))
            proposals = [one for one in proposals if one not in structured]
        news = [
            one
            for one in proposals
            if (one.quote.episode.space, one.quote.episode.id) not in accounted
        ]
        if not proposals or (
            P["graph"] and known and not any(one.confidence >= P["over"] for one in news)
        ):
            return known
        read = {one.quote.episode.id for one in proposals}
        unseen = [held for held in known if read.isdisjoint(held.fact.episode_ids)]
        return read_track(proposals, coexists, unseen, question.text.rstrip("?"))

    def _view_of(self, proposal: Proposal) -> View:
        return next(view for view in self._views if view.space.name == proposal.quote.episode.space)

    def _slot_of(self, proposal: Proposal) -> Track:
        """The reader has told which structured fact the question means; the graph has its history."""
        view = self._view_of(proposal)
        where = EpisodeFilter(ids=[proposal.quote.episode.id], known_at=view.known_at)
        for fact in view.space.facts(FactFilter(evidence=where, known_at=view.known_at), limit=1):
            asks_object = share_named(fact.object, proposal.value) >= share_named(
                fact.subject, proposal.value
            )
            holder_id = fact.subject_id if asks_object else fact.object_id
            slot = FactFilter(
                subject_ids=[holder_id] if asks_object else None,
                object_ids=None if asks_object else [holder_id],
                relations=[fact.relation],
                known_at=view.known_at,
            )
            return graph_track(view, Route(view.space.facts(slot), holder_id, None))[0]
        return []

    def _standing(self, proposals: list[Proposal]) -> list[Proposal]:
        """What `retract` struck out must not come back by reading."""
        struck = [
            (view.space.name, claim.target, mention.name)
            for view in self._views
            for claim in view.space.claims(
                ClaimFilter(
                    relies_on={one.quote.episode.id for one in proposals}, known_at=view.known_at
                )
            )
            if claim.target
            for mention in claim.mentions
        ]
        return [
            one
            for one in proposals
            if not any(
                (space, target) == (one.quote.episode.space, one.quote.episode.id)
                and share_named(name, one.value)
                for space, target, name in struck
            )
        ]
