"""The facts that hold at one moment, as CSV for a spreadsheet or GraphML for a graph tool."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from graphengine.model.facts import Fact
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter

_PAGE = 5_000
_TRIPLE = ("subject", "relation", "object")
_DETAILS = (
    "valid_at", "invalid_at", "valid_at_precision", "invalid_at_precision", "recorded_at",
    "author", "text", "episode_ids",
)  # fmt: skip
_FORMULA = re.compile(r"[\s\x00-\x1f]*[-=+@＝＋－＠]|[\t\r\n]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_csv(view: View, entity_id: str | None, out: IO[str]) -> int:
    # Every cell is quoted, or a spreadsheet that splits at semicolons could find a formula inside.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    fields = (*_TRIPLE, *_DETAILS, "subject_id", "object_id")
    csv.writer(out, lineterminator="\n").writerow([*fields, "fact_id"])
    count = 0
    for page in _pages(view, entity_id):
        for fact in page:
            cells = (_text(getattr(fact, field)) for field in (*fields, "id"))
            writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
        count += len(page)
    return count


def write_graphml(view: View, entity_id: str | None, out: IO[str]) -> int:
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, names in (("node", ("name", "type")), ("edge", ("relation", *_DETAILS))):
        for name in names:
            out.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="string"/>\n')
    out.write('<graph edgedefault="directed">\n')
    written: set[str] = set()
    count = 0
    for page in _pages(view, entity_id):
        sides = {fact.subject_id: fact.subject for fact in page}
        sides |= {fact.object_id: fact.object for fact in page}
        types = {entity.id: entity.type for entity in view.entities(sides.keys() - written)}
        for node in sorted(sides.keys() - written):
            data = _data([("name", sides[node]), ("type", types.get(node))])
            out.write(f"<node id={quoteattr(node)}>{data}</node>\n")
        written.update(sides)
        for fact in page:
            ends = f"source={quoteattr(fact.subject_id)} target={quoteattr(fact.object_id)}"
            data = _data((name, getattr(fact, name)) for name in ("relation", *_DETAILS))
            out.write(f"<edge id={quoteattr(fact.id)} {ends}>{data}</edge>\n")
        count += len(page)
    out.write("</graph>\n</graphml>\n")
    return count


def _pages(view: View, entity_id: str | None) -> Iterator[list[Fact]]:
    """All at one system time, so that a write between two pages shifts nothing."""
    known_at = min(filter(None, (view.known_at, view.space.last_time())), default=None)
    entity_ids = [entity_id] if entity_id else None
    where = FactFilter(entity_ids=entity_ids, valid=view.valid, known_at=known_at)
    offset = 0
    while page := view.space.facts(where, limit=_PAGE, offset=offset):
        yield page
        offset += len(page)


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return " ".join(value) if isinstance(value, tuple) else str(value or "")


def _data(values: Iterable[tuple[str, object]]) -> str:
    texts = ((key, _NOT_XML.sub("\ufffd", _text(value))) for key, value in values if value)
    return "".join(f'<data key="{key}">{escape(text)}</data>' for key, text in texts)
