"""Getting spaCy's model, with a stand-in conda client and a stand-in download."""

import importlib.util
import io
import zipfile

import httpx
import pytest

from graphengine import ModelError
from graphengine.language import spacy_model
from graphengine.language.spacy_model import MODEL, SETTING, VERSION, model_folder

FOLDER = f"{MODEL}-{VERSION}"


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """No model installed or cached, no conda client and no network."""
    import spacy.about  # noqa: F401  (it needs the real PATH)

    def unreachable(*_, **__):
        raise httpx.ConnectError("no route")

    find_spec = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *a: None if name == MODEL else find_spec(name, *a)
    )
    monkeypatch.setattr(httpx, "get", unreachable)
    monkeypatch.setattr(spacy_model, "_loaded", [])
    monkeypatch.delenv(SETTING, raising=False)
    monkeypatch.setenv("GRAPHENGINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))


def conda_client(folder, script):
    client = folder / "micromamba"
    client.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    client.chmod(0o755)


def download(monkeypatch, content):
    def get(address, **_):
        return httpx.Response(200, content=content, request=httpx.Request("GET", address))

    monkeypatch.setattr(httpx, "get", get)


def test_with_no_network_the_error_says_what_to_put_where(tmp_path):
    with pytest.raises(ModelError) as raised:
        model_folder()
    for part in ("no conda client", "ConnectError", str(tmp_path / "cache" / FOLDER), SETTING):
        assert part in str(raised.value)
    assert list((tmp_path / "cache").iterdir()) == []


def test_conda_fetches_it_once_and_says_so(tmp_path, capsys):
    conda_client(tmp_path, f'mkdir -p "$6/lib/{FOLDER}" && touch "$6/lib/{FOLDER}/config.cfg"')
    assert model_folder() == model_folder() == tmp_path / "cache" / FOLDER
    output = capsys.readouterr()
    assert (output.out, output.err.count("fetching")) == ("", 1)


def test_the_download_is_tried_when_conda_fails(tmp_path, monkeypatch):
    conda_client(tmp_path, "exit 1")
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{MODEL}/{FOLDER}/config.cfg", "")
    download(monkeypatch, wheel.getvalue())
    assert model_folder() == tmp_path / "cache" / FOLDER


def test_a_broken_download_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    download(monkeypatch, b"<html>Sign in to the guest network</html>")
    with pytest.raises(ModelError, match="not a zip file"):
        model_folder()
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_folder_in_the_setting_must_hold_a_model(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(ModelError, match=f"{SETTING} .* holds no spaCy model"):
        model_folder()
    (tmp_path / "config.cfg").touch()
    assert model_folder() == tmp_path


def test_a_damaged_model_is_named(tmp_path, monkeypatch):
    (tmp_path / "config.cfg").write_text("not a config")
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(ModelError, match="cannot be loaded"):
        spacy_model.english()
