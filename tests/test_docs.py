"""The README's and the manual's examples: Python blocks run, and commands parse."""

import ast
import re
import shlex
from pathlib import Path

import pytest

from graphengine.interfaces.cli.parser import parse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
SHELLS = ("sh", "bash", "shell", "console", "")
LAUNCHERS = (["graphengine"], ["python", "-m", "graphengine"], ["./run"])
SCRIPT_COMMANDS = ("test", "check", "setup", "lock", "help")


def blocks(page, *labels):
    """Each block with one of those labels, padded so that its line numbers are the page's."""
    text = page.read_text("utf-8")
    return [
        "\n" * text.count("\n", 0, fence.start(3)) + re.sub(f"(?m)^{fence[1]}", "", fence[3])
        for fence in FENCE.finditer(text)
        if fence[2].strip() in labels
    ]


def commands(block):
    """The arguments of each call of graphengine. Where there are prompts, the rest is output."""
    lines = block.replace("\\\n", " ").splitlines()
    prompted = [line[2:] for line in lines if line.startswith("$ ")]
    for line in prompted or lines:
        if not re.search(r"(?:^|\s)(?:graphengine|\./run)\s", line):
            continue
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        calls = [[]]
        for word in words:
            if word and not word.strip("|&;<>()"):
                calls.append([])
            elif calls[-1] or not re.match(r"\w+=", word):
                calls[-1].append(word)
        for call in calls:
            for launcher in LAUNCHERS:
                arguments = call[len(launcher) :]
                is_for_script = launcher == ["./run"] and set(arguments[:1]) & {*SCRIPT_COMMANDS}
                if call[: len(launcher)] == launcher and not is_for_script:
                    yield arguments


def pages_with(has_examples):
    return pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda p: p.name)


def commands_of(page):
    return [command for block in blocks(page, *SHELLS) for command in commands(block)]


@pages_with(lambda page: blocks(page, "python"))
def test_python_blocks_run_in_order_in_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)


@pages_with(lambda page: blocks(page, "python no-run"))
def test_python_blocks_that_cannot_run_here_compile(page):
    for block in blocks(page, "python no-run"):
        compile(block, page, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


@pages_with(commands_of)
def test_commands_parse(page, capsys):
    for arguments in commands_of(page):
        try:
            parse(arguments)
        except SystemExit as stop:
            assert not stop.code, f"graphengine {shlex.join(arguments)}: {capsys.readouterr().err}"


def test_commands_are_found_among_the_rest_of_a_shell_line():
    block = (
        "cat notes.txt | GRAPHENGINE_DB=a.db graphengine add \\\n --at 2020 > id  # a remark\n"
        "./run test -q && ./run demo\n"
        "python -m graphengine ask 'Who? Why?'\n"
        "pip install graphengine wheel\n"
    )
    assert list(commands(block)) == [["add", "--at", "2020"], ["demo"], ["ask", "Who? Why?"]]
