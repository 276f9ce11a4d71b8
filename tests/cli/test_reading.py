import re

import pytest


def cells(text):
    return [re.split(r"  +", line) for line in text.splitlines()]


def test_facts_and_timeline(moved):
    assert moved.objects("facts", "Ilka", "lives_in") == ["Trieste"]
    assert moved.objects("facts", "--as-of", "last year", "--now", "2024-03-01") == ["Ravenna"]
    assert moved.objects("timeline") == ["Ravenna", "Trieste"]
    assert moved.objects("timeline", "--object", "Ravenna") == ["Ravenna"]
    assert moved.objects("timeline", "--subject", "Nobody") == []
    assert moved.objects("timeline", "--limit", "1", "--offset", "1") == ["Trieste"]


@pytest.mark.parametrize(
    ("start", "end", "shown"),
    [
        ("2019", "2021", ["2019", "2021"]),
        ("2019-03", "Q3 2022", ["2019-03", "2022-Q3"]),
        ("2019-03-04", "2019-03-10", ["2019-03-04", "2019-03-09"]),
        ("2019-03-04T23:30-07:00", "2019-03-05T08:00Z", ["2019-03-04 23:30", "2019-03-05 08:00"]),
    ],
)
def test_tables_show_dates_at_their_precision(cli, start, end, shown):
    cli.text("add-fact", "Edda", "works_at", "Quillon", "--valid-at", start, "--invalid-at", end)
    headings, row = cells(cli.text("timeline"))
    assert (headings[3:5], row[3:5]) == (["From", "To"], shown)


def test_a_bound_that_was_only_observed_is_marked(moved):
    assert cells(moved.text("timeline"))[1][3] == "by 2023-02-06"


def test_ask_gives_values_and_sources(moved):
    assert moved.json("ask", "Where does Ilka live?", "--no-reader")["values"] == ["Trieste"]
    text = moved.text("ask", "Where does Ilka live?", "--as-of", "2023-06", "--no-reader")
    assert text.startswith("Ravenna") and "holds Ilka lives_in Ravenna" in text


def test_search_filters_and_marks_what_is_superseded(moved):
    found = moved.json("search", "Ilka", "--where", '{"thread": "chat"}', "--leg", "bm25")
    assert [passage["episode_id"] for passage in found["passages"]] == ["move"]
    assert "first · since superseded" in moved.text("search", "Ravenna")


def test_other_spaces_are_read_only_when_named(moved):
    moved.text("add", "The ferry leaves at noon.", "--space", "company")
    assert "ferry" not in moved.text("search", "ferry")
    assert "in company" in moved.text("search", "ferry", "--with-space", "company")


def test_context_and_profile_print_the_block_alone(moved):
    for arguments in (("context", "Where does Ilka live?"), ("profile", "Ilka")):
        block = moved.json(*arguments, "--max-tokens", "60")
        assert "Trieste" in block["text"] and block["tokens"] <= 60
        assert moved.text(*arguments, "--max-tokens", "60") == block["text"] + "\n"


def test_episodes(moved):
    def ids(*flags):
        return [episode["id"] for episode in moved.json("episodes", *flags)]

    assert ids("--newest-first") == ["move", "first"]
    assert ids("--thread", "chat") == ids("--since", "2024") == ["move"]
    assert "2024-10-01 · user · chat · move" in moved.text("episodes")
    assert moved.text("episode", "first").endswith("\nholds Ilka lives_in Ravenna\n")


def test_changes_on_both_axes(moved):
    assert [one["kind"] for one in moved.json("changes", "2020")] == ["added", "revised", "added"]
    rows = cells(moved.text("changes", "2024", "2024", "--axis", "valid"))[1:]
    assert [row[:2] for row in rows] == [["2024-08", "ended"], ["2024-09", "started"]]


def test_explain_quotes_what_supports_and_what_ends(moved):
    support, end = moved.text("explain", moved.json("timeline")[0]["id"]).split("Ended by")
    assert "holds Ilka lives_in Ravenna" in support and "starts Ilka lives_in Trieste" in end


def test_neighbours_and_paths(moved):
    moved.text("add-fact", "Edda", "lives_in", "Trieste", "--valid-at", "2020")
    assert len(moved.json("neighbours", "Ilka", "--hops", "2")) == 2
    assert moved.json("neighbours", "Ilka", "--follow", "works_at") == []
    assert "2 hops" in moved.text("paths", "Ilka", "Edda")
    assert moved.json("paths", "Ilka", "Edda", "--as-of", "2023") == []


def test_a_mistyped_space_gets_a_hint(moved):
    status, out, err = moved("facts", "--space", "defualt")
    assert (status, out) == (0, "No facts.\n") and "`graphengine spaces`" in err
