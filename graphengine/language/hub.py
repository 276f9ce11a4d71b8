"""Finds a Hugging Face model's files: in the user's folder, in the cache, or by download."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphengine.errors import ModelError
from graphengine.language.fetching import announce

MODELS_VARIABLE = "GRAPHENGINE_MODELS"
_FETCHING = "Fetching the model {} from huggingface.co. This happens once."
_loaded: dict[tuple[str, str], Any] = {}
_loading = threading.Lock()


def model_folder(repo: str, files: Sequence[str]) -> Path:
    """A folder that holds those files of the repository. The network is the last resort."""
    folder = _local_folder(repo, files)
    if folder:
        return folder
    from huggingface_hub import hf_hub_download

    announce(_FETCHING.format(repo))
    try:
        paths = [Path(hf_hub_download(repo, name)) for name in files]
    except Exception as error:  # the hub's client raises its own, its transport's and the OS's
        raise _unavailable(repo, ", ".join(files), error) from error
    return _root(paths[0], files[0])


def load_pretrained(class_name: str, repo: str) -> Any:
    """A model of that sentence-transformers class, loaded once a process, local files first."""
    with _loading:
        if (class_name, repo) not in _loaded:
            _loaded[class_name, repo] = _open_pretrained(class_name, repo)
        return _loaded[class_name, repo]


def _open_pretrained(class_name: str, repo: str) -> Any:
    import sentence_transformers
    from transformers.utils import logging

    logging.disable_progress_bar()
    model_class = getattr(sentence_transformers, class_name)
    folder = Path(repo) if os.path.isdir(repo) else _local_folder(repo, ["config.json"])
    if folder:
        with suppress(OSError, ValueError):  # a download was cut short: finish it below
            return model_class(str(folder), local_files_only=True)
    announce(_FETCHING.format(repo))
    try:
        return model_class(repo)
    except Exception as error:
        raise _unavailable(repo, "its files", error) from error


def _local_folder(repo: str, files: Sequence[str]) -> Path | None:
    if own := os.environ.get(MODELS_VARIABLE):
        for name in (repo, repo.rpartition("/")[2]):
            folder = Path(own).expanduser() / name
            if all((folder / file).is_file() for file in files):
                return folder
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(repo, name) for name in files]
    except ValueError:  # not a repository's name
        return None
    if all(isinstance(path, str) for path in cached):
        return _root(Path(str(cached[0])), files[0])
    return None


def _unavailable(repo: str, files: str, cause: Exception) -> ModelError:
    reason = str(cause).strip().partition("\n")[0][:200] or type(cause).__name__
    return ModelError(
        f"The model {repo} could not be fetched or loaded ({reason}). Check the name and the "
        f"network, or copy {files} from https://huggingface.co/{repo} into FOLDER/{repo} and set "
        f"{MODELS_VARIABLE}=FOLDER."
    )


def _root(path: Path, name: str) -> Path:
    return path.parents[name.count("/")]
