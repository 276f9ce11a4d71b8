import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from graphengine import ModelError, SentenceTransformerEmbedder
from graphengine.language.embedding import default_embedder, embedder_named, unit_vectors
from graphengine.language.hub import model_folder

TEXTS = ["A heron stood in the reeds.", "", "The invoice is overdue. " * 90, "ok", "\ud800 lone"]


def test_the_default_gives_the_vectors_of_sentence_transformers():
    reference = SentenceTransformerEmbedder("sentence-transformers/all-MiniLM-L6-v2")
    assert reference.name == default_embedder().name
    assert np.allclose(default_embedder().embed(TEXTS), reference.embed(TEXTS), atol=1e-4)


def test_names_choose_embedders():
    assert embedder_named("all-MiniLM-L6-v2") is default_embedder()
    assert embedder_named("multilingual").name == "paraphrase-multilingual-MiniLM-L12-v2"


def test_vectors_are_stored_at_unit_length():
    embedder = SimpleNamespace(name="pairs", embed=lambda texts: [[3, 4], [0, 0]])
    stored = [np.frombuffer(data, "<f4") for data in unit_vectors(embedder, ["a", "b"])]
    assert np.allclose(stored, [[0.6, 0.8], [0, 0]])


@pytest.mark.parametrize("output", [[[1.0]], [1.0, 2.0], [[1.0], [np.nan]], [[1], [1, 2]], None])
def test_a_faulty_embedder_is_named(output):
    with pytest.raises(ModelError, match="'faulty'"):
        unit_vectors(SimpleNamespace(name="faulty", embed=lambda texts: output), ["a", "b"])


def test_a_folder_of_models_comes_first(tmp_path, monkeypatch):
    (tmp_path / "maker/model").mkdir(parents=True)
    (tmp_path / "maker/model/weights.bin").touch()
    monkeypatch.setenv("GRAPHENGINE_MODELS", str(tmp_path))
    assert model_folder("maker/model", ["weights.bin"]) == tmp_path / "maker/model"


def load_offline(**variables):
    script = (
        "import sys; from graphengine.language.embedding import default_embedder;"
        "default_embedder().load(); print('torch' in sys.modules)"
    )
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **variables}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_cached_model_loads_offline_in_silence_and_without_torch():
    default_embedder().load()
    result = load_offline()
    assert result.stdout.strip() == "False"
    assert "Fetching" not in result.stderr


def test_with_no_network_the_error_says_what_to_put_where(tmp_path):
    error = load_offline(HF_HUB_CACHE=str(tmp_path), GRAPHENGINE_MODELS="").stderr.splitlines()[-1]
    assert all(part in error for part in ("ModelError", "onnx/model.onnx", "GRAPHENGINE_MODELS"))
