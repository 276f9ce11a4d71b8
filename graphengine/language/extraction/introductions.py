"""People and pets named in passing ("my sister Ines"), and other names for one thing."""

import re
from dataclasses import replace

from graphengine.language.extraction.clauses import Clause
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.lexicon import FIRST_NAMES, FUNCTION_WORDS, KINDS, RELATIVES
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.references import is_past_tie, referent, tie_name
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.slots import Slot
from graphengine.language.extraction.things import Thing, described, is_a_name, is_named_kind
from graphengine.language.extraction.words import Word
from graphengine.model.claims import SAME_AS

_NAME = r"[A-Z][\w&'’.-]{0,30}(?: (?:(?:of|and|for|the|&) ){0,2}[A-Z][\w&'’-]{0,30}){0,6}"
_ACRONYM = re.compile(rf"({_NAME}) \(([A-Z]{{2,8}})\)")
_OTHER_NAME = re.compile(
    rf"({_NAME}),? \(?(?:aka|a\.k\.a\.|(?:also|better|formerly) known as|formerly|n[ée]e|"
    rf"who goes by|goes by) [\"“]?({_NAME})"
)
_NEW_NAME = re.compile(
    rf"({_NAME}) (?:has |have )?(?:just )?(?:rebranded|renamed itself) (?:as|to) ({_NAME})"
)
_PET_NAME = re.compile(
    r"(?i:(?:his|her|its) name(?: is|['’]s)|(?:named|called) (?:him|her|it)) (\w+)"
)
_OWN_NAME = re.compile(
    r"(?i:(?:(?:hi|hey|hello|please|just|you can)\W+)*(?:i['’]?m|i am|call me) )"
    r"(\w+(?: [A-Z][\w-]+)?)(?:[,.!]| and |$)"
)
_RENAMING = ("rename", "rebrand")


def read_introductions(piece: Piece, scene: Scene) -> None:
    for word in piece.words:
        if not is_named_kind(word) or word.index + 1 == len(piece.words):
            continue
        head = word.head if word.dep == "compound" and word.head else word
        named = described(head, piece, scene.episode.text)
        owner, label = _owner(word, piece, scene)
        if not (named and named.is_name and owner) or word in named.words:
            continue
        is_loose = word.lower in KINDS["role"] and label and named.name.islower()
        if is_loose or not (owner.is_person or owner.is_name):
            continue
        noun = tie_name(word.lower)
        named = replace(named, noun=word.lower, article="")
        scene.relatives.setdefault((owner.name, noun), []).append(named)
        if not is_past_tie(word) and not is_past_tie(head) and not scene.is_history:
            name = noun if noun in RELATIVES else " ".join([*label, noun])
            Slot(owner, name, noun).say(named, Dating("holds"), scene)


def _owner(tie: Word, piece: Piece, scene: Scene) -> tuple[Thing | None, list[str]]:
    """The possessor a few words before "sister", and the nouns between them."""
    label: list[str] = []
    for word in reversed(piece.words[max(tie.index - 3, 0) : tie.index]):
        if word.tag == "POS" and word.index:
            return referent(piece.words[word.index - 1], piece, scene), label
        if word.lower in ("my", "our", "his", "her"):
            return referent(word, piece, scene), label
        if (
            word.lower in FUNCTION_WORDS
            or word.tag[0] not in "NJ"
            or word.lower in KINDS["companion"]
        ):
            break
        label[:0] = [word.lower] * (word.tag[0] == "N")
    return None, label


def name_the_pet(scene: Scene) -> bool:
    """ "We adopted a kitten. Her name is Miso": the pet of the last sentence is Miso."""
    match = _PET_NAME.search(scene.sentence)
    last = scene.statements[-1] if scene.statements else None
    if not (match and last and last.relation == "has_pet" and last.object):
        return False
    pet = Thing(match[1], is_name=True)
    scene.statements[-1] = last.model_copy(update={"object": pet.mention()})
    return True


def read_own_name(scene: Scene) -> None:
    """ "Hi, I'm Sarah", "call me Sam". After "I'm", only a known first name is surely a name."""
    match, speaker = _OWN_NAME.match(scene.sentence), scene.speaker
    if match and speaker and match[1].split()[0].lower() in FIRST_NAMES:
        Slot(speaker, "name", "name").say(Thing(match[1], is_name=True), Dating("holds"), scene)


def read_aliases(scene: Scene) -> None:
    """ "The Harbour Works Board (HWB)", "Robert, who goes by Bob"."""
    pairs = [match.groups() for match in _OTHER_NAME.finditer(scene.sentence)]
    pairs += [(match[2], match[1]) for match in _NEW_NAME.finditer(scene.sentence)]
    for name, acronym in (match.groups() for match in _ACRONYM.finditer(scene.sentence)):
        words = [word for word in name.split() if word[0].isupper()]
        if "".join(word[0] for word in words[-len(acronym) :]) == acronym:
            pairs.append((name[name.index(words[-len(acronym)]) :], acronym))
    for main, alias in pairs:
        if main.lower() not in FUNCTION_WORDS:
            names = (Thing(name.rstrip("."), is_name=True) for name in (alias, main))
            scene.say(next(names), SAME_AS, next(names), Dating("holds"))


def read_renaming(clause: Clause, actor: Thing, scene: Scene) -> bool:
    """ "Atlas was renamed Borealis", "Robert is known as Bob", "everyone calls him Bob"."""
    word = clause.link("to", "as", "by") or clause.head.first("oprd") or clause.object
    is_passive = clause.action != clause.verb
    if word is None or not is_a_name(word):
        return False
    is_new_name = clause.action in _RENAMING or (
        clause.verb in ("be called", "be known")
        and ("now" in clause.adverbs or (clause.tense != "past" and clause.times))
    )
    changes_name = clause.action == "change" and clause.object and clause.object.lower == "name"
    is_nickname = (clause.verb == "be known" and clause.link("as")) or (
        clause.verb == "go" and clause.link("by") is word and actor.is_person
    )
    if not (is_new_name or changes_name or is_nickname):
        return False
    old: Thing | None = actor
    if clause.action in _RENAMING and not is_passive and clause.object not in (None, word):
        old = referent(clause.object, clause.piece, scene) if clause.object else None
    new = referent(word, clause.piece, scene)
    sense = "starts" if clause.action in (*_RENAMING, "change") else "holds"
    if old and new and not clause.is_negated and dating(clause, sense, scene):  # type: ignore[arg-type]
        alias, main = (new, old) if is_nickname or old.is_speaker else (old, new)
        if old.is_name or old.is_speaker:
            scene.say(replace(alias, is_person=old.is_person), SAME_AS, main, Dating("holds"))
    return True
