"""Mail: an mbox file, or one message in an .eml file."""

import codecs
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from functools import partial

from graphengine.importers.decoding import decode_loosely
from graphengine.importers.entries import Entry, Ignored, Item, Reading, Rejected, made_id, present
from graphengine.importers.mail_text import html_text, own_words, unflowed
from graphengine.importers.sources import MAX_RECORD_CHARS, SourceFile, record_too_long

_SEPARATOR = re.compile(rb"From \S+ +(\w{3},? .{0,12}\d\d:\d\d.{0,30}?)\s*$|From -?\s*$")
_ESCAPED = re.compile(rb">+From ")
_HEADER = re.compile(r"^(from|date|subject|to|message-id|received|mime-version):", re.I | re.M)
_FORWARD = re.compile(r"(?:fwd?|wg|tr|rv|enc)\s*:", re.I)
_REPLY = re.compile(r"(?:re|aw|sv|antw)\s*:", re.I)
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_LONGEST_HEADER, _DEEPEST_PART = 20_000, 20


def looks_like_mail(head: str) -> bool:
    if _SEPARATOR.match(head.lstrip().partition("\n")[0].encode("utf-8", "replace")):
        return True
    found = {name.lower() for name in _HEADER.findall(head.partition("\n\n")[0])}
    return "from" in found and bool(found & {"message-id", "received", "mime-version"})


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    for line, delivered, data in _raw_messages(file):
        try:
            yield _entry(line, message_from_bytes(data), delivered)
        except (MessageError, RecursionError, ValueError) as error:
            yield Rejected(line, f"The mail is malformed ({error}). Save it again.")


def _raw_messages(file: SourceFile) -> Iterator[tuple[int, str, bytes]]:
    """Each message's first line number, the time on its separator line, and its bytes."""
    start, delivered, data, is_mbox = 1, "", bytearray(), False
    with file.binary() as stream:
        # Latin-1 keeps every byte as it is, and reading as text finds every kind of line end.
        lines = io.TextIOWrapper(stream, "latin-1", newline=None)
        for number, text in enumerate(iter(partial(lines.readline, MAX_RECORD_CHARS), ""), 1):
            line = text.encode("latin-1")
            if not data:
                line = line.removeprefix(codecs.BOM_UTF8).lstrip()
            if (is_mbox or not data) and (separator := _SEPARATOR.match(line)):
                if data:
                    yield start, delivered, bytes(data)
                start, delivered = number, decode_loosely(separator[1] or b"")
                data, is_mbox = bytearray(), True
            else:
                data += line[1:] if is_mbox and _ESCAPED.match(line) else line
            if len(data) >= MAX_RECORD_CHARS:
                raise record_too_long(start)
    if data:
        yield start, delivered, bytes(data)


def _entry(line: int, message: Message, delivered: str) -> Item:
    senders = _addresses(message, "from")
    if not senders:
        return Rejected(line, "The mail has no From header, so its author is unknown. Add one.")
    if not (at := _time(_raw_header(message, "date")) or _time(delivered)):
        return Rejected(line, "The mail has no usable Date header. Add one.")
    subject = _decoded(_raw_header(message, "subject"))
    is_forward = bool(_FORWARD.match(subject))
    text = own_words(_body(message), is_forward=is_forward)
    if not text and (is_forward or not subject or _REPLY.match(subject)):
        return Ignored()
    name, address = senders[0]
    headers = ("references", "in-reply-to", "message-id")
    chain = _MESSAGE_ID.findall(" ".join(_raw_header(message, header) for header in headers))
    own_id = _raw_header(message, "message-id").strip("<> ")
    fields = present(
        id=made_id("mail", own_id, address, at.timestamp(), text or subject),
        text=text or subject,
        at=at,
        speaker=name or address,
        speaker_id=address,
        thread=f"mail:{chain[0] if chain else own_id or subject}",
        metadata=present(
            format="mail",
            subject=subject,
            message_id=own_id,
            to=[address or name for name, address in _addresses(message, "to")],
            cc=[address or name for name, address in _addresses(message, "cc")],
            labels=re.findall("[^,]+", _decoded(_raw_header(message, "x-gmail-labels"))),
        ),
    )
    return Entry(line, fields)


def _raw_header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    data = value[:_LONGEST_HEADER].encode("ascii", "surrogateescape")
    return " ".join(decode_loosely(data).split())


def _decoded(header: str) -> str:
    """With its encoded words read. One that is malformed stays as it is."""

    def word(match: re.Match[str]) -> str:
        try:
            parts = decode_header(match[0])
        except (MessageError, ValueError):
            return match[0]
        return "".join(_text(p, charset) if isinstance(p, bytes) else p for p, charset in parts)

    return re.sub(r"=\?[\w*-]+\?[bBqQ]\?[^?]*\?=(?: =\?[\w*-]+\?[bBqQ]\?[^?]*\?=)*", word, header)


def _addresses(message: Message, name: str) -> list[tuple[str, str]]:
    header = _raw_header(message, name)
    # An unquoted "Surname, Given <address>" is one person, though the standard says two.
    one = re.fullmatch(r"([^<>@\"]*)<([^<>]+)>", header)
    pairs = [(one[1], one[2])] if one else getaddresses([header])
    if header and not any("@" in address for _, address in pairs):
        return [(_decoded(header), "")]
    return [(_decoded(who).strip(), address.lower()) for who, address in pairs if "@" in address]


def _time(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _body(part: Message, depth: int = 0) -> str:
    """The text of the message itself: one of its alternatives, and none of its attachments."""
    if depth > _DEEPEST_PART:
        raise ValueError(f"its parts are nested past the limit of {_DEEPEST_PART} levels")
    if depth and part.get_content_disposition() == "attachment":
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, (_body(child, depth + 1) for child in children)))
        children.sort(key=lambda child: child.get_content_type() != "text/plain")
        return next(filter(None, (_body(child, depth + 1) for child in children)), "")
    data = part.get_payload(decode=True)
    if part.get_content_type() not in ("text/plain", "text/html") or not isinstance(data, bytes):
        return ""
    text = re.sub(r"\r\n?", "\n", _text(data, part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return html_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text.strip()


def _text(data: bytes, charset: str | None) -> str:
    """Mail that says Latin-1 or ASCII is often Windows-1252 or UTF-8."""
    try:
        if charset and codecs.lookup(charset).name not in ("ascii", "iso8859-1", "utf-8"):
            return data.decode(charset, "replace")
    except (LookupError, ValueError):
        pass
    return decode_loosely(data)
