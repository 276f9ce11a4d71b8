"""Cuts a sentence into pieces that parse well alone, and restores their dropped subjects."""

import re
from dataclasses import dataclass, field

from graphengine.language.extraction.lexicon import (
    ARTICLES,
    FUNCTION_WORDS,
    GRAMMAR,
    KINDS,
    MOOD,
    PEOPLE,
    VAGUE,
    is_past_form,
)
from graphengine.language.extraction.runs import ASKING, LEAD_INS, SUBJECTS, is_present_form, runs
from graphengine.language.extraction.words import Word, with_names_joined

_MANNERS = re.compile(r"if (?:that|it|this) (?:helps|matters|makes)|(?:almost|nearly) \d")
_NEVER_NAMES = FUNCTION_WORDS.union(GRAMMAR["openers"], PEOPLE, VAGUE["nouns"], KINDS["attribute"])
_COPULAS = frozenset(["is", "was", "are", "be", "'s"])
_BEFORE_A_DATE_VALUE = frozenset(["to", "for", "due", "meant", "not", "launches", "ships"])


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
    found_runs = [run for run in runs(with_names_joined(words, text)) if run]
    if found_runs and any(word.text == "?" for word in words[-3:]):
        found_runs.pop()
    found = []
    fronted: list[Word] = []
    for run in found_runs:
        if _is_doubtful(run):
            break
        if all(word.time or word.text == "," for word in run):
            fronted += run
            continue
        piece = _without_times([*fronted, *run])
        fronted = []
        if piece.words and not _is_question(piece):
            _restore_subject(piece, is_chat=is_chat or bool(found))
            _steady_subject(piece)
            found.append(piece)
    for word in fronted if found else ():
        if word.time:
            word.index = len(found[-1].words)
            found[-1].times.append(word)
    return found


def _is_doubtful(run: list[Word]) -> bool:
    """From an "if" or a "maybe" on, nothing is asserted. "If that helps" is only manners."""
    said = " ".join(word.lower for word in run)
    return not MOOD["doubt"].isdisjoint(_MANNERS.sub("", said).split())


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
    return next((i for i, word in enumerate(piece.words) if word.lower not in LEAD_INS), 0)


def _is_question(piece: Piece) -> bool:
    index = _opening(piece)
    first, second = piece.at(index), piece.at(index + 1)
    if first in ("when", "where") and second not in GRAMMAR["auxiliaries"]:
        return False
    if first in ("have", "was", "did", "do", "has", "will", "may"):
        return second in SUBJECTS
    return first in ASKING and not piece.words[index].is_name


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


def _steady_subject(piece: Piece) -> None:
    """After a pronoun, the parser cannot take "transfers" or "started" for anything but a verb."""
    first = piece.words[0]
    if len(piece.words) < 3 or not first.text[:1].isupper() or first.lower in _NEVER_NAMES:
        return
    is_past = first.is_name and is_past_form(piece.at(1)) and piece.at(2) != "by"
    could_be_name = first.is_name or not first.lower.endswith(("s", "ing"))
    if could_be_name and (is_past or is_present_form(piece.words, 1)):
        first.form, first.is_name = "She", True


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
    if is_present_form(piece.words, index) and piece.words[index].text.islower():
        return ["she"]
    if first == "based" and second == "in":
        return ["I", "am"]
    if first in GRAMMAR["bare_verbs"]:
        return ["I"] if second in ("in", "at", "for", "as", "a", "an") else []
    return ["I"] if is_past_form(first) or first in ("am", "have", "had") else []
