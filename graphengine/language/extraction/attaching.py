"""Gives a clause its object, links and times, wherever the parser hung them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from graphengine.language.extraction.clauses import SUBJECT, Clause
from graphengine.language.extraction.lexicon import CHANGE, FUNCTION_WORDS, GRAMMAR, KINDS
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.words import Word

# After these, a further preposition may still belong to the verb: "from Leeds to York".
_OPEN_LINKS = frozenset(["to", "from", "at", "as", "in", "into", "on", "with", "of", "out of"])


def collect(clause: Clause, word: Word, depth: int) -> None:
    for child in word.children:
        if (
            depth
            and child.dep == "prep"
            and word.dep == "pobj"
            and child.lower in ("of", "with", "for")
            and not word.is_name
            and word is not clause.object
        ):
            continue
        if child.dep in ("prep", "agent", "dative") and child.tag in ("IN", "TO", "RP"):
            _collect_link(clause, child, depth)
        elif child.dep in ("advmod", "neg") and depth == 0:
            clause.adverbs |= {child.lower, *(inner.lower for inner in child.children)}
            collect(clause, child, depth + 1)
        elif depth == 0 and child.index > word.index and _is_complement(child):
            if clause.object is None:
                clause.object = child
            collect(clause, child, depth + 1)
        elif depth == 0 and child.dep == "prt":
            collect(clause, child, depth + 1)


def find_post(clause: Clause) -> None:
    """In "made me team lead" the parser may take "me" for a subject, or for a part of the post."""
    holder, *rest = clause.piece.words[clause.head.index + 1 :][:6] or [clause.head]
    is_holder = holder.is_name or holder.lower in ("me", "him", "her")
    if clause.verb not in CHANGE["appoint"] - {"become"} or not is_holder:
        return
    rest = rest[1:] if rest and rest[0].lower in ("a", "an", "the") else rest
    title = list(takewhile(lambda word: word.lower not in FUNCTION_WORDS | {","}, rest))
    if title and title[-1].lower in KINDS["role"] | KINDS["job"]:
        clause.object, clause.post, holder.dep = holder, title[-1], "dobj"
        collect(clause, title[-1], depth=1)


def _is_complement(word: Word) -> bool:
    if word.dep in ("npadvmod", "xcomp", "ccomp"):
        is_bare = word.first(*SUBJECT, "aux") is None
        return bool(word.time) or word.is_name or (word.tag == "VBG" and is_bare)
    return word.dep in ("dobj", "attr", "acomp", "oprd")


def _collect_link(clause: Clause, preposition: Word, depth: int) -> None:
    name, holder = preposition.lower, preposition
    inner = preposition.first("prep")
    if name == "out" and inner and inner.lower == "of":
        name, holder = "out of", inner
    owner = preposition.head
    if name == "of" and owner not in (clause.head, clause.object) and owner and owner.tag[0] == "N":
        is_fixed = owner.lower == "charge"
        if not is_fixed:
            for noun in preposition.below("pobj"):
                collect(clause, noun, depth + 1)
            return
    if clause.piece.at(preposition.index - 1) in ("not", "than", "instead"):
        return
    for noun in holder.below("pobj", "pcomp", "amod")[:1]:
        if noun.first("neg") or clause.piece.at(noun.index - 1) == "not":
            continue
        if clause.verb == "be" and clause.object is None and noun.lower in ("charge", "call"):
            clause.object = noun
        else:
            clause.links.append((name, noun))
        if name in _OPEN_LINKS:
            collect(clause, noun, depth + 1)
    collect(clause, holder, depth + 1)
    for other in holder.below("conj"):
        if other.lower in GRAMMAR["prepositions"]:
            _collect_link(clause, other, depth)


def time_owner(piece: Piece, time: Word, found: dict[Word, Clause]) -> Clause | None:
    """The clause of the word before the time, or after it where the time opens a clause."""
    opens = time.index == 0 or piece.at(time.index - 1) in GRAMMAR["joiners"] - {"now"}
    index = min(time.index if opens else time.index - 1, len(piece.words) - 1)
    word: Word | None = piece.words[index]
    if word and word.dep == "cc" and word.head:
        word = next((w for w in word.head.below("conj") if w.index > index), word)
    while word and word not in found:
        is_other_clause = word.dep in ("relcl", "advcl", "ccomp", "acl", "conj", "pcomp")
        if word.tag.startswith("VB") and is_other_clause and word.lower not in ("named", "called"):
            return None
        if word.dep == "prep" and word.lower in ("until", "after", "before", "since"):
            return None
        word = word.head
    return found[word] if word else None


def fill_gaps(clause: Clause) -> Iterator[Clause]:
    """ "I moved to Ayr in 2019 and to Graz in 2022" is two clauses with one verb."""
    for word in clause.piece.words:
        if word.dep != "gapped" or not (later := [t for t in clause.times if t.index > word.index]):
            continue
        nouns = {noun: link for link, noun in clause.links}
        if word.tag in ("IN", "TO") and word.head in [noun.head for noun in nouns]:
            rest = replace(clause, links=[(word.lower, noun) for noun in word.below("pobj")])
        elif word.head and word.head in nouns:
            rest = replace(clause, links=[(nouns[word.head], word)])
        elif word.head is clause.object:
            rest = replace(clause, object=word, links=[])
            collect(rest, word, depth=1)
        else:
            continue
        links = [(link, noun) for link, noun in clause.links if noun.index < word.index]
        yield replace(clause, links=links, times=[t for t in clause.times if t not in later])
        clause = replace(rest, times=later)
    yield clause


def share_times(found: list[Clause]) -> None:
    """ "Sold the van and bought a bike today": both happened today."""
    for earlier, later in pairwise(found):
        if later.head.dep != "conj" or earlier.tense != later.tense:
            continue
        if not later.times:
            later.times = [t for t in earlier.times if t.time and t.time.kind == "at"][-1:] * (
                earlier.tense != "present"
            )
        elif not earlier.times and _are_one_deed(earlier, later):
            earlier.times = [t for t in later.times if t.time and t.time.kind == "at"]


def _are_one_deed(earlier: Clause, later: Clause) -> bool:
    between = earlier.piece.words[earlier.head.index : later.head.index]
    is_close = len(between) <= 6 and all(word.text != "," for word in between)
    is_dated_by_year = any(t.time and t.time.period.precision == "year" for t in later.times)
    return (
        later.subject is earlier.subject
        and earlier.tense == "past"
        and is_close
        and not is_dated_by_year
    )
