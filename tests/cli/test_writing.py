import io
import json
import os
import sys
from pathlib import Path

import pytest


def pipe_in(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_add_waits_until_the_episode_is_read_on_either_store(cli, db, space):
    where = "--db", db, "--space", space
    added = cli.json("add", "holds Ilka lives_in Ravenna", *where)
    (fact,) = cli.json("facts", *where)
    assert (fact["object"], fact["episode_ids"]) == ("Ravenna", [added["id"]])
    assert space in cli.json("spaces", *where)


def test_add_keeps_every_field(cli):
    flags = "--at 2025-01-02T10:00+02:00 --speaker Edda --speaker-id crm-7 --role document"
    more = "--thread notes --seq 4 --id one --source plan.md"
    printed = cli.text("add", "hello", *flags.split(), *more.split(), "--metadata", '{"a": [1]}')
    assert printed == "one\n"
    episode = cli.json("episode", "one")
    del episode["recorded_at"]
    assert episode == {
        "id": "one",
        "space": "default",
        "kind": "text",
        "text": "hello",
        "at": "2025-01-02T10:00:00+02:00",
        "speaker": "Edda",
        "speaker_id": "crm-7",
        "role": "document",
        "thread": "notes",
        "seq": 4,
        "source": "plan.md",
        "metadata": {"a": [1]},
    }


def test_add_reads_standard_input(cli, monkeypatch):
    pipe_in(monkeypatch, "\ufeff第一行\nsecond\n".encode())
    assert cli.json("episode", cli.json("add")["id"])["text"] == "第一行\nsecond"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\xff\xfe", "UTF-8"), (b"a" * 2**21, "limit")],
    ids=["empty", "binary", "huge"],
)
def test_bad_standard_input_is_refused_and_makes_no_file(cli, monkeypatch, data, cause):
    pipe_in(monkeypatch, data)
    status, _, err = cli("add")
    assert status == 1 and cause in err
    assert os.listdir() == []


def test_no_wait_only_queues_and_readers_say_so(cli):
    cli.text("add", "holds Ilka lives_in Ravenna", "--no-wait")
    status, out, err = cli("facts", "--json")
    assert (status, json.loads(out)) == (0, [])
    assert "1 queued episode" in err
    assert cli.json("flush")["pending"] == 0
    assert cli.objects("facts") == ["Ravenna"]


def test_a_failed_episode_shows_in_the_exit_status_until_it_is_retried(cli, extractor):
    extractor.extract = lambda *_: 1 / 0
    status, out, err = cli("add", "holds Ilka lives_in Ravenna", "--id", "one", "--json")
    assert (status, json.loads(out)) == (1, {"id": "one"})
    assert "ZeroDivisionError" in err
    assert "ZeroDivisionError" in cli.text("status")
    assert cli("flush").status == 1
    del extractor.extract
    assert cli("add", "Someone else's failure is not this one's.").status == 0
    assert cli.json("retry") == {"queued": 1}
    assert cli.objects("facts") == ["Ravenna"]


def test_add_fact_takes_both_bounds(cli):
    cli.text("add-fact", "Edda", "works_at", "Quillon", "--valid-at=2019", "--invalid-at=2021-06")
    assert cli.objects("facts", "--as-of", "2020") == ["Quillon"]
    assert cli.objects("facts") == []


def test_a_retracted_fact_is_still_there_at_an_earlier_system_time(moved):
    (fact,) = moved.json("facts")
    moved.text("retract", fact["id"])
    assert moved.objects("facts") == ["Ravenna"]
    assert moved.objects("facts", "--known-at", fact["recorded_at"]) == ["Trieste"]
    assert "No longer believed" in moved.text("explain", fact["id"])


def test_merge_and_unmerge(cli):
    cli.text("add-fact", "Edda", "speaks", "Welsh")
    cli.text("add-fact", "Bunny", "speaks", "Basque")
    cli.text("merge", "Bunny", "Edda")
    assert sorted(cli.objects("facts", "Edda")) == ["Basque", "Welsh"]
    assert "Bunny" in cli.text("entities", "Edda")
    cli.text("unmerge", "Bunny")
    assert cli.objects("facts", "Edda") == ["Welsh"]


def test_variables_stand_in_for_flags_and_flags_win(cli, monkeypatch):
    for name, value in {"DB": "env.db", "SPACE": "one", "TIMEZONE": "Asia/Tokyo"}.items():
        monkeypatch.setenv(f"GRAPHENGINE_{name}", value)
    cli.text("add", "hello", "--at", "2025-01-02")
    cli.text("add", "hello", "--space", "two")
    assert cli.json("spaces", "--db", "env.db") == ["one", "two"]
    assert cli.json("episodes")[0]["at"] == "2025-01-02T00:00:00+09:00"


def test_relations_come_from_a_file(cli):
    Path("own.toml").write_text('[parks_at]\ncardinality = "many_to_one"\n')
    for year, place in (("2020", "North"), ("2021", "South")):
        cli.text("add-fact", "Edda", "parks_at", place, "--valid-at", year, "--relations=own.toml")
    assert cli.objects("facts") == ["South"]


def test_the_llm_flags_choose_the_extractor(cli, monkeypatch):
    cli.text("add", "Said by the assistant, so it costs no call.", "--role=assistant", "--no-wait")
    monkeypatch.setenv("GRAPHENGINE_LLM_URL", "http://127.0.0.1:9/v1")
    assert "--llm-model" in cli("flush").err
    assert cli.json("flush", "--llm-model", "small")["usage"]["requests"] == 0


def test_reprocess_reads_everything_again(moved, extractor):
    extractor.extract = lambda readings, _: [[] for _ in readings]
    assert moved.json("reprocess") == {"queued": 2}
    assert moved.json("timeline") == []


def test_a_worker_can_stop_when_every_space_is_idle(cli):
    for space in ("one", "two"):
        cli.text("add", "holds Ilka lives_in Ravenna", "--space", space, "--no-wait")
    assert cli.json("worker", "--until-idle") == {"idle": True}
    assert [cli.objects("facts", "--space", space) for space in ("one", "two")] == [["Ravenna"]] * 2
