"""Attributes and posts: "the X of Y is Z", "Z is my X", "Y's X went up to Z"."""

import re
from dataclasses import replace

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import Sense, dating
from graphengine.language.extraction.frames import say_employer
from graphengine.language.extraction.kinds import (
    is_concrete,
    is_money,
    is_named_person,
    is_place,
)
from graphengine.language.extraction.lexicon import CHANGE, KINDS, PEOPLE, RELATIVES, VAGUE
from graphengine.language.extraction.recall import is_short_for, states
from graphengine.language.extraction.references import (
    referent,
    tie_name,
)
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.slots import POSTS, PROPERTIES, Slot, slot_of
from graphengine.language.extraction.things import Thing, date_name
from graphengine.language.extraction.words import Word

_CLOCK = re.compile(r"(?i)\d\d?(?::\d\d|(?:[:.]\d\d)?[ap]m)")
_SUMS = ("amount", "value", "total", "balance", "number")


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
    is_plural = post.tag == "NNS" and subject.first("conj") is None and subject.lower != "we"
    if holder is None or is_plural or not (post.noun in POSTS or is_favourite):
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
        slot = Slot(owner, "head_of_government", "head") if owner else None
    else:
        slot = slot_of(post, clause, scene)
    if slot is None or slot.noun == "member" or is_short_for(holder.name, slot.owner):
        return False
    is_title = slot.owner.noun in KINDS["unit"] and (
        clause.link("at") or clause.action == "promote"
    )
    if is_title:
        return False  # Every firm has its own "VP of Sales".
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
    is_time = word.time or _CLOCK.fullmatch(word.text)
    if not (is_direct or is_time or clause.subject.noun in KINDS["attribute"] | {"account"}):
        return False
    return _set(clause.subject, word, clause, sense, scene)


def _read_setter(clause: Clause, scene: Scene) -> bool:
    """ "The fee went up to 40", "we pushed the launch to 3 May"."""
    target, word = clause.object or clause.subject, clause.link("to")
    if word is None and (other := clause.link("until", "for", "at")):
        word = other if other.time or clause.action in ("cap", "agree", "set") else None
    if word and clause.object and _read_own_change(clause, word, scene):
        return True
    if target and target.noun in PEOPLE and clause.action not in ("change", "update"):
        return False  # "My sister moved to Ayr" gives me no new sister.
    shift = next((t for t in clause.times if t.time and t.time.kind in ("range", "until")), None)
    if word is None and shift and shift.time and clause.action in CHANGE["postpone"]:
        # "From 3 May to 9 May" reads as a range, but here it is the old value and the new.
        said = shift.text.rpartition(" to ")[2]
        moved = shift.time.model_copy(update={"kind": "at", "first": shift.time.last})
        word = replace(shift, text=date_name(said, moved), time=moved, head=None)
        clause = replace(clause, times=[time for time in clause.times if time is not shift])
    if target is None or word is None or not (word.time or target.noun in PROPERTIES):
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
    if slot and slot.noun in KINDS["occasion"] and _CLOCK.fullmatch(values[0].name):
        slot = None
    is_priced = slot is not None and slot.noun in ("plan", "tier", "room") and is_money(values[0])
    if slot is None or is_priced or (slot.noun not in PROPERTIES and values[0].time):
        slot = _own_slot(target, values[0], clause, scene)
    if slot is None or not _suits(values[0], slot):
        return False
    if slot.noun in ("birthday", "anniversary") and word.time:
        values = [Thing(word.text.removeprefix("on "), words=[word])]
    if clause.tense == "past" and "always" in clause.adverbs:
        clause = replace(clause, tense="present")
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
    if thing.noun in KINDS["occasion"] and _CLOCK.fullmatch(value.name):
        return Slot(thing, "time", "time")
    if (thing.noun in _SUMS and len(thing.words) == 1) or thing.noun in ("sum", "figure"):
        return None
    if is_property and thing.article in ("the", "") and value.is_number:
        name = "amount" if is_money(value) else "value"
        return Slot(thing, name, name) if name == "amount" or len(thing.words) > 1 else None
    is_priced = not is_property and is_money(value) and (is_concrete(thing) or len(thing.words) > 1)
    return Slot(thing, _money_relation(thing, clause, scene), "price") if is_priced else None


def _money_relation(thing: Thing, clause: Clause, scene: Scene) -> str:
    """ "Atlas went up to $900" changes whichever sum was last given for Atlas."""
    for one in states(scene):
        if is_short_for(thing.name, one.holder) and is_money(one.value):
            return one.statement.relation
    return {"cap": "cap", "trim": "budget", "cut": "amount"}.get(clause.action, "price")


def _suits(value: Thing, slot: Slot) -> bool:
    if slot.noun in PEOPLE or slot.noun in KINDS["pet"]:
        return is_named_person(value) and value.article == ""
    if slot.noun == "home":
        return is_place(value)
    if slot.noun == "name" and (
        value.article or (slot.owner.is_name and not slot.owner.is_speaker)
    ):
        return False
    if (
        slot.noun not in PROPERTIES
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
