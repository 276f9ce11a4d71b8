"""The formats, and how a file's is worked out."""

import re
from collections.abc import Callable, Iterator, Mapping

from graphengine.errors import InputError
from graphengine.importers import (
    chatgpt,
    claude,
    delimited,
    documents,
    json_rows,
    mail,
    slack,
    telegram,
    whatsapp,
)
from graphengine.importers.columns import layout_of
from graphengine.importers.decoding import decode_loosely, is_binary, wide_encoding
from graphengine.importers.entries import Item, Reading
from graphengine.importers.sources import SourceFile

ARCHIVE = "archive"
READERS: dict[str, Callable[[SourceFile, Reading], Iterator[Item]]] = {
    "chatgpt": chatgpt.read,
    "claude": claude.read,
    "slack": slack.read,
    "whatsapp": whatsapp.read,
    "telegram": telegram.read,
    "mail": mail.read,
    "text": documents.read,
    "csv": delimited.read,
    "json": json_rows.read,
}
_BY_SUFFIX = {"csv": "csv", "tsv": "csv", "tab": "csv", "mbox": "mail", "eml": "mail"}
_BY_SUFFIX |= {"json": "json", "jsonl": "json", "ndjson": "json"}
_BY_SUFFIX |= {"md": "text", "markdown": "text", "txt": "text", "text": "text"}
# Quotes inside JSON strings are escaped, so these match only real keys.
_JSON_SIGNS = {
    ARCHIVE: r'\A\s*\{\s*"graphengine"\s*:',
    "chatgpt": r'"current_node"\s*:|"mapping"\s*:\s*\{\s*"[^"]{0,80}"\s*:\s*\{\s*"'
    r'(?:id|message|parent|children)"',
    "claude": r'"chat_messages"\s*:',
    "telegram": r'"(?:date_unixtime|text_entities|personal_information)"\s*:|"chats"\s*:\s*\{'
    r'|"type"\s*:\s*"(?:personal_chat|saved_messages|(?:private|public)_(?:super)?group)"',
    "slack": r'"ts"\s*:\s*"\d{9,10}\.\d{6}"',
}
_CHAT_EXPORTS = ("chatgpt", "claude", "slack", "telegram")
_HEAD_BYTES = 1 << 17


def check_format(name: str) -> str:
    known = _BY_SUFFIX.get(name.lower(), name.lower())
    if known not in READERS and known != ARCHIVE:
        raise InputError(f"{name!r} is not a format. Use one of: {', '.join(READERS)}, {ARCHIVE}.")
    return known


def format_of_file(file: SourceFile, columns: Mapping[str, str]) -> str:
    """The format of a file that was named on its own, whatever its name ends in."""
    with file.binary() as stream:
        data = stream.read(_HEAD_BYTES)
    if is_binary(data):
        raise InputError(
            "This is not a text file. Save a spreadsheet as CSV, and a PDF or Word file as text."
        )
    wide = wide_encoding(data)
    head = (data.decode(wide, "replace") if wide else decode_loosely(data)).lstrip("\ufeff")
    head = re.sub(r"\r\n?", "\n", head)
    if not head.strip():
        raise InputError("The file is empty. Export it again.")
    if re.match(r"\s*<(?:!doctype html|html|\?xml)", head, re.IGNORECASE):
        raise InputError("HTML and XML cannot be imported. Export it as JSON, CSV or text.")
    suffix = _suffix(file)
    named = _BY_SUFFIX.get(suffix)
    if named == "json" or (suffix not in ("md", "markdown") and _opens_as_json(head)):
        return next((name for name, sign in _JSON_SIGNS.items() if re.search(sign, head)), "json")
    if named in ("csv", "mail") or suffix in ("md", "markdown"):
        return named or "text"
    if whatsapp.looks_like_chat(head):
        return "whatsapp"
    if mail.looks_like_mail(head):
        return "mail"
    return "csv" if _opens_as_table(head, columns) else "text"


def formats_in_folder(
    files: list[SourceFile], chosen: str | None, columns: Mapping[str, str]
) -> list[str | InputError | None]:
    """For each file: its format, why it has none, or `None` if it is not meant to be read."""
    found: list[str | InputError | None] = []
    for file in files:
        try:
            is_known = file.size and (_suffix(file) in _BY_SUFFIX or file.path.name == "mbox")
            found.append(format_of_file(file, columns) if is_known else None)
        except InputError as error:
            found.append(error)
    # The other files in an export are its settings and uploads, and hold no conversations.
    roots = {
        file.path.parent.parent if name == "slack" else file.path.parent
        for file, name in zip(files, found, strict=True)
        if name in _CHAT_EXPORTS and _has_its_exported_name(file)
    }
    for index, (file, name) in enumerate(zip(files, found, strict=True)):
        if name == "json" and roots.intersection(file.path.parents[:2]) and _is_sidecar(file):
            found[index] = None
        elif chosen and isinstance(name, str) and name != chosen:
            found[index] = chosen if _BY_SUFFIX.get(_suffix(file)) == _family(chosen) else None
    return found


def _family(name: str) -> str:
    return "json" if name in _CHAT_EXPORTS else "text" if name == "whatsapp" else name


def _has_its_exported_name(file: SourceFile) -> bool:
    return bool(re.match(r"conversations|result|\d{4}-\d\d-\d\d", file.path.name))


def _is_sidecar(file: SourceFile) -> bool:
    """JSON in an export is the export's own, unless it plainly is a table of ours."""
    if _suffix(file) != "json":
        return False
    with file.binary() as stream:
        head = stream.read(_HEAD_BYTES)
    return not re.search(rb'"(?:speaker|relation|predicate)"\s*:', head)


def _suffix(file: SourceFile) -> str:
    return file.path.suffix.lower().removeprefix(".")


def _opens_as_json(head: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]{0,200}"\s*:', head))


def _opens_as_table(head: str, columns: Mapping[str, str]) -> bool:
    """Prose may say "text, date" too, so the next line must have as many cells."""
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()]
    try:
        header = delimited.find_header(enumerate(lines[:4], 1), columns)
    except InputError:
        return False
    following = "".join(lines[header.line : header.line + 1])
    fields = len(layout_of(header.names, columns) or ())
    return fields > 1 and following.count(header.separator) >= len(header.names) - 1
