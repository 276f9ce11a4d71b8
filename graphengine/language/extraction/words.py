"""Words as the parser is given them: respelt, with each name and each time as one word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from graphengine.language.extraction.lexicon import (
    FIRST_NAMES,
    FUNCTION_WORDS,
    GRAMMAR,
    KINDS,
    PEOPLE,
    SPELLINGS,
    in_dictionary,
    is_past_form,
)
from graphengine.language.times import TimePhrase, find_phrases

# The parser has seen these often, so it gets the structure right whatever they stand for.
NAME_FORM, TIME_FORM, NUMBER_FORM = "Morgan", "Monday", "50"
_TOKEN = re.compile(
    r"""https?://\S*[\w/] | [\w.+-]{1,64}@\w[\w.-]*\w
    | "[^"]{1,80}" | “[^”]{1,80}”
    | (?:[A-Z]\.){1,5}(?!\w) | (?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Ltd|Co|Corp)\. | w/(?!\w)
    | (?:\+\d{1,3}|0\d{2,4}|\d{3})(?:[ ]\d{2,8}){1,4}\b
    | [$£€¥₹#]?\d+(?:[,.:/'’-]\d+)*%?\w*(?:-\w+)* | ['’]s\b
    | \w+(?:[-./&'’]\w+)*[+#]{0,2} | -+>|--+ | \S""",
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|m|re|ve|ll|d))$")
_INSTITUTIONS = KINDS["organisation"] | KINDS["school"] | KINDS["street"]
_PLACES = KINDS["place"] - KINDS["not_only_place"]
_NEVER_IN_NAMES = FUNCTION_WORDS - {"us", "will"}
_STEMS = {"ca": "can", "wo": "will", "ai": "is"}


@dataclass(slots=True, eq=False)
class Word:
    """`text` is as written, at `start` to `end` in the episode. The parser sees `form`."""

    text: str
    form: str
    start: int
    end: int
    lower: str = ""
    is_name: bool = False
    is_restored: bool = False
    time: TimePhrase | None = None
    index: int = 0
    tag: str = ""
    dep: str = ""
    lemma: str = ""
    head: "Word | None" = field(default=None, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.lower = self.lower or self.form.lower()

    def below(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    @property
    def is_number(self) -> bool:
        return self.form == NUMBER_FORM

    @property
    def noun(self) -> str:
        """The word to look up in a list: the singular, or the last word of a name."""
        return self.lower.rpartition(" ")[2] if self.is_name else self.lemma or self.lower


def name_word(text: str, start: int, end: int) -> Word:
    name = text[start:end]
    return Word(name, NAME_FORM, start, end, name.lower(), is_name=True)


def tokenise(text: str, start: int, end: int, now: datetime) -> list[Word]:
    """The words of `text[start:end]`."""
    words: list[Word] = []
    position = start
    for phrase in find_phrases(text[start:end], now):
        first, last = start + phrase.span[0], start + phrase.span[1]
        words += _plain_words(text, position, first)
        words.append(Word(text[first:last], TIME_FORM, first, last, time=phrase))
        position = last
    return [*words, *_plain_words(text, position, end)]


def _plain_words(text: str, start: int, end: int) -> Iterator[Word]:
    for token in _TOKEN.finditer(text, start, end):
        written, (first, last) = token[0], token.span()
        if written[0] in '"“' and len(written) > 2:
            yield name_word(text, first + 1, last - 1)
        elif written.lstrip("$£€¥₹#+")[:1].isdigit():
            yield Word(written, NUMBER_FORM, first, last, written.lower())
        elif "@" in written[1:] or "://" in written:
            yield name_word(text, first, last)
        elif written in ("'s", "’s"):
            yield Word("'s", "'s", first, last)
        elif clitic := _CLITIC.search(written):
            stem, split = written[: clitic.start()], first + clitic.start()
            ending = clitic[0].lower().replace("’", "'")
            yield from _respelt(_STEMS.get(stem.lower(), stem), first, split)
            yield from _respelt(ending, split, last)
        else:
            yield from _respelt(written, first, last)


def _respelt(written: str, start: int, end: int) -> Iterator[Word]:
    is_letter_name = len(written) == 1 and written.isupper()
    spelling = None if is_letter_name else SPELLINGS.get(written.lower())
    for form in (spelling or written).split():
        yield Word(form, form, start, end)


def with_names_joined(words: list[Word], text: str) -> list[Word]:
    """Each run of capitalised words as one word: "Bank of New Ayr", "Pixel 9"."""
    joined: list[Word] = []
    index = 0
    while index < len(words):
        last = _end_of_name(words, index)
        last = _end_of_known_name(words, index) if last is None else last
        if last is None:
            joined.append(words[index])
        else:
            joined.append(name_word(text, words[index].start, words[last].end))
        index = (index if last is None else last) + 1
    return joined


def _end_of_known_name(words: list[Word], first: int) -> int | None:
    """A well-known place or first name needs no capitals."""
    name = words[first].lower
    found = first if name in _PLACES or name in FIRST_NAMES else None
    for last in range(first + 1, min(first + 3, len(words))):
        name += f" {words[last].lower}"
        found = last if name in _PLACES else found
    return found


def _end_of_name(words: list[Word], first: int) -> int | None:
    word = words[first]
    opens = first == 0 or (not words[first - 1].text[-1].isalnum() and words[first - 1].text != ",")
    is_title = word.lower in PEOPLE and (word.text.isupper() or _text_at(words, first + 1) == "of")
    is_title |= word.lower in KINDS["elder"] and not _text_at(words, first + 1).istitle()
    if not _is_capitalised(word) or is_title or (opens and _is_opener(word)):
        return None
    last = first
    while True:
        step = last + 1
        while _text_at(words, step) in GRAMMAR["name_links"] or (
            _text_at(words, step) == "the" and words[step - 1].text == "of"
        ):
            step += 1
        if _text_at(words, step) == "'s" and _text_at(words, step + 1).lower() in _INSTITUTIONS:
            step += 1
        if step >= len(words) or not _is_capitalised(words[step]):
            break
        is_post = words[step].lower in PEOPLE and words[step].text.isupper()
        if is_post or (words[last].lower in KINDS["role"] and words[last + 1].text == "of"):
            break
        last = step
    if _is_model_number(words, last + 1):
        last += 1
    is_alone = opens and last == first and word.text.istitle()
    return None if is_alone and (word.lower in KINDS["job"] or in_dictionary(word.lower)) else last


def _text_at(words: list[Word], index: int) -> str:
    return words[index].text if index < len(words) else ""


def _is_capitalised(word: Word) -> bool:
    if word.time or word.is_number or word.is_name or word.lower in _NEVER_IN_NAMES:
        return False
    if word.text.isupper() and word.lower in KINDS["status"]:
        return False
    is_code = word.text[0].isalpha() and any(letter.isdigit() for letter in word.text)
    return is_code or word.text != word.lower


def _is_opener(word: Word) -> bool:
    lower = word.lower
    is_participle = lower.endswith("ing") and in_dictionary(lower)
    listed = lower in GRAMMAR["openers"] or lower in PEOPLE or lower in FUNCTION_WORDS
    return listed or is_participle or is_past_form(lower)


def _is_model_number(words: list[Word], index: int) -> bool:
    if index >= len(words) or not words[index].is_number or words[index].text[0] in "$£€¥₹":
        return False
    following = _text_at(words, index + 1)
    counts = following.islower() and following.endswith("s") and following not in FUNCTION_WORDS
    return not counts or index == 1
