"""The sender's own words in a mail's body: not what it quotes."""

import re
from html.parser import HTMLParser

_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti"
    r"|napisał|napsal|написал|пишет)|写道|작성",
    re.I,
)
_OPENING = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den|W dniu|Dne|At) .*\d")
_DATED = re.compile(r"\d\d:\d\d|\b\d{4}\b|\S@\S")
_ORIGINAL = re.compile(
    r"[-_]{2,} ?(?:original message|reply message|ursprüngliche nachricht|message d.origine"
    r"|mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht)",
    re.I,
)
_FORWARDED = re.compile(
    r"-{2,} ?(?:forwarded|weitergeleitete|message transféré)|begin forward", re.I
)
_FROM = re.compile(r"\*?(?:from|von|de|da|van|från|fra|od|от) ?:", re.I)
_SENT = re.compile(
    r"\*?(?:sent|date|gesendet|datum|envoyé|enviad[oa](?: el| em)?|fecha|inviato|data|verzonden"
    r"|skickat|sendt|отправлено) ?:",
    re.I,
)
_BLOCKS = frozenset(["p", "div", "br", "li", "tr", "hr", "h1", "h2", "h3", "h4", "table", "pre"])
_UNSEEN = frozenset(["script", "style", "title"])


def own_words(body: str, *, is_forward: bool) -> str:
    """Without quoted replies. A forwarded mail stays, under the header that says whose it is."""
    lines = [line.rstrip() for line in body.split("\n")]
    kept: list[str] = []
    is_quoting = False
    for index, line in enumerate(lines):
        text = line.strip()
        if _FORWARDED.match(text) or _starts_older_mail(lines, index):
            if is_forward or _FORWARDED.match(text):
                kept += lines[index:]
            break
        if text.startswith(">"):
            if not is_quoting:
                _drop_attribution(kept)
            is_quoting = True
        elif _is_attribution(text) and _OPENING.match(text) and not _quote_follows(lines, index):
            break
        else:
            kept.append(line)
            is_quoting = is_quoting and not text
    while kept and not kept[-1].strip("_- "):
        kept.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _starts_older_mail(lines: list[str], index: int) -> bool:
    """Outlook marks nothing as quoted: the older mail follows its own header."""
    line = lines[index].strip()
    if not _FROM.match(line):
        return bool(_ORIGINAL.match(line))
    following = [text.strip() for text in lines[index + 1 : index + 9] if text.strip()]
    return any(map(_SENT.match, following[:3]))


def _quote_follows(lines: list[str], index: int) -> bool:
    following = (line.strip() for line in lines[index + 1 : index + 9] if line.strip())
    return next(following, "").startswith(">")


def _is_attribution(text: str) -> bool:
    return len(text) < 400 and text.endswith((":", "：")) and bool(_WROTE.search(text))


def _drop_attribution(kept: list[str]) -> None:
    """Remove the "On …, someone wrote:" above a quote, in any language and however it wraps."""
    while kept and not kept[-1]:
        kept.pop()
    if not kept or not kept[-1].endswith((":", "：")):
        return
    for length in (1, 2, 3):
        tail = kept[-length:]
        if all(tail) and _OPENING.match(tail[0].strip()) and _DATED.search(" ".join(tail)[:400]):
            del kept[-length:]
            return
    last = kept[-1][-400:]
    if _WROTE.search(last) or re.search(r"\S@\S", last):
        kept.pop()
        if kept and kept[-1].endswith(("<", ">")):
            kept.pop()


def unflowed(text: str, *, delete_space: bool) -> str:
    """Join the lines that format=flowed wrapped."""
    pieces = []
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ">"], strict=True):
        is_soft = line.endswith(" ") and line != "-- " and ">" not in (line[:1], following[:1])
        line = line.removeprefix(" ")
        pieces.append(line + "\n" if not is_soft else line[:-1] if delete_space else line)
    return "".join(pieces)


def html_text(html: str) -> str:
    """Plain text, with block quotes marked by ">" as plain mail marks them."""
    parser = _TextParser()
    parser.feed(re.sub(r"<!\[[^<>]*>", "", html))
    parser.close()
    parser.end_line()
    return "\n".join(parser.lines).strip()


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._quotes = 0
        self._is_unseen = False

    def end_line(self, *, even_if_empty: bool = False) -> None:
        text = " ".join("".join(self._pieces).split())
        if text or even_if_empty:
            self.lines.append(f"> {text}" if self._quotes else text)
        self._pieces = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS or tag == "blockquote":
            self.end_line(even_if_empty=tag == "br")
        self._quotes += tag == "blockquote"
        self._is_unseen = tag in _UNSEEN
        if tag in ("td", "th"):
            self._pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag != "br" and (tag in _BLOCKS or tag == "blockquote"):
            self.end_line()
        self._quotes = max(0, self._quotes - (tag == "blockquote"))
        self._is_unseen = False

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            self._pieces.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # The base class fails an assertion on a malformed "<![".
        return i + len("<![")
