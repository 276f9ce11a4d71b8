"""Text and Markdown files. Each is one episode, and an edited file is a new version of it."""

import re
import unicodedata
from collections.abc import Iterator

from graphengine.errors import InputError
from graphengine.importers.dates import DateReader
from graphengine.importers.entries import Entry, Ignored, Item, Reading, made_id, present
from graphengine.importers.sources import SourceFile
from graphengine.model.episodes import MAX_EPISODE_BYTES

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_PROPERTY = re.compile(r"^(\w+):[ \t]*(\S.*)$", re.MULTILINE)
_DAY_IN_NAME = re.compile(r"(?<!\d)\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)")


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    properties: dict[str, str] = {}
    at = None
    for index, (line, text) in enumerate(_parts(file)):
        if index == 0:
            front = _FRONT_MATTER.match(text[:10_000])
            pairs = _PROPERTY.findall(front[1]) if front else []
            properties = {key.lower(): value.strip().strip("\"'") for key, value in pairs}
            at = _stated_time(file, properties, reading)
        if not text.strip():
            yield Ignored()
            continue
        fields = present(
            id=made_id("document", file.path.name, index, text.strip()),
            text=text.strip(),
            at=at or file.modified,
            speaker=properties.get("author"),
            role="document",
            thread=f"document:{file.key}",
            source=f"{file.key}#{index + 1}" if index else file.key,
            metadata=present(format="text", file=file.path.name, title=properties.get("title")),
        )
        yield Entry(line, fields)


def _stated_time(file: SourceFile, properties: dict[str, str], reading: Reading) -> str | None:
    in_name = _DAY_IN_NAME.search(file.path.name)
    stated = (properties.get(key) for key in ("updated", "date", "created"))
    value = next(filter(None, stated), in_name[0] if in_name else None)
    dates = DateReader(reading)
    try:
        dates.observe(value, 1)
        dates.settle()
        return dates.read(value)
    except InputError as error:
        reading.note(f"{file.name} is dated by when it was last changed. {error}")
        return None


def _parts(file: SourceFile) -> Iterator[tuple[int, str]]:
    """The text in pieces that fit an episode, cut between paragraphs where it can be."""
    line, held = 1, ""
    with file.text() as stream:
        while held := unicodedata.normalize(
            "NFC", held + stream.read(MAX_EPISODE_BYTES + 1 - len(held))
        ):
            fitting = held.encode()[:MAX_EPISODE_BYTES].decode(errors="ignore")
            end = len(fitting)
            if end < len(held):
                cuts = (fitting.rfind(gap, end // 2) for gap in ("\n\n", "\n", " "))
                end = next((cut for cut in cuts if cut > 0), end)
            yield line, held[:end]
            line, held = line + held.count("\n", 0, end), held[end:]
