"""The explorer, driven in headless Chromium. No test may make a request or raise an error."""

import os
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from graphengine import Memory, explore
from tests.notebook.browsing import Screen, find_chromium, launch

PATIENCE = 120_000
NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(2)</script>",
    "<!--<script>",
    '"><svg onload=alert(3)>',
    "$$x^2$$ $data @tip{safe}",
]


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No `chromium` on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def show(browser, tmp_path):
    """Opens an explorer as a saved file, or as a notebook would show it."""
    page = browser.new_page(viewport={"width": 1280, "height": 840}, offline=True)
    page.set_default_timeout(PATIENCE)
    path, faults, requests = tmp_path / "explorer.html", [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    # A request that the page's own policy blocks shows here.
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))

    def open_page(explorer, inline=False):
        if inline:
            path.write_text(f"<meta charset=utf-8>{explorer._repr_html_()}", "utf-8")
        else:
            explorer.save(path)
        page.goto(path.as_uri())
        return Screen(page.query_selector("iframe").content_frame() if inline else page.main_frame)

    yield open_page
    page.close()
    assert faults == []
    assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}


def test_each_slider_changes_the_facts_shown(moved, show):
    screen = show(explore(moved, as_of="2024-08-01"))
    assert screen.facts() == ["Ilka lives in Trieste", "Ilka works at Labs"]
    assert screen.standings() == {
        "Ilka lives in Ravenna": "superseded",
        "Ilka lives in Trieste": "holds",
        "Ilka works at Labs": "holds",
        "Ilka works at Maps": "corrected",
    }
    assert len({(bar["fill"], bar["hatch"]) for bar in screen.rows("bars")}) == 3
    assert len({edge["line"] for edge in screen.rows("edges")}) == 3

    screen.press("#known-at", "ArrowLeft")
    assert screen.facts() == ["Ilka lives in Trieste", "Ilka works at Maps"]
    screen.slide("#known-at", 0.25)
    assert screen.standings() == {"Ilka lives in Ravenna": "holds"}
    screen.press("#known-at", "Home")
    assert screen.facts() == screen.rows("bars") == screen.rows("edges") == []

    screen.press("#known-at", "End")
    screen.slide("#true-at", 0.1)
    assert screen.facts() == ["Ilka lives in Ravenna"]
    assert screen.standings()["Ilka lives in Trieste"] == "later"
    screen.click("#true-on")
    assert screen.text("#true-label").startswith("1 Sep")
    assert screen.facts() == ["Ilka lives in Trieste"]


def test_picking_a_bar_an_edge_or_a_fact_shows_its_words(moved, show):
    screen = show(explore(moved), inline=True)
    source = screen.frame.locator("#source")
    screen.click("#timeline", position=screen.bar_spot("Maps"))
    expect(source).to_contain_text("starts Ilka works_at Maps from 2024-05")
    expect(source.locator("blockquote.corrected")).to_contain_text("Labs sorry")

    [edge] = [edge for edge in screen.rows("grips") if "Ravenna" in edge["tip"]]
    screen.click("#graph", position=screen.spot("graph", edge["xs"][3], edge["ys"][3]))
    expect(source.locator("blockquote.holds")).to_contain_text("Ravenna from 2019")
    expect(source.locator("blockquote.superseded")).to_contain_text("Trieste from 2023-09")

    screen.click("#facts button >> text=Trieste")
    expect(source.locator("h3")).to_contain_text("Ilka lives in Trieste")

    [node] = [node for node in screen.rows("nodes") if node["tip"] == "Trieste"]
    screen.click("#graph", position=screen.spot("graph", node["x"], node["y"]))
    expect(screen.frame.locator("h1")).to_have_text("Trieste")
    assert list(screen.standings()) == ["Ilka lives in Trieste"]


@pytest.mark.parametrize("inline", [False, True], ids=["file", "inline"])
def test_names_that_look_like_markup_stay_text(memory, show, inline):
    memory = memory.in_space(NAMES[1])
    memory.add_facts([(NAMES[0], "likes", name, "2020") for name in NAMES[1:]])
    screen = show(explore(memory), inline)
    assert screen.text("h1") == NAMES[0]
    assert NAMES[1] in screen.text("#scope")
    assert sorted(screen.facts()) == sorted(f"{NAMES[0]} likes {name}" for name in NAMES[1:])
    screen.click("#facts button")
    assert NAMES[0] in screen.text("blockquote")
    screen.frame.hover("#timeline", position=screen.bar_spot("onload"))
    expect(screen.frame.locator(".bk-tooltip-content")).to_contain_text(NAMES[3])
    assert screen.frame.locator("img, svg[onload]").count() == 0


def test_a_large_graph_says_that_it_shows_a_neighbourhood(memory, show):
    memory.add_facts([(f"Person {n}", "works_at", f"Firm {n % 3}", "2020") for n in range(150)])
    screen = show(explore(memory, "Person 7", limit=20))
    assert "A neighbourhood: 20 facts near Person 7" in screen.text("#scope")
    assert "holds 150" in screen.text("#scope")
    assert len(screen.facts()) == 20


def test_a_merge_or_a_late_report_is_no_correction(memory, show):
    memory.add_fact("Ilka", "lives_in", "Trieste", at="2023-05-01")
    memory.add_fact("I. Varga", "likes", "tea", valid_at="2020")
    before = datetime.now(UTC)
    memory.add_fact("Ilka", "lives_in", "Trieste", valid_at="2021", at="2021-02-01")
    memory.merge("I. Varga", "Ilka")
    screen = show(explore(memory, known_at=before))
    assert screen.facts()[-1] == "I. Varga likes tea"
    screen.press("#known-at", "End")
    assert screen.facts() == ["Ilka likes tea", "Ilka lives in Trieste"]
    assert [edge["standing"] for edge in screen.rows("edges")] == ["holds", "holds"]


def test_times_are_on_the_clock_of_the_spaces_zone(location, show):
    with Memory(location, timezone="Pacific/Auckland", worker=False) as memory:
        memory.add_fact("Ilka", "lives_in", "Napier", valid_at="2023-03-01")
        screen = show(explore(memory, as_of="2023-03-01"))
    assert screen.text("#true-label") == "1 Mar 2023"
    assert screen.facts() == ["Ilka lives in Napier"]


def test_an_empty_space_shows_an_empty_page(memory, show):
    assert show(explore(memory)).text("h1") == "No facts"
