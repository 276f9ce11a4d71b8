"""A space written out: a lossless archive, the graph at a moment, or one person's data."""

from graphengine.exporters.files import export

__all__ = ["export"]
