"""The notebooks run in a real kernel with the real models, and store the right answers."""

import ast
import os
import re
from pathlib import Path

import nbformat
import pytest

from notebooks.refresh import executed

FOLDER = Path(__file__).parents[2] / "notebooks"
ANSWERS = {
    "1-quick-start": [["Berlin"], ["Lisbon"]],
    "2-change-and-correction": [["Quillon Labs"], ["Quillon Maps"]],
    "3-account-history": [["Lena Fischer"], ["Tomas Reis"], ["Carla Duarte"], ["Riga"]],
}
each_notebook = pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*.ipynb")), ids=lambda p: p.stem
)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def shown(notebook, kind):
    return [output.data[kind] for output in outputs(notebook) if kind in output.get("data", ())]


def answers(notebook):
    found = re.findall(r"^Answer\(values=(\[.*?\])", "\n".join(shown(notebook, "text/plain")), re.M)
    return [ast.literal_eval(values) for values in found]


@each_notebook
def test_it_runs_and_answers_rightly(path, monkeypatch, tmp_path):
    server = os.environ.get("GRAPHENGINE_TEST_NEO4J", "")
    monkeypatch.setenv("GRAPHENGINE_DB", server)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = executed(path)
    assert answers(notebook) == ANSWERS[path.stem]
    assert sum(html.startswith("<iframe") for html in shown(notebook, "text/html")) == 1
    if "GRAPHENGINE_DB" in path.read_text("utf-8"):
        printed = [one.text for one in outputs(notebook) if one.get("name") == "stdout"]
        assert printed == ["On Neo4j\n" if server else "In a file\n"]


@each_notebook
def test_its_stored_outputs_are_right_and_hold_no_path_or_script(path):
    notebook = nbformat.read(path, as_version=4)
    assert answers(notebook) == ANSWERS[path.stem]
    assert not re.search(r"/(tmp|home|Users|root|var)/|site-packages|<iframe", str(notebook))
