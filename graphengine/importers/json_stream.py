"""JSON of any size, one record at a time, with the line that each starts on."""

import json
import re
from collections.abc import Collection, Iterator
from typing import IO, Any

from graphengine.errors import InputError, LimitError
from graphengine.importers.entries import Rejected
from graphengine.importers.sources import MAX_RECORD_CHARS, SourceFile, record_too_long

MAX_JSON_DEPTH = 100

_BLOCK = 1 << 18
_SPACE = re.compile(r"\s*")
# Comments and code fences, which come along when JSON is copied from a page.
_ASIDES = ("//", "#", "```")
_DECODER = json.JSONDecoder(strict=False)
_WHOLE_LINE = re.compile(r"^\{.*\}[ \t,]*$", re.MULTILINE)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*+"?)|,(?=\s*[]}])')

Parsed = tuple[int, Any]


class JsonCursor:
    """Walks the outer arrays and objects of a document, and parses the values inside them whole."""

    def __init__(self, stream: IO[str]) -> None:
        self.line = 1
        self._stream = stream
        self._text = ""
        self._at = 0

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._advance(space.end() if space else self._at)
            if len(self._text) - self._at < 3 and self._fill():
                continue
            if not self._text.startswith(_ASIDES, self._at):
                return self._text[self._at : self._at + 1]
            end = self._text.find("\n", self._at)
            if end >= 0 or not self._fill():
                self._advance(end if end >= 0 else len(self._text))

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                if near_end and self._fill():
                    continue
                self._advance(error.pos)
                raise self._broken(error.msg) from None
            except RecursionError:
                raise _too_deep() from None
            except ValueError:
                raise self._broken("A number is too long") from None
            # A number at the end of the buffer may go on in the next block.
            if end < len(self._text) - 16 or not self._fill():
                self._advance(end)
                return _within_depth(value)

    def items(self) -> Iterator[int]:
        """The line of each element of the array here. The caller reads the element."""
        return self._members("[", "]")

    def fields(self) -> Iterator[str]:
        """Each key of the object here. The caller reads its value."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._broken("Expecting a key in double quotes")
            key = self.value()
            self._expect(":")
            yield key

    def _members(self, opening: str, closing: str) -> Iterator[int]:
        self._expect(opening)
        while self.peek() != closing:
            yield self.line
            if self.peek() != closing:
                self._expect(",")
        self._expect(closing)

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._broken(f"Expecting '{character}'")
        self._at += 1

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        held = len(self._text) - self._at
        if held >= MAX_RECORD_CHARS:
            raise record_too_long(self.line)
        more = self._stream.read(max(_BLOCK, held))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _broken(self, cause: str) -> InputError:
        return InputError(
            f"The JSON is broken or cut off at line {self.line} ({cause}), so nothing after that "
            "was read. Mend it or export it again, then import it again."
        )


def json_records(file: SourceFile, wrappers: Collection[str] = ()) -> Iterator[Parsed | Rejected]:
    """The elements of an array, the lines of JSON Lines, or a lone object.

    In an outer object, the arrays under the keys in `wrappers` take the object's place.
    """
    with file.text() as stream:
        head = stream.read(_BLOCK)
    if _is_json_lines(head, file.path.suffix.lower()):
        yield from _lines(file)
        return
    with file.text() as stream:
        cursor = JsonCursor(stream)
        while opening := cursor.peek():
            if opening == "[":
                yield from ((line, cursor.value()) for line in cursor.items())
            elif opening == "{" and wrappers:
                yield from _unwrapped(cursor, wrappers)
            else:
                yield cursor.line, cursor.value()


def _is_json_lines(head: str, suffix: str) -> bool:
    lines = (line.strip() for line in head.split("\n", 100)[:100])
    first = next((line for line in lines if line and not line.startswith(_ASIDES)), "")
    if first.startswith("[") or first == "{":
        return False
    return suffix in (".jsonl", ".ndjson") or len(_WHOLE_LINE.findall(head)) > 1


def _lines(file: SourceFile) -> Iterator[Parsed | Rejected]:
    for number, line in file.lines():
        text = line.strip().removesuffix(",")
        if not text or text.startswith(_ASIDES):
            continue
        try:
            yield number, _within_depth(_decode_line(text))
        except (RecursionError, LimitError):
            yield Rejected(number, str(_too_deep()))
        except ValueError as error:
            cause = (
                f"{error.msg}: column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else error
            )
            yield Rejected(number, f"The line is not JSON ({cause}). Put one object on each line.")


def _decode_line(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        return _DECODER.decode(_STRING_OR_LAST_COMMA.sub(lambda match: match[1] or " ", text))


def _unwrapped(cursor: JsonCursor, wrappers: Collection[str]) -> Iterator[Parsed]:
    start, rest, is_wrapper = cursor.line, {}, False
    for key in cursor.fields():
        if key.lower() in wrappers and cursor.peek() == "[":
            is_wrapper = True
            yield from ((line, cursor.value()) for line in cursor.items())
        else:
            rest[key] = cursor.value()
    if not is_wrapper:
        yield start, rest


def _within_depth(value: Any) -> Any:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return value
    raise _too_deep()


def _too_deep() -> LimitError:
    return LimitError(f"The JSON is nested past the limit of {MAX_JSON_DEPTH} levels. Flatten it.")
