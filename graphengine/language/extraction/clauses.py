"""A clause: who does what to what, and when."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from graphengine.language.extraction.lexicon import CHANGE
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.words import Word
from graphengine.language.times import Tense

Phase = Literal["", "begins", "ceases", "formerly"]
SUBJECT = ("nsubj", "nsubjpass")


@dataclass(slots=True)
class Clause:
    """`verb` is a base form with its particle ("take over"), or a passive ("be hired").

    `links` are the prepositions with their nouns, wherever in the clause the parser hung them.
    """

    piece: Piece
    head: Word
    verb: str
    subject: Word | None
    object: Word | None = None
    links: list[tuple[str, Word]] = field(default_factory=list)
    times: list[Word] = field(default_factory=list)
    adverbs: set[str] = field(default_factory=set)
    tense: Tense = "present"
    phase: Phase = ""
    is_perfect: bool = False
    is_progressive: bool = False
    is_negated: bool = False
    # What the object is made: "they made me lead".
    post: Word | None = None

    def link(self, *prepositions: str) -> Word | None:
        return next((noun for word, noun in self.links if word in prepositions), None)

    @property
    def action(self) -> str:
        """The verb as a base form with its particle, whether active or passive."""
        is_passive = self.verb.startswith(("be ", "get ")) and self.head.tag == "VBN"
        return " ".join([self.head.lemma, *self.verb.split()[2:]]) if is_passive else self.verb


def as_passive(clause: Clause) -> Clause | None:
    """ "The doctor put me on insulin", as "I was put on insulin"."""
    verb, _, particle = clause.verb.partition(" ")
    is_done = clause.tense == "past" or clause.is_perfect
    if verb not in CHANGE["causatives"] or clause.object is None or not is_done:
        return None
    participle = "taken" if verb == "take" else clause.head.lower
    return replace(
        clause,
        head=replace(clause.head, tag="VBN"),
        verb=f"be {participle} {particle}".strip(),
        subject=clause.object,
        object=clause.post,
        post=None,
    )


def conjuncts(word: Word) -> Iterator[Word]:
    """The word, and those listed with it by "and"."""
    yield word
    if any(joiner.lower in ("or", "not", "but") for joiner in word.below("cc")):
        return
    for other in word.below("conj"):
        is_noun = not other.tag.startswith("VB") or (other.tag == "VBG" and not other.first("aux"))
        if is_noun and not other.first("neg"):
            yield from conjuncts(other)
