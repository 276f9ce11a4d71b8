"""Wordings that tell of a job, a car or a supplier without a verb of their own for it."""

import re
from dataclasses import replace

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import Sense, dating
from graphengine.language.extraction.frame_kinds import KIND_TESTS
from graphengine.language.extraction.kinds import (
    is_company,
    is_concrete,
    is_person,
    is_phone,
    is_vehicle,
)
from graphengine.language.extraction.lexicon import KINDS, MOOD, PEOPLE, RELATIVES, VAGUE
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.recall import as_known
from graphengine.language.extraction.references import is_past_tie, owner_of, referent, tie_name
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.slots import Slot
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word
from graphengine.model.periods import iso_at_precision


def read_first_or_last_day(clause: Clause, scene: Scene) -> bool:
    """ "Today was my first day at Norde", "her last shift at Norde is on Friday"."""
    sides = [word for word in (clause.subject, clause.object) if word]
    day = next((word for word in sides if word.lower in ("day", "shift", "week")), None)
    if (
        clause.verb != "be"
        or day is None
        or clause.piece.at(day.index - 1) not in ("first", "last")
    ):
        return False
    place = next((link.first("pobj") for link in day.below("prep") if link.lower == "at"), None)
    employer = (
        referent(place, clause.piece, scene) if (place := place or clause.link("at")) else None
    )
    worker = owner_of(day, clause.piece, scene)
    dates = [word for word in clause.head.children if word.time] or clause.times
    sense: Sense = "starts" if clause.piece.at(day.index - 1) == "first" else "ends"
    when = dating(replace(clause, times=dates), sense, scene)
    if worker and employer and when and is_company(employer) and not KIND_TESTS["school"](employer):
        scene.say(worker, "works_at", as_known(worker, "works_at", employer, scene), when)
    return True


def read_belonging(clause: Clause, scene: Scene) -> None:
    """ "My Corolla keeps stalling" says what I drive."""
    word = clause.subject
    if word is None or clause.tense != "present" or clause.times or clause.is_perfect:
        return
    owner = owner_of(word, clause.piece, scene)
    if not (owner and owner.is_person) or is_past_tie(word) or clause.action != clause.verb:
        return
    thing = referent(word, clause.piece, scene)
    if thing is None or thing.name.lower() in VAGUE["unnamed_vehicles"]:
        return
    if not scene.terms.isdisjoint(MOOD["parted"]):
        return
    if is_vehicle(thing) or is_phone(thing):
        relation = "drives" if is_vehicle(thing) else "phone_model"
        scene.say(owner, relation, as_known(owner, relation, thing, scene), Dating("holds"))


def read_source(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "We buy our flour from Norde", "our flour comes from Norde"."""
    origin = clause.link("from")
    word = clause.subject if clause.verb == "come" else clause.object
    if clause.verb not in ("come", "get", "buy", "source", "order") or not (origin and word):
        return False
    buyer = owner_of(word, clause.piece, scene) if clause.verb == "come" else actor
    goods, seller = (referent(one, clause.piece, scene) for one in (word, origin))
    if not (buyer and goods and seller and is_company(seller) and is_concrete(goods)):
        return False
    is_habit = clause.tense == "present" and not (clause.is_progressive or clause.is_perfect)
    is_utility = goods.noun in KINDS["utility"]
    is_trade = clause.verb not in ("come", "get") or goods.article == "our" or is_utility
    if (
        goods.is_name
        or goods.is_person
        or goods.article in ("a", "an")
        or not (is_habit and is_trade)
    ):
        return False
    if when := dating(clause, "holds", scene):
        noun = "provider" if is_utility else "supplier"
        Slot(buyer, f"{goods.name} {noun}", noun).say(seller, when, scene)
    return True


def read_having(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "I have a son, Teo", "Norde has a new CEO, Ines", "the lease has a deposit of £900"."""
    if (
        clause.verb != "have"
        or clause.object is None
        or not is_concrete(actor)
        or clause.is_negated
    ):
        return False
    is_read = False
    for word in conjuncts(clause.object):
        values = _values_of(word, clause.piece, scene)
        when = dating(clause, "holds", scene) if values and clause.tense == "present" else None
        for value in values:
            noun = tie_name(word.noun)
            label = [one.lower for one in word.below("compound") if noun not in RELATIVES]
            if when:
                Slot(actor, " ".join([*label, noun]), noun).say(value, when, scene)
                scene.relatives.setdefault((actor.name, noun), []).append(value)
                is_read = True
    return is_read


def _values_of(word: Word, piece: Piece, scene: Scene) -> list[Thing]:
    if word.noun in KINDS["attribute"]:
        link = word.first("prep")
        amount = link.first("pobj") if link and link.lower == "of" else None
        value = referent(amount, piece, scene) if amount else None
        return [value] if value and value.is_number else []
    if word.noun not in PEOPLE | KINDS["pet"] or is_past_tie(word):
        return []
    names: list[Thing] = []
    for later in piece.words[word.index + 1 :]:
        if later.is_name and later.dep != "nsubj":
            names.append(Thing(later.text, word.noun, is_name=True))
        elif later.lower not in (",", "and", "called", "named") or (
            not names and later.lower == "and"
        ):
            break
    return names if word.tag == "NNS" else names[:1]


def read_birth(clause: Clause, actor: Thing, scene: Scene) -> None:
    """ "I was born on 3 March 1990"."""
    units = [w.time.first for w in clause.times if w.time and re.search(r"\d{4}", w.text)]
    if clause.verb != "be born" or clause.is_negated or not (units and is_person(actor)):
        return
    if units[0] and units[0].start and units[0].precision in ("day", "year"):
        relation = "birthday" if units[0].precision == "day" else "birth_year"
        value = Thing(iso_at_precision(units[0].start, units[0].precision), is_value=True)
        scene.say(replace(actor, is_person=True), relation, value, Dating("holds"), exclusive=True)
