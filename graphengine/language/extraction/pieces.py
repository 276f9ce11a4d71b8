"""Cuts a sentence into pieces that parse well alone, and restores their dropped subjects."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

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
from graphengine.language.extraction.runs import (
    ASKING,
    LEAD_INS,
    SUBJECTS,
    has_verb,
    is_present_form,
    runs,
)
from graphengine.language.extraction.words import Word, with_names_joined

_MANNERS = re.compile(r"if (?:that|it|this) (?:helps|matters|makes)|(?:almost|nearly) \d")
_PREFACE = re.compile(
    r"(?:(?:please|also|and|but|so|just|,) )*(?:(?:keep|bear) in mind|remember|note|do not forget"
    r"|be aware|so you know|for (?:the record|context|reference|background)|by the way|guess what"
    r"|heads up|(?:it )?turns out|(?:good|big|sad) news"
    r"|i (?:never told you|forgot to (?:say|mention)))"
    r" (?:, )?(?:that )?"
)
_NEVER_NAMES = FUNCTION_WORDS.union(GRAMMAR["openers"], PEOPLE, VAGUE["nouns"], KINDS["attribute"])
_TELLING = GRAMMAR["first_person"].union(
    PEOPLE,
    KINDS["status"],
    KINDS["software"],
    ("he", "she", "him", "her", "his"),
    (phrase.split()[-1] for phrase in KINDS["status_phrases"]),
)
_COPULAS = frozenset(["is", "was", "are", "be", "'s"])
_BEFORE_A_DATE_VALUE = frozenset(["to", "for", "due", "meant", "not", "launches", "ships"])


@dataclass(slots=True)
class Piece:
    """Words to parse. Each of `times` was taken out from before the word at its `index`."""

    words: list[Word] = field(default_factory=list)
    times: list[Word] = field(default_factory=list)
    # A question asserts nothing, but "what would my sister Ines like?" still names a sister.
    is_question: bool = False

    def at(self, index: int) -> str:
        """The word there in lower case, or nothing."""
        return self.words[index].lower if 0 <= index < len(self.words) else ""


def pieces(words: list[Word], text: str, *, is_chat: bool) -> list[Piece]:
    """The pieces of a sentence that may say something."""
    found_runs = [run for run in runs(with_names_joined(words, text)) if run]
    asked = found_runs[-1] if found_runs and any(word.text == "?" for word in words[-3:]) else None
    found = []
    fronted: list[Word] = []
    for run, following in zip_longest(found_runs, found_runs[1:]):
        if _is_doubtful(run):
            break
        if run is not asked and all(word.time or word.text == "," for word in run):
            fronted += run
            continue
        if run[0].time and not has_verb(run) and following and following[0].lower in SUBJECTS:
            fronted.append(run[0])  # "In 2016, in Doha, she won."
            continue
        piece = _without_times([*fronted, *_without_preface(run)])
        fronted = []
        if piece.words and (run is asked or _is_question(piece)):
            piece.is_question = True
            found += [piece] * _may_introduce(piece)
        elif piece.words:
            _restore_subject(piece, is_chat=is_chat or bool(found))
            _steady_subject(piece)
            _steady_lead(piece)
            found.append(piece)
    for word in fronted if found else ():
        if word.time:
            word.index = len(found[-1].words)
            found[-1].times.append(word)
    return found


def is_remark(piece: Piece) -> bool:
    """ "That sounds like a lot of fun" can state no fact, and much of a chat is like it."""
    if piece.at(_opening(piece)) not in GRAMMAR["remark_openers"] or piece.times:
        return False
    return not any(w.is_name or w.is_number or w.time or w.lower in _TELLING for w in piece.words)


def _may_introduce(piece: Piece) -> bool:
    said = {word.lower for word in piece.words}
    has_tie = not said.isdisjoint(PEOPLE | KINDS["pet"]) and not said.isdisjoint(("my", "our"))
    return has_tie and any(word.is_name for word in piece.words)


def _without_preface(run: list[Word]) -> list[Word]:
    """ "Keep in mind that I am vegan" is as good as "I am vegan"."""
    preface = _PREFACE.match(" ".join(word.lower for word in run))
    rest = run[preface[0].count(" ") :] if preface else []
    has_subject = rest and (rest[0].is_name or rest[0].lower in ("i", "we", "my", "our", "the"))
    return rest if has_subject else run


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


def _steady_lead(piece: Piece) -> None:
    """The parser takes the post in "as Payments lead" for a verb."""
    for index, word in enumerate(piece.words):
        before = {piece.at(index - step) for step in (1, 2, 3)}
        is_last = piece.at(index + 1) in ("", ",", "again", "and", "is", "at", "on", "for")
        if word.lower == "lead" and is_last and not before.isdisjoint(ARTICLES | {"as"}):
            word.form = "leader"


def _dropped_words(piece: Piece, index: int) -> list[str]:
    first, second = piece.at(index), piece.at(index + 1)
    if first == "been":
        return ["I", "have"]
    if _is_a_job_line(piece, index):
        return ["I", "am"] + ["a"] * (first not in ("a", "an"))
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


def _is_a_job_line(piece: Piece, index: int) -> bool:
    """ "Barista at Norde, on my feet all day"."""
    at = next((i for i in range(index + 1, index + 5) if piece.at(i) == "at"), None)
    if at is None or piece.at(at - 1) not in KINDS["job"] or piece.at(at + 2) not in ("", ","):
        return False
    title = [word.lower for word in piece.words[index:at] if word.lower not in ("a", "an")]
    return not any(w in FUNCTION_WORDS | GRAMMAR["openers"] or is_past_form(w) for w in title)
