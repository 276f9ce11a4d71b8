"""Gets spaCy's English model, which is not on PyPI, and loads it once a process."""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from graphengine.errors import ModelError
from graphengine.language.fetching import announce, cache_folder

if TYPE_CHECKING:
    from spacy.language import Language

MODEL, VERSION = "en_core_web_sm", "3.8.0"
SETTING = "GRAPHENGINE_SPACY_MODEL"
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_FETCH_SECONDS = 300

_lock = threading.Lock()
_loaded: list["Language"] = []


def english() -> "Language":
    """The English pipeline, fetched if need be."""
    with _lock:
        if not _loaded:
            _loaded.append(_load(model_folder()))
        return _loaded[0]


def model_folder() -> Path:
    """Where the model is: the setting's folder, an installed package, or the cache."""
    if chosen := os.environ.get(SETTING):
        if found := _model_under(Path(chosen).expanduser()):
            return found
        raise ModelError(
            f"{SETTING} is {chosen!r}, which holds no spaCy model. Set it to the folder with "
            f"the config.cfg of {MODEL}, or unset it to have the model fetched."
        )
    package = importlib.util.find_spec(MODEL)
    if package and package.origin and (found := _model_under(Path(package.origin).parent)):
        return found
    cached = cache_folder() / f"{MODEL}-{VERSION}"
    return _model_under(cached) or _fetch(cached)


def _model_under(folder: Path) -> Path | None:
    configs = (folder / "config.cfg", *folder.glob(f"{MODEL}-*/config.cfg"))
    return next((config.parent for config in configs if config.is_file()), None)


def _load(folder: Path) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=["senter", "ner"])
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The spaCy model in {folder} cannot be loaded: {error}. Replace it with "
            f"{MODEL} {VERSION}, or delete it to have it fetched again."
        ) from error


def _fetch(target: Path) -> Path:
    """Unpacks beside `target` and renames, so that no process ever sees half a model."""
    causes = []
    for route in (_from_conda, _from_spacy):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                route(Path(scratch))
                for config in Path(scratch).rglob(f"{target.name}/config.cfg"):
                    with contextlib.suppress(OSError):  # Another process got there first.
                        config.parent.rename(target)
                    break
            if _model_under(target):
                return target
            causes.append(f"nothing could be unpacked into {target}")
        except (OSError, subprocess.SubprocessError, zipfile.BadZipFile) as error:
            causes.append(str(error))
    raise ModelError(
        f"spaCy's model {MODEL} could not be fetched ({'; '.join(causes)}). On a machine with "
        f"a network, run `python -m spacy download {MODEL}`, and copy that package's "
        f"{target.name} folder to {target}, or set {SETTING} to where you put it."
    )


def _from_conda(scratch: Path) -> None:
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if not client:
        raise OSError("no conda client is on PATH")
    announce(f"fetching spaCy's {MODEL} (13 MB) from conda-forge, once")
    command = [client, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(scratch / "env")]
    source = ["--override-channels", "--channel", "conda-forge", f"spacy-model-{MODEL}={VERSION}"]
    done = subprocess.run(
        [*command, *source], stdin=subprocess.DEVNULL, capture_output=True, timeout=_FETCH_SECONDS
    )
    if done.returncode:
        raise OSError(f"{Path(client).name} could not get it from conda-forge")


def _from_spacy(scratch: Path) -> None:
    """The wheel that `spacy download` takes, unpacked here: the environment may have no pip."""
    import httpx
    from spacy.about import __download_url__

    announce(f"fetching spaCy's {MODEL} (13 MB) from spaCy's releases, once")
    address = f"{__download_url__}/{MODEL}-{VERSION}/{MODEL}-{VERSION}-py3-none-any.whl"
    try:
        reply = httpx.get(address, follow_redirects=True, timeout=30).raise_for_status()
    except httpx.HTTPError as error:
        raise OSError(f"spaCy's download failed with {type(error).__name__}") from error
    wheel = scratch / "model.whl"
    wheel.write_bytes(reply.content)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)
