"""Mends the mistakes that the parser makes again and again."""

from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.things import is_named_kind
from graphengine.language.extraction.words import Word

_ALSO_NOUNS = ("work", "works", "study", "studies")
_SEQUELS = (",", "then", "afterwards", "later")


def repair(piece: Piece) -> None:
    words = piece.words
    for index, word in enumerate(words):
        if word.dep == "npadvmod":
            _promote_to_subject(word)
        elif word.lower == "to" and word.dep == "quantmod" and piece.at(index - 2) == "from":
            _part_amounts(words[index - 2], words[index - 1], word)
        elif index and word.dep == "poss" and word.is_name and is_named_kind(words[index - 1]):
            _join_tie(words[index - 1], word)
        elif index and word.dep == "advcl" and word.tag == "VBG" and words[index - 1].lemma == "go":
            word.dep = "xcomp" if word.children else "dobj"
        elif word.lower in _ALSO_NOUNS and word.tag[0] == "N" and piece.at(index - 1) == "and":
            _make_second_verb(word, piece)
        elif word.dep == "conj" and not word.tag.startswith("VB"):
            _part_by_time(word, piece)
        elif word.dep == "prep" and piece.at(index - 1) in _SEQUELS:
            _part_at_repeat(word, piece)


def _hang(word: Word, head: Word | None, dep: str) -> None:
    if word.head:
        word.head.children.remove(word)
    word.head, word.dep = head, dep
    if head:
        head.children = sorted([*head.children, word], key=lambda child: child.index)


def _promote_to_subject(word: Word) -> None:
    """ "Today is my first day": a noun of time is taken for an adverb, which leaves no subject."""
    verb = word.head
    if verb and verb.lemma == "be" and word.index < verb.index and not verb.first("nsubj", "expl"):
        word.dep = "nsubj"


def _make_second_verb(word: Word, piece: Piece) -> None:
    """In "I live in Ayr and work at Norde", "work" is taken for a second place."""
    verbs = [one for one in piece.words[: word.index] if one.tag in ("VBP", "VBZ")]
    if verbs and piece.at(word.index + 1) in ("at", "for", "as", "in"):
        word.tag = verbs[-1].tag
        _hang(word, verbs[-1], "conj")
        _hang(piece.words[word.index + 1], word, "prep")


def _part_amounts(from_: Word, old: Word, to: Word) -> None:
    """ "From $24 to $29" is two amounts, and no range."""
    new = to.head
    if new and new.head is from_ and from_.head:
        _hang(to, from_.head, "prep")
        _hang(old, from_, "pobj")
        _hang(new, to, "pobj")


def _join_tie(tie: Word, name: Word) -> None:
    """ "My sister Ines's birthday" is about the birthday."""
    owned = name.head
    if owned and owned.head is tie:
        _hang(owned, tie.head, tie.dep)
        _hang(tie, name, "compound")


def _part_at_repeat(preposition: Word, piece: Piece) -> None:
    """ "In Ayr until 2019, then in Graz until 2022" lists two places, though it has no "and"."""
    earlier = [word for word in piece.words[: preposition.index] if word.lower == preposition.lower]
    places = [time.index for time in piece.times]
    if earlier and any(
        earlier[-1].index < place <= preposition.index < places[-1] for place in places
    ):
        _hang(preposition, earlier[-1], "gapped")


def _part_by_time(listed: Word, piece: Piece) -> None:
    """In "Rome in May and then Paris", May is not for Paris."""
    first = listed.head
    if first and any(first.index < time.index <= listed.index for time in piece.times):
        listed.dep = "gapped"
