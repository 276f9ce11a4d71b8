"""The pieces of a result's HTML. All text is escaped here, and the notebook's theme styles it."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

from graphengine.interfaces.wording import excerpt

MOST_ROWS = 50
_LEFT = 'style="text-align: left; vertical-align: top"'


def section(*parts: str) -> str:
    # The classes stop MathJax 2 and 3 from reading "$5 or $6" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def heading(text: str) -> str:
    return f"<p><strong>{_escaped(text)}</strong></p>"


def paragraph(text: str) -> str:
    return f"<p>{_escaped(text)}</p>"


def verbatim(text: str) -> str:
    return f'<pre style="white-space: pre-wrap">{_escaped(text)}</pre>'


def table(headers: Iterable[str], rows: Iterable[Sequence[object]], count: int) -> str:
    """The first of `count` rows."""
    head = "".join(_cell("th", header) for header in headers)
    lines = ("".join(_cell("td", value) for value in row) for row in islice(rows, MOST_ROWS))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    rest = paragraph(f"The first {MOST_ROWS} of {count:,} rows.") if count > MOST_ROWS else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def fields(values: dict[str, object]) -> str:
    """Names beside their values, less those that are empty."""
    rows = (
        f"<tr>{_cell('th', name)}{_cell('td', value)}</tr>"
        for name, value in values.items()
        if value not in (None, "")
    )
    return f"<table><tbody>{''.join(rows)}</tbody></table>"


def _cell(tag: str, value: object) -> str:
    return f"<{tag} {_LEFT}>{_escaped(excerpt('' if value is None else str(value)))}</{tag}>"


def _escaped(text: str) -> str:
    # A lone surrogate could not be sent to the browser.
    return escape(text.encode("utf-8", "backslashreplace").decode())
