"""Stand-ins for the two models while a large store is filled. Each turn is read only once."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from graphengine import Ontology, Period, Reading, Statement
from graphengine.language.embedding import DEFAULT_MODEL, default_embedder
from graphengine.language.extraction import ParseExtractor

# A repeat has a cosine of about 0.9 to its original, so no two vectors are alike.
_NOISE = 0.025


class ReplayEmbedder:
    name = DEFAULT_MODEL

    def __init__(self) -> None:
        self._known: dict[str, np.ndarray] = {}
        self._dice = np.random.default_rng(0)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        is_repeat = np.array([text in self._known for text in texts])
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known |= zip(new, default_embedder().embed(new), strict=True)
        vectors = np.array([self._known[text] for text in texts])
        return vectors + self._dice.normal(0, _NOISE, vectors.shape) * is_repeat[:, None]


class ReplayExtractor:
    """A repeat says what its original said, with the dates moved by as many days as it is."""

    def __init__(self) -> None:
        self._extractor = ParseExtractor()
        self.name, self.load = self._extractor.name, self._extractor.load
        self._known: dict[tuple[str, str], tuple[datetime, list[Statement]]] = {}

    def extract(self, readings: Sequence[Reading], ontology: Ontology) -> list[list[Statement]]:
        keys = [(one.episode.speaker, one.episode.text) for one in readings]
        new = {key: one for key, one in zip(keys, readings, strict=True) if key not in self._known}
        found = self._extractor.extract([*new.values()], ontology) if new else []
        for (key, reading), statements in zip(new.items(), found, strict=True):
            self._known[key] = reading.episode.at, statements
        return [
            [_moved(one, timedelta(days=(reading.episode.at - at).days)) for one in statements]
            for key, reading in zip(keys, readings, strict=True)
            for at, statements in [self._known[key]]
        ]


def _moved(statement: Statement, by: timedelta) -> Statement:
    def later(unit: Period | None) -> Period | None:
        return unit and unit.model_copy(update={"start": unit.start + by, "end": unit.end + by})

    dates = {"start": later(statement.start), "end": later(statement.end)}
    return statement.model_copy(update={**dates, "relies_on": ()})
