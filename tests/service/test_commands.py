import json
import stat
import sys

import pytest
import yaml

from graphengine.interfaces.cli import main
from graphengine.interfaces.cli.parser import parse
from graphengine.interfaces.service.keys import KeyFile
from tests.service.servers import ROOT


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_key_is_shown_once_stored_hashed_and_revoked(tmp_path, capsys):
    def keys(line):
        assert main(["keys", *line.split(), "--keys", "keys", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    made, file = keys("create --space a --space b --write --name app"), KeyFile("keys")
    grant = file.grant_for(made["key"])
    assert (grant.spaces, grant.write, grant.metrics) == ({"a", "b"}, True, False)
    assert not file.grant_for(keys("create --all-spaces")["key"]).write
    assert made["key"] not in file.path.read_text() + json.dumps(keys("list"))
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
    assert keys(f"revoke {made['id']}")["revoked_at"]
    assert file.grant_for(made["key"]) is None


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("serve --host 0.0.0.0", "pass --keys"),
        ("mcp --http --host ::", "pass --keys"),
        ("mcp --port 9000", "Add --http"),
        ("mcp --http --keys keys --also team", "Leave --also out"),
        ("keys list", "GRAPHENGINE_KEYS"),
        ("keys create --keys keys", "--space NAME"),
        ("keys revoke nothing --keys keys", "keys list"),
    ],
)
def test_a_wrong_set_up_is_refused_before_anything_is_made(tmp_path, capsys, line, fix):
    assert main(line.split()) == 1
    assert fix in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "package", "extra"),
    [("serve", "fastapi", "rest"), ("serve", "uvicorn", "rest"), ("mcp", "mcp", "mcp")],
)
def test_a_missing_extra_is_named(monkeypatch, capsys, command, package, extra):
    for name in list(sys.modules):
        if name.startswith((f"graphengine.interfaces.{extra}", f"{package}.")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, package, None)
    assert main([command]) == 1
    assert f'pip install "graphengine[{extra}]"' in capsys.readouterr().err


def test_compose_runs_the_service_with_keys_and_a_worker_on_neo4j(monkeypatch):
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    default = json.loads((ROOT / "docker/Dockerfile").read_text().rpartition("\nCMD ")[2])
    parsed = {}
    for name in ("api", "worker"):
        for variable, value in services[name]["environment"].items():
            monkeypatch.setenv(variable, value)
        parsed[name] = parse(services[name].get("command", default))
        assert parsed[name].db == "bolt://neo4j:7687" and parsed[name].is_service
    [secret], [ports] = services["api"]["secrets"], services["api"]["ports"]
    assert parsed["api"].keys == f"/run/secrets/{secret}"
    assert ports.endswith(f":{parsed['api'].port}")
