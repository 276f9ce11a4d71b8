"""Which encoding a file was saved in."""

import codecs
import io
import re
from typing import IO

from graphengine.errors import InputError

WINDOWS_1252 = "cp1252"
# UTF-8 with stray Windows-1252 bytes, as when rows are appended on another system.
MIXED = "utf-8 and cp1252"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BLOCK = 1 << 20
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1a]")


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(WINDOWS_1252, "replace"), error.end


codecs.register_error("graphengine.cp1252", _read_as_windows_1252)


def decoded(stream: IO[bytes], encoding: str) -> IO[str]:
    if encoding == MIXED:
        return io.TextIOWrapper(stream, "utf-8", "graphengine.cp1252")
    return io.TextIOWrapper(stream, encoding)


def decode_loosely(data: bytes) -> str:
    """UTF-8 where the bytes allow it, and Windows-1252 where they do not."""
    return data.decode("utf-8", "graphengine.cp1252")


def check_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise InputError(f"{name!r} is not an encoding. Give a name such as cp1251.") from None
    return codecs.lookup(name).name


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by the byte-order mark or by where the zero bytes fall."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    even, odd = head[:4096:2].count(0), head[1:4096:2].count(0)
    if max(even, odd) > min(len(head), 4096) / 8 and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_binary(head: bytes) -> bool:
    if wide_encoding(head):
        return False
    return head.startswith(b"%PDF") or len(_CONTROLS.findall(head)) > max(8, len(head) // 50)


def detect_encoding(stream: IO[bytes]) -> str:
    """Reads the whole stream, since the only accent may be in the last row."""
    block = stream.read(_BLOCK)
    if wide := wide_encoding(block):
        return wide
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    strays = in_long_runs = 0
    has_utf8 = False
    while True:
        text = decoder.decode(block, final=not block)
        if not text.isascii():
            runs = [len(run) for run in _STRAY_BYTES.findall(text)]
            strays += sum(runs)
            in_long_runs += sum(length for length in runs if length > 2)
            has_utf8 = has_utf8 or bool(_DECODED.search(text))
        if not block:
            break
        block = stream.read(_BLOCK)
    # Western accents stand alone or in pairs. Whole words of high bytes are another script.
    if in_long_runs * 3 > strays:
        raise InputError(
            "The file is not UTF-8, UTF-16 or Windows-1252 text. "
            "Name its encoding, as in --encoding cp1251 or --encoding shift_jis."
        )
    return "utf-8" if not strays else MIXED if has_utf8 else WINDOWS_1252
