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
    heard caught rode wore woke born gone done taken given seen sat did"""
)
PRESENT = word_set(
    """am is are m re start starts begin begins move moves leave leaves join joins retire retires end
    ends expire expires open opens close closes launch launches ship ships take takes become becomes
    go goes fly flies arrive arrives step steps switch switches return returns finish finishes come
    comes renew renews rise rises run runs kick kicks get gets hand hands can let do does"""
)
NOT_PAST = word_set("need feed speed seed indeed hundred proceed exceed succeed shed fred united")
PASSIVE_NOW = word_set("am is are m re be being get gets getting")


def guess_tense(tokens: Tokens, start: int, end: int) -> Tense:
    """The tense of the nearest verb in the phrase's clause, or failing that in its sentence."""
    lead = tokens[start] if tokens[start] in ("until", "till", "for") else tokens[start - 1]
    aims = lead in ("to", "for", "until", "till") and not tokens[start + 1].isdigit()
    if aims and not SCHEDULING.isdisjoint(tokens.before(start, 5)) and lead != "for":
        return "future"
    if lead == "for" and tokens[start - 1] == "for" and tokens[start - 2] in SCHEDULING:
        return "future"
    before = range(start - 1, max(start - REACH, 0) - 1, -1)
    after = range(end, min(end + REACH, len(tokens.words)))
    for stops in (SENTENCE_ENDS | CLAUSE_ENDS, SENTENCE_ENDS):
        for places in (before, after):
            if tense := _tense_among(tokens, places, stops):
                return tense
    return "present"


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
    if word in PAST or (len(word) > 3 and word.endswith("ed") and word not in NOT_PAST):
        return "present" if before in PASSIVE_NOW else "past"
    if word in PRESENT and before not in ("to", "the", "a", "my", "our"):
        return "present"
    return None
