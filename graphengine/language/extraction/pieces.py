"""Cuts a sentence into pieces that parse well alone, and restores their dropped subjects."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphengine.language.extraction.lexicon import (
    ARTICLES,
    FUNCTION_WORDS,
    GRAMMAR,
    KINDS,
    is_past_form,
)
from graphengine.language.extraction.words import Word, with_names_joined

_BREAKS = frozenset([";", ":", "-", "–", "—", "--", "(", ")", "[", "]", "|", "!", "…", "*"])
_KEPT_MARKS = frozenset([",", "&", "'s", "'", "’", "/", "%", "->"])
_COPULAS = frozenset(["is", "was", "are", "be", "'s"])
_BEFORE_A_DATE_VALUE = frozenset(["to", "for", "due", "meant", "not", "launches", "ships"])
_ASKING = GRAMMAR["question_words"] | GRAMMAR["auxiliaries"] - {"been", "being", "had", "am"}
_SUBJECTS = GRAMMAR["subject_pronouns"] - {"there"}
_LEAD_INS = GRAMMAR["joiners"] | GRAMMAR["light_adverbs"] | {",", "well"}


@dataclass(slots=True)
class Piece:
    """Words to parse. Each of `times` was taken out from before the word at its `index`."""

    words: list[Word] = field(default_factory=list)
    times: list[Word] = field(default_factory=list)

    def at(self, index: int) -> str:
        """The word there in lower case, or nothing."""
        return self.words[index].lower if 0 <= index < len(self.words) else ""


def pieces(words: list[Word], text: str, *, is_chat: bool) -> list[Piece]:
    """The pieces of a sentence that are not questions."""
    runs = [run for run in _runs(with_names_joined(words, text)) if run]
    if runs and any(word.text == "?" for word in words[-3:]):
        runs.pop()
    found = []
    fronted: list[Word] = []
    for run in runs:
        if all(word.time or word.text == "," for word in run):
            fronted += run
            continue
        piece = _without_times([*fronted, *run])
        fronted = []
        if piece.words and not _is_question(piece):
            _restore_subject(piece, is_chat=is_chat or bool(found))
            found.append(piece)
    for word in fronted if found else ():
        if word.time:
            word.index = len(found[-1].words)
            found[-1].times.append(word)
    return found


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    aside: list[Word] | None = None
    for index, word in enumerate(words):
        is_emoji = len(word.text) == 1 and ord(word.text) > 0x2500 and not word.text.isalnum()
        if word.text == "(" and any(later.text == ")" for later in words[index : index + 25]):
            aside = []
        elif aside is not None:
            aside.append(word)
            if word.text == ")":
                run += [inner for inner in aside if inner.time and len(aside) <= 3]
                aside = None
        elif word.text in _BREAKS or is_emoji or word.lower in GRAMMAR["fillers"]:
            yield run
            run = []
        elif word.text == "," and _starts_afresh(run, words[index + 1 : index + 5]):
            yield run
            run = []
        elif word.text[0].isalnum() or len(word.text) > 1 or word.text in _KEPT_MARKS:
            run.append(word)
    yield run


def _starts_afresh(left: list[Word], right: list[Word]) -> bool:
    """Whether a comma parts two clauses."""
    following = [word.lower for word in right if word.lower not in _LEAD_INS and not word.time]
    if not following or following[0] in ("who", "which", "where", "whose"):
        return False
    if following[0] in _SUBJECTS or following[0] in GRAMMAR["question_words"]:
        return True
    lowers = [word.lower for word in left]
    if not {"who", "which", "whose"}.isdisjoint(lowers):
        return False
    is_clause = any(w in _SUBJECTS or w in GRAMMAR["auxiliaries"] or is_past_form(w) for w in lowers)
    asks = following[0] in _ASKING and following[1:2] != [] and following[1] in _SUBJECTS
    opens = right[0].lower in ("so", "but") or following[0] in GRAMMAR["possessives"]
    return asks or (is_clause and "," not in lowers and (opens or is_past_form(following[0])))


def _without_times(run: list[Word]) -> Piece:
    piece = Piece()
    for index, word in enumerate(run):
        if word.time and not _is_a_noun(run, index):
            word.index = len(piece.words)
            piece.times.append(word)
        elif word.text != "," or (piece.words and piece.words[-1].text != ","):
            piece.words.append(word)
    while piece.words and piece.words[-1].text == ",":
        piece.words.pop()
    return piece


def _is_a_noun(run: list[Word], index: int) -> bool:
    """Whether a time is a value or a part of a name, and so does not date its clause."""
    phrase = run[index].time
    earlier = [w for w in run[:index] if w.lower not in ("now", "still", "actually", "back")]
    before = earlier[-1].lower if earlier else ""
    after = run[index + 1].lower if index + 1 < len(run) else ""
    if before in ARTICLES - {"her", "this", "that", "all", "both"} or after == "'s":
        return True
    if phrase and phrase.kind in ("at", "until", "duration") and before in _COPULAS:
        return not after or after in FUNCTION_WORDS - ARTICLES or not after.isalpha()
    if not earlier and after in _COPULAS:
        return True
    return before in _BEFORE_A_DATE_VALUE and bool(phrase and phrase.kind in ("at", "until"))


def _opening(piece: Piece) -> int:
    return next((i for i, word in enumerate(piece.words) if word.lower not in _LEAD_INS), 0)


def _is_question(piece: Piece) -> bool:
    index = _opening(piece)
    first, second = piece.at(index), piece.at(index + 1)
    if first in ("when", "where") and second not in GRAMMAR["auxiliaries"]:
        return False
    if first in ("have", "was", "did", "do", "has", "will", "may"):
        return second in _SUBJECTS
    return first in _ASKING and not piece.words[index].is_name


def _restore_subject(piece: Piece, *, is_chat: bool) -> None:
    index = _opening(piece)
    word = piece.words[index]
    restored = _dropped_words(piece, index) if is_chat and not word.is_name else []
    if restored:
        word.form = word.lower
        while index and piece.at(index - 1) in GRAMMAR["light_adverbs"]:
            index -= 1
            piece.words[index].form = piece.words[index].lower
        piece.words[index:index] = [
            Word("", form, word.start, word.start, is_restored=True) for form in restored
        ]
        for time in piece.times:
            time.index += len(restored) if time.index > index else 0


def _dropped_words(piece: Piece, index: int) -> list[str]:
    first, second = piece.at(index), piece.at(index + 1)
    if first == "been":
        return ["I", "have"]
    is_modifier = not _COPULAS.isdisjoint(piece.at(index + step) for step in (1, 2, 3))
    if is_modifier or second == "by" or not second:
        return []
    if first in GRAMMAR["bare_participles"] or first in KINDS["diet"] or first == "allergic":
        has_verb = any(word.lower in GRAMMAR["auxiliaries"] for word in piece.words)
        return [] if has_verb else ["I", "am"]
    if first == "based" and second == "in":
        return ["I", "am"]
    if first in GRAMMAR["bare_verbs"]:
        return ["I"] if second in ("in", "at", "for", "as", "a", "an") else []
    return ["I"] if is_past_form(first) or first in ("am", "have", "had") else []
