"""Tables and quotations: styled and wrapped at a terminal, one plain line a row in a pipe."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from graphengine.interfaces.cli.output import one_line, safe

if TYPE_CHECKING:
    from rich.console import Console

_NARROWEST_COLUMN, _WIDEST_PADDING = 8, 40
# rich takes about a millisecond a row, and nobody reads this many at a terminal.
_MOST_STYLED_ROWS = 2_000
# Ids and times are never wrapped, so that they can be copied.
_UNBROKEN = {"Id": "dim", "From": "cyan", "To": "cyan", "When": "cyan", "Learned": "cyan"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns that are empty in every row are left out."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    kept = [i for i in range(len(headings)) if any(row[i] for row in cells)]
    lines = [[row[i] for i in kept] for row in (headings, *cells)]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty() and len(cells) <= _MOST_STYLED_ROWS and _fits(lines[0], widths):
        _styled_table(lines[0], lines[1:])
        return
    for cells_of_line in lines:
        print("  ".join(map(str.ljust, cells_of_line, widths)).rstrip())


def line(text: str, style: str = "", indent: int = 0) -> None:
    """One paragraph. Stored text in it cannot start a line of its own, or set a style."""
    if not sys.stdout.isatty():
        print(" " * indent + one_line(text))
        return
    from rich.padding import Padding
    from rich.text import Text

    _console().print(Padding.indent(Text(one_line(text), style), indent))


def spans(*parts: tuple[str, str]) -> None:
    """One line of texts, each with its style, and with their spacing kept."""
    if not sys.stdout.isatty():
        print("".join(safe(text) for text, _ in parts).rstrip())
        return
    from rich.text import Text

    _console().print(Text.assemble(*((safe(text), style) for text, style in parts)))


def heading(text: str) -> None:
    print()
    line(text, "bold")


def quotation(origin: Iterable[str], text: str) -> None:
    """Someone's words, under where they are from."""
    line(" · ".join(filter(None, origin)), "dim")
    line(text, indent=2)


def fields(pairs: Iterable[tuple[str, object]]) -> None:
    """A name and a value on each line, leaving out the values that are not set."""
    shown = [(name, one_line(str(value))) for name, value in pairs if value not in (None, "")]
    width = max(len(name) for name, _ in shown)
    for name, value in shown:
        print(f"{name:<{width}}  {value}")


def _fits(headings: Sequence[str], widths: Sequence[int]) -> bool:
    """Whether each column would have room. In less, rich drops text."""
    needed = sum(
        2 + (width if name in _UNBROKEN else min(width, _NARROWEST_COLUMN))
        for name, width in zip(headings, widths, strict=True)
    )
    return needed <= _console().width


def _styled_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in headings:
        grid.add_column(name, style=_UNBROKEN.get(name), no_wrap=name in _UNBROKEN, overflow="fold")
    for row in rows:
        grid.add_row(*map(Text, row))
    _console().print(grid)


def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)
