"""One holder or value giving way to another, told from either side."""

import re
from dataclasses import replace

from graphengine.language.extraction.attributes import say_post
from graphengine.language.extraction.clauses import Clause
from graphengine.language.extraction.dating import Sense, dating
from graphengine.language.extraction.kinds import (
    is_concrete,
    is_known_place,
    is_named_person,
    is_party,
    is_undertaking,
)
from graphengine.language.extraction.lexicon import CHANGE, KINDS, RELATIONS
from graphengine.language.extraction.recall import Recalled, holding, is_short_for, states
from graphengine.language.extraction.references import referent
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.slots import POSTS
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word

_ARRANGEMENT = re.compile(r" (?:account|membership|subscription|contract|plan)$")


def read_handover(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """Whether the clause appoints, replaces or hands over."""
    return (
        _read_appointment(clause, actor, scene)
        or _read_transfer(clause, actor, scene)
        or _read_replacement(clause, actor, scene)
    )


def _thing(word: Word | None, clause: Clause, scene: Scene) -> Thing | None:
    return referent(word, clause.piece, scene) if word else None


def _read_appointment(clause: Clause, actor: Thing, scene: Scene) -> bool:
    action, is_passive = clause.action, clause.action != clause.verb
    post, holder = clause.link("as"), actor
    sense: Sense = "starts"
    if action in CHANGE["appoint"]:
        second = clause.post or clause.head.first("oprd")
        post = post or (clause.object if is_passive else second) or clause.link("to")
        if not is_passive and action != "become":
            holder = _thing(clause.object, clause, scene) or Thing("")
    elif action in CHANGE["resign"]:
        sense = "ends"
    elif action in CHANGE["replace"] and is_passive:
        holder = _thing(clause.link("by"), clause, scene) or Thing("")
    elif action in ("serve", "act", "stay on", "continue"):
        sense = "holds"
    elif action not in CHANGE["replace"] | CHANGE["step_in"]:
        return False
    if post is None or post.noun not in POSTS or not (holder.is_name or holder.is_speaker):
        return False
    if say_post(holder, post, clause, sense, scene):
        return True
    title, when = _thing(post, clause, scene), dating(clause, sense, scene)
    if action in CHANGE["replace"] | CHANGE["resign"] | {"take over"} and title and when:
        return _read_replacement(clause, actor, scene) or _say_position(
            clause, holder, title, when, scene
        )
    return False


def _say_position(clause: Clause, holder: Thing, title: Thing, when: Dating, scene: Scene) -> bool:
    """A post that is not said to be of anything."""
    if when.kind == "ends" and (known := _posts_of(holder, scene)):
        known[0].say(known[0].value, when, scene)
    else:
        scene.say(holder, "holds_position", title, when)
    is_active = clause.action == clause.verb
    former = _thing(clause.object if is_active else clause.subject, clause, scene)
    if clause.action in CHANGE["replace"] and former and (ends := dating(clause, "ends", scene)):
        scene.say(former, "holds_position", title, ends)
    return True


def _posts_of(person: Thing, scene: Scene) -> list[Recalled]:
    """The posts that the person was lately said to hold."""
    posts = RELATIONS["charges"] | KINDS["role"]
    return [one for one in holding(person, scene) if not posts.isdisjoint(_names(one))]


def _names(one: Recalled) -> set[str]:
    return {one.statement.relation, one.statement.relation.rpartition("_")[2]}


def _read_transfer(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "Ines handed Atlas to Bo", "Atlas goes from Ines to Bo", "Bo took Atlas over"."""
    direct = _thing(clause.object, clause, scene)
    heir: Thing | None
    if clause.action == "take over":
        charge, heir = direct, actor
    elif clause.action in CHANGE["hand_over"]:
        charge, heir = direct or actor, _thing(clause.link("to"), clause, scene)
    else:
        return False
    if not (charge and heir and is_party(heir) and is_concrete(charge)) or charge.is_speaker:
        return False
    known = [
        one
        for one in states(scene)
        if is_short_for(charge.name, one.holder)
        and one.statement.relation in RELATIONS["charges"] | KINDS["role"]
    ]
    is_plain = clause.action.startswith("hand") and is_undertaking(charge) and is_named_person(heir)
    when = dating(clause, "starts", scene) if known or is_plain else None
    if when and known:
        known[0].say(heir, when, scene)
    elif when:
        scene.say(heir, "leads", charge, when)
    return bool(known) or is_plain


def _read_replacement(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "Bo replaces Ines", "I switched from tea to coffee": in whatever the old one was."""
    action, is_passive = clause.action, clause.action != clause.verb
    old: Word | None
    if action in CHANGE["replace"] and is_passive:
        old, new = clause.subject, clause.link("by", "with")
    elif action in CHANGE["swap"] and clause.object and clause.link("with", "for"):
        old, new = clause.object, clause.link("with", "for")
        if action in ("leave", "quit") and not (new and new is clause.link("for") and new.is_name):
            return False
    elif action in CHANGE["replace"]:
        old, new = clause.object, clause.subject
    elif action == "take over":
        old, new = clause.link("from"), clause.subject
    elif action in CHANGE["switch"]:
        old, new = clause.link("from"), clause.link("to")
    elif action in ("hand over", "hand off") and clause.object is None:
        old, new = clause.subject, clause.link("to")
    else:
        return False
    before, after = _thing(old, clause, scene), _thing(new, clause, scene)
    if not (before and after and (is_concrete(after) or after.is_number)):
        return False
    known = holding(before, scene)
    if not known and actor.is_person and is_known_place(before) and is_known_place(after):
        return _read_move(clause, actor, after, scene)
    if actor.is_person and new is not clause.subject and old is not clause.subject:
        known = [one for one in known if one.holder.name == actor.name] or known[
            :1
        ] * actor.is_speaker
    elif before.is_person or is_named_person(before):
        known = [one for one in known if not scene.ontology[one.statement.relation].symmetric][:1]
    starts, ends = dating(clause, "starts", scene), dating(clause, "ends", scene)
    for one in known if starts and ends and starts.kind == "starts" else ():
        assert starts and ends
        if scene.ontology[one.statement.relation].cardinality == "many_to_many":
            one.say(one.value, ends, scene)
        one.say(after, starts, scene)
    return bool(known)


def _read_move(clause: Clause, actor: Thing, place: Thing, scene: Scene) -> bool:
    """ "Swapped Leeds for York", "left Leeds for York in 2019". On a given day it may be a trip."""
    when = dating(clause, "starts", scene)
    is_lasting = when and when.start and when.start.precision in ("month", "year")
    if when and (clause.action == "swap" or (clause.action == "leave" and is_lasting)):
        scene.say(actor, "lives_in", place, when)
        return True
    return False


def read_parting(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "I gave up the cello", "Rex died": the end of whatever was just said about it."""
    if clause.action in CHANGE["die"] and clause.object is None:
        known = [one for one in holding(actor, scene) if one.statement.relation == "has_pet"]
    elif clause.action in CHANGE["resign"] and clause.object is None and not clause.links:
        known = _posts_of(actor, scene)
    elif clause.action in CHANGE["discard"] and (value := _thing(clause.object, clause, scene)):
        value = replace(value, name=_ARRANGEMENT.sub("", value.name))
        known = [one for one in holding(value, scene) if is_short_for(actor.name, one.holder)]
        known = [one for one in known if not one.value.is_person or clause.action != "lose"]
    else:
        return False
    if known and (when := dating(clause, "ends", scene)) and when.kind == "ends":
        for one in known:
            one.say(one.value, when, scene)
    return bool(known) and clause.object is not None
