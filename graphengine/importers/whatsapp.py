"""WhatsApp's "Export chat" text file, from Android or iOS."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graphengine.errors import InputError
from graphengine.importers.dates import DateReader
from graphengine.importers.entries import (
    ContentIds,
    Entry,
    Ignored,
    Item,
    Reading,
    Rejected,
    present,
)
from graphengine.importers.sources import SourceFile

_LRM = "\u200e"
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_DAY = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\.?"
_CLOCK = r"[^\d\]]{0,8}\d\d?[:.]\d\d(?:[:.]\d\d)?[^\d\]\-–—:]{0,16}?"
_IOS = re.compile(rf"\s*\[(?P<day>{_DAY})[,،]?\s(?P<clock>{_CLOCK})\]\s?")
_ANDROID = re.compile(rf"\s*(?P<day>{_DAY})[,،]?\s(?P<clock>{_CLOCK})\s[-–—](?:\s|$)")
_AUTHOR = re.compile(r"([^\n]{1,100}?):(?:\s|$)")
# Android's notices have no author, but a group's name or a link may put a colon in them.
_NOTICE = re.compile(
    r"[\"“„«][^\"”“»]*$|\b(?:changed (?:the|this|their|to)|created (?:the )?group)\b"
    r"|^Messages (?:and calls|to this)"
)
_STUB = re.compile(
    r"<(?:attached|Anhang|adjunto|pièce jointe|allegato|anexado|bijlage) ?: [^>]*>"
    r"|<[^<>]{0,30}(?:omitted|omis|omess[io]|omitido|ausgeschlossen|weggelaten|oculta)>"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
    r"|.{1,200}\.\w{2,5} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint"
    r"|file allegato|arquivo anexado|bestand bijgevoegd)\)"
    r"|(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd)\.?"
    r"|Missed (?:group )?(?:voice|video) call|Waiting for this message.*|null"
    r"|Messages and calls are end.to.end encrypted.*"
)
_EDITED = re.compile(
    r"<(?:This message was edited|Diese Nachricht wurde bearbeitet|Se editó este mensaje"
    r"|Ce message a été modifié|Mensagem editada|Questo messaggio è stato modificato"
    r"|Dit bericht is bewerkt)\.?>$"
)
_FILE_NAME = re.compile(
    r"(?:WhatsApp.Chat (?:with|mit|-) )?(.*?)(?: ?\(\d+\))?(?:\.zip|\.txt)?", re.I
)


class _Message(NamedTuple):
    line: int
    stamp: str
    lines: list[str]
    is_ios: bool


def looks_like_chat(head: str) -> bool:
    lines = [line for line in _MARKS.sub("", head).split("\n")[:500] if line.strip()]
    stamps = [_IOS.match(line) or _ANDROID.match(line) for line in lines]
    return any(stamps[:4]) and any(
        stamp and _AUTHOR.match(stamp.string, stamp.end()) for stamp in stamps
    )


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    dates = DateReader(reading)
    for message in _messages(file):
        dates.observe(message.stamp, message.line)
    dates.settle()
    title, ids = _title(PurePosixPath(file.key)), ContentIds("whatsapp")
    for message in _messages(file):
        if not message.stamp:
            cause = "This text is above the first message, so it has no time or author. Remove it."
            yield Rejected(message.line, cause)
            continue
        speaker, text = _said(message)
        if not speaker or not text:
            yield Ignored()
            continue
        try:
            at = dates.read(message.stamp)
        except InputError as error:
            yield Rejected(message.line, str(error))
            continue
        # Not the file's name: a later export of the same chat is often saved under another.
        fields = present(
            id=ids.next(at, speaker, text),
            text=text,
            at=at,
            speaker=speaker,
            thread=f"whatsapp:{title}",
            metadata=present(format="whatsapp", title=title),
        )
        yield Entry(message.line, fields)


def _messages(file: SourceFile) -> Iterator[_Message]:
    """A line with no stamp, or with one in the other phone's style, continues a message."""
    styles = [_IOS, _ANDROID]
    message, is_fenced = None, False
    for number, raw in file.lines():
        line = unicodedata.normalize("NFC", raw).rstrip().lstrip("\u200e\u200f")
        if stamp := next(filter(None, (style.match(line) for style in styles)), None):
            if message:
                yield message
            styles = [stamp.re]
            when = f"{stamp['day']} {stamp['clock']}"
            message = _Message(number, when, [line[stamp.end() :]], stamp.re is _IOS)
        elif line.startswith("```") and not (message and message.stamp):
            is_fenced = True
        elif message:
            message.lines.append(line)
        elif line:
            message = _Message(number, "", [line], is_ios=False)
    if message:
        # A chat that was copied from a page brings the page's code fence along.
        while is_fenced and message.lines[1:] and message.lines[-1] in ("", "```"):
            message.lines.pop()
        yield message


def _said(message: _Message) -> tuple[str, str]:
    """The author and their words. Either is empty in a notice, a deletion or a media stub."""
    first, *rest = message.lines
    author = _AUTHOR.match(first)
    if not author or (not message.is_ios and _NOTICE.search(author[1])):
        return "", ""
    first = first[author.end() :].strip()
    before, mark, after = first.rpartition(_LRM)
    if message.is_ios and first.startswith(_LRM) and not after.startswith(("POLL", "Location")):
        first = ""
    elif _STUB.fullmatch(after):
        first = "" if mark and after.startswith("document") else before
    text = _EDITED.sub("", _MARKS.sub("", "\n".join([first, *rest])).strip())
    return " ".join(_MARKS.sub("", author[1]).lstrip("~").split()), text.strip()


def _title(path: PurePosixPath) -> str:
    """iOS calls every export _chat.txt, and names the zip after the chat."""
    name = path.parent.name if path.stem.startswith("_chat") else path.name
    match = _FILE_NAME.fullmatch(name)
    return match[1] if match else name
