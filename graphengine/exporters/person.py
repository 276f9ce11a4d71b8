"""All that a space holds about one entity, as JSON Lines to hand to them."""

import re
from collections.abc import Iterator
from typing import IO

from graphengine.exporters.archive import ARCHIVE_VERSION, encode, write_line
from graphengine.exporters.snapshot import dump_all
from graphengine.model.claims import Mention
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity
from graphengine.model.names import name_key, plain_name, short_forms, short_key
from graphengine.retrieve.view import View
from graphengine.stores.protocol import ClaimFilter, FactFilter

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def write_person(view: View, entity: Entity, out: IO[str]) -> int:
    space = view.space
    links = space.links(entity_ids=[entity.id])
    # Facts from before a merge stand under the id that each name had then.
    earlier = space.links(mention_ids=[link.mention.id for link in links], history=True)
    ids = {link.entity_id for link in earlier}
    ids = (ids - {other.id for other in view.entities(ids)}) | {entity.id}
    mentions = [link.mention for link in links] or [Mention(name=entity.name, key=entity.key)]
    claims = space.claims(ClaimFilter(mention_ids=[one.id for one in mentions], history=True))
    facts = space.facts(FactFilter(entity_ids=ids, history=True))
    cited = {claim.episode_id for claim in claims}

    write_line(out, {"graphengine": "about", "version": ARCHIVE_VERSION, "space": space.name})
    count = 0
    for records in ([entity], _episodes(view, mentions, cited), facts, claims):
        for record in records:
            write_line(out, encode(record))
            count += 1
    write_line(out, {"end": {"rows": count}})
    return count


def _episodes(view: View, mentions: list[Mention], cited: set[str]) -> Iterator[Episode]:
    """Those that they said, that state something about them, or that name them at all."""
    keys = {mention.key for mention in mentions if mention.key}
    names = {plain_name(mention.name) for mention in mentions}
    sought = names | {plain_name(key) for key in keys if "@" in key}
    # A first name counts too, unless it could be somebody else's.
    for form in {form for mention in mentions for form in short_forms(mention)}:
        others = view.space.links(keys=[name_key(form), short_key(form)])
        if all(link.mention in mentions for link in others):
            sought.add(form)
    for episode in dump_all(view.space, Episode):
        assert isinstance(episode, Episode)
        if episode.speaker_id and keys:
            is_theirs = episode.speaker_id in keys
        else:
            is_theirs = plain_name(episode.speaker) in names
        if is_theirs or episode.id in cited or _names_any(episode, sought):
            yield episode


def _names_any(episode: Episode, names: set[str]) -> bool:
    # Not through its cache, which would keep every text alive.
    words = plain_name.__wrapped__(f"{episode.text} {list(episode.metadata.values())}")
    padded = f" {words} ".replace(" @", " ").replace("*", " ")
    return any((name if _UNSPACED.search(name) else f" {name} ") in padded for name in names)
