"""Erase episodes, and rewrite history as if they had never been added."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import TypeVar

from graphengine.ingest.batch import TEXTS, requeue
from graphengine.ingest.links import family_of
from graphengine.ingest.replay import replay_facts, replay_links
from graphengine.ingest.versions import adjacent_versions
from graphengine.language.protocols import CONTEXT_EPISODES
from graphengine.model.base import digest
from graphengine.model.claims import BY_MERGE, Claim
from graphengine.model.episodes import Episode, Tombstone
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.model.ontology import Ontology
from graphengine.model.rules import parse_rules
from graphengine.model.slots import holder_sides
from graphengine.model.timeline.entries import step_ids
from graphengine.stores.protocol import ClaimFilter, FactFilter, SpaceWriter

_Derived = TypeVar("_Derived", bound=Link | Fact | Evidence)


def erase_episodes(space: SpaceWriter, episodes: list[Episode]) -> tuple[list[Fact], list[Fact]]:
    """Gives the current facts of the slots that it touched, before and after."""
    ids = {episode.id for episode in episodes}
    doomed = _unique(
        *space.claims(ClaimFilter(episode_ids=ids, history=True)),
        *space.claims(ClaimFilter(relies_on=ids, history=True)),
    )
    dependants = {claim.episode_id for claim in doomed}
    for _, after in space.surroundings(ids, 0, CONTEXT_EPISODES, TEXTS).values():
        dependants |= {one.id for one in after}
    dependants |= {v.id for episode in episodes if (v := adjacent_versions(space, episode)[1])}

    family = family_of(space, (m for claim in doomed for m in claim.mentions), history=True)
    space.delete(doomed)
    remaining = space.claims(ClaimFilter(mention_ids=list(family.mentions), history=True))
    # A merge alone must not keep a name that nothing else supports.
    supported = {m.id for claim in remaining if claim.extractor != BY_MERGE for m in claim.mentions}
    space.delete(c for c in remaining if any(m.id not in supported for m in c.mentions))
    remaining = [c for c in remaining if all(m.id in supported for m in c.mentions)]
    links = replay_links(family.mentions, remaining)

    moved = _moved(family.links, links)
    seeds = doomed + [claim for claim in remaining if any(m.id in moved for m in claim.mentions)]
    ontologies = {
        one.recorded_at: parse_rules(one.document).ontology for one in space.settings(history=True)
    }
    claims = _whole_slots(space, seeds, links, ontologies)
    fact_ids = {fact_id for claim in (*claims, *doomed) for fact_id in step_ids(claim)}
    before = space.facts(FactFilter(ids=fact_ids))
    old: list[Fact | Evidence] = [
        fact.model_copy(update={"episode_ids": ()})
        for fact in space.facts(FactFilter(ids=fact_ids, history=True))
    ]
    old += space.evidence(fact_ids=fact_ids, history=True)
    _swap(space, family.links, links)
    mention_ids = {mention.id for claim in claims for mention in claim.mentions}
    used_links = space.links(mention_ids=mention_ids, history=True)
    _swap(space, old, replay_facts(space.name, claims, used_links, ontologies))

    space.delete_episodes(ids)
    space.insert(Tombstone(id_hash=digest(episode_id)) for episode_id in ids)
    requeue(space, dependants - ids)
    return before, space.facts(FactFilter(ids=fact_ids))


def _unique(*claims: Claim) -> list[Claim]:
    return list({(claim.id, claim.recorded_at): claim for claim in claims}.values())


def _swap(space: SpaceWriter, old: Collection[_Derived], new: Collection[_Derived]) -> None:
    same = set(old) & set(new)
    space.delete(row for row in old if row not in same)
    space.insert(row for row in new if row not in same)


def _moved(old: list[Link], new: list[Link]) -> set[str]:
    """The mentions that now mean another entity, at some system time, than they did."""
    versions: dict[str, list[Link]] = defaultdict(list)
    for link in old:
        versions[link.mention.id].append(link)
    return {
        link.mention.id
        for link in new
        for was in versions[link.mention.id]
        if (was.entity_id, was.entity_name) != (link.entity_id, link.entity_name)
        and (was.is_known_at(link.recorded_at) or link.is_known_at(was.recorded_at))
    }


def _whole_slots(
    space: SpaceWriter,
    seeds: list[Claim],
    new_links: list[Link],
    ontologies: dict[datetime, Ontology],
) -> list[Claim]:
    """Every version of every claim that shares a slot with a seed, under the old or new links."""

    def holders(claim: Claim) -> set[tuple[str, str]]:
        sides = {
            s for ontology in ontologies.values() for s in holder_sides(ontology[claim.relation])
        }
        return {(claim.relation, one.id) for side in sides if (one := getattr(claim, side))}

    def namesakes(mention_ids: set[str]) -> Iterable[set[str]]:
        own = [*space.links(mention_ids=mention_ids, history=True), *new_links]
        entity_ids = {link.entity_id for link in own if link.mention.id in mention_ids}
        groups: dict[str, set[str]] = {entity_id: set() for entity_id in entity_ids}
        for link in (*space.links(entity_ids=entity_ids, history=True), *new_links):
            groups.get(link.entity_id, set()).add(link.mention.id)
        return groups.values()

    found: list[Claim] = []
    done: set[tuple[str, str]] = set()
    waiting = {holder for claim in seeds for holder in holders(claim)}
    while waiting:
        done |= waiting
        relations: dict[str, set[str]] = defaultdict(set)
        for relation, mention_id in waiting:
            relations[mention_id].add(relation)
        where = ClaimFilter(
            mention_ids=list(relations), relations={name for name, _ in waiting}, history=True
        )
        claims = [claim for claim in space.claims(where) if holders(claim) & waiting]
        found += claims
        waiting = {holder for claim in claims for holder in holders(claim)}
        for group in namesakes(set(relations)):
            shared = {name for mention_id in group for name in relations.get(mention_id, ())}
            waiting |= {(name, mention_id) for name in shared for mention_id in group}
        waiting -= done
    return _unique(*found)
