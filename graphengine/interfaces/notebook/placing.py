"""Where each entity stands in the explorer's graph. It stays there as the sliders move."""

from collections.abc import Iterable

import networkx
import numpy as np

# Kamada and Kawai's layout is the tidier, but its time grows with the square of the size.
_MOST_FOR_DISTANCES = 150


def positions(edges: Iterable[tuple[str, str]]) -> dict[str, list[float]]:
    """Points in the unit square, the same on every run."""
    graph = networkx.Graph(sorted(edges))
    if not graph:
        return {}
    if len(graph) <= _MOST_FOR_DISTANCES:
        hops = dict(networkx.shortest_path_length(graph))
        apart = 1 + max(max(row.values()) for row in hops.values())
        distances = {a: {b: hops[a].get(b, apart) for b in graph} for a in graph}
        start = networkx.spring_layout(graph, seed=0)
        layout = networkx.kamada_kawai_layout(graph, distances, start)
    else:
        layout = networkx.spring_layout(graph, seed=0)
    points = np.array(list(layout.values()))
    # The longest extent lies across the panel, which is wider than tall.
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    points = points / np.maximum(np.ptp(points, axis=0), 1e-3) + 0.5
    return dict(zip(layout, points.round(4).tolist(), strict=True))
