"""Clauses that fit no frame: dated events, and relations named after their verb."""

from itertools import product

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.kinds import is_concrete
from graphengine.language.extraction.lexicon import CHANGE, KINDS, PASTIMES, VAGUE
from graphengine.language.extraction.references import referent
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word

_CHANGES = ("setters", "hand_over", "swap", "switch", "replace", "appoint", "resign", "step_in")
_LINKS = ("to", "at", "in", "on", "for", "with", "from", "into", "by")


def read_event(clause: Clause, actors: list[Thing], scene: Scene) -> None:
    """Only of a person or a name, and only with an object that says something."""
    actors = [actor for actor in actors if actor.is_person or actor.is_name]
    is_change = clause.action != "go" and any(clause.action in CHANGE[name] for name in _CHANGES)
    if not actors or not clause.head.text.isalpha():
        return
    if clause.verb == "go" and clause.object and clause.object.lower in PASTIMES:
        _read_outing(clause, Thing(clause.object.lower), actors, scene)
        return
    preposition, word = _complement(clause)
    found = (referent(one, clause.piece, scene) for one in conjuncts(word)) if word else ()
    things = [thing for thing in found if thing and _is_telling(thing)]
    # Half of a change, as in "upgraded prod", would mislead: its point is the new value.
    if not things or (is_change and (clause.links or not clause.object or not things[0].is_name)):
        return
    is_done = clause.tense == "past" or (clause.is_perfect and not clause.is_progressive)
    if not clause.adverbs.isdisjoint(("usually", "always", "often", "sometimes")) and clause.times:
        return
    if clause.phase or clause.is_negated:
        # "I stopped drinking coffee", "I don't smoke cigars anymore".
        is_done = False
        is_habit = clause.head.lemma in KINDS["habit"] and _is_habit(clause, actors[0], things[0])
        when = is_habit and "never" not in clause.adverbs and dating(clause, "holds", scene)
    elif is_done or _is_dated(clause):
        when = _is_event(clause, things[0], is_done=is_done) and dating(clause, "happened", scene)
    else:
        when = (
            not is_change
            and _is_habit(clause, actors[0], things[0])
            and dating(clause, "holds", scene)
        )
    verb = (
        clause.head.lower
        if is_done and not clause.is_progressive
        else _third_person(clause.head.lemma)
    )
    if clause.action != clause.verb:
        verb = f"{'was' if is_done else 'is'} {clause.head.lower}"
    relation = " ".join([verb, *clause.action.split()[1:], preposition])
    known = scene.ontology.resolve(relation)[0]
    # A frame has already turned down this wording of a state, as in "moved to tears".
    if when and (known not in scene.ontology or known in scene.custom):
        for actor, thing in product(actors, things):
            scene.say(actor, relation, thing, when)


def _read_outing(clause: Clause, pastime: Thing, actors: list[Thing], scene: Scene) -> None:
    """ "We went camping last week"."""
    when = (
        clause.tense == "past"
        and _is_dated(clause)
        and not clause.phase
        and dating(clause, "happened", scene)
    )
    for actor in actors:
        if when:
            scene.say(actor, "went", pastime, when)


def _is_telling(thing: Thing) -> bool:
    """ "The engine" or "her notice" mean little away from their sentence."""
    is_anaphoric = thing.article in ("the", "his", "her", "their", "its") and len(thing.words) < 2
    return is_concrete(thing) and not thing.is_speaker and (thing.is_name or not is_anaphoric)


def _is_event(clause: Clause, thing: Thing, *, is_done: bool) -> bool:
    is_recent = not clause.adverbs.isdisjoint(("just", "recently", "finally"))
    if not (_is_dated(clause) or (is_recent and is_done)) or (clause.is_progressive and is_done):
        return False
    if clause.head.lemma not in VAGUE["verbs"]:
        # Any other verb is often a figure of speech: "hung up my apron".
        is_plain = thing.is_name and len(clause.links) <= (clause.object is None)
        return clause.action in KINDS["deed"] or (is_plain and " " not in clause.action)
    is_occasion = thing.noun in KINDS["occasion"] | KINDS["milestone"]
    if clause.verb == "go" and not is_done:
        return thing.is_name or is_occasion
    is_apt = is_occasion or (thing.is_name and clause.head.lemma in ("see", "read", "start"))
    is_direct = clause.object is not None or clause.head.lemma == "go"
    return clause.head.lemma in VAGUE["event_verbs"] and is_apt and is_direct


def _is_habit(clause: Clause, actor: Thing, thing: Thing) -> bool:
    """Any verb may join two names. With anything looser, most are figures of speech."""
    if clause.head.lemma in VAGUE["verbs"] or clause.is_progressive or " " in clause.action:
        return False
    is_listed = clause.head.lemma in KINDS["habit"]
    if thing.is_name:
        is_passive = clause.action != clause.verb
        if thing.name.endswith("days") or (is_passive and not clause.link("by")):
            return False
        is_direct = is_passive or clause.object is not None
        return (is_listed or is_direct) and len(clause.links) <= (clause.object is None)
    is_plain = not (clause.links or thing.article) and any(w.tag[0] == "N" for w in thing.words)
    return actor.is_person and is_listed and is_plain and clause.head.dep in ("ROOT", "xcomp")


def _is_dated(clause: Clause) -> bool:
    return any(word.time and word.time.kind in ("at", "range") for word in clause.times)


def _complement(clause: Clause) -> tuple[str, Word | None]:
    if clause.object:
        return "", clause.object if clause.object.tag[0] == "N" or clause.object.is_name else None
    return next((link for link in clause.links[:1] if link[0] in _LINKS), ("", None))


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")
