"""An extractor and an embedder that need no model, for tests of everything around them."""

import re
import zlib
from datetime import UTC, datetime, timedelta
from typing import get_args

import numpy as np

from graphengine.model.claims import ClaimKind, Mention, Statement
from graphengine.model.periods import Period


def unit(text):
    """The year, month, day or instant that an ISO date names, in UTC."""
    if "T" in text:
        return Period.instant(datetime.fromisoformat(text))
    start = datetime.fromisoformat((text + "-01-01")[:10]).replace(tzinfo=UTC)
    if len(text) == 10:
        return Period(start=start, end=start + timedelta(days=1), precision="day")
    precision, length = ("year", 366) if len(text) == 4 else ("month", 31)
    end = (start + timedelta(days=length)).replace(day=1)
    return Period(start=start, end=end, precision=precision)


class RuleExtractor:
    """Reads each line of the form `KIND SUBJECT RELATION OBJECT [from DATE] [until DATE] [FLAG]`.

    For example, "starts Ada lives_in Oslo from 2020-03". A side of `?` is left out, and a subject
    of `they` is the last one named before in the thread. The flags are `only` and `also` (for
    `exclusive`) and `sorry` (a correction). Other lines say nothing.
    """

    name = "rules/1"
    _LINE = re.compile(
        rf"^({'|'.join(get_args(ClaimKind))}) (\S+) (\S+) (\S+)"
        r"(?: from (\S+))?(?: until (\S+))?(?: (only|also|sorry))?$",
        re.MULTILINE,
    )

    def extract(self, readings, ontology):
        return [list(self._statements(reading)) for reading in readings]

    def _statements(self, reading):
        for line in self._LINE.finditer(reading.episode.text):
            kind, subject, relation, object, start, end, flag = line.groups()
            relies_on = ()
            if subject == "they":
                named = [
                    (earlier[2], (episode.id,))
                    for episode in reading.before
                    for earlier in self._LINE.finditer(episode.text)
                    if earlier[2] not in ("they", "?")
                ]
                if not named:
                    continue
                subject, relies_on = named[-1]
            yield Statement(
                subject=None if subject == "?" else Mention(name=subject),
                relation=relation,
                object=None if object == "?" else Mention(name=object),
                kind=kind,
                start=start and unit(start),
                end=end and unit(end),
                exclusive={"only": True, "also": False}.get(flag),
                corrects=flag == "sorry",
                span=line.span(),
                relies_on=relies_on,
            )


class HashEmbedder:
    """A bag of hashed words: texts are near when they share words."""

    def __init__(self, dimensions=32):
        self.name = f"hash/{dimensions}"
        self._dimensions = dimensions

    def embed(self, texts):
        vectors = np.full((len(texts), self._dimensions), 0.01, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[zlib.crc32(word.encode()) % self._dimensions] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
