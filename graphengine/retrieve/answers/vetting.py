"""Hold the reader's proposals to what the store knows of them: retractions and later versions."""

from dataclasses import replace

from graphengine.model.periods import Period
from graphengine.retrieve.answers.graph_tracks import stated_beside
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.tracks import Quote, Track, share_named
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter

_MOST_ROWS = 50


def vetted(view: View, proposals: list[Proposal]) -> list[Proposal]:
    """Those of the view's space that stand, with an end for each that a document has dropped."""
    own = [one for one in proposals if one.quote.episode.space == view.space.name]
    standing = _unretracted(view, own) if own else []
    return standing + [end for one in standing if (end := _dropped(view, one))]


def is_anothers(view: View, proposal: Proposal, known: Track) -> bool:
    """Whether the graph has this episode give the value to someone else, in the same relation."""
    if not known or any(held.mentioned_in(proposal.value) == 1 for held in known):
        return False
    where = replace(stated_beside(view, proposal), relations={held.fact.relation for held in known})
    return any(
        share_named(proposal.value, name) == 1 and not known[0].fact.text.count(other)
        for fact in view.space.facts(where, limit=_MOST_ROWS)
        for name, other in ((fact.object, fact.subject), (fact.subject, fact.object))
        if (name == fact.object) == (known[0].value == known[0].fact.object)
        and "person" in {one.type for one in view.entities([fact.subject_id, fact.object_id])}
        and other != proposal.quote.episode.speaker
    )


def _unretracted(view: View, proposals: list[Proposal]) -> list[Proposal]:
    """What `retract` struck out must not come back by reading."""
    where = ClaimFilter(
        relies_on={one.quote.episode.id for one in proposals}, known_at=view.known_at
    )
    struck = [
        (claim.relies_on, mention.name)
        for claim in view.space.claims(where)
        if claim.target
        for mention in claim.mentions
    ]
    return [
        one
        for one in proposals
        if not any(
            one.quote.episode.id in episode_ids and share_named(name, one.value)
            for episode_ids, name in struck
        )
    ]


def _dropped(view: View, proposal: Proposal) -> Proposal | None:
    episode = proposal.quote.episode
    if episode.source is None or proposal.sign not in "=+!":
        return None
    where = EpisodeFilter(
        known_at=view.known_at, sources={episode.source}, said=Period(start=episode.at)
    )
    for version in view.space.episodes(where, limit=_MOST_ROWS):
        if version.order > episode.order and share_named(proposal.value, version.text) < 1:
            return proposal._replace(quote=Quote(version, 0, 0), sign="-", phrases=())
    return None
