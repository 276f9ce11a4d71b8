"""The commands that run the product's own models."""

import os
import re


def test_the_demo_shows_a_move_a_correction_and_two_system_times(real_cli):
    answers = real_cli.json("demo")["answers"]
    assert [answer["values"] for answer in answers] == [
        ["Trieste"],
        ["Ravenna"],
        ["2024-09-14"],
        ["Quillon Maps"],
        ["Quillon Labs"],
    ]
    text = real_cli.text("demo")
    assert "before the correction)\n    Quillon Maps " in text
    assert re.search(r"Ravenna +━+ +2023-02-06 to 2024-09-13\n +Trieste +━+▶", text)
    assert os.listdir() == []


def test_models_loads_each_default_model(real_cli):
    assert list(real_cli.json("models")) == ["parser", "embedder", "reader"]
