"""What a noun phrase names."""

import re
from dataclasses import dataclass, field

from graphengine.language.extraction.lexicon import (
    ARTICLES,
    FIRST_NAMES,
    FUNCTION_WORDS,
    KINDS,
    MOOD,
    PASTIMES,
    PEOPLE,
    VAGUE,
    in_dictionary,
)
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.words import Word
from graphengine.language.times import TimePhrase, iso_day
from graphengine.model.claims import Mention
from graphengine.model.periods import iso_at_precision

_MODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod", "npadvmod")
_NEVER_NAMES = PEOPLE | FUNCTION_WORDS | VAGUE["nouns"] | KINDS["job"]
# "Order MO-41", "order MO-41" and "MO-41" are one thing.
_CODED = re.compile(r"(?:[A-Z]?[a-z]+ ){1,2}((?=\S*\d)(?=\S*-)[A-Za-z]\S+)")
_RELATIVE = re.compile(r"(?i)\b(?:next|last|this|weeks?|months?|years?)\b")
_IDLE = VAGUE["adjectives"] | MOOD["periodic"]
_NAMING = ("called", "named")


@dataclass(slots=True)
class Thing:
    """`noun` says what kind it is: "dog" for "my dog Rex". `words` are those of its `name`."""

    name: str
    noun: str = ""
    words: list[Word] = field(default_factory=list)
    article: str = ""
    is_name: bool = False
    is_person: bool = False
    is_speaker: bool = False
    is_value: bool = False
    key: str | None = None
    relies_on: tuple[str, ...] = ()

    @classmethod
    def of(cls, mention: Mention, relies_on: tuple[str, ...] = ()) -> "Thing":
        """Something that an earlier statement named."""
        is_person = mention.type == "person"
        return cls(
            mention.name,
            noun=mention.name.lower().rpartition(" ")[2],
            article="the",
            is_name=is_person or not mention.name.islower(),
            is_person=is_person,
            is_speaker=is_person and not mention.loose,
            is_value=mention.type == "value",
            key=mention.key,
            relies_on=relies_on,
        )

    def mention(self, type_: str = "") -> Mention:
        if self.is_number or self.time:
            type_ = "value"
        type_ = "person" if self.is_person else type_
        loose = not self.is_speaker and type_ != "value"
        return Mention(name=self.name, type=type_, key=self.key, loose=loose)

    @property
    def terms(self) -> set[str]:
        return {self.noun, *self.name.lower().split()}

    @property
    def is_number(self) -> bool:
        return self.is_value or (bool(self.words) and self.words[0].is_number and not self.is_name)

    @property
    def time(self) -> TimePhrase | None:
        return self.words[0].time if len(self.words) == 1 else None


def described(head: Word, piece: Piece, text: str) -> Thing | None:
    """The noun phrase at `head`, without its determiner, possessor or idle adjectives."""
    if head.is_number or head.time:
        return _value(head, piece, text)
    is_nominal = head.tag[:2] in ("NN", "JJ", "VB", "FW", "XX", "UH") or head.is_name
    if not is_nominal or (head.lower in FUNCTION_WORDS and not head.is_name):
        return None
    words = _with_modifiers(head, piece)
    article = _article_before(words[0], piece)
    noun = head.lower if head.tag == "VBG" else head.noun
    if head.tag == "VBG" and any(child.dep not in ("cc", "conj") for child in head.children):
        return _activity(head, piece, text)
    if (named := _name_after(head, piece)) is not None:
        words, article = [named], ""
    elif len(words) > 1 and is_a_name(head) and is_named_kind(words[-2]):
        noun, words, article = words[-2].noun, [head], ""
    else:
        words = _without_idle_words(words) + _tail(head, piece)
    is_proper = head.is_name and head.lower not in KINDS["undertaking"]
    while len(words) > 1 and is_proper and words[0].text.islower() and words[-1] is head:
        noun, words = words[0].noun if words[0].tag[0] == "N" and not words[2:] else noun, words[1:]
    if words[0].is_number and words[0].text[0] in "$£€¥₹":
        words = words if len(words) <= 2 else words[1:]
    is_name = named is not None or is_a_name(head) or (len(words) > 1 and words[-1].is_number)
    is_person = noun in PEOPLE and (not head.is_name or head.noun != noun)
    is_person |= noun in KINDS["job"] and head.is_name and head.noun != noun
    name = written(words, text)
    is_person |= name.lower() in FIRST_NAMES and noun == name.lower() and not article
    if coded := _CODED.fullmatch(name):
        name = coded[1]
    return Thing(name, noun, words, article, is_name, is_person)


def _activity(verb: Word, piece: Piece, text: str) -> Thing | None:
    """ "Collecting stamps" names something. "Spending time with friends" is too loose to keep."""
    direct = verb.first("dobj")
    thing = described(direct, piece, text) if direct and verb.first("prep") is None else None
    if thing is None or thing.article or thing.noun in VAGUE["nouns"]:
        return Thing(verb.lower, verb.lower, [verb]) if verb.lower in PASTIMES else None
    return Thing(f"{verb.lower} {thing.name}", verb.lower, [verb, *thing.words])


def written(words: list[Word], text: str) -> str:
    """The words as they stand in the text, less the capital that only opens a sentence."""
    name = " ".join(text[words[0].start : words[-1].end].split())
    first = words[0]
    if first.time:
        return name.removeprefix("the ").removeprefix("The ")
    if first.index == 0 and first.text.istitle() and not is_a_name(first):
        return name[0].lower() + name[1:]
    return name


def is_a_name(word: Word) -> bool:
    """Capitals say so. In lower case, the tagger and the dictionary have to."""
    if word.is_name:
        return True
    if word.time or word.is_number or word.lower in _NEVER_NAMES:
        return False
    if word.lower in KINDS["place"]:
        return True
    if word.text.istitle():
        return word.tag.startswith("NNP")
    is_bare = word.first("det", "poss") is None and word.lower.isalpha() and len(word.lower) > 2
    return is_bare and word.tag[0] in "NJ" and not in_dictionary(word.lower)


def is_named_kind(word: Word) -> bool:
    """Whether a name may follow it directly, as in "sister Ines" and "dog Rex"."""
    is_title = word.is_name and not word.text.isupper()
    return not is_title and (word.lower in PEOPLE or word.lower in KINDS["pet"])


def _with_modifiers(head: Word, piece: Piece) -> list[Word]:
    first = head.index
    while first:
        word = piece.words[first - 1]
        inside = word.head is not None and first <= word.head.index <= head.index
        inside = inside and all(time.index != first for time in piece.times)
        if not inside or word.dep not in _MODIFIERS or word.lower in ARTICLES:
            break
        first -= 1
    return piece.words[first : head.index + 1]


def _article_before(first: Word, piece: Piece) -> str:
    for index in range(first.index - 1, max(first.index - 4, -1), -1):
        if piece.at(index) in ARTICLES or piece.words[index].tag == "POS":
            return piece.at(index)
        if piece.words[index].tag[:2] not in ("JJ", "RB", ","):
            break
    return ""


def _without_idle_words(words: list[Word]) -> list[Word]:
    while len(words) > 1 and not words[0].is_name and words[0].lower in _IDLE:
        words = words[1:]
    return words


def _name_after(head: Word, piece: Piece) -> Word | None:
    """The name in "my sister, Ines" or "a dog called Rex"."""
    if head.is_name and not is_named_kind(head):
        return None
    index = head.index + 1
    if piece.at(index) == "," and head.first("poss") is None and head.noun not in KINDS["pet"]:
        return None
    possessor = head.first("poss")
    if possessor and possessor.index > 1 and is_named_kind(head) and piece.at(index) in (",", ""):
        name = piece.words[possessor.index - 2]
        is_subject = name.index == 0 or name.dep.startswith(("nsubj", "npadvmod", "dep"))
        if piece.at(possessor.index - 1) == "," and is_a_name(name) and is_subject:
            return name
    apposed = head.first("appos")
    if apposed and apposed.is_name and piece.at(index) == piece.at(apposed.index + 1) == ",":
        return apposed if head.dep.startswith("nsubj") or is_named_kind(head) else None
    is_naming = piece.at(index + (piece.at(index) == ",")) in _NAMING and head.dep[:5] != "nsubj"
    is_naming |= piece.at(index) in _NAMING and piece.words[index].dep == "acl"
    index += (piece.at(index) == ",") + is_naming
    if index >= len(piece.words) or not (is_naming or is_named_kind(head)):
        return None
    word = piece.words[index]
    is_own_subject = word.dep.startswith("nsubj") and piece.at(index - 1) == ","
    if piece.at(index + 1) == "'s" or is_own_subject or word.lower in FUNCTION_WORDS or word.time:
        return None
    is_loose_name = word.tag == "NNP" and word.lower not in PEOPLE and not word.children
    return word if is_naming or is_a_name(word) or is_loose_name else None


def _tail(head: Word, piece: Piece) -> list[Word]:
    """What follows the head and belongs to the name: "bay 4", "head of sales"."""
    following = piece.words[head.index + 1 : head.index + 6]
    if following and following[0].is_number and following[0].head is head:
        return following[:1]
    if following and following[0].lower == "of" and (noun := following[0].first("pobj")):
        rest = piece.words[head.index + 1 : noun.index + 1]
        is_plain = all(word.lower not in FUNCTION_WORDS - {"of", "the"} for word in rest)
        return rest if is_plain and len(rest) <= 5 else []
    return []


def _value(head: Word, piece: Piece, text: str) -> Thing:
    if head.time:
        return Thing(date_name(head.text, head.time), "", [head])
    words = [head]
    before = piece.words[head.index - 1] if head.index else None
    if before and before.head is head and before.dep in _MODIFIERS and before.tag[0] == "N":
        words = _without_idle_words(_with_modifiers(head, piece))
        article = _article_before(words[0], piece)
        return Thing(written(words, text), before.noun, words, article, is_name=True)
    return Thing(written(words, text), "", words, _article_before(head, piece))


def date_name(said: str, phrase: TimePhrase) -> str:
    """A day as an ISO date, since "Friday" would not keep its meaning. Anything else as said."""
    unit = phrase.first or phrase.last
    if phrase.kind in ("at", "until") and unit and unit.start and unit.precision == "day":
        return iso_day(said, unit) or said.removeprefix("on ")
    if unit and unit.start and phrase.kind in ("at", "until") and _RELATIVE.search(said):
        if unit.precision == "week":
            return f"the week of {unit.start.date().isoformat()}"
        if unit.precision in ("month", "year"):
            return iso_at_precision(unit.start, unit.precision)
    first, _, rest = said.partition(" ")
    return rest if rest and first.lower() in ("on", "in", "at", "by", "for") else said
