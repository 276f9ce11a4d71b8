"""The real command, with models that cost nothing: `python -m tests.service.with_fakes serve`."""

import sys

from graphengine import Memory
from graphengine.interfaces.cli import main, opening
from graphengine.retrieve.search import ranking
from tests.fakes import HashEmbedder, RuleExtractor


class Extractor(RuleExtractor):
    """Prints as it loads, as some libraries do. Fails on "unreadable", quoting the text."""

    def load(self):
        print("Loading the extractor")

    def extract(self, readings, ontology):
        for reading in readings:
            if "unreadable" in reading.episode.text:
                raise RuntimeError(reading.episode.text)
        return super().extract(readings, ontology)


class FakeMemory(Memory):
    def __init__(self, db, **options):
        super().__init__(db, **options | {"extractor": Extractor(), "embedder": HashEmbedder()})

    def ask(self, question, **options):
        if "unreadable" in question:
            raise RuntimeError(question)
        return super().ask(question, **options | {"reader": False})


if __name__ == "__main__":
    opening.Memory = FakeMemory
    ranking.relevance = lambda query, texts: [-len(text) / 100 for text in texts]
    sys.exit(main())
