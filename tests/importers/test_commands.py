import json

import pytest

from graphengine.interfaces.cli import main
from tests.importers.exports import save

STAFF = "Who,relation,object,from\nInes,works_at,Oakum,03/04/2020\nTeo,works_at,,03/04/2021\n"
FLAGS = ("--column", "subject=Who", "--date-order", "dmy", "--no-wait")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "staff.csv", STAFF)
    return lambda *words: (main(words), *capsys.readouterr())


def test_import_reports_bad_rows_and_shows_it_in_the_status(run):
    status, out, err = run("import", "staff.csv", *FLAGS, "--json")
    result = json.loads(out)
    assert (status, result["added"], result["skipped"], result["rejected"]) == (1, 1, 0, 1)
    assert result["problems"][0]["line"] == 3 and "staff.csv, line 3: The object" in err
    assert "Added 0, skipped 1" in run("import", "staff.csv", *FLAGS)[1]


def test_the_flag_that_an_error_names_exists(run):
    status, out, err = run("import", "staff.csv", *FLAGS[:2], "--no-wait")
    assert (status, out) == (1, "") and "--date-order dmy" in err


def test_a_dry_run_leaves_no_file(run, tmp_path):
    assert "Would add 1" in run("import", "staff.csv", *FLAGS, "--dry-run")[1]
    assert [path.name for path in tmp_path.iterdir()] == ["staff.csv"]


def test_export_restore_and_copy(run):
    run("import", "staff.csv", *FLAGS)
    assert run("export", "all.jsonl")[:2] == (0, "Wrote 1 episode to all.jsonl.\n")
    assert run("import", "all.jsonl", "--db", "b.db", "--space", "x", "--no-wait")[0] == 0
    assert json.loads(run("copy", "b.db", "c.db", "--json")[1]) == {"x": {"added": 1, "skipped": 0}}
    assert run("copy", "c.db", "d.db", "--space", "x", "--to", "default")[0] == 0
    table = run("export", "--format", "csv", "--db", "d.db")[1]
    assert '"Ines","works_at","Oakum","2020-04-03' in table
    assert table == run("export", "--format", "csv")[1]
    assert "Oakum" not in run("export", "--format", "csv", "--as-of", "2019")[1]
