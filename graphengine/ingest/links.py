"""Keep the links from mentions to entities up to date."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from graphengine.ingest.derive import Change
from graphengine.model.claims import DISTINCT_FROM, SAME_AS, Claim, Mention
from graphengine.model.facts import Link
from graphengine.model.linking import Identity, identify
from graphengine.model.names import caller_key, link_keys, name_key, short_forms, short_key
from graphengine.stores.protocol import ClaimFilter, SpaceReader, SpaceWriter

ALIAS_RELATIONS = (SAME_AS, DISTINCT_FROM)


class Family(NamedTuple):
    """Mentions whose links depend on each other and on no others, with their links and aliases."""

    mentions: dict[str, Mention]
    links: list[Link]
    aliases: list[Claim]


def family_of(space: SpaceReader, seeds: Iterable[Mention], *, history: bool = False) -> Family:
    mentions = {mention.id: mention for mention in seeds}
    links: dict[tuple[str, datetime], Link] = {}
    aliases: dict[tuple[str, datetime], Claim] = {}
    asked: set[str] = set()
    newcomers = dict(mentions)
    while newcomers:
        keys = {key for mention in newcomers.values() for key in _keys_of_kin(mention)} - asked
        asked |= keys
        found = space.links(keys=keys, history=history) if keys else []
        claims = space.claims(
            ClaimFilter(mention_ids=list(newcomers), relations=ALIAS_RELATIONS, history=history)
        )
        links |= {(link.mention.id, link.recorded_at): link for link in found}
        aliases |= {(claim.id, claim.recorded_at): claim for claim in claims}
        met = [*(link.mention for link in found), *(m for claim in claims for m in claim.mentions)]
        newcomers = {mention.id: mention for mention in met if mention.id not in mentions}
        mentions |= newcomers
    return Family(mentions, list(links.values()), list(aliases.values()))


def _keys_of_kin(mention: Mention) -> list[str]:
    keys = [name_key(name) for name in (mention.name, *short_forms(mention))]
    if mention.loose:
        keys.append(short_key(mention.name))
    if mention.key:
        keys.append(caller_key(mention.key))
    return keys


def link_changes(
    current: Mapping[str, Link], mentions: list[Mention], aliases: list[Claim], now: datetime
) -> tuple[dict[str, Link], list[Link]]:
    """The links to expire, by mention id, and those to insert, for a whole family."""
    wanted = identify(mentions, aliases)
    stale = {
        mention_id: link
        for mention_id, link in current.items()
        if wanted.get(mention_id) != Identity(link.entity_id, link.entity_name, link.entity_type)
    }
    fresh = [
        Link(
            mention=mention,
            entity_id=wanted[mention.id].entity_id,
            entity_name=wanted[mention.id].name,
            entity_type=wanted[mention.id].type,
            keys=link_keys(mention),
            recorded_at=now,
        )
        for mention in mentions
        if mention.id in stale or mention.id not in current
    ]
    return stale, fresh


def relink(space: SpaceWriter, change: Change) -> None:
    """Follow claims that were added or removed, and note in `change` whose links moved."""
    added = {mention.id: mention for claim in change.added for mention in claim.mentions}
    dropped = {m.id: m for claim in change.removed for m in claim.mentions if m.id not in added}
    linked = {link.mention.id for link in space.links(mention_ids=list(added))} if added else set()
    unused = dropped.keys() - space.mentions_in_use(list(dropped)) if dropped else set()
    seeds = [added[mention_id] for mention_id in added.keys() - linked]
    seeds += [dropped[mention_id] for mention_id in unused]
    for claim in (*change.added, *change.removed):
        seeds += claim.mentions if claim.relation in ALIAS_RELATIONS else ()
    if not seeds:
        return
    family = family_of(space, seeds)
    mentions = [mention for mention in family.mentions.values() if mention.id not in unused]
    current = {link.mention.id: link for link in family.links}
    change.old_links, fresh = link_changes(current, mentions, family.aliases, space.time)
    space.expire(change.old_links.values())
    space.insert(fresh)
    if moved := moved_mentions(change.old_links, fresh):
        change.moved += space.claims(ClaimFilter(mention_ids=moved))


def moved_mentions(old: Mapping[str, Link], fresh: Iterable[Link]) -> list[str]:
    """Those whose facts must be derived again: a new type alone shows in no fact."""
    return [
        link.mention.id
        for link in fresh
        if (was := old.get(link.mention.id))
        and (was.entity_id, was.entity_name) != (link.entity_id, link.entity_name)
    ]
