"""The explorer: one self-contained page, which a notebook shows in a frame."""

import json
import os
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from graphengine.errors import InputError, LimitError, needing_extra
from graphengine.exporters.files import opened
from graphengine.ingest.inputs import WAIT, When
from graphengine.interfaces.notebook.neighbourhood import neighbourhood
from graphengine.memory import Memory
from graphengine.retrieve.search.options import check_count

MOST_FACTS = 1_000
_SCRIPTS = ("history.js", "drawing.js", "timeline.js", "graph.js", "panels.js", "main.js")
_FRAME = 'style="width: 100%; height: 800px; border: 0"'


class Explorer:
    """What `explore` returns. `html` is the whole page, and `facts` counts the facts in it."""

    def __init__(self, html: str, facts: int) -> None:
        self.html, self.facts = html, facts

    def __repr__(self) -> str:
        return f"<Explorer of {self.facts} facts>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page as one file, which needs no network and no server."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"`save` takes a path, such as 'explorer.html', not {path!r:.60}.")
        with opened(path, marked=False) as out:
            out.write(self.html)

    def _repr_html_(self) -> str:
        # The sandbox keeps the page's scripts and styles apart from the notebook's.
        frame = f'title="graphengine explorer" sandbox="allow-scripts" {_FRAME}'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def explore(
    memory: Memory,
    entity: str | None = None,
    *,
    as_of: When | None = None,
    known_at: When | None = None,
    hops: int = 2,
    limit: int = 100,
    wait: float = WAIT,
) -> Explorer:
    """A timeline and a graph of at most `limit` facts within `hops` of the entity.

    With no entity it takes the whole graph if that fits, or else starts from a well-connected
    entity. `as_of` and `known_at` are where the sliders start: the page holds every moment.
    """
    if not isinstance(memory, Memory):
        raise InputError(
            f"`explore` takes a `Memory`, not {type(memory).__name__}. "
            "Open one on the same database: it works inside an event loop too."
        )
    check_count("hops", hops, 1)
    check_count("limit", limit, 1)
    if limit > MOST_FACTS:
        raise LimitError(
            f"The explorer draws at most {MOST_FACTS:,} facts. Lower `limit`, or export GraphML."
        )
    with needing_extra("jupyter"):
        from bokeh.resources import Resources

        from graphengine.interfaces.notebook.plots import FONT, plots
        from graphengine.interfaces.notebook.scene import scene

    asked = memory._session.view(memory.space, wait, as_of, known_at)
    # All is read at one system time, so that a write meanwhile tears nothing.
    view = replace(asked, known_at=asked.space.last_time())
    entity_id = None if entity is None else view.known_entity_id(entity)
    part = neighbourhood(view, entity_id, hops, limit)
    shown = scene(view, part, asked.known_at)
    html = Template(_asset("explorer.html")).substitute(
        font=FONT,
        style=_asset("style.css"),
        bokeh="\n".join(Resources("inline", components=["bokeh"], log_level="warn").js_raw),
        # With no "<" in it, no text can end the element that holds it.
        data=json.dumps({"scene": shown, "plots": plots()}).replace("<", "\\u003c"),
        script="\n".join(map(_asset, _SCRIPTS)),
    )
    return Explorer(html, len(shown["facts"]))


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")
