"""Questions with more on their topic than the reader takes in at once."""

import sys

import pytest

READING = "graphengine.language.reader.reading"


@pytest.fixture
def crowded(script):
    for month in range(1, 11):
        filler = "the audit team talked about the audit and my brother over lunch. " * 2
        script.tell(f"{filler}Week {month}.", f"2024-{month:02}-15")
    return script


def test_a_date_that_has_moved_is_given_as_it_now_stands(crowded):
    crowded.tell("The audit is due on [14 March 2025|=].", "2024-01-10")
    crowded.tell("audit pushed to [2 September 2025|+]", "2024-12-10")
    assert crowded.ask("When is the audit due?") == ["2025-09-02"]


def test_a_later_window_is_reminded_of_the_value_so_far(crowded, monkeypatch):
    crowded.tell("my brother Ola rents in [Ghent|=]", "2024-01-10")
    crowded.tell("my brother is off to [Porto|+]", "2024-12-10")
    shown = []

    def mark(question, asker, turns):
        shown.append([turn.text for turn in turns])
        return crowded.mark(question, asker, turns)

    monkeypatch.setattr(sys.modules[READING], "mark", mark)
    assert crowded.ask("Where does my brother live?") == ["Porto"]
    assert [texts[0] for texts in shown] == ["my brother Ola rents in Ghent"] * 2


@pytest.mark.parametrize(("others", "expected"), [(2, ["Ghent"]), (10, [])])
def test_a_faint_mark_counts_only_among_few_episodes(script, others, expected):
    script.confidence = 0.27
    script.tell("my brother rents in [Ghent|=]", "2024-01-10")
    for day in range(1, others + 1):
        script.tell(f"rang my brother, call {day}", f"2024-02-{day:02}")
    assert script.ask("Where does my brother live?") == expected


def test_no_window_is_read_twice_for_a_date_that_nothing_gives(crowded, monkeypatch):
    shown = []

    def mark(question, asker, turns):
        shown.append(tuple(turns))
        return crowded.mark(question, asker, turns)

    monkeypatch.setattr(sys.modules[READING], "mark", mark)
    assert crowded.ask("When is the regatta?") == []
    assert len(shown) == len(set(shown)) == 2
