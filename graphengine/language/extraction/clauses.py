"""Clauses: who does what to what, when, and whether it is really being asserted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from graphengine.language.extraction.lexicon import GRAMMAR, MOOD, is_past_form
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.words import Word
from graphengine.language.times import Tense

Phase = Literal["", "begins", "ceases", "formerly"]
_SUBJECT = ("nsubj", "nsubjpass")
# After these, a further preposition may still belong to the verb: "from Leeds to York".
_OPEN_LINKS = frozenset(["to", "from", "at", "as", "in", "into", "on", "with", "of", "out of"])
_IDLE_PARTICLES = frozenset(["back", "home", "here", "abroad"])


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

    def link(self, *prepositions: str) -> Word | None:
        return next((noun for word, noun in self.links if word in prepositions), None)

    @property
    def action(self) -> str:
        """The verb as a base form with its particle, whether active or passive."""
        is_passive = self.verb.startswith(("be ", "get ")) and self.head.tag == "VBN"
        return " ".join([self.head.lemma, *self.verb.split()[2:]]) if is_passive else self.verb


def clauses(piece: Piece) -> list[Clause]:
    """The asserted clauses, left to right, each with its time phrases."""
    found: dict[Word, Clause] = {}
    for word in piece.words:
        if word.head is None:
            _visit(piece, word, None, found, asserted=True)
    ordered = sorted(dict.fromkeys(found), key=lambda word: word.index)
    unique = list({id(found[word]): found[word] for word in ordered}.values())
    for time in piece.times:
        if owner := _owner(piece, time, found):
            owner.times.append(time)
    _share_times(unique)
    return unique


def _visit(
    piece: Piece, word: Word, parent: Clause | None, found: dict[Word, Clause], *, asserted: bool
) -> None:
    clause = None
    if asserted and word.tag.startswith("VB") and (clause := _clause(piece, word, parent)):
        found[word] = found[clause.head] = clause
    is_verb = word.tag.startswith("VB")
    for child in word.children:
        if child in found or not child.tag.startswith("VB"):
            _visit(piece, child, clause or parent, found, asserted=False)
        elif child.dep == "conj":
            own_subject = child.first(*_SUBJECT) is not None
            follows = word in found or (own_subject and word.head is None)
            _visit(piece, child, found.get(word), found, asserted=follows)
        else:
            stands = _is_asserted(child, word, found.get(word)) and (is_verb or not word.head)
            relative = child.dep == "relcl" and _is_about_a_name(child, word)
            is_headline = child.dep == "acl" and word.head is None and child.tag in ("VBN", "VBD")
            _visit(piece, child, None, found, asserted=stands or relative or is_headline)


def _is_asserted(verb: Word, governor: Word, governing: Clause | None) -> bool:
    subject = verb.first(*_SUBJECT)
    if verb.dep not in ("ccomp", "advcl", "parataxis", "dep") or subject is None:
        return False
    if any(child.tag.startswith("W") for child in verb.children):
        return False
    marks = {mark.lower for mark in verb.below("mark")}
    if verb.dep != "ccomp" or (verb.index < governor.index and not marks):
        return marks <= MOOD["asserting_marks"] and "so" not in marks
    if governor.lemma not in MOOD["factive"] or not marks <= {"that"}:
        return False
    if governing is None:
        return governor.lemma in ("remember", "note", "mention")
    hearsay = governor.lemma in ("say", "tell", "hear", "believe", "report", "know")
    by_speaker = governing.subject is not None and governing.subject.lower in ("i", "we")
    if governor.lemma in ("say", "tell", "believe") and (by_speaker or subject.lower == "i"):
        return False
    return not governing.is_negated and not (hearsay and governing.tense == "future")


def _is_about_a_name(verb: Word, noun: Word) -> bool:
    return noun.is_name and any(child.lower in ("who", "which", "where") for child in verb.children)


def _clause(piece: Piece, verb: Word, sibling: Clause | None) -> Clause | None:
    subject = next(reversed(verb.below(*_SUBJECT)), None)
    helpers = verb.below("aux", "auxpass")
    clause = Clause(piece, verb, verb.lemma, subject)
    if verb.dep == "relcl" and verb.head:
        if subject and subject.lower in ("who", "which"):
            clause.subject = verb.head
        elif any(child.lower == "where" for child in verb.children) and not verb.first("prep"):
            clause.links += [("in", verb.head), ("at", verb.head)]
    elif verb.dep == "acl" and verb.lower != "called":
        clause.subject = verb.head
    elif subject is None and sibling:
        clause.subject = sibling.subject
        if not helpers and verb.tag in ("VB", "VBG", "VBN") and verb.tag == sibling.head.tag:
            helpers = sibling.head.below("aux", "auxpass")
            helpers = [h for h in helpers if h.dep == "aux" or verb.first("dobj") is None]
            clause.is_negated = sibling.is_negated
    if clause.subject is None or not _set_tense(clause, helpers):
        return None
    _follow_chain(clause)
    _set_verb(clause, [*helpers, *clause.head.below("auxpass")])
    _collect(clause, clause.head, depth=0)
    if clause.object and any(child.lower == "no" for child in clause.object.children):
        clause.is_negated = True
    clause.is_negated |= not clause.adverbs.isdisjoint(("not", "never", "longer"))
    return clause


def _set_tense(clause: Clause, helpers: list[Word]) -> bool:
    """False if the clause is modal, or not finite."""
    verb, said = clause.head, [helper.lower for helper in helpers]
    if any(h.tag in ("MD", "TO") and h.lower not in ("will", "shall") for h in helpers):
        return False
    if not helpers and verb.tag == "VBG":
        return False
    finite = helpers[0] if helpers else verb
    has = not {"have", "has", "had"}.isdisjoint(said) or (
        "'s" in said and "been" in [*said, verb.lower]
    )
    clause.is_perfect = has or (said == ["'s"] and verb.tag == "VBN" and bool(verb.first("dobj")))
    clause.is_progressive = verb.tag == "VBG"
    if "will" in said or "shall" in said:
        clause.tense = "future"
    elif (finite.tag in ("VBD", "VBN") and finite.lower != "cost") or is_past_form(finite.lower):
        clause.tense = "past"
    return True


def _follow_chain(clause: Clause) -> None:
    """Moves to the verb that matters in "used to live", "stopped taking" or "going to join"."""
    outer = clause.head
    inner = next((w for w in outer.below("xcomp") if w.tag.startswith("VB")), None)
    if inner is None or outer.first("dobj") or inner.first(*_SUBJECT):
        return
    gives_up = outer.lemma == "give" and any(word.lower == "up" for word in outer.children)
    if outer.lower == "used" and inner.tag == "VB" and not outer.first("auxpass"):
        clause.phase = "formerly"
    elif outer.lower == "going" and inner.tag == "VB" and clause.tense == "present":
        clause.tense = "future"
    elif outer.lemma in MOOD["begin"]:
        clause.phase = "begins"
    elif (outer.lemma in MOOD["cease"] or gives_up) and inner.tag == "VBG":
        clause.phase = "ceases"
    elif outer.lemma not in MOOD["continue"]:
        return
    clause.adverbs |= {word.lower for word in outer.below("advmod", "neg")}
    clause.head, clause.is_progressive = inner, False


def _set_verb(clause: Clause, helpers: list[Word]) -> None:
    verb = clause.head
    passive = [h for h in helpers if h.dep == "auxpass" or (h.lemma == "be" and h.lower != "'s")]
    clause.verb = "be" if verb.lower == "'s" else verb.lemma
    if (
        passive
        and verb.tag in ("VBN", "VBD")
        and not (clause.is_perfect and passive[0].lower == "'s")
    ):
        gets = passive[-1].lemma == "get" and verb.lower in (
            "married",
            "engaged",
            "divorced",
            "rid",
        )
        clause.verb = f"{'get' if gets else 'be'} {verb.lower}"
    elif verb.lower == "got" and clause.is_perfect and not verb.first("prt"):
        clause.verb, clause.is_perfect = "have", False
    for word in verb.children:
        is_bare = word.dep in ("advmod", "prep") and not word.children
        is_particle = word.dep == "prt" or (is_bare and word.lower in ("over", "out", "in", "away"))
        if is_particle and word.lower not in _IDLE_PARTICLES:
            clause.verb += f" {word.lower}"


def _collect(clause: Clause, word: Word, depth: int) -> None:
    for child in word.children:
        if (
            depth
            and child.dep == "prep"
            and word.dep == "pobj"
            and child.lower in ("of", "with", "for")
            and not word.is_name
        ):
            continue
        if child.dep in ("prep", "agent", "dative") and child.tag in ("IN", "TO", "RP"):
            _collect_link(clause, child, depth)
        elif child.dep in ("advmod", "neg") and depth == 0:
            clause.adverbs |= {child.lower, *(inner.lower for inner in child.children)}
            _collect(clause, child, depth + 1)
        elif depth == 0 and child.index > word.index and _is_complement(child):
            if clause.object is None:
                clause.object = child
            _collect(clause, child, depth + 1)
        elif depth == 0 and child.dep == "prt":
            _collect(clause, child, depth + 1)


def _is_complement(word: Word) -> bool:
    if word.dep in ("npadvmod", "xcomp", "ccomp"):
        is_bare = word.first(*_SUBJECT, "aux") is None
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
                _collect(clause, noun, depth + 1)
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
            _collect(clause, noun, depth + 1)
    _collect(clause, holder, depth + 1)
    for other in holder.below("conj"):
        if other.lower in GRAMMAR["prepositions"]:
            _collect_link(clause, other, depth)


def _owner(piece: Piece, time: Word, found: dict[Word, Clause]) -> Clause | None:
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


def _share_times(found: list[Clause]) -> None:
    """ "Sold the van and bought a bike today": both happened today."""
    for earlier, later in zip(found, found[1:], strict=False):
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


def conjuncts(word: Word) -> Iterator[Word]:
    """The word, and those listed with it by "and"."""
    yield word
    if any(joiner.lower in ("or", "not", "but") for joiner in word.below("cc")):
        return
    for other in word.below("conj"):
        if not other.tag.startswith("VB") or (other.tag == "VBG" and not other.first("aux")):
            if not other.first("neg"):
                yield from conjuncts(other)
