"""The explorer's two Bokeh plots, empty. The page's scripts fill their sources, found by name."""

from typing import Any

from bokeh.embed import json_item
from bokeh.models import (
    ColumnDataSource,
    DatetimeAxis,
    DatetimeTickFormatter,
    Glyph,
    GlyphRenderer,
    Grid,
    HoverTool,
    MultiLine,
    PanTool,
    Plot,
    Quad,
    Range1d,
    Scatter,
    TapTool,
    Text,
    VSpan,
    WheelZoomTool,
)

# The page measures labels in this font, and page/style.css leaves this room for the axis.
FONT = "Inter, system-ui, sans-serif"
_AXIS_HEIGHT = 28
_INK, _MUTED, _RULE = "#16202e", "#66748a", "#e6eaf0"


def plots() -> dict[str, Any]:
    """As Bokeh's JSON, by the id of the element that each goes in."""
    return {"timeline": json_item(_timeline()), "graph": json_item(_graph())}


def _timeline() -> Plot:
    plot = _plot("timeline", min_border_top=_AXIS_HEIGHT)
    axis = DatetimeAxis(
        formatter=DatetimeTickFormatter(days="%d %b %Y", months="%b %Y", hours="%d %b %H:%M"),
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
        major_label_standoff=7,
        major_label_text_font=FONT,
        major_label_text_font_size="11px",
        major_label_text_color=_MUTED,
    )
    plot.add_layout(axis, "above")
    plot.add_layout(Grid(axis=axis, dimension=0, grid_line_color=_RULE))
    bar = Quad(
        left="left",
        right="right",
        top="top",
        bottom="bottom",
        fill_color="fill",
        line_color="line",
        line_width="width",
        hatch_pattern="hatch",
        hatch_color="line",
        hatch_alpha=0.3,
        hatch_scale=8,
        border_radius=5,
    )
    bars = _draw(plot, "bars", bar)
    _draw(plot, "cursor", VSpan(x="x", line_color=_INK, line_width=1.5))
    _draw(plot, "barLabels", _label("12px", background_fill_color="ground", padding=(2, 1)))
    _add_tools(plot, "width", [bars])
    return plot


def _graph() -> Plot:
    plot = _plot("graph")
    lines = MultiLine(xs="xs", ys="ys", line_color="line", line_width="width", line_dash="dash")
    _draw(plot, "edges", lines)
    # A thin line is hard to point at, so an unseen, wide one lies over it.
    grips = _draw(plot, "grips", MultiLine(xs="xs", ys="ys", line_alpha=0, line_width=16))
    arrow = Scatter(marker="triangle", size=8, angle="angle", fill_color="line", line_color="line")
    _draw(plot, "arrows", arrow)
    _draw(plot, "edgeLabels", _label("10px", angle="angle", background_fill_color="white"))
    dot = Scatter(size="size", fill_color="fill", line_color="line", line_width=2)
    nodes = _draw(plot, "nodes", dot)
    _draw(plot, "nodeLabels", _label("12px", background_fill_color="#ffffffe0"))
    pill = _label("13px", background_fill_color=_INK, padding=(10, 6), border_radius=12)
    _draw(plot, "focusLabel", pill)
    _add_tools(plot, "both", [grips, nodes])
    return plot


def _plot(name: str, **options: Any) -> Plot:
    return Plot(
        name=name,
        x_range=Range1d(0, 1),
        y_range=Range1d(0, 1),
        sizing_mode="stretch_both",
        toolbar_location=None,
        title=None,
        min_border=0,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        **options,
    )


def _label(size: str, **options: Any) -> Text:
    # Unlike Bokeh's titles and tick labels, this glyph never reads "$$" as mathematics.
    style = {"padding": (3, 1), "border_radius": 3} | options
    return Text(
        text="text",
        text_color="ink",
        text_font={"value": FONT},
        text_font_size=size,
        text_align="center",
        text_baseline="middle",
        **style,
    )


def _draw(plot: Plot, name: str, glyph: Glyph) -> "GlyphRenderer[Any]":
    specs = (getattr(glyph, spec) for spec in glyph.dataspecs())
    columns = ["x", "y", *(spec for spec in specs if isinstance(spec, str))]
    source = ColumnDataSource({column: [] for column in columns}, name=name)
    return plot.add_glyph(source, glyph, selection_glyph=None, nonselection_glyph=None)


def _add_tools(plot: Plot, dimensions: Any, pickable: list[Any]) -> None:
    zoom = WheelZoomTool(dimensions=dimensions, modifiers={"ctrl": True})
    hover = HoverTool(renderers=pickable, tooltips="@tip", line_policy="interp")
    plot.add_tools(PanTool(dimensions=dimensions), zoom, hover, TapTool(renderers=pickable))
    plot.toolbar.active_scroll = zoom
