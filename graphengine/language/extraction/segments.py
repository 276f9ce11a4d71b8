"""An episode's layout: its sentences, "Key: value" lines and titles, and whose words they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphengine.language.extraction.lexicon import (
    FUNCTION_WORDS,
    GRAMMAR,
    MOOD,
    RECORDS,
    is_past_form,
)

# Longer runs with no full stop are data or noise, and nothing reliable can be parsed from them.
MAX_SENTENCE_CHARS = 700
_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"\s*(?:(?:[-*•–]|#{1,6}|\d{1,2}[.)]|\[[^\]]{1,30}\])\s+){0,3}")
_FIELD = re.compile(r"\**([^\W\d][\w '’/#-]{0,50}?)\**:\**[ \t]+(?=\S)")
_STOP = re.compile(r"(?<![.!?…])[.!?…]++[\"”’')]*+(?=\s|$)")
_QUOTATION = re.compile(
    r"\"[^\"]{1,4000}\"|“[^“”]{1,4000}”|(?<!\w)['‘](?:I|My|We)\b.{1,600}?['’](?!\w)"
)
_MAIL = re.compile(r"(?i)-*\s*(?:begin )?(?:forwarded|original) message|from: |on .{5,80} wrote:")
_ROLE_PLAY = re.compile(
    r"(?i)\b(?:role[ -]?play(?!ing game)|(?<!of )in (?:character|scene)\b"
    r"|pretend(?: that)? (?:i|you|we)\b"
    r"|you(?: play|['’]ll be| will be) (?:the|my|an?)\b)"
)
_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")


class Segment(NamedTuple):
    """A sentence or, with a `key`, a field's value. In `borrowed` text, "I" is not the speaker."""

    start: int
    end: int
    key: str = ""
    is_title: bool = False
    borrowed: bool = False


def words_of(text: str) -> list[str]:
    return _LETTERS.findall(text.lower())


def without_quotations(text: str) -> str:
    """The text at the same length, with quoted speech blanked. Short quotes are names, and stay."""

    def blank(quote: re.Match[str]) -> str:
        words = words_of(quote[0])
        is_name = len(words) <= 6 and GRAMMAR["subject_pronouns"].isdisjoint(words)
        return quote[0] if is_name and "my" not in words else "\n".rjust(len(quote[0]))

    return _QUOTATION.sub(blank, text)


def segments(text: str) -> Iterator[Segment]:
    """The parts that may state facts, in order."""
    borrowed = fenced = False
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    for number, line in enumerate(lines):
        content = line[0].strip()
        fenced ^= content.startswith("```")
        if fenced or content.startswith((">", "```", "|")):
            continue
        borrowed = borrowed or bool(_MAIL.match(content))
        bullet = _BULLET.match(text, line.start(), line.end())
        start, end = bullet.end() if bullet else line.start(), line.start() + len(line[0].rstrip())
        if field := _field(text, start, end):
            yield field._replace(borrowed=borrowed)
            continue
        if len(lines) > 1 and (number == 0 or content[0] == "#") and _is_title(text[start:end]):
            yield Segment(start, end, is_title=True)
            continue
        is_turn = len(lines) > 1 and _is_someones_turn(text, start, end)
        for first, last in _sentences(text, start, end):
            sentence = text[first:last]
            lead, colon, _ = sentence.partition(":")
            cues = words_of(lead) if colon else []
            if _is_pretence(sentence) or not MOOD["fiction"].isdisjoint(cues):
                return
            if _introduces_paste(cues):
                yield Segment(first, first + len(lead), borrowed=borrowed)
                first, borrowed = first + len(lead) + 1, True
            yield Segment(first, last, borrowed=borrowed or is_turn)


def _field(text: str, start: int, end: int) -> Segment | None:
    label = _FIELD.match(text, start, end)
    if not label or end - label.end() > 120:
        return None
    key, value = label[1].lower().split(), text[label.end() : end]
    if (
        len(key) > 4
        or (key[-1] in RECORDS["prose_keys"] and not (key[1:] and key[-1] == "to"))
        or key[0] in FUNCTION_WORDS - {"on", "as"}
        or "the" in key
    ):
        return None
    clause_words = GRAMMAR["subject_pronouns"] | GRAMMAR["auxiliaries"] - {"may", "will", "am"}
    words = words_of(value.partition("(")[0])
    verbs = (word for word in value.split()[1:-1] if word.islower())
    if any(
        is_past_form(word) or word.removesuffix("s") in GRAMMAR["verbs"] - {word} for word in verbs
    ):
        return None
    if len(words) > 7 or "?" in value or not clause_words.isdisjoint(words):
        return None
    return Segment(label.end(), end, key=label[1])


def _is_title(line: str) -> bool:
    if len(line) > 90 or not line or line[-1] in ".!?:,":
        return False
    words = words_of(line)
    verbal = GRAMMAR["first_person"] | GRAMMAR["auxiliaries"] | GRAMMAR["fillers"]
    plain = [word for word in line.split()[1:] if word.islower() and word not in FUNCTION_WORDS]
    return not line[0].islower() and len(plain) <= 2 and verbal.isdisjoint(words)


def _is_someones_turn(text: str, start: int, end: int) -> bool:
    """A line of a pasted transcript: "Name: words"."""
    label = _FIELD.match(text, start, end)
    return bool(label and label[1].istitle() and label[1].lower() not in RECORDS["prose_keys"])


def _is_pretence(sentence: str) -> bool:
    opening = words_of(sentence[:60])[:4]
    supposes = opening[:3] == ["let", "s", "say"] or opening[:2] in (["lets", "say"], ["say", "i"])
    supposes = supposes or bool(_ROLE_PLAY.search(sentence))
    return supposes or ("i" not in opening[:1] and not MOOD["pretence"].isdisjoint(opening))


def _introduces_paste(cues: list[str]) -> bool:
    return not MOOD["pasted"].isdisjoint([*cues[:4], *cues[-6:]]) and cues not in (
        ["edit"],
        ["remember", "this"],
    )


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    stops = [stop.end() for stop in _STOP.finditer(text, start, end) if _ends(text, stop)]
    for stop in (*stops, end):
        if stop - start <= MAX_SENTENCE_CHARS and (sentence := text[start:stop].lstrip()):
            yield stop - len(sentence), stop
        start = stop


def _ends(text: str, stop: re.Match[str]) -> bool:
    """Whether a full stop ends the sentence, and not an initial or an abbreviation."""
    if stop[0] != ".":
        return True
    word = "".join(text[max(stop.start() - 12, 0) : stop.start()].split()[-1:]).lstrip("(")
    following = "".join(text[stop.end() : stop.end() + 14].split()[:1])
    if following[:1].isupper() and following.lower().partition("'")[0] in FUNCTION_WORDS:
        return True
    if word.lower() == "no":
        return not following[:1].isdigit()
    is_initial = word[-1:].isupper() and (len(word) == 1 or word[-2] == ".")
    is_ordinal = word.isdigit() and len(word) == 1 and following.isupper() and len(following) > 1
    return not (is_initial or is_ordinal or word.lower() in GRAMMAR["abbreviations"])
