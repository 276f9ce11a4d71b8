"""A route's facts as a track, with the words behind each."""

from graphengine.model.claims import Claim
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.retrieve.answers.routes import Route
from graphengine.retrieve.answers.tracks import Held, Quote, Track
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter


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
        )
        for fact in route.facts
    ]
    return track, set(episodes)


def ending_unit(fact: Fact, ended_by: list[Claim]) -> Period | None:
    """An end as it was stated ("on 31 May"), which is not the exclusive bound (1 June)."""
    for claim in ended_by:
        if claim.end and claim.end.start and fact.invalid_at and claim.end.start <= fact.invalid_at:
            return claim.end
    if fact.invalid_at is None or not fact.invalid_at_stated:
        return None
    precision = fact.invalid_at_precision or "instant"
    return Period.instant(fact.invalid_at).model_copy(update={"precision": precision})
