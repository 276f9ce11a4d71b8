"""Errors are one line, and stored text is never obeyed."""

import os
import re
import sys
from pathlib import Path

import pytest

from graphengine import Memory

READERS = (
    *("facts", "timeline", "entities", "episodes", "spaces", "status", "flush", "retry"),
    *("ask x", "search x", "context x", "profile x", "episode x", "explain x", "changes 2020"),
    *("neighbours x", "paths x y", "retract x", "forget x", "erase --whole-space"),
)
HOSTILE = "[red]a[/nothing] :smile: \x1b]0;title\x07 \x1b[2J \x9b1m \u202e \rb"


@pytest.mark.parametrize("arguments", READERS)
def test_a_missing_file_is_reported_and_not_created(cli, arguments):
    status, out, err = cli(*arguments.split(), "--db", "typo.db", "--json")
    assert (status, out) == (1, "") and "no database at typo.db" in err
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("add other --id move", 1, "other content"),
        ("add x --at never", 1, "Cannot read 'never'"),
        ("add-fact a b c --valid-at 2020 --invalid-at 2019", 1, "before"),
        ("facts --limit -1", 1, "limit"),
        ("facts --timezone Mars/Base", 1, "Mars/Base"),
        ("facts --relations missing.toml", 1, "missing.toml"),
        ("facts --db notes.txt", 1, "notes.txt"),
        ("facts --db ftp://127.0.0.1", 1, "ftp://"),
        ("episode nothing", 1, "no episode"),
        ("add x --metadata [1]", 2, "JSON object"),
        ("ask", 2, "question"),
        ("facts --as 2020", 2, "--as"),
        ("neighbors Ilka", 2, "'neighbours'"),
    ],
)
def test_an_error_is_one_line_on_stderr(moved, arguments, status, cause):
    Path("notes.txt").write_text("This is no database.")
    outcome = moved(*arguments.split(), "--json")
    assert (outcome.status, outcome.out) == (status, "")
    assert re.fullmatch(r"graphengine: .*\n", outcome.err) and cause in outcome.err


def test_a_bug_is_one_line_unless_debugging(moved, monkeypatch):
    monkeypatch.setattr(Memory, "spaces", lambda _: 1 / 0)
    assert re.fullmatch(r"graphengine: ZeroDivisionError.*\n", moved("spaces").err)
    monkeypatch.setenv("GRAPHENGINE_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        moved("spaces")


def test_a_password_is_not_repeated(cli, monkeypatch):
    url = "bolt://neo4j:hunter2@127.0.0.1:9"
    monkeypatch.setenv("GRAPHENGINE_DB", url)
    for arguments in (["facts", "--help"], ["status", url], [url]):
        _, out, err = cli(*arguments)
        assert out + err and "hunter2" not in out + err


@pytest.mark.parametrize("is_terminal", [False, True])
def test_stored_text_cannot_style_or_steer_the_terminal(cli, monkeypatch, is_terminal):
    monkeypatch.setenv("COLUMNS", "400")
    monkeypatch.setenv("GRAPHENGINE_SPACE", HOSTILE)
    cli.text("add", HOSTILE, "--id", "one", "--speaker", HOSTILE, "--thread", HOSTILE)
    cli.text("add-fact", "Ilka", "likes", HOSTILE)
    fact_id = cli.json("facts")[0]["id"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    for arguments in (
        *("facts", "entities", "episodes", "episode one", "changes 2020", "spaces", "status"),
        *("search Ilka", "context Ilka", "profile Ilka", f"explain {fact_id}", "facts --json"),
    ):
        text = cli.text(*arguments.split())
        unstyled = re.sub(r"\x1b\[[\d;]*m", "", text) if is_terminal else text
        assert "[red]a[/nothing] :smile:" in unstyled, arguments
        assert not re.search("[\x07\r\x1b\x9b\u202e]", unstyled), arguments


@pytest.mark.parametrize("columns", ["30", "80"])
def test_a_narrow_terminal_loses_no_text(moved, monkeypatch, columns):
    ids = [fact["id"] for fact in moved.json("timeline")]
    monkeypatch.setenv("COLUMNS", columns)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    text = moved.text("timeline")
    assert all(word in text for word in ("Ravenna", "Trieste", "2024-09", *ids))
