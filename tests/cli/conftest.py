"""The command, run in this process in an empty folder."""

import json
import os
import sys
from typing import NamedTuple

import pytest

from graphengine import Memory
from graphengine.interfaces.cli import main, opening
from tests.fakes import HashEmbedder, RuleExtractor


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Command:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        status = main(list(arguments))
        return Outcome(status, *self._capsys.readouterr())

    def text(self, *arguments):
        """What a run that must succeed prints."""
        status, out, err = self(*arguments)
        assert status == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def objects(self, *arguments):
        return [fact["object"] for fact in self.json(*arguments)]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DB", "SPACE", "TIMEZONE", "RELATIONS", "EMBEDDER", "LLM_URL", "LLM_MODEL"):
        monkeypatch.delenv(f"GRAPHENGINE_{name}", raising=False)
    monkeypatch.delenv("GRAPHENGINE_DEBUG", raising=False)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


@pytest.fixture
def real_cli(capsys):
    """With the product's own models."""
    return Command(capsys)


@pytest.fixture
def extractor():
    return RuleExtractor()


@pytest.fixture
def cli(real_cli, extractor, monkeypatch):
    """With an extractor and an embedder that need no model."""

    def memory(db, **options):
        options["extractor"] = options["extractor"] or extractor
        options["embedder"] = options["embedder"] or HashEmbedder()
        return Memory(db, **options)

    monkeypatch.setattr(opening, "Memory", memory)
    return real_cli


@pytest.fixture
def moved(cli):
    """The same, once Ilka has moved from Ravenna to Trieste."""
    cli.text("add", "holds Ilka lives_in Ravenna", "--at", "2023-02-06", "--id", "first")
    move = "starts Ilka lives_in Trieste from 2024-09"
    cli.text("add", move, "--at", "2024-10-01", "--id", "move", "--thread", "chat")
    return cli
