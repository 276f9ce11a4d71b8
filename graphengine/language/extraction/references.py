"""What a word refers to: "I", "she", "it", "my sister", or the thing that it names."""

from collections.abc import Iterator
from dataclasses import replace

from graphengine.language.extraction.kinds import is_concrete, is_person
from graphengine.language.extraction.lexicon import KINDS, MOOD, PEOPLE, RELATIVES, SYNONYMS
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.scene import Scene
from graphengine.language.extraction.things import Thing, described
from graphengine.language.extraction.words import Word
from graphengine.model.claims import Statement

_FIRST_PERSON = frozenset(["i", "me", "my", "myself", "we", "us", "our"])
_COUPLES = ("parent", "grandparent", "in-law")
_FIRMS = ("company", "firm", "business", "club", "society", "trust", "school")
_GENDERS = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}


def referent(word: Word, piece: Piece, scene: Scene) -> Thing | None:
    """`None` if it is not clear."""
    if word.is_restored:
        last = scene.last_subject
        if last and (last.is_person or last.is_name):
            return last
        return scene.speaker if word.lower == "i" and last is None else None
    if not word.is_name:
        if word.lower in _FIRST_PERSON:
            return scene.speaker
        if word.lower in _GENDERS:
            is_paired = word.index > 1 and piece.at(word.index - 1) == "and" and word.tag == "PRP$"
            if is_paired and (partner := piece.words[word.index - 2]).is_name:
                return referent(partner, piece, scene)
            return _person(word, scene)
        if word.lower in ("it", "its"):
            title = scene.title if scene.episode.role == "document" else None
            return title if title and not title.is_person else scene.focus
    thing = described(word, piece, scene.episode.text)
    if thing and thing.article == "the" and thing.name in _FIRMS and scene.title:
        return thing if is_person(scene.title) else scene.title
    if thing and thing.article == "'s" and thing.noun in KINDS["occasion"] and not thing.is_name:
        host = owner_of(word, piece, scene)
        return host and replace(thing, name=f"{host.name}'s {thing.name}", relies_on=host.relies_on)
    if thing is None or thing.is_name or not thing.is_person or thing.article in ("a", "an"):
        return thing
    holder = owner_of(word, piece, scene)
    if holder is None and word.lower in KINDS["elder"] and not thing.article:
        holder = scene.speaker
    if holder is None or (word.tag == "NNS" and thing.noun not in _COUPLES) or is_past_tie(word):
        return replace(thing, is_person=False)
    return _relative(holder, thing, scene)


def owner_of(word: Word, piece: Piece, scene: Scene) -> Thing | None:
    """The possessor in "my bike" or "Ines's bike"."""
    possessor = word.first("poss")
    return referent(possessor, piece, scene) if possessor else None


def is_past_tie(word: Word) -> bool:
    """ "My old boss" is not my boss."""
    ties = MOOD["past_ties"] | MOOD["hoped_for"]
    ties -= {"old"} if word.noun in KINDS["pet"] else set()
    return any(child.lower in ties for child in word.children)


def tie_name(noun: str) -> str:
    return SYNONYMS.get(noun, noun)


def _relative(holder: Thing, tie: Thing, scene: Scene) -> Thing:
    key = (holder.name, tie_name(tie.noun))
    named = scene.relatives.get(key, [])[-10:]
    for earlier in () if named else scene.earlier():
        named += map(earlier.from_earlier, earlier.relatives.get(key, ()))
    if len({one.name for one in named}) == 1 and key[1] not in KINDS["numerous"]:
        return named[0]
    label = tie_name(tie.name.lower())
    return replace(tie, name=f"{holder.name}'s {label}", words=[], relies_on=holder.relies_on)


def _person(pronoun: Word, scene: Scene) -> Thing | None:
    gender = _GENDERS[pronoun.lower]
    opposite = "male" if gender == "female" else "female"
    other = KINDS[opposite] | KINDS[f"{opposite}_name"]
    near = scene.last_subject
    is_object = pronoun.dep in ("dobj", "pobj", "dative")
    if (
        near
        and not is_object
        and not near.is_speaker
        and is_person(near)
        and near.noun not in other
    ):
        return near
    if scene.title and scene.episode.role == "document" and is_person(scene.title):
        return None if is_object else replace(scene.title, is_person=True)
    for candidates in _people(scene):
        fitting = [one for one in candidates if one.noun not in other]
        fitting = [one for one in fitting if not (is_object and near and one.name == near.name)]
        certain = [one for one in fitting if one.noun in KINDS[gender]]
        if any(not one.name for one in certain):
            continue  # The same pronoun was used there, for someone named before.
        if len(chosen := certain or fitting) == 1:
            return replace(chosen[0], is_person=chosen[0].noun not in KINDS["pet"])
        if candidates:
            break
    return None


def _people(scene: Scene) -> Iterator[list[Thing]]:
    yield scene.people
    for earlier in scene.earlier()[:3]:
        yield [earlier.from_earlier(person) for person in earlier.people]


def note_mentions(piece: Piece, said: list[Statement], scene: Scene) -> None:
    """After a piece: whom and what the next one's pronouns could mean."""
    types = {m.name: m.type for statement in said for m in statement.mentions}
    postholders = [s.object.name for s in said if s.object and s.relation.split("_")[-1] in PEOPLE]
    people: dict[str, Thing] = {}
    things: list[Thing] = []
    sites: dict[str, Thing] = {}
    for word in piece.words:
        before = piece.at(word.index - 1)
        is_party = word.dep in ("nsubj", "nsubjpass", "dobj") or before in ("with", "for")
        is_candidate = word.lower in RELATIVES or word.lower in _GENDERS or word.is_name
        if not (is_party or is_candidate) or word.dep == "compound":
            continue
        thing = referent(word, piece, scene)
        if word.lower in _GENDERS and not word.is_restored and word.dep != "poss":
            tie = "mother" if _GENDERS[word.lower] == "female" else "father"
            thing = replace(thing, noun=tie) if thing else Thing("", tie, is_person=True)
        if thing is None or thing.is_speaker:
            continue
        type_ = types.get(thing.name, "")
        could_be = (is_party or word.dep == "poss") and is_person(thing) and not type_
        if thing.is_person or type_ == "person" or could_be:
            people.setdefault(thing.name, thing)
        is_thing = type_ not in ("person", "value") and thing.name not in postholders
        if thing.name in types and is_thing and is_concrete(thing):
            things.append(thing)
        if type_ in ("place", "organisation") or (
            word.is_name and before in ("at", "in", "to", "with", "from")
        ):
            sites[thing.name] = thing
    scene.people = list(people.values()) or scene.people
    scene.focus = things[0] if things else None
    if sites := {name: site for name, site in sites.items() if not site.is_person}:
        scene.site = sites.popitem()[1] if len(sites) == 1 else None


def site_meant(scene: Scene) -> Thing | None:
    """What "there" means."""
    if scene.site:
        return scene.site
    earlier = next(iter(scene.earlier()), None)
    return earlier.from_earlier(earlier.site) if earlier and earlier.site else None
