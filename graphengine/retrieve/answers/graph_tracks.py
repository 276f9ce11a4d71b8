"""A route's facts as a track, with the words behind each."""

from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.model.ontology import Relation
from graphengine.model.periods import Period
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.routes import Route
from graphengine.retrieve.answers.tracks import Held, Quote, Track, has_overlaps, share_named
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, FactFilter

_FACTS_SEEN = 200


def graph_track(view: View, route: Route) -> tuple[Track, set[str]]:
    """Also gives the episodes that the graph has taken into account for these facts."""
    space, known_at = view.space, view.known_at
    evidence = space.evidence(fact_ids=[fact.id for fact in route.facts], known_at=known_at)
    found = space.claims(ClaimFilter(ids={row.claim_id for row in evidence}, known_at=known_at))
    claims = {claim.id: claim for claim in found}
    episodes = {
        e.id: e for e in space.episodes(EpisodeFilter(ids={row.episode_id for row in evidence}))
    }
    bearing: dict[tuple[str, str], list[Claim]] = {}
    for row in evidence:
        if row.claim_id in claims:
            bearing.setdefault((row.fact_id, row.role), []).append(claims[row.claim_id])
    value_ids = {
        f.id: f.object_id if f.subject_id == route.holder_id else f.subject_id for f in route.facts
    }
    aliases = {entity.id: entity.aliases for entity in view.entities(value_ids.values())}
    supporting = {row.claim_id for row in evidence if row.role == "supports"}
    track = [
        Held(
            value=fact.object if fact.subject_id == route.holder_id else fact.subject,
            fact=fact,
            quotes=tuple(
                Quote(episodes[claim.episode_id], *claim.span)
                for claim in bearing.get((fact.id, "supports"), ())
            ),
            ended=ending_unit(fact, bearing.get((fact.id, "ends"), [])),
            other_names=aliases.get(value_ids[fact.id], ()),
            is_change=any(one.kind == "starts" for one in bearing.get((fact.id, "supports"), ())),
            claims=(
                *bearing.get((fact.id, "supports"), ()),
                *(
                    _as_end(one, fact)
                    for one in bearing.get((fact.id, "ends"), ())
                    if one.kind == "ends" or one.id not in supporting
                ),
            ),
        )
        for fact in route.facts
    ]
    # An episode that only ends a value may well name a successor that the extractor missed.
    return track, {row.episode_id for row in evidence if row.role != "ends"}


def _as_end(claim: Claim, fact: Fact) -> Claim:
    """That Tom took over Atlas is, among the things that Ines leads, only an end."""
    if claim.kind == "ends" or fact.invalid_at is None:
        return claim
    end = Period.instant(fact.invalid_at) if fact.invalid_at_stated else None
    return claim.model_copy(update={"kind": "ends", "start": None, "end": end, "corrects": False})


def told_in(view: View, episode: Episode, relations: list[str] | None = None) -> FactFilter:
    """The facts that rest on the episode."""
    evidence = EpisodeFilter(ids=[episode.id], known_at=view.known_at)
    return FactFilter(evidence=evidence, relations=relations, known_at=view.known_at)


def slot_track(view: View, proposal: Proposal) -> Track:
    """If the graph has the proposal's value from the same episode, the history of that slot."""
    episode = proposal.quote.episode
    facts = view.space.facts(told_in(view, episode), limit=_FACTS_SEEN)
    sides = [
        (fact, asks_object)
        for fact in facts
        for asks_object, name in ((True, fact.object), (False, fact.subject))
        if share_named(name, proposal.value) + share_named(proposal.value, name) > 1.4
        and not fact.is_event
        # Elsewhere, the question may be about only some of the relation's values.
        and (episode.kind == "fact" or _is_single(view.rules.ontology[fact.relation], asks_object))
    ]
    if len(sides) != 1:
        return []
    fact, asks_object = sides[0]
    holder_id = fact.subject_id if asks_object else fact.object_id
    slot = FactFilter(
        subject_ids=[holder_id] if asks_object else None,
        object_ids=None if asks_object else [holder_id],
        relations=[fact.relation],
        known_at=view.known_at,
    )
    history = view.space.facts(slot)
    track = graph_track(view, Route(history, holder_id, None))[0]
    return [] if has_overlaps(track) and episode.kind != "fact" else track


def _is_single(relation: Relation, asks_object: bool) -> bool:
    return relation.cardinality in ("one_to_one", "many_to_one" if asks_object else "one_to_many")


def ending_unit(fact: Fact, ended_by: list[Claim]) -> Period | None:
    """An end as it was stated ("on 31 May"), which is not the exclusive bound (1 June)."""
    for claim in ended_by:
        if claim.end and claim.end.start and fact.invalid_at and claim.end.start <= fact.invalid_at:
            return claim.end
    if fact.invalid_at is None or not fact.invalid_at_stated:
        return None
    precision = fact.invalid_at_precision or "instant"
    return Period.instant(fact.invalid_at).model_copy(update={"precision": precision})
