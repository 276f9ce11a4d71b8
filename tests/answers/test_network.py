"""The reader's network against the library that its pretrained part was made with."""

import subprocess
import sys

import torch
from safetensors.torch import load_file
from transformers import RobertaForQuestionAnswering

from graphengine.language.hub import model_folder
from graphengine.language.reader.encoder import PAD, Encoder
from graphengine.language.reader.network import BASE_FILES, BASE_MODEL, WEIGHTS, Network


def test_the_encoder_gives_the_states_of_transformers():
    folder = model_folder(BASE_MODEL, (*BASE_FILES, "config.json"))
    ids = torch.tensor([[0, 13841, 109, 38, 697, 116, 2, 2], [0, 100, 697, 2, PAD, PAD, PAD, PAD]])
    with torch.inference_mode():
        reference = RobertaForQuestionAnswering.from_pretrained(folder).roberta
        expected = reference(ids, attention_mask=ids != PAD).last_hidden_state
        states = Encoder.of(load_file(folder / "model.safetensors")).eval()(ids)
    torch.testing.assert_close(states[ids != PAD], expected[ids != PAD], atol=1e-4, rtol=0)


def test_the_shipped_weights_fill_every_trained_part():
    assert set(load_file(WEIGHTS)) == set(Network(model_folder(BASE_MODEL, BASE_FILES)).trained())


def test_the_reader_loads_without_transformers():
    code = (
        "import sys; from graphengine.language.reader import reading; reading.load(); "
        "assert 'transformers' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
