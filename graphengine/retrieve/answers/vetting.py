"""Hold the reader's proposals to what the store knows of them: retractions and later versions."""

from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.retrieve.answers.graph_tracks import told_in
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.tracks import Quote, Track, share_named
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter

_MOST_ROWS, _BARE_STATEMENT_WORDS = 50, 8


def vetted(view: View, proposals: list[Proposal]) -> list[Proposal]:
    """Those of the view's space that stand, with an end for each that a document has dropped."""
    own = [one for one in proposals if one.quote.episode.space == view.space.name]
    standing = _unretracted(view, own) if own else []
    return standing + [end for one in standing if (end := _dropped(view, one))]


def is_turned_round(proposals: list[Proposal], known: Track) -> bool:
    """For "Does Ada work at Norde?", the graph may list Norde's staff and the reader Ada's jobs."""
    best = max((one.confidence for one in proposals), default=0.0)
    sure = [one.value for one in proposals if one.confidence >= 0.9 * best]
    if not known or any(held.mentioned_in(value) for held in known for value in sure):
        return False
    return any(share_named(value, _holder(known)) == 1 for value in sure)


def is_on_the_way(proposal: Proposal, via: tuple[Fact, ...], known: Track) -> bool:
    """Asked for the manager of Atlas's lead, the reader may stop at the lead."""
    if _is_known(proposal, known):
        return False
    names = (name for fact in via for name in (fact.subject, fact.object))
    return any(share_named(proposal.value, name) == 1 for name in names)


def is_anothers(view: View, proposal: Proposal, known: Track) -> bool:
    """Whether the graph has this episode give the value to someone else, in the same relation."""
    if not known or _is_known(proposal, known):
        return False
    fact = known[0].fact
    if known[0].value != fact.object or not fact.relation:
        return False
    where = told_in(view, proposal.quote.episode, [fact.relation])
    # Only a holder that is itself one of the values is surely someone else: my manager's manager.
    value_ids = {held.fact.object_id for held in known}
    return any(
        other.subject_id in value_ids and share_named(proposal.value, other.object) == 1
        for other in view.space.facts(where, limit=_MOST_ROWS)
    )


def is_other_matter(view: View, proposal: Proposal, known: Track) -> bool:
    """That Tom reports to Kari, and nothing more, does not change who leads Atlas."""
    episode, asked = proposal.quote.episode, known[0].fact.relation if known else ""
    if not asked or len(episode.text.split()) > _BARE_STATEMENT_WORDS:
        return False
    holder = _holder(known)
    if holder == episode.speaker or share_named(holder, episode.text):
        return False
    told = view.space.facts(told_in(view, episode), limit=_MOST_ROWS)
    relations = [view.rules.ontology[other.relation] for other in told]
    return bool(told) and all(
        one.name != asked and one.subject_type == one.object_type == "person" for one in relations
    )


def _is_known(proposal: Proposal, known: Track) -> bool:
    return any(held.mentioned_in(proposal.value) == 1 for held in known)


def _holder(known: Track) -> str:
    """Whose values they are: the other side of the track's facts."""
    fact = known[0].fact
    return fact.subject if known[0].value == fact.object else fact.object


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
