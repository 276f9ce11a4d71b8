"""Damaged exports give a report or an InputError: never a crash, and never runaway time."""

import faulthandler
import json
import random
from contextlib import suppress

import pytest

from graphengine.errors import InputError
from tests.importers import exports
from tests.importers.exports import save

ROUNDS = 150
ROWS = [{"role": "user", "content": "Hi", "at": "3/14/24", "seq": 1, "metadata": {"a": 1}}]
TREES = {
    "chatgpt": exports.chatgpt(),
    "claude": exports.claude(),
    "slack": exports.slack_day(),
    "telegram": exports.telegram(),
    "json": [{"id": "c", "messages": ROWS}, *ROWS],
}
TEXTS = [
    ("whatsapp", exports.ANDROID),
    ("whatsapp", exports.IOS),
    ("mail", exports.MBOX),
    ("csv", 'text,speaker,at\n"Hi, you",Ines,14/03/2024 10:30\nBye,Teo,2024-03-15\n'),
    *((name, json.dumps(tree, indent=1)) for name, tree in TREES.items()),
]
ODD_VALUES = [None, True, 0, -1e18, 1e300, float("nan"), 10**30, "", " ", "ask", "a", "\ud83d"]
ODD_VALUES += [
    "\x00",
    "0001-01-01T00:00:00Z",
    "9999-12-31T23:59:59",
    [],
    [None],
    [[]],
    {},
    {"a": {}},
]
ODD_BYTES = [
    b"\x00",
    b"\xff\xfe",
    b"\r",
    b"\n",
    b'"',
    b"<",
    b"<![",
    b"=?",
    b"=?x?b?=?=",
    b":",
    b"9",
]
RUNS = [
    " ",
    "\n",
    "1",
    "1/",
    "<",
    "<a ",
    "(",
    ">",
    ": ",
    '"',
    "=?",
    "@",
    "On 1 ",
    "\u200e",
    "\ue200",
]


@pytest.fixture(autouse=True)
def stop_a_runaway():
    faulthandler.dump_traceback_later(600, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def attempt(memory, path, content, name) -> int:
    with suppress(InputError):
        report = memory.import_from(save(path, content), format=name, dry_run=True)
        assert report.rejected == len(report.problems)
        return report.added
    return 0


def mutated(value, dice):
    if dice.random() < 0.04:
        return dice.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mutated(item, dice) for key, item in value.items() if dice.random() > 0.03}
    return [mutated(item, dice) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", TREES)
def test_values_of_the_wrong_kind(memory, tmp_path, name):
    dice = random.Random(name)
    damaged = (json.dumps(mutated(TREES[name], dice)) for _ in range(ROUNDS))
    assert sum(attempt(memory, tmp_path / "a.json", text, name) for text in damaged) > ROUNDS / 2


@pytest.mark.parametrize(("name", "text"), TEXTS, ids=[name for name, _ in TEXTS])
def test_damaged_bytes(memory, tmp_path, name, text):
    dice, added = random.Random(text), 0
    for _ in range(ROUNDS):
        data = bytearray(text.encode())
        for _ in range(dice.randint(1, 3)):
            start = dice.randrange(len(data) + 1)
            data[start : start + dice.choice([0, 1, 9])] = dice.choice([*ODD_BYTES, b""])
        added += attempt(memory, tmp_path / "a", bytes(data), dice.choice([name, None]))
    assert added


@pytest.mark.parametrize(("name", "text"), TEXTS, ids=[name for name, _ in TEXTS])
def test_long_runs_of_one_thing(memory, tmp_path, name, text):
    dice, added = random.Random(text), 0
    for run in RUNS:
        start = dice.randrange(len(text))
        added += attempt(memory, tmp_path / "a", text[:start] + run * 30_000 + text[start:], None)
    assert added


def test_a_conversation_that_loops_or_is_very_deep(memory, tmp_path):
    message = {"author": {"role": "user"}, "content": {"parts": ["again"]}}
    mapping = {f"n{n}": {"parent": f"n{(n - 1) % 2000}", "message": message} for n in range(2000)}
    assert attempt(memory, tmp_path / "a.json", [{"mapping": mapping}], "chatgpt") == 2000
