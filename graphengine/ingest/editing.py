"""Writes that overrule what was understood: retract, merge, unmerge, retry and reprocess."""

from graphengine.errors import InputError, NotFoundError
from graphengine.ingest.recording import record_claims
from graphengine.ingest.settings import change_rules, rules_in
from graphengine.language.relations import builtin_relations
from graphengine.model.claims import (
    BY_MERGE,
    BY_RETRACT,
    DISTINCT_FROM,
    SAME_AS,
    Claim,
    Mention,
    Statement,
)
from graphengine.model.episodes import Episode, EpisodeKind, Job
from graphengine.model.linking import main_mention
from graphengine.model.names import caller_key, edge_of, name_key
from graphengine.stores.protocol import (
    ClaimFilter,
    EpisodeFilter,
    FactFilter,
    SpaceWriter,
    dump_all,
)


def retract(space: SpaceWriter, episode_id: str, fact_id: str) -> str:
    """Strike what the fact's episodes said, so that a later statement can assert it again."""
    evidence = space.evidence(fact_ids=[fact_id])
    if not space.facts(FactFilter(ids=[fact_id])):
        if earlier := [row.episode_id for row in evidence if row.role == "retracts"]:
            return earlier[0]
        raise NotFoundError(f"There is no current fact {fact_id!r}. `timeline` lists their ids.")
    roles = {(row.claim_id, row.role) for row in evidence}
    said = space.claims(ClaimFilter(episode_ids={row.episode_id for row in evidence}))
    struck = {
        claim.id: claim
        for claim in said
        if (claim.id, "supports") in roles
        or ((claim.id, "ends") in roles and claim.kind == "ends" and len(claim.mentions) == 2)
    }
    # An episode outlasts its claims through `reprocess`, so it is the target, unless it tells of
    # another interval of the same edge too, as a CV may.
    spared = {(one.episode_id, edge_of(one)) for one in said if one.id not in struck}
    # The text names nothing, so that forgetting the fact's source leaves no trace here.
    episode = _record(space, episode_id, "retract", f"Retracted fact {fact_id}.")
    claims = [
        Claim.of(
            Statement(
                subject=claim.subject,
                relation=claim.relation,
                object=claim.object,
                kind="retracts",
                relies_on=(claim.episode_id, *claim.relies_on),
            ),
            episode,
            BY_RETRACT,
            space.time,
            target=claim.id if (claim.episode_id, edge_of(claim)) in spared else claim.episode_id,
        )
        for claim in struck.values()
    ]
    record_claims(space, rules_in(space).ontology, claims)
    return episode_id


def merge(space: SpaceWriter, episode_id: str, entity_id: str, into_id: str) -> str:
    alias, main = (main_mention(space.links(entity_ids=[one])) for one in (entity_id, into_id))
    if alias and main and entity_id != into_id:
        _link(space, episode_id, "merge", SAME_AS, [(alias, main)])
    elif not space.episodes(EpisodeFilter(ids=[episode_id])):
        raise InputError("These names are one entity already, so there is nothing to merge.")
    return episode_id


def unmerge(space: SpaceWriter, episode_id: str, name: str) -> str:
    """Part a name, or a caller's key, from the entity that it was merged into."""
    if space.episodes(EpisodeFilter(ids=[episode_id])):
        return episode_id
    keys = {name_key(name), caller_key(name)}
    parting = space.links(keys=keys)
    if not parting:
        raise NotFoundError(f"No entity goes by {name!r}. `entities` lists names and aliases.")
    pairs = [
        (link.mention, other.mention)
        for other in space.links(entity_ids={link.entity_id for link in parting})
        for link in parting
        if other.entity_id == link.entity_id and keys.isdisjoint(other.keys)
    ]
    if not pairs:
        raise InputError(
            f"{name!r} is not merged with any other name, so there is nothing to part."
        )
    _link(space, episode_id, "unmerge", DISTINCT_FROM, pairs)
    return episode_id


def _link(
    space: SpaceWriter,
    episode_id: str,
    kind: EpisodeKind,
    relation: str,
    pairs: list[tuple[Mention, Mention]],
) -> None:
    episode = _record(space, episode_id, kind, f"{kind.capitalize()}d two entities.")
    statements = [Statement(subject=alias, relation=relation, object=main) for alias, main in pairs]
    claims = [Claim.of(statement, episode, BY_MERGE, space.time) for statement in statements]
    record_claims(space, rules_in(space).ontology, claims)


def _record(space: SpaceWriter, episode_id: str, kind: EpisodeKind, text: str) -> Episode:
    episode = Episode(
        id=episode_id,
        space=space.name,
        kind=kind,
        text=text,
        at=space.time,
        role="system",
        recorded_at=space.time,
    )
    space.insert([episode])
    return episode


def retry(space: SpaceWriter, episode_id: str | None) -> int:
    """Queue failed episodes again. Gives how many."""
    failed = [job for job in space.failures() if episode_id in (None, job.episode_id)]
    if episode_id is not None and not failed:
        raise NotFoundError(
            f"Episode {episode_id!r} has not failed. `status` lists those that have."
        )
    space.insert(Job(episode_id=job.episode_id, again=job.again) for job in failed)
    return len(failed)


def reprocess(space: SpaceWriter, embedder: str) -> int:
    """Queue every episode for today's ontology, extractor and embedder."""
    rules = rules_in(space)
    if rules.embedder not in (None, embedder):
        space.delete_vectors()
    change_rules(space, rules, rules.but(builtin=builtin_relations(), embedder=embedder))
    jobs = [
        Job(episode_id=one.id, again=True)
        for one in dump_all(space, Episode)
        if one.text and one.kind in ("text", "fact")
    ]
    space.insert(jobs)
    return len(jobs)
