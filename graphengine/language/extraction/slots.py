"""Whose attribute a noun phrase speaks of: "my dentist", "the Atlas deadline"."""

from dataclasses import replace
from typing import NamedTuple

from graphengine.language.extraction.clauses import Clause
from graphengine.language.extraction.kinds import (
    is_concrete,
    is_person,
)
from graphengine.language.extraction.lexicon import KINDS, PEOPLE, RELATIVES, VAGUE
from graphengine.language.extraction.recall import known_holder, only_holder
from graphengine.language.extraction.references import (
    is_past_tie,
    owner_of,
    referent,
    site_meant,
    tie_name,
)
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.things import Thing, described, is_a_name, written
from graphengine.language.extraction.words import Word
from graphengine.model.claims import SAME_AS

POSTS = PEOPLE | KINDS["provider"]
PROPERTIES = POSTS | KINDS["attribute"]
_OWNER_LINKS = ("of", "for", "on", "at")
_TEAM_HEADS = ("manager", "boss", "supervisor")


class Slot(NamedTuple):
    """An attribute of something. `noun` is the last word of its `name`."""

    owner: Thing
    name: str
    noun: str

    def say(self, value: Thing, when: Dating, scene: Scene) -> None:
        name, noun = self.name, self.noun
        if noun in KINDS["pet"]:
            name = "has_pet"
        elif noun in _TEAM_HEADS and name == noun and not is_person(self.owner):
            name = "lead"
        elif name in ("bank account", "checking account"):
            name = "banks_with"
        elif noun == "phone" and not value.is_number:
            name = "phone_model"
        elif noun in ("title", "number") and name == noun and self.owner.is_person:
            name = "job_title" if noun == "title" else "phone"
        elif noun in RELATIVES and (self.owner.is_person or name == noun or noun != "partner"):
            name = noun if scene.ontology.resolve(noun)[0] in scene.ontology else f"has_{noun}"
        if noun in PEOPLE:
            value = replace(value, is_person=value.is_person or noun in RELATIVES)
        owner = known_holder(self.owner, name, scene)
        scene.say(owner, name, value, when, exclusive=noun not in RELATIVES or None)
        if name == "name" and self.owner.is_person and when.kind == "holds":
            sides = (value, self.owner) if self.owner.is_speaker else (self.owner, value)
            if self.owner.is_speaker or "'s " in self.owner.name:
                scene.say(replace(sides[0], is_person=True), SAME_AS, sides[1], when)


def slot_of(head: Word, clause: Clause, scene: Scene) -> Slot | None:
    """The attribute that a noun phrase speaks of, if it says whose it is."""
    piece = clause.piece
    thing = described(head, piece, scene.episode.text)
    if thing is None or thing.is_number or thing.time or thing.article in ("a", "an", "your"):
        return None
    words = [word for word in thing.words if word.index <= head.index]
    noun = tie_name(head.noun)
    if not words or (is_a_name(head) and noun not in PROPERTIES) or is_past_tie(head):
        return None
    if noun in VAGUE["nouns"] - PROPERTIES - {"place"}:
        return None
    liked = ["favourite"] * any(tie_name(word.lower) == "favourite" for word in head.children)
    owner = _linked_owner(head, clause, scene)
    if owner is None and (prefix := _prefix(words, noun, scene, is_owned=bool(head.first("poss")))):
        owner = referent(prefix[-1], piece, scene)
        owner = owner and replace(owner, name=written(prefix, scene.episode.text))
        words = words[len(prefix) :]
    name = " ".join([*liked, *(word.lower for word in words[:-1]), *head.lower.split()[:-1], noun])
    if piece.at(head.index + 1) == "there" and noun in POSTS:
        owner = site_meant(scene)
    elif owner is None and head.first("poss"):
        owner = owner_of(head, piece, scene)
    elif (
        owner is None
        and noun in PROPERTIES
        and thing.article in ("the", "")
        and not head.first("prep")
    ):
        is_own = noun in KINDS["own_attribute"] and name == noun and not thing.article
        owner = scene.title or only_holder(name, scene) or (scene.speaker if is_own else None)
        if owner and owner is scene.title and owner.is_person and noun in POSTS:
            return None
    if owner is None or not (is_concrete(owner) or owner.is_person or owner.noun == "plan"):
        return None
    return Slot(owner, name, noun)


def _linked_owner(head: Word, clause: Clause, scene: Scene) -> Thing | None:
    link = next((word for word in head.below("prep") if word.lower in _OWNER_LINKS), None)
    noun = link.first("pobj") if link else None
    if noun is None and head is clause.object and head.noun in POSTS:
        is_linked = clause.piece.at(head.index + 1) in _OWNER_LINKS
        noun = clause.link(clause.piece.at(head.index + 1)) if is_linked else None
    if noun and noun.lower == "government" and head.lower == "head":
        return None
    owner = referent(noun, clause.piece, scene) if noun else None
    if link and link.lower == "at" and owner and owner.noun in KINDS["occasion"]:
        return None
    if owner is None or owner.time or owner.is_number or owner.name.lower() in VAGUE["nouns"]:
        return None
    return owner


def _prefix(words: list[Word], noun: str, scene: Scene, *, is_owned: bool) -> list[Word]:
    """The owner's name in "the Atlas deadline" and "the project status"."""
    if noun not in PROPERTIES or noun in KINDS["personal_attribute"] or len(words) < 2:
        return []
    named = [
        index
        for index, word in enumerate(words[:-1])
        if word.is_name or (noun not in POSTS and (is_a_name(word) or word.is_number))
    ]
    if named and not (is_owned and words[named[-1]].text.isupper()):
        return words[: named[-1] + 1]
    for size in (3, 2):
        wording = " ".join(word.lower for word in words[-size:])
        if len(words) >= size and scene.ontology.resolve(wording)[0] in scene.ontology:
            return [] if is_owned else words[:-size]
    is_compound = (
        words[-2].tag.startswith("NN")
        and noun not in POSTS
        and words[-2].lower not in KINDS["attribute"]
    )
    return words[:-1] if is_compound and not is_owned else []
