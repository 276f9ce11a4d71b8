"""Embedders: MiniLM on ONNX Runtime by default, or any sentence-transformers model."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from graphengine.errors import ModelError
from graphengine.language.hub import load_pretrained, model_folder
from graphengine.language.protocols import Embedder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "paraphrase-multilingual-MiniLM-L12-v2"
_PUBLISHER = "sentence-transformers/"
_ONNX_REPO, _ONNX_FILES = "Xenova/all-MiniLM-L6-v2", ("onnx/model.onnx", "tokenizer.json")
_DIMENSIONS, _MOST_TOKENS, _MOST_CHARS = 384, 256, 4_000
_BATCH_TOKENS, _MOST_THREADS = 512, 4


class MiniLMEmbedder:
    """all-MiniLM-L6-v2 with no torch. It gives the vectors that sentence-transformers gives."""

    name = DEFAULT_MODEL

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._session: Any = None
        self._tokenizer: Any = None

    def load(self) -> None:
        with self._lock:
            if self._session is None:
                self._open()

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        import numpy as np

        self.load()
        rows = [self._tokenizer.encode(model_text(text)).ids for text in texts]
        vectors = np.empty((len(rows), _DIMENSIONS), np.float32)
        for batch in _batches([len(row) for row in rows]):
            ids = np.zeros((len(batch), len(rows[batch[-1]])), np.int64)
            mask = np.zeros_like(ids)
            for line, index in enumerate(batch):
                ids[line, : len(rows[index])] = rows[index]
                mask[line, : len(rows[index])] = 1
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
            states = self._session.run(None, inputs)[0]
            vectors[batch] = np.einsum("btd,bt->bd", states, mask.astype(np.float32))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _open(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        folder = model_folder(_ONNX_REPO, _ONNX_FILES)
        weights, vocabulary = (str(folder / name) for name in _ONNX_FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        # Idle threads would otherwise spin, and take a core from the caller and the extractor.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(vocabulary)
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise ModelError(
                f"The embedding model in {folder} cannot be read ({error}). "
                "Delete its files, and they will be fetched again."
            ) from error


class SentenceTransformerEmbedder:
    """Any sentence-transformers model, by its name or folder. It loads on first use."""

    def __init__(self, model_name: str) -> None:
        self.name = model_name.removeprefix(_PUBLISHER)

    def __repr__(self) -> str:
        return f"SentenceTransformerEmbedder({self.name!r})"

    def load(self) -> None:
        self._model()

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        vectors: NDArray[np.float32] = self._model().encode(
            [model_text(text) for text in texts], show_progress_bar=False
        )
        return vectors

    def _model(self) -> Any:
        is_whole = "/" in self.name or os.path.isdir(self.name)
        return load_pretrained("SentenceTransformer", ("" if is_whole else _PUBLISHER) + self.name)


_DEFAULT = MiniLMEmbedder()


def default_embedder() -> Embedder:
    return _DEFAULT


@cache
def embedder_named(name: str) -> Embedder:
    """The embedder for "multilingual", or for a sentence-transformers name."""
    if name.removeprefix(_PUBLISHER) == DEFAULT_MODEL:
        return _DEFAULT
    return SentenceTransformerEmbedder(MULTILINGUAL_MODEL if name == "multilingual" else name)


def unit_vectors(embedder: Embedder, texts: Sequence[str]) -> list[bytes]:
    """Each text's vector as stores keep it. A vector of zeros stays so, and is near nothing."""
    import numpy as np

    if not texts:
        return []
    output = embedder.embed(texts)
    fault = f"The embedder {embedder.name!r} must return one row of finite numbers for each text"
    try:
        matrix = np.asarray(output, np.float64)
    except (TypeError, ValueError) as error:
        raise ModelError(f"{fault}: {error}") from error
    if matrix.ndim != 2 or len(matrix) != len(texts) or not matrix.size:
        raise ModelError(f"{fault}, but gave the shape {matrix.shape} for {len(texts)} texts.")
    if not np.isfinite(matrix).all():
        raise ModelError(f"{fault}, but gave NaN or infinity.")
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return [row.tobytes() for row in (matrix / np.where(lengths, lengths, 1)).astype("<f4")]


def model_text(text: str) -> str:
    """As much as a model reads, without the lone surrogates that tokenisers refuse."""
    return text[:_MOST_CHARS].encode("utf-8", "replace").decode()


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes grouped by length, shortest first, so that little is padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _threads() -> int:
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if wanted.isdecimal() and int(wanted):
        return int(wanted)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
