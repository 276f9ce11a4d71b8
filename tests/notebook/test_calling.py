"""`explore` and its command, given good and bad arguments."""

import json
import subprocess
import sys

import pytest

from graphengine import AsyncMemory, InputError, LimitError, ModelError, NotFoundError, explore
from graphengine.interfaces.cli import main


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"entity": "Nobody"}, NotFoundError),
        ({"entity": 7}, InputError),
        ({"hops": 0}, InputError),
        ({"limit": "all"}, InputError),
        ({"limit": 1001}, LimitError),
        ({"as_of": "whenever"}, InputError),
    ],
)
def test_bad_arguments_are_refused(memory, arguments, error):
    with pytest.raises(error):
        explore(memory, **arguments)


def test_it_takes_a_memory(location):
    with pytest.raises(InputError, match="takes a `Memory`"):
        explore(AsyncMemory(location))


def test_a_missing_package_names_the_extra(memory, monkeypatch):
    monkeypatch.setitem(sys.modules, "bokeh.resources", None)
    with pytest.raises(ModelError, match=r"graphengine\[jupyter\]"):
        explore(memory)


def test_saving_never_replaces_a_database(moved, location, tmp_path):
    explorer = explore(moved)
    for path, cause in [(location, "is a database"), (tmp_path / "no" / "a.html", "Cannot write")]:
        with pytest.raises(InputError, match=cause):
            explorer.save(path)
    assert len(moved.timeline()) == 3


def test_the_command_writes_the_page(moved, location, tmp_path, capsys):
    page = tmp_path / "ilka.html"
    flags = ["--db", location, "--space", moved.space, "--json"]
    assert main(["explore", "Trieste", "--hops", "1", "-o", str(page), *flags]) == 0
    assert json.loads(capsys.readouterr().out) == {"file": str(page), "facts": 1}
    assert "starts Ilka lives_in Trieste" in page.read_text("utf-8")


def test_importing_graphengine_loads_none_of_the_extra():
    code = "import sys, graphengine; print({'bokeh', 'networkx', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
