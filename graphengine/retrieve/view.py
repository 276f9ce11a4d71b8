"""One space, as one read sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from graphengine.errors import AmbiguousNameError, InputError, NotFoundError
from graphengine.model.base import is_digest
from graphengine.model.claims import Mention
from graphengine.model.facts import Entity, Link
from graphengine.model.names import caller_key, name_key, short_key
from graphengine.model.periods import Period
from graphengine.model.rules import Rules
from graphengine.stores.protocol import SpaceReader

SELF_REFERENCE = re.compile(r"\b(?:the user|i(?:'?m|'?ve|'d)?|me|my|mine|myself)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\s,;:!?\"“”()]+?(?=(?:['’]s?)?[.]?(?:[\s,;:!?\"“”()]|$))")
_LONGEST_NAME, _MOST_WORDS = 12, 100


class Named(NamedTuple):
    """An entity that a text names, and where."""

    entity_id: str
    name: str
    type: str
    span: tuple[int, int]


@dataclass(frozen=True)
class View:
    """`as_of` is only set if the caller gave it. `now` is in the caller's or the space's zone."""

    space: SpaceReader
    rules: Rules
    now: datetime
    as_of: Period | None = None
    known_at: datetime | None = None

    @property
    def valid(self) -> Period:
        """The valid time that facts are read at."""
        return self.as_of or Period.instant(self.now)

    def entities(self, entity_ids: Iterable[str]) -> list[Entity]:
        """Those that exist, in the order given."""
        groups: dict[str, list[Link]] = {entity_id: [] for entity_id in entity_ids}
        for link in self.space.links(entity_ids=list(groups), known_at=self.known_at):
            groups[link.entity_id].append(link)
        return [
            Entity(
                id=entity_id,
                space=self.space.name,
                name=links[0].entity_name,
                type=links[0].entity_type,
                key=min((link.mention.key for link in links if link.mention.key), default=None),
                aliases=tuple(sorted({k.mention.name for k in links} - {links[0].entity_name})),
            )
            for entity_id, links in groups.items()
            if links
        ]

    def candidates(self, name_or_id: str) -> list[Link]:
        """One link for each entity that an argument could mean: by id, key, name or short name."""
        if not isinstance(name_or_id, str):
            raise InputError(f"An entity is given by its name or id, not by {name_or_id!r:.60}.")
        if is_digest(name_or_id) and (
            links := self.space.links(entity_ids=[name_or_id], known_at=self.known_at)
        ):
            return links[:1]
        keys = [caller_key(name_or_id), name_key(name_or_id), short_key(name_or_id)]
        links = self.space.links(keys=keys, known_at=self.known_at)
        for key in keys:
            if found := {link.entity_id: link for link in links if key in link.keys}:
                return [found[entity_id] for entity_id in sorted(found)]
        if name_or_id.casefold() in ("user", "the user") and len(users := self.users()) == 1:
            entity_id = self.entity_of(users[0])
            return self.candidates(entity_id) if entity_id else []
        return []

    def entity_id(self, name_or_id: str) -> str | None:
        """The entity that an argument means, if there is one."""
        found = self.candidates(name_or_id)
        if len(found) > 1:
            options = [
                f"{link.entity_name} ({link.mention.key or link.entity_type or 'no type'}, "
                f"id {link.entity_id})"
                for link in found
            ]
            raise _ambiguous(name_or_id, options)
        return found[0].entity_id if found else None

    def known_entity_id(self, name_or_id: str) -> str:
        if entity_id := self.entity_id(name_or_id):
            return entity_id
        raise NotFoundError(f"There is no entity {name_or_id!r}. `entities` lists them.")

    def someone(self, name_or_id: str) -> Entity:
        """Whoever has only spoken, or only been named, is no entity yet, but has data here."""
        if found := self.entities(filter(None, [self.entity_id(name_or_id)])):
            return found[0]
        if not name_or_id.strip():
            raise InputError("The name is empty. Give a name, an entity's id or a speaker's id.")
        person, *others = self.users(name_or_id)
        if others:
            options = [f"{one.name} (id {one.key})" for one in (person, *others)]
            raise _ambiguous(name_or_id, options)
        return Entity(id=person.id, space=self.space.name, name=person.name, key=person.key)

    def entity_of(self, mention: Mention) -> str | None:
        key = caller_key(mention.key) if mention.key else name_key(mention.name)
        links = self.space.links(keys=[key], known_at=self.known_at)
        links.sort(key=lambda link: (link.mention != mention, link.mention.type != mention.type))
        return links[0].entity_id if links else None

    def users(self, speaker: str | None = None) -> list[Mention]:
        """Who "I" could be: `speaker` (a name or a speaker id), or else all with the role user."""
        everyone = self.space.speakers(self.known_at)
        if speaker is None:
            found = [one for one in everyone if one.role == "user"]
        elif not isinstance(speaker, str):
            raise InputError(f"`speaker` is a name or a speaker's id, not {speaker!r:.60}.")
        else:
            found = [one for one in everyone if speaker in (one.name, one.key)]
            if not found:
                return [Mention(name=speaker, type="person")]
        people = {one.key or one.name: one for one in found}.values()
        return [Mention(name=one.name, type="person", key=one.key) for one in people]

    def named_in(self, text: str) -> list[Named]:
        """The entities that the text names, left to right. A longer name hides those inside it."""
        words = [match.span() for match in _WORD.finditer(text)][:_MOST_WORDS]
        spans: dict[str, list[tuple[int, int]]] = {}
        for index, (start, _) in enumerate(words):
            for _, end in words[index : index + _LONGEST_NAME]:
                spans.setdefault(name_key(text[start:end]), []).append((start, end))
            spans.setdefault(short_key(text[slice(*words[index])]), []).append(words[index])
        found = {
            Named(link.entity_id, link.entity_name, link.entity_type, span): key == link.keys[0]
            for link in self.space.links(keys=list(spans), known_at=self.known_at)
            for key in reversed(link.keys)
            for span in spans.get(key, ())
        }
        exact = {named.span for named, is_exact in found.items() if is_exact}
        exact |= {named.span for named in found if named.span not in exact and _alone(named, found)}
        return sorted(
            (
                named
                for named, is_exact in found.items()
                if (is_exact or _alone(named, found))
                and not any(_inside(named.span, other) for other in exact)
            ),
            key=lambda named: (named.span, named.entity_id),
        )


def _ambiguous(name: str, options: list[str]) -> AmbiguousNameError:
    return AmbiguousNameError(f"{name!r} could be: {'; '.join(options[:20])}. Pass one's id.")


def _alone(named: Named, everything: Iterable[Named]) -> bool:
    return all(one.entity_id == named.entity_id for one in everything if one.span == named.span)


def _inside(inner: tuple[int, int], outer: tuple[int, int]) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]
