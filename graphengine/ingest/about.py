"""What a space holds about one entity: an export hands it over, and an erasure removes it."""

import re
from collections.abc import Iterator
from typing import get_args

from graphengine.language.wordlists import STOP_WORDS
from graphengine.model.claims import Claim, Mention
from graphengine.model.episodes import Episode, Role
from graphengine.model.facts import Entity
from graphengine.model.names import name_key, plain_name, plain_words, short_forms, short_key
from graphengine.stores.protocol import ClaimFilter, SpaceReader, dump_all

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z]\w*")


class Dossier:
    """`claims` are every version of those that name the entity."""

    def __init__(self, space: SpaceReader, entity: Entity) -> None:
        self._space = space
        linked = [link.mention for link in space.links(entity_ids=[entity.id])]
        self.mentions = linked or [Mention(name=entity.name, key=entity.key)]
        self.claims: list[Claim] = space.claims(
            ClaimFilter(mention_ids=[mention.id for mention in self.mentions], history=True)
        )
        self._keys = {mention.key for mention in self.mentions if mention.key}

    def episodes(self) -> Iterator[Episode]:
        """Those that it said, that state something about it, or that name it and nobody else."""
        cited = {claim.episode_id for claim in self.claims}
        names = {plain_name(mention.name) for mention in self.mentions}
        people = [mention for mention in self.mentions if mention.type in ("person", "")]
        short = {form for mention in people for form in short_forms(mention)} - names
        own = self._unshared(names | short) - set(get_args(Role))
        # "Ask Will" names him, and "it will rain" does not.
        capitalised = {name for name in own if name in short or name in STOP_WORDS}
        anyhow = (own - capitalised) | {plain_name(key) for key in self._keys if "@" in key}
        for episode in dump_all(self._space, Episode):
            if episode.speaker_id and self._keys:
                is_said = episode.speaker_id in self._keys
            else:
                is_said = plain_name(episode.speaker) in names
            text = f"{episode.text} {list(episode.metadata.values())}"
            # A retraction or a merge is nobody's words, whatever its `speaker`.
            if episode.id in cited or (
                episode.kind in ("text", "fact")
                and (
                    (is_said and episode.kind == "text")
                    or _holds_any(text, anyhow)
                    or _holds_any(" ".join(_CAPITALISED.findall(text)), capitalised)
                )
            ):
                yield episode

    def _unshared(self, names: set[str]) -> set[str]:
        """Those that could mean no other entity or speaker."""
        keys = {key: name for name in names for key in (name_key(name), short_key(name))}
        own = {plain_name(mention.name) for mention in self.mentions}
        shared = {
            keys[key]
            for link in self._space.links(keys=list(keys))
            if link.mention not in self.mentions
            for key in link.keys
            # A whole name stays its own, even if it is also short for a longer one.
            if key in keys and (keys[key] not in own or key == link.keys[0])
        }
        if self._keys:
            others = [one for one in self._space.speakers() if one.key not in (None, *self._keys)]
            shared |= {plain_name(one.name) for one in others}
        return names - shared


def _holds_any(text: str, names: set[str]) -> bool:
    if not names:
        return False
    padded = f" {plain_words(text)} ".replace(" @", " ").replace("*", " ")
    return any((name if _UNSPACED.search(name) else f" {name} ") in padded for name in names)
