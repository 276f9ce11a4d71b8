"""Finds the recent statement that a short form, or a bare "replaces", points back to."""

from dataclasses import replace
from typing import NamedTuple

from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.things import Thing
from graphengine.model.claims import SAME_AS, Mention, Statement
from graphengine.model.names import plain_name


class Recalled(NamedTuple):
    """An earlier statement, seen as a `holder` with a `value`."""

    statement: Statement
    holder: Thing
    value: Thing
    value_is_subject: bool

    def say(self, value: Thing, when: Dating, scene: Scene, *, corrects: bool = False) -> None:
        """Says the same of another value, or at another time."""
        sides = (value, self.holder) if self.value_is_subject else (self.holder, value)
        relation, exclusive = self.statement.relation, self.statement.exclusive
        scene.say(sides[0], relation, sides[1], when, exclusive=exclusive, corrects=corrects)


def is_short_for(short: str, mention: Mention | Thing) -> bool:
    """Whether "the civic" could mean "Honda Civic"."""
    return set(plain_name(short).split()) <= set(plain_name(mention.name).split())


def assertions(scene: Scene) -> list[Recalled]:
    """Recent statements that something holds, newest first."""
    found = []
    for statement, relies_on in scene.recalled():
        subject, object_ = statement.subject, statement.object
        if subject and object_ and statement.kind != "retracts" and statement.relation != SAME_AS:
            is_flipped = scene.ontology[statement.relation].cardinality == "one_to_many"
            holder, value = (object_, subject) if is_flipped else (subject, object_)
            things = (Thing.of(holder, relies_on), Thing.of(value, relies_on))
            found.append(Recalled(statement, *things, is_flipped))
    return found


def states(scene: Scene) -> list[Recalled]:
    return [one for one in assertions(scene) if one.statement.kind in ("starts", "holds")]


def holding(value: Thing, scene: Scene) -> list[Recalled]:
    """Recent states in which the thing is the value."""
    return [one for one in states(scene) if is_short_for(value.name, one.value)]


def as_known(subject: Thing, relation: str, value: Thing, scene: Scene) -> Thing:
    """The value under the fuller name that it was given a little earlier, if it was."""
    for one in holding(value, scene):
        is_same_slot = one.statement.relation == relation and one.holder.name == subject.name
        if is_same_slot and plain_name(one.value.name) != plain_name(value.name):
            return replace(one.value, noun=value.noun)
    return value


def known_holder(holder: Thing, wording: str, scene: Scene) -> Thing:
    """The holder under the fuller name that it had when this was last said of it."""
    if holder.is_person:
        return holder
    fuller = (one for one in _holders(wording, scene) if is_short_for(holder.name, one))
    known = next(fuller, holder)
    return holder if plain_name(known.name) == plain_name(holder.name) else known


def only_holder(wording: str, scene: Scene) -> Thing | None:
    """Whose "the budget" is, if only one budget has come up."""
    holders = {holder.name: holder for holder in _holders(wording, scene)}
    return holders.popitem()[1] if len(holders) == 1 else None


def _holders(wording: str, scene: Scene) -> list[Thing]:
    relation = scene.ontology.resolve(wording)[0]
    return [one.holder for one in states(scene) if one.statement.relation == relation]
