"""CSV and its kin, with any usual separator, and with the header wherever it is."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from graphengine.errors import InputError
from graphengine.importers.columns import lacking, layout_of, no_layout
from graphengine.importers.entries import Item, Reading, Rejected
from graphengine.importers.rows import Row, read_rows
from graphengine.importers.sources import SourceFile
from graphengine.model.episodes import MAX_EPISODE_BYTES

_SEPARATORS = ",;\t|"
# In a table of one column, commas are only commas.
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN_LINES = 50
# What a spreadsheet, and our own export, put before text that looks like a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def find_header(lines: Iterable[tuple[int, str]], columns: Mapping[str, str]) -> Header:
    """Among the first lines, the one that names the most fields."""
    candidates = [
        Header(number, separator, _names(line, separator))
        for number, line in islice(lines, _HEADER_WITHIN_LINES)
        for separator in _SEPARATORS
        if line.strip() and len(line) < 100_000
    ]
    if not candidates:
        raise InputError("The file is empty. Export it again.")
    best = max(
        candidates, key=lambda one: (len(layout_of(one.names, columns) or ()), len(one.names))
    )
    if not layout_of(best.names, columns) or lacking(best.names, columns):
        raise InputError(no_layout(best.names, columns))
    return best if len(best.names) > 1 else best._replace(separator=_NO_SEPARATOR)


def read(file: SourceFile, reading: Reading) -> Iterator[Item]:
    # The module's own limit, 128 kB a cell, is below an episode's.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_EPISODE_BYTES))
    header = find_header(file.lines(), reading.columns)
    if header.line > 1:
        reading.note(f"The header of {file.name} is on line {header.line}.")
    return read_rows(lambda: _rows(file, header), reading)


def _names(line: str, separator: str) -> list[str]:
    """A repeated name is numbered, so that its cells are kept."""
    names: dict[str, None] = {}
    for index, cell in enumerate(_loose_cells(line, separator), 1):
        name = cell.strip() or _unnamed(index)
        names[f"{name}_{index}" if name in names else name] = None
    return list(names)


def _unnamed(index: int) -> str:
    return f"column_{index}"


def _rows(file: SourceFile, header: Header) -> Iterator[Row | Rejected]:
    names = header.names
    # A separator at the end of the header opens no column.
    while names[-1] == _unnamed(len(names)):
        names = names[:-1]
    for record in _records(islice(file.lines(), header.line, None), header):
        if isinstance(record, Rejected):
            yield record
            continue
        line, cells = record
        cells = [_FORMULA_GUARD.sub("", cell.strip()) for cell in cells]
        is_rule = header.separator == "|" and not "".join(cells).strip("-:")
        if not any(cells) or is_rule or cells == ["```"] or cells[: len(names)] == names:
            continue
        if any(cells[len(names) :]):
            cause = f"The row has {len(cells)} cells, but the header has {len(names)}."
            yield Rejected(line, f"{cause} Put quotes around text that holds {header.separator!r}.")
        else:
            yield line, dict(zip(names, [*cells, *[""] * len(names)], strict=False))


def _records(
    lines: Iterator[tuple[int, str]], header: Header
) -> Iterator[tuple[int, list[str]] | Rejected]:
    """A quote that is never closed costs its own row, not the rest of the file."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        reader = csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            (number, text), *swallowed = taken
            again.extendleft(reversed(swallowed))
            taken.clear()
            if "field limit" in str(error) and not swallowed:
                yield Rejected(number, "A cell is past the limit of 1 MiB. Split it up.")
            elif text.count('"') % 2:
                yield Rejected(number, 'A quote (") is not closed. Close it, or double it.')
            else:
                yield number, _with_stray_quotes(text, header)


def _with_stray_quotes(line: str, header: Header) -> list[str]:
    """Quotes that wrap only part of a cell are its own text, as tab-separated files have them."""
    cells = [cell.strip() for cell in line.split(header.separator)]
    if len(cells) != len(header.names):
        return _loose_cells(line, header.separator)
    return [cell[1:-1] if re.fullmatch('"[^"]*"', cell) else cell for cell in cells]


def _loose_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader(io.StringIO(line), delimiter=separator, skipinitialspace=True))
