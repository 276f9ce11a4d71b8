"""Attributes and posts: "the X of Y is Z", "Z is my X", "Y's X went up to Z"."""

from dataclasses import replace
from typing import NamedTuple

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import Sense, dating
from graphengine.language.extraction.frames import say_employer
from graphengine.language.extraction.kinds import (
    is_concrete,
    is_money,
    is_named_person,
    is_person,
    is_work,
)
from graphengine.language.extraction.lexicon import CHANGE, KINDS, PEOPLE, RELATIVES, VAGUE
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.recall import known_holder, only_holder
from graphengine.language.extraction.references import (
    is_past_tie,
    owner_of,
    referent,
    site_meant,
    tie_name,
)
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.things import Thing, date_name, described, is_a_name, written
from graphengine.language.extraction.words import Word
from graphengine.model.claims import SAME_AS

POSTS = PEOPLE | KINDS["provider"]
_PROPERTIES = POSTS | KINDS["attribute"]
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
        elif noun in RELATIVES:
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
    if not words or (is_a_name(head) and noun not in _PROPERTIES) or is_past_tie(head):
        return None
    if noun in VAGUE["nouns"] - _PROPERTIES - {"place"}:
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
        and noun in _PROPERTIES
        and thing.article in ("the", "")
        and not head.first("prep")
    ):
        owner = scene.title or only_holder(name, scene)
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
    return owner if owner and not owner.time and not owner.is_number else None


def _prefix(words: list[Word], noun: str, scene: Scene, *, is_owned: bool) -> list[Word]:
    """The owner's name in "the Atlas deadline" and "the project status"."""
    if noun not in _PROPERTIES or noun in KINDS["personal_attribute"] or len(words) < 2:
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


def read_attribute(clause: Clause, scene: Scene) -> bool:
    """Whether the clause gives an attribute its value."""
    if clause.subject is None:
        return False
    if clause.verb in ("be", "remain", "stay", "become"):
        sense: Sense = "starts" if clause.verb == "become" else "holds"
        return _read_post(clause, sense, scene) or _read_copula(clause, sense, scene)
    if clause.verb in ("be called", "be named") and clause.object:
        return _read_copula(clause, "holds", scene)
    return clause.action.split()[0] in CHANGE["setters"] and _read_setter(clause, scene)


def _read_post(clause: Clause, sense: Sense, scene: Scene) -> bool:
    """ "Ines is the chair of the board", "Ines is my dentist"."""
    post, subject = clause.object, clause.subject
    if post is None or subject is None:
        return False
    is_favourite = any(tie_name(word.lower) == "favourite" for word in post.children)
    holder = referent(subject, clause.piece, scene)
    if holder is None or not (post.noun in POSTS or is_favourite):
        return False
    if not (holder.is_name or holder.is_speaker or (is_favourite and is_concrete(holder))):
        return False
    return say_post(holder, post, clause, sense, scene)


def say_post(holder: Thing, post: Word, clause: Clause, sense: Sense, scene: Scene) -> bool:
    """Whether `post` names a post, and what it is a post of."""
    government = clause.link("of")
    if post.lower == "head" and government and government.lower == "government":
        inner = government.first("prep")
        place = inner and inner.first("pobj")
        owner = referent(place, clause.piece, scene) if place else None
        slot = owner and Slot(owner, "head_of_government", "head")
    else:
        slot = slot_of(post, clause, scene)
    if slot is None or slot.noun == "member":
        return False
    if when := dating(clause, sense, scene):
        slot.say(holder, when, scene)
        if holder.is_speaker and slot.noun in KINDS["job"] and clause.link("at"):
            scene.say(holder, "works_as", Thing(slot.name), when)
            say_employer(clause, holder, when, scene)
    return True


def _read_copula(clause: Clause, sense: Sense, scene: Scene) -> bool:
    assert clause.subject is not None
    word = clause.object or clause.link("at", "with", "on", "in")
    if word is None:
        return False
    is_direct = clause.object is not None
    if (
        not is_direct
        and clause.subject.noun not in KINDS["attribute"] | {"account"}
        and not word.time
    ):
        return False
    return _set(clause.subject, word, clause, sense, scene)


def _read_setter(clause: Clause, scene: Scene) -> bool:
    """ "The fee went up to 40", "we pushed the launch to 3 May"."""
    target, word = clause.object or clause.subject, clause.link("to")
    if word is None and (other := clause.link("until", "for", "at")):
        word = other if other.time or clause.action in ("cap", "agree", "set") else None
    if word and clause.object and _read_own_change(clause, word, scene):
        return True
    shift = next((t for t in clause.times if t.time and t.time.kind in ("range", "until")), None)
    if word is None and shift and shift.time and clause.action in CHANGE["postpone"]:
        # "From 3 May to 9 May" reads as a range, but here it is the old value and the new.
        said = shift.text.rpartition(" to ")[2]
        moved = shift.time.model_copy(update={"kind": "at", "first": shift.time.last})
        word = replace(shift, text=date_name(said, moved), time=moved, head=None)
        clause = replace(clause, times=[time for time in clause.times if time is not shift])
    if target is None or word is None or not (word.time or target.noun in _PROPERTIES):
        return bool(
            target and word and _is_amount(word) and _set(target, word, clause, "starts", scene)
        )
    if clause.tense == "present" and not clause.is_progressive:
        clause = replace(clause, adverbs={*clause.adverbs, "now"})
    return _set(target, word, clause, "starts", scene)


def _read_own_change(clause: Clause, word: Word, scene: Scene) -> bool:
    """ "I changed dentist, from Dr Ames to Dr Bell": the attribute is the subject's own."""
    noun = clause.object
    if (
        noun is None
        or clause.subject is None
        or noun.noun not in POSTS
        or noun.first("det", "poss")
    ):
        return False
    owner, named, value = (referent(w, clause.piece, scene) for w in (clause.subject, noun, word))
    when = dating(clause, "starts", scene)
    if owner and named and value and value.is_name and when:
        label = " ".join([*named.name.lower().split()[:-1], noun.noun])
        Slot(owner, label, noun.noun).say(value, when, scene)
    return True


def _is_amount(word: Word) -> bool:
    return word.is_number or any(child.is_number for child in word.below("nummod"))


def _set(target: Word, word: Word, clause: Clause, sense: Sense, scene: Scene) -> bool:
    values = [v for one in conjuncts(word) if (v := referent(one, clause.piece, scene))]
    if not values:
        return False
    slot = slot_of(target, clause, scene)
    is_priced = slot is not None and slot.noun in ("plan", "tier", "room") and is_money(values[0])
    if slot is None or is_priced or (slot.noun not in _PROPERTIES and values[0].time):
        slot = _own_slot(target, values[0], clause, scene)
    if slot is None or not _suits(values[0], slot):
        return False
    if slot.noun in ("birthday", "anniversary") and word.time:
        values = [Thing(word.text.removeprefix("on "), words=[word])]
    if clause.tense == "past" and not clause.times and sense == "holds" and slot.noun not in POSTS:
        return True
    if when := dating(clause, sense, scene):
        for value in values if slot.noun in RELATIVES | KINDS["pet"] else values[:1]:
            slot.say(value, when, scene)
    return True


def _own_slot(target: Word, value: Thing, clause: Clause, scene: Scene) -> Slot | None:
    """In "the Pro plan is $29", the kind of value tells what is being said of it."""
    thing = referent(target, clause.piece, scene)
    if thing is None or thing.is_person or thing.time or thing.article in ("a", "an", "your"):
        return None
    is_property = thing.noun in KINDS["attribute"] - {"plan", "tier", "room"}
    if value.time and value.time.kind != "duration":
        is_dated = (
            thing.noun == "deadline" or thing.noun in KINDS["occasion"] or " date" in thing.name
        )
        is_report = clause.tense == "past" and clause.verb == "be"
        return Slot(thing, "date", "date") if is_dated and not is_report else None
    if is_property and thing.article in ("the", "") and value.is_number:
        name = "amount" if is_money(value) else "value"
        return Slot(thing, name, name)
    is_priced = is_money(value) and (is_concrete(thing) or len(thing.words) > 1)
    return Slot(thing, "price", "price") if is_priced else None


def _suits(value: Thing, slot: Slot) -> bool:
    if slot.noun in PEOPLE or slot.noun in KINDS["pet"]:
        return is_named_person(value) and value.article == ""
    if slot.noun == "name" and slot.owner.is_name and not slot.owner.is_speaker:
        return False
    if (
        slot.noun not in _PROPERTIES
        and value.name.islower()
        and not slot.name.startswith("favourite ")
    ):
        return value.is_number
    if value.is_name or value.is_number or value.time:
        return not value.is_person or slot.noun in ("name", "nickname")
    is_worded = slot.noun in KINDS["worded_attribute"] or slot.name.startswith("favourite ")
    if value.noun in VAGUE["nouns"] or value.noun in VAGUE["adjectives"] | VAGUE["praise"]:
        return False
    is_verb = any(word.tag in ("VB", "VBZ", "VBP") for word in value.words[-1:])
    return is_worded and not is_verb and not (slot.noun == "plan" and slot.owner.is_person)


def read_status(clause: Clause, scene: Scene) -> bool:
    """ "Atlas is on hold", "order 41 was cancelled"."""
    if clause.subject is None:
        return False
    status = _status(clause, clause.piece)
    thing = referent(clause.subject, clause.piece, scene) if status else None
    if thing is None or thing.is_person or clause.is_negated:
        return False
    if not (is_work(thing) or thing.noun in KINDS["occasion"] and thing.article == "the"):
        return False
    if is_person(thing) and status not in KINDS["project_status"] | KINDS["status_phrases"]:
        return False
    is_change = clause.tense == "past" or clause.is_perfect
    if clause.verb == "be" and clause.tense == "past":
        return True
    if when := dating(clause, "starts" if is_change and clause.verb != "be" else "holds", scene):
        scene.say(thing, "status", Thing(status), when)
    return True


def _status(clause: Clause, piece: Piece) -> str:
    if clause.verb == "be":
        rest = " ".join(w.lower for w in piece.words[clause.head.index + 1 :][:4] if w.tag != "RB")
        phrase = next((one for one in KINDS["status_phrases"] if rest.startswith(one)), "")
        return phrase or (clause.object.lower if clause.object else "") * (
            clause.object is not None and clause.object.lower in KINDS["status"]
        )
    is_bare = clause.object is None and clause.head.tag in ("VBN", "VBD")
    is_passive = clause.verb != clause.action or clause.head.text.isupper()
    subject = clause.subject
    is_coded = subject is not None and any(character.isdigit() for character in subject.text)
    is_status = is_bare and (is_passive or is_coded) and clause.head.lower in KINDS["status"]
    return clause.head.lower if is_status else ""
