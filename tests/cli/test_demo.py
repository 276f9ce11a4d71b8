"""The commands that run the product's own models."""

import os


def test_the_demo_shows_a_move_a_correction_and_two_system_times(real_cli):
    answers = real_cli.json("demo")["answers"]
    assert [answer["values"] for answer in answers] == [
        ["Trieste"],
        ["Ravenna"],
        ["2024-09-14"],
        ["Quillon Maps"],
        ["Quillon Labs"],
    ]
    assert "before the correction)\n  Quillon Maps\n" in real_cli.text("demo")
    assert os.listdir() == []


def test_models_loads_each_default_model(real_cli):
    assert list(real_cli.json("models")) == ["parser", "embedder", "reader"]
