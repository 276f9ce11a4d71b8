"""Finds a user's own relations by their example phrasings."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.lexicon import ARTICLES, GRAMMAR, MOOD
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.references import referent
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word
from graphengine.language.wordlists import BASE_FORMS
from graphengine.model.ontology import Relation

_SLOT = re.compile(r"\{(subject|object)\}")
_LIGHT = GRAMMAR["auxiliaries"] | GRAMMAR["light_adverbs"] | ARTICLES | {"'s", "s", ","}
_PHASES = {
    **dict.fromkeys(["started", "began", "begun", "starts", "start"], "begins"),
    **dict.fromkeys(["stopped", "quit", "stops", "stop"], "ceases"),
}


class Phrasing(NamedTuple):
    """The stems before, between and after an example's two names."""

    relation: str
    before: list[str]
    between: list[str]
    after: list[str]
    is_flipped: bool


@lru_cache(maxsize=256)
def phrasings(relation: Relation) -> tuple[Phrasing, ...]:
    wordings = [*relation.examples, relation.template]
    wordings += [f"{{subject}} {name} {{object}}" for name in (relation.name, *relation.aliases)]
    found = []
    for parts in map(_SLOT.split, wordings):
        if len(parts) == 5 and parts[1] != parts[3]:
            before, between, after = (_stems(part) for part in parts[::2])
            found.append(Phrasing(relation.name, before, between, after, parts[1] == "object"))
    return tuple(one for one in found if one.between or one.before or one.after)


def _stems(text: str) -> list[str]:
    return [
        _stem(word) for word in re.findall(r"[^\W_]+(?:-\w+)*", text.lower()) if word not in _LIGHT
    ]


def _stem(word: str) -> str:
    base = re.sub(r"(?<=\w\w)(?:ing|ie[sd]|e[sd]|[sey])$", "", BASE_FORMS.get(word, word))
    return re.sub(r"(\w)\1$", r"\1", base)


def read_custom(piece: Piece, found: list[Clause], known: list[Phrasing], scene: Scene) -> bool:
    """Matches on the words themselves, since the parser may not know the user's verbs."""
    content = [word for word in piece.words if word.lower not in _LIGHT or word.is_name]
    stems = [_stem(word.lower) for word in content]
    is_read = False
    for phrasing in known:
        size = len(phrasing.between)
        for at in range(len(stems) - size + 1) if size else ():
            if stems[at : at + size] != phrasing.between:
                continue
            if _has(stems[:at], phrasing.before) and _has(stems[at + size :], phrasing.after):
                is_read |= _read(piece, content[at : at + size], phrasing, found, scene)
        if not size and _has(stems, phrasing.before + phrasing.after):
            for word in piece.words:
                if word.lower in GRAMMAR["auxiliaries"]:
                    is_read |= _read(piece, [word], phrasing, found, scene)
    return is_read


def _has(stems: list[str], wanted: list[str]) -> bool:
    return all(stem in stems for stem in wanted)


def _read(
    piece: Piece, wording: list[Word], phrasing: Phrasing, found: list[Clause], scene: Scene
) -> bool:
    clause = _clause_at(piece, wording, found)
    if clause is None:
        return False
    left = _left(piece, wording[0], clause, scene)
    rights = _right(piece, wording[-1], phrasing, scene)
    when = dating(clause, "holds", scene) if left and rights else None
    for right in rights if when else ():
        assert when
        sides = (right, left) if phrasing.is_flipped else (left, right)
        scene.say(sides[0], phrasing.relation, sides[1], when)
    return bool(left and rights)


def _clause_at(piece: Piece, wording: list[Word], found: list[Clause]) -> Clause | None:
    """The asserted clause that holds the wording. If its verb was taken for a noun, a plain one."""
    word: Word | None = wording[0]
    while word:
        if clause := next((one for one in found if one.head is word), None):
            return clause
        if word.tag.startswith("VB") and word.dep in ("xcomp", "ccomp", "advcl"):
            return None
        word = word.head
    lead = {word.lower for word in piece.words[: wording[0].index]}
    if any(word.tag == "MD" for word in piece.words) or not lead or lead & MOOD["doubt"]:
        return None
    clause = Clause(piece, wording[0], wording[0].lower, None, times=piece.times, adverbs=lead)
    clause.is_negated = not lead.isdisjoint(("not", "never", "longer"))
    clause.tense = "past" if wording[0].lower.endswith("ed") and not lead & _LIGHT else "present"
    return clause


def _left(piece: Piece, first: Word, clause: Clause, scene: Scene) -> Thing | None:
    for word in reversed(piece.words[: first.index]):
        if word.lower in GRAMMAR["possessives"] or word.lower not in _LIGHT or word.is_name:
            is_verbal = word.tag[:2] in ("VB", "TO", "CC", "RB") and not word.is_name
            subject = clause.subject if is_verbal else word
            return referent(subject, piece, scene) if subject else None
    return None


def _right(piece: Piece, last: Word, phrasing: Phrasing, scene: Scene) -> list[Thing]:
    rest = [
        word for word in piece.words[last.index + 1 :] if word.lower not in _LIGHT or word.is_name
    ]
    if not rest:
        return []
    word = rest[0]
    while word.dep in ("compound", "amod", "nummod", "nmod", "poss") and word.head:
        if word.head.index < word.index or _stem(word.head.lower) in phrasing.after:
            break
        word = word.head
    things = [thing for one in conjuncts(word) if (thing := referent(one, piece, scene))]
    for thing in things:
        if thing.words and thing.words[0].index <= last.index:
            thing.name = scene.episode.text[rest[0].start : thing.words[-1].end]
    return things
