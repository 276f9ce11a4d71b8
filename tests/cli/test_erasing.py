import pytest


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ("forget move", ["first"]),
        ("erase --thread chat", ["first"]),
        ("erase --entity Ravenna", ["move"]),
        ("erase --older-than 2024", ["move"]),
        ("erase --older-than 90d", []),
        ("erase --older-than 90d --thread chat", ["first"]),
        ("erase --whole-space", []),
    ],
)
def test_a_dry_run_names_what_the_real_one_erases(moved, arguments, left):
    planned = moved.json(*arguments.split(), "--dry-run")
    assert len(moved.json("episodes")) == 2
    assert moved.json(*arguments.split()) == planned | {"dry_run": False}
    assert [episode["id"] for episode in moved.json("episodes")] == left


def test_a_dry_run_shows_what_would_open_again(moved):
    gone, reopened = moved.text("forget", "move", "--dry-run").split("open again")
    assert "Trieste" in gone and "Ravenna" in reopened


@pytest.mark.parametrize(
    ("age", "count"),
    [("12h", 1), ("9d", 1), ("1 week", 1), ("2w", 0), ("1mo", 0), ("99999999999y", 0)],
)
def test_ages(cli, age, count):
    cli.text("add", "hello", "--at", "10 days ago")
    assert len(cli.json("erase", "--older-than", age, "--dry-run")["episode_ids"]) == count


def test_text_only_keeps_the_facts(moved):
    assert "the text of 2 episodes" in moved.text("erase", "--older-than", "90d", "--text-only")
    assert [episode["text"] for episode in moved.json("episodes")] == ["", ""]
    assert moved.objects("timeline") == ["Ravenna", "Trieste"]


def test_episodes_that_relied_on_a_forgotten_one_are_read_again(cli):
    lines = ("holds Edda speaks Welsh", "holds Ilka speaks Basque", "holds they lives_in Trieste")
    for number, text in enumerate(lines):
        cli.text("add", text, "--id", str(number), "--thread", "chat")
    cli.text("forget", "1")
    assert [fact["subject"] for fact in cli.json("facts", "--relation", "lives_in")] == ["Edda"]


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--text-only",
        "--whole-space --thread chat",
        "--whole-space --text-only",
        "--older-than 90m",
        "--older-than=-5d",
        "--older-than 90",
    ],
)
def test_an_unclear_order_erases_nothing(moved, flags):
    assert moved("erase", *flags.split()).status != 0
    assert [bool(episode["text"]) for episode in moved.json("episodes")] == [True, True]
