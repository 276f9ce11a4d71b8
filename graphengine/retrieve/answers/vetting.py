"""Hold the reader's proposals to what the store knows of them: retractions and later versions."""

from graphengine.model.periods import Period
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.tracks import Quote, share_named
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter

_MOST_ROWS = 50


def vetted(view: View, proposals: list[Proposal]) -> list[Proposal]:
    """Those of the view's space that stand, with an end for each that a document has dropped."""
    own = [one for one in proposals if one.quote.episode.space == view.space.name]
    standing = _unretracted(view, own) if own else []
    return standing + [end for one in standing if (end := _dropped(view, one))]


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
