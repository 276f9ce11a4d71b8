import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphengine.language.passages import split_passages
from graphengine.language.terms import MAX_TERM_CHARS, query_terms, terms
from graphengine.model.episodes import MAX_PASSAGE_CHARS


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("buying bicycles", "She bought a bicycle."),
        ("zoe lodz", "Zoë’s in Łódź"),
        ("1200", "It cost $1,200."),
        ("C++", "we use c++ here"),
        ("猫", "我的猫很可爱"),
        ("東京", "来月東京に引っ越します"),
        ("서울", "서울에서 살아요"),
        ("แมว", "ฉันรักแมวมาก"),
        ("दिल्ली", "मैं दिल्ली में हूँ।"),
        ("كتب", "كَتَبَ الولد"),
        ("🎉", "done🎉"),
    ],
)
def test_a_text_holds_the_terms_of_a_query_for_it(query, text):
    assert query_terms(query)
    assert set(query_terms(query)) <= set(terms(text))


def test_stop_words_stay_only_when_nothing_else_does():
    assert query_terms("Where is the ladder?") == ["ladder"]
    assert query_terms("The Who") == ["the", "who"]


def test_a_negation_is_not_taken_for_another_word():
    assert "win" not in terms("I won't go")


@given(st.text(st.characters(codec="ascii")))
def test_ascii_gives_the_same_terms_beside_other_scripts(text):
    assert terms(f"{text} é") == [*terms(text), "e"]


@given(st.text(st.characters(codec=None)), st.integers(1, 60))
def test_terms_are_short_and_hold_no_space(text, times):
    assert all(
        term.split() == [term] and len(term) <= MAX_TERM_CHARS for term in terms(text * times)
    )


@given(
    st.lists(st.sampled_from(["word ", "End. ", "\n", "\n\n", "字" * 300, " " * 900]), max_size=99)
)
def test_passages_hold_all_the_text_in_order(pieces):
    text = "".join(pieces)
    parts = [text[start:end] for start, end in split_passages(text)]
    assert all(part == part.strip() and 0 < len(part) <= MAX_PASSAGE_CHARS for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_passages_end_at_paragraphs_or_else_at_sentences():
    paragraph = "Dr. Okafor counted the crates again. " * 14
    text = f"{paragraph}\n\n{paragraph * 4}"
    parts = [text[start:end] for start, end in split_passages(text)]
    assert parts[0] == paragraph.strip()
    assert all(part.startswith("Dr.") and part.endswith("again.") for part in parts)
