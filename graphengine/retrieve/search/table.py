"""The candidates side by side, so that a signal can look at the turns around each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from graphengine.retrieve.search.legs import SITTING
from graphengine.retrieve.search.pool import Candidate
from graphengine.retrieve.search.traits import traits_of

Column = NDArray[np.float64]


class Table:
    """The candidates as columns. The extra last row stands for a neighbour that is not there."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = candidates
        self.texts = [one.text for one in candidates]
        size, index = len(candidates), {one: row for row, one in enumerate(candidates)}
        before = np.array(
            [index[one.before] if one.before else size for one in candidates] + [size]
        )
        after = np.array([index[one.after] if one.after else size for one in candidates] + [size])
        self._away = {-1: before, 1: after, -2: before[before], 2: after[after]}
        self._away[-3] = before[self._away[-2]]
        self.roles = np.array([one.episode.role for one in candidates])
        self._takes_over = np.array(
            [bool(c.before and c.before.episode.speaker != c.episode.speaker) for c in candidates],
            float,
        )
        self.traits = [traits_of(text) for text in self.texts]

    def at(self, places: int, values: Column) -> Column:
        """Each candidate's neighbour's values, or zeros."""
        padded = np.concatenate([values, np.zeros_like(values[:1])])
        taken: Column = padded.take(self._away[places][:-1], axis=0)
        return taken

    def around(self, values: Column) -> Column:
        best: Column = np.maximum.reduce([values, *(self.at(n, values) for n in self._away)])
        return best

    def replied_to(self, values: Column) -> Column:
        """The highest value in the other speaker's last turn, which may be several messages."""
        best, changes = self.at(-1, values), self._takes_over
        for places in (-2, -3):
            changes = changes + self.at(places + 1, self._takes_over)
            best = np.maximum(best, self.at(places, values) * (changes == 1))
        return best

    def in_sitting(self, values: Column) -> Column:
        """The highest of the values in each candidate's conversation."""
        episodes = [one.episode for one in self.candidates]
        keys = [(one.space, one.thread or "", one.at.timestamp()) for one in episodes]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        sitting = np.zeros(len(keys), int)
        for a, b in pairwise(order):
            apart = keys[a][:2] != keys[b][:2] or keys[b][2] - keys[a][2] > SITTING.total_seconds()
            sitting[b] = sitting[a] + apart
        best = np.zeros(len(keys))
        np.maximum.at(best, sitting, values)
        return best[sitting]
