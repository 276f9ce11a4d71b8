"""A scripted reader, to test what is done with its marks whatever the weights."""

import re
import sys
from types import SimpleNamespace

import pytest

from graphengine import Memory
from graphengine.language import reader
from graphengine.language.reader.marks import Mark, Marking
from tests.fakes import HashEmbedder, RuleExtractor

# As in training/FORMAT.md, without the track's letter: [Porto|+ last week].
MARK = re.compile(r"\[([^|\]]+)\|(.)(?: ([^\]]+))?\]")


class Script:
    def __init__(self, memory):
        self.memory, self.coexists, self.confidence, self._marks = memory, 0.0, 0.9, []

    def tell(self, marked, at, **arguments):
        text = MARK.sub(r"\1", marked)
        for match in MARK.finditer(marked):
            start = len(MARK.sub(r"\1", marked[: match.start()]))
            lead_in = re.split(r"[.\n] ?", text[:start])[-1]
            self._marks.append((lead_in, *match.groups()))
        return self.memory.add(text, at=at, **arguments)

    def ask(self, question, now="2025-06-18", **arguments):
        return self.memory.ask(question, now=now, **arguments).values

    def mark(self, question, asker, turns):
        marks = []
        for index, turn in enumerate(turns):
            for lead_in, value, sign, phrase in dict.fromkeys(self._marks):
                if found := re.search(f"{re.escape(lead_in)}({re.escape(value)})", turn.text):
                    when = re.search(re.escape(phrase), turn.text) if phrase else None
                    dating = [(when.span(), 1.0)] if when else []
                    marks.append(Mark(index, found.span(1), self.confidence, {sign: 1.0}, dating))
        return Marking(marks, self.coexists)


@pytest.fixture
def script(tmp_path, monkeypatch):
    stages = {"extractor": RuleExtractor(), "embedder": HashEmbedder(256)}
    with Memory(tmp_path / "memory.db", **stages) as memory:
        script = Script(memory)
        scripted = SimpleNamespace(mark=script.mark, inner_description=lambda question: None)
        monkeypatch.setitem(sys.modules, f"{reader.__name__}.reading", scripted)
        monkeypatch.setattr(reader, "reading", scripted, raising=False)
        yield script
