"""The state that a piece of work or a machine is in."""

from graphengine.language.extraction.clauses import Clause
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.kinds import (
    is_known_place,
    is_person,
    is_work,
)
from graphengine.language.extraction.lexicon import KINDS
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.references import (
    referent,
)
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing


def read_status(clause: Clause, scene: Scene) -> bool:
    """ "Atlas is on hold", "order 41 was cancelled"."""
    if clause.subject is None:
        return False
    status = _status(clause, clause.piece)
    thing = referent(clause.subject, clause.piece, scene) if status else None
    if thing is None or thing.is_person or is_known_place(thing) or clause.is_negated:
        return False
    if not (is_work(thing) or (thing.noun in KINDS["occasion"] and thing.article == "the")):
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
    marked = clause.link("as") or clause.object
    if clause.verb == "be marked" and marked and marked.lower in KINDS["status"]:
        return marked.lower
    is_bare = clause.object is None and clause.head.tag in ("VBN", "VBD")
    is_passive = clause.verb != clause.action or clause.head.text.isupper()
    subject = clause.subject
    is_coded = subject is not None and any(character.isdigit() for character in subject.text)
    is_status = is_bare and (is_passive or is_coded) and clause.head.lower in KINDS["status"]
    return clause.head.lower if is_status else ""
