"""What a word refers to: "I", "she", "it", "my sister", or the thing that it names."""

from dataclasses import replace

from graphengine.language.extraction.kinds import is_concrete, is_person
from graphengine.language.extraction.lexicon import KINDS, PEOPLE, RELATIVES, SYNONYMS
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing, described
from graphengine.language.extraction.words import Word
from graphengine.model.claims import Statement

_FIRST_PERSON = frozenset(["i", "me", "my", "myself", "we", "us", "our"])
_GENDERS = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}
_PAST_TIES = frozenset(["old", "former", "ex", "late", "previous", "then", "first", "future"])


def referent(word: Word, piece: Piece, scene: Scene) -> Thing | None:
    """`None` if it is not clear."""
    if word.is_restored:
        return scene.last_subject or scene.speaker
    if not word.is_name:
        if word.lower in _FIRST_PERSON:
            return scene.speaker
        if word.lower in _GENDERS:
            return _person(_GENDERS[word.lower], scene)
        if word.lower in ("it", "its"):
            return scene.focus or (scene.title if scene.episode.role != "user" else None)
    thing = described(word, piece, scene.episode.text)
    if thing is None or thing.is_name or not thing.is_person or thing.article in ("a", "an"):
        return thing
    holder = owner_of(word, piece, scene)
    if holder is None and word.lower in KINDS["elder"] and not thing.article:
        holder = scene.speaker
    if holder is None or word.tag == "NNS" or is_past_tie(word):
        return replace(thing, is_person=False)
    return _relative(holder, thing, scene)


def owner_of(word: Word, piece: Piece, scene: Scene) -> Thing | None:
    """The possessor in "my bike" or "Ines's bike"."""
    possessor = word.first("poss")
    return referent(possessor, piece, scene) if possessor else None


def is_past_tie(word: Word) -> bool:
    """ "My old boss" is not my boss."""
    return any(child.lower in _PAST_TIES for child in word.children)


def tie_name(noun: str) -> str:
    return SYNONYMS.get(noun, noun)


def _relative(holder: Thing, tie: Thing, scene: Scene) -> Thing:
    key = (holder.name, tie_name(tie.noun))
    named = list(scene.relatives.get(key, ()))
    for earlier in () if named else scene.earlier():
        named += map(earlier.from_earlier, earlier.relatives.get(key, ()))
    if len({one.name for one in named}) == 1 and key[1] not in KINDS["numerous"]:
        return named[0]
    label = tie_name(tie.name.lower())
    return replace(tie, name=f"{holder.name}'s {label}", words=[], relies_on=holder.relies_on)


def _person(gender: str, scene: Scene) -> Thing | None:
    if scene.title and scene.episode.role == "document" and is_person(scene.title):
        return replace(scene.title, is_person=True)
    candidates = scene.people
    for earlier in () if candidates else scene.earlier()[:2]:
        if candidates := [earlier.from_earlier(person) for person in earlier.people]:
            break
    other = KINDS["male" if gender == "female" else "female"]
    fitting = [one for one in candidates if one.noun not in other]
    certain = [one for one in fitting if one.noun in KINDS[gender]]
    chosen = certain if len(certain) == 1 else fitting
    if len(chosen) != 1:
        return None
    return replace(chosen[0], is_person=chosen[0].noun not in KINDS["pet"])


def note_mentions(pieces: list[Piece], said: list[Statement], scene: Scene) -> None:
    """After a sentence: whom and what the next one's pronouns could mean."""
    types = {m.name: m.type for statement in said for m in statement.mentions}
    people: dict[str, Thing] = {}
    focus = None
    for piece in pieces:
        for word in piece.words:
            is_subject = word.dep.startswith("nsubj")
            is_party = is_subject or word.dep == "dobj" or piece.at(word.index - 1) == "with"
            is_candidate = word.lower in PEOPLE or word.lower in _GENDERS or word.is_name
            if not (is_party or is_candidate) or word.dep == "compound":
                continue
            thing = referent(word, piece, scene)
            if thing is None or thing.is_speaker:
                continue
            type_ = types.get(thing.name, "")
            could_be = is_party and is_person(thing) and not type_
            if thing.is_person or type_ == "person" or could_be or thing.noun in RELATIVES:
                people.setdefault(thing.name, thing)
            if thing.name in types and type_ not in ("person", "value") and is_concrete(thing):
                focus = focus or thing
    scene.people = list(people.values()) or scene.people
    scene.focus = focus
    sites = [s.object for s in said if s.object and s.object.type in ("place", "organisation")]
    scene.site = Thing.of(sites[-1]) if len(set(sites)) == 1 else None if sites else scene.site


def site_meant(scene: Scene) -> Thing | None:
    """What "there" means."""
    if scene.site:
        return scene.site
    earlier = next(iter(scene.earlier()), None)
    return earlier.from_earlier(earlier.site) if earlier and earlier.site else None
