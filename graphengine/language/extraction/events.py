"""Clauses that fit no frame: dated events, and relations named after their verb."""

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.kinds import is_concrete
from graphengine.language.extraction.lexicon import VAGUE
from graphengine.language.extraction.references import referent
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word

_LINKS = ("to", "at", "in", "on", "for", "with", "from", "into", "by")


def read_event(clause: Clause, actors: list[Thing], scene: Scene) -> None:
    """Only of a person or a name, and only with an object that says something."""
    actors = [actor for actor in actors if actor.is_person or actor.is_name]
    if not actors or clause.is_negated or not clause.head.text.isalpha():
        return
    preposition, word = _complement(clause)
    found = (referent(one, clause.piece, scene) for one in conjuncts(word)) if word else ()
    things = [thing for thing in found if thing and is_concrete(thing) and not thing.is_speaker]
    if not things:
        return
    is_named = things[0].is_name and bool(things[0].words)
    is_done = clause.tense == "past" or clause.is_perfect
    is_event = (is_done or _is_dated(clause)) and not clause.phase
    if clause.head.lemma in VAGUE["verbs"] and " " not in clause.action:
        is_telling = is_event and _is_dated(clause) and clause.head.lemma in VAGUE["event_verbs"]
        if not is_telling:
            return
    if is_event:
        is_recent = not clause.adverbs.isdisjoint(("just", "recently", "finally"))
        if not (_is_dated(clause) or is_recent) or clause.is_progressive and is_done:
            return
        when = dating(clause, "happened", scene)
        verb = clause.head.lower if is_done else _third_person(clause.head.lemma)
    else:
        is_habit = not things[0].article and not preposition and actors[0].is_person
        if not (is_named or is_habit) or clause.is_progressive:
            return
        when = dating(clause, "holds", scene)
        verb = _third_person(clause.head.lemma)
    if clause.action != clause.verb:
        verb = f"{'was' if is_event else 'is'} {clause.head.lower}"
    relation = " ".join([verb, *clause.action.split()[1:], preposition])
    known = scene.ontology.resolve(relation)[0]
    # A frame has already turned down this wording of a state, as "moved to tears".
    if when and (known not in scene.ontology or known in scene.custom):
        for actor in actors:
            for thing in things:
                scene.say(actor, relation, thing, when)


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
