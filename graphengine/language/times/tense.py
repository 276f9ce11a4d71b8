"""Guess which way a time phrase points, from the words of its clause. No parser is needed."""

from collections.abc import Iterable

from graphengine.language.times.parser import Tokens
from graphengine.language.times.phrase import Tense
from graphengine.language.times.words import SCHEDULING, word_set

REACH = 25
SENTENCE_ENDS = frozenset(".!?;\n")
CLAUSE_ENDS = word_set(", - and but so because although though while whereas then which")
FUTURE = word_set("will ll shall gonna wo upcoming due plan plans planning hoping expect expects")
PAST = word_set(
    """was were wasn weren did didn had been ago went got left took made came began bought sold met
    quit ran saw gave found lost won became broke brought built chose drove fell flew grew held kept
    knew led paid said sent spent spoke stood taught told threw wrote ate drank swam sang slept felt
    heard caught rode wore woke born gone done taken given seen sat"""
)
PRESENT = word_set("am is are m re can let do does")
# Verbs of timetables. They are nouns too, so they count only with a subject before them.
TIMETABLE = word_set(
    """start begin move leave join retire end expire open close launch ship take become go fly
    arrive step switch return finish come renew rise run kick get hand have replace succeed"""
)
NOT_PAST = word_set("need feed speed seed indeed hundred proceed exceed succeed shed fred united")
NOUN_SIGNS = word_set("the a my our his her their its of")
PASSIVE_NOW = word_set("am is are m re be being get gets getting")


def guess_tense(tokens: Tokens, start: int, end: int) -> Tense:
    """The tense of the nearest verb in the phrase's clause, or failing that in its sentence."""
    if _is_scheduled(tokens, start):
        return "future"
    before = range(start - 1, max(start - REACH, 0) - 1, -1)
    after = range(end, min(end + REACH, len(tokens.words)))
    for stops in (SENTENCE_ENDS | CLAUSE_ENDS, SENTENCE_ENDS):
        for places in (before, after):
            if tense := _tense_among(tokens, places, stops):
                return tense
    return "present"


def _is_scheduled(tokens: Tokens, start: int) -> bool:
    """As in "was pushed to June" and "is booked for Friday", whatever the verb's own tense."""
    if "for" in (tokens[start], tokens[start - 1]):
        verb = tokens[start - 1 if tokens[start] == "for" else start - 2]
        return verb in SCHEDULING or not {"booked", "scheduled"}.isdisjoint(tokens.before(start, 6))
    aims = tokens[start - 1] == "to" or tokens[start] in ("until", "till")
    return aims and not SCHEDULING.isdisjoint(tokens.before(start, 5))


def _tense_among(tokens: Tokens, places: Iterable[int], stops: frozenset[str]) -> Tense | None:
    found: Tense | None = None
    for at in places:
        if tokens[at] in stops and not (tokens.is_glued(at) and tokens.is_glued(at + 1)):
            break
        tense = _tense_of(tokens, at)
        # An auxiliary outranks the verb that it governs: "will have moved", "did I move".
        if tense == "future" or tokens[at] in ("did", "didn"):
            return tense if found != "past" or tokens[at + 1] in ("have", "be") else found
        found = found or tense
    return found


def _tense_of(tokens: Tokens, at: int) -> Tense | None:
    word, before = tokens[at], tokens[at - 1]
    if word in FUTURE or (word in ("going", "about", "set") and tokens[at + 1] == "to"):
        return None if word == "will" and at and tokens.is_capitalised(at) else "future"
    if word == "won" and tokens[at + 1] == "'":
        return "future"
    if before in ("to", "will", "ll", "gonna"):
        return None
    if word in PAST or (len(word) > 3 and word.endswith("ed") and word not in NOT_PAST):
        return "present" if before in PASSIVE_NOW or (before, word) == ("ve", "got") else "past"
    if word in TIMETABLE:
        return "present" if before in ("i", "we", "you", "they") else None
    inflected = word.endswith("s") and (word[:-1] in TIMETABLE or word[:-2] in TIMETABLE)
    return "present" if word in PRESENT or (inflected and before not in NOUN_SIGNS) else None
