"""Finds the clauses that a piece really asserts, with their tense and polarity."""

from graphengine.language.extraction.attaching import (
    collect,
    fill_gaps,
    find_post,
    share_times,
    time_owner,
)
from graphengine.language.extraction.clauses import SUBJECT, Clause
from graphengine.language.extraction.lexicon import MOOD, is_past_form
from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.words import Word

_IDLE_PARTICLES = frozenset(["back", "home", "here", "abroad"])


def clauses(piece: Piece) -> list[Clause]:
    """The asserted clauses, left to right, each with its time phrases."""
    found: dict[Word, Clause] = {}
    for word in piece.words:
        if word.head is None:
            _visit(piece, word, None, found, asserted=True)
    ordered = sorted(dict.fromkeys(found), key=lambda word: word.index)
    unique = list({id(found[word]): found[word] for word in ordered}.values())
    for time in piece.times:
        if owner := time_owner(piece, time, found):
            owner.times.append(time)
    unique = [clause for clause in unique if clause.times or not _needs_a_time(clause)]
    unique = [part for clause in unique for part in fill_gaps(clause)]
    share_times(unique)
    return unique


def _needs_a_time(clause: Clause) -> bool:
    """An undated "before joining Norde" could be long past, and must not pass for news."""
    link = clause.head.head
    return clause.head.dep == "pcomp" and link is not None and link.lower != "since"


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
        elif child.dep == "pcomp" and child.tag == "VBG" and parent and _is_done(word, parent):
            found[child] = _gerund(child, parent)
        elif child.dep == "conj":
            own_subject = child.first(*SUBJECT) is not None
            follows = word in found or (own_subject and word.head is None)
            _visit(piece, child, found.get(word), found, asserted=follows)
        else:
            stands = _is_asserted(child, word, found.get(word)) and (is_verb or not word.head)
            relative = child.dep == "relcl" and _is_about_a_name(child, word)
            is_headline = child.dep == "acl" and word.head is None and child.tag in ("VBN", "VBD")
            _visit(piece, child, None, found, asserted=stands or relative or is_headline)


def _is_done(link: Word, main: Clause) -> bool:
    """Whether "after leaving Norde" or "since moving to Ayr" tells of something that happened."""
    is_past = link.lower in ("after", "before") and main.tense == "past" and not main.is_negated
    return link.head is main.head and (is_past or link.lower == "since")


def _gerund(verb: Word, main: Clause) -> Clause:
    clause = Clause(main.piece, verb, verb.lemma, main.subject, tense="past")
    _set_verb(clause, verb.below("auxpass"))
    collect(clause, verb, depth=0)
    return clause


def _is_asserted(verb: Word, governor: Word, governing: Clause | None) -> bool:
    subject = verb.first(*SUBJECT)
    if verb.dep not in ("ccomp", "advcl", "parataxis", "dep") or subject is None:
        return False
    if any(child.tag.startswith("W") for child in verb.children):
        return False
    marks = {mark.lower for mark in verb.below("mark")}
    if verb.dep != "ccomp" or (verb.index < governor.index and not marks):
        is_youth = "since" in marks and verb.lower in ("was", "were")
        return marks <= MOOD["asserting_marks"] and "so" not in marks and not is_youth
    if governor.lemma not in MOOD["factive"] or not marks <= {"that"}:
        return False
    if governing is None:
        return governor.lemma in ("remember", "note", "mention")
    hearsay = governor.lemma in ("say", "tell", "report", "know")
    by_speaker = governing.subject is not None and governing.subject.lower in ("i", "we")
    if governor.lemma in ("say", "tell") and (by_speaker or subject.lower == "i"):
        return False
    return not governing.is_negated and not (hearsay and governing.tense == "future")


def _is_about_a_name(verb: Word, noun: Word) -> bool:
    return noun.is_name and any(child.lower in ("who", "which", "where") for child in verb.children)


def _clause(piece: Piece, verb: Word, sibling: Clause | None) -> Clause | None:
    subject = next(reversed(verb.below(*SUBJECT)), None)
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
    collect(clause, clause.head, depth=0)
    find_post(clause)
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
    if inner is None or outer.first("dobj") or inner.first(*SUBJECT):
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
