import json

import pytest

from graphengine import Memory
from graphengine.errors import InputError
from tests.importers.exports import save

CLEAN = """\
subject,relation,object,valid_at,invalid_at
Inés Núñez,lives_in,Málaga,2019-03-14,2021-07-02
"Marsh, Teo",works_at,Oakum,2020-01-05,
"""
EXPECTED = [
    ("Inés Núñez", "lives_in", "Málaga", "2019-03-14", "2021-07-02"),
    ("Marsh, Teo", "works_at", "Oakum", "2020-01-05", None),
]
SEMICOLONS = CLEAN.replace(",", ";").replace('"Marsh; Teo"', "Marsh, Teo")
HEADER, _, BODY = CLEAN.partition("\n")
RECORDS = [dict(zip(HEADER.split(","), row, strict=True)) for row in EXPECTED]
LINES = "\n".join(map(json.dumps, RECORDS))
SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "wide.CSV": CLEAN.encode("utf-16"),
    "wide-unmarked.csv": CLEAN.encode("utf-16-le"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mixed.csv": CLEAN.encode().replace("á".encode(), b"\xe1"),
    "mac.csv": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "semicolons.csv": "sep=;\n" + SEMICOLONS,
    "unicode-text.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "titled.csv": f"Notes\nStaff list, spring,,,\n\n{HEADER}\n,,,,\n  \n{BODY}\n,,,,\n",
    "words.csv": "Subject , Predicate, OBJECT, Valid From, endDate,\n" + BODY,
    "day-first.csv": CLEAN.replace("2019-03-14", "14/3/19").replace("2021-07-02", "02/07/2021"),
    "present.csv": CLEAN.replace("2020-01-05,", "5 Jan 2020,present"),
    "joined.csv": "\ufeff".join(f"{HEADER}\n{row}\n" for row in BODY.splitlines()),
    "array.json": RECORDS,
    "wrapped.json": {"exported": "today", "facts": RECORDS},
    "lines.jsonl": f"```json\n// staff\n{LINES[:-1]},}},\n\n```",
    "lines.json": LINES.encode("utf-16"),
}


def timeline(memory):
    return [
        (f.subject, f.relation, f.object, *(t and f"{t:%F}" for t in (f.valid_at, f.invalid_at)))
        for f in memory.timeline()
    ]


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(memory, tmp_path, name):
    report = memory.import_from(save(tmp_path / name, SAVED[name]))
    assert (timeline(memory), report.problems) == (EXPECTED, ())
    assert memory.import_from(save(tmp_path / "again.csv", CLEAN)).skipped == 2


def test_facts_go_into_either_store(db, space, tmp_path):
    with Memory(db, space=space, worker=False) as memory:
        memory.import_from(save(tmp_path / "facts.csv", CLEAN))
        assert timeline(memory) == EXPECTED


def test_bad_rows_are_reported_by_line_and_the_rest_go_in(memory, tmp_path):
    bad = [
        'Ada,"said","two\nlines",2020-02-30,',
        "Ada,works_at,Oakum,2021,2019",
        "Ada,works_at,,2021,",
        'Ada,works_at,"Oakum,2021,',
        "Ada,lives_in,Paris, Texas,2020,2021",
    ]
    report = memory.import_from(save(tmp_path / "f.csv", "\n".join([HEADER, *bad, BODY])))
    assert (timeline(memory), report.added, report.rejected) == (EXPECTED, 2, 5)
    causes = {2: "2020-02-30", 4: "before", 5: "object is empty", 6: "not closed", 7: "6 cells"}
    assert [problem.line for problem in report.problems] == list(causes)
    assert all(causes[problem.line] in problem.cause for problem in report.problems)


def test_bad_json_lines_cost_only_themselves(memory, tmp_path):
    deep = '{"text": "x", "a": ' + "[" * 5000 + "]" * 5000 + "}"
    lines = ['{"text": "one"', "[1]", '{"speaker": "Ada"}', deep, '{"text": "two", "n": NaN}']
    report = memory.import_from(save(tmp_path / "e.jsonl", "\n".join(lines)))
    assert (report.added, [problem.line for problem in report.problems]) == (1, [1, 2, 3, 4])


def test_episode_columns(memory, tmp_path):
    table = (
        "Date\tTime\tAuthor\tMessage\tChannel\tSource\n"
        '14/03/2024\t9:05 PM\tInes\t"Soon" is what he said\tops\tphone\n'
        "01/04/2024\t\tassistant\tNoted\tops\t\n"
    )
    report = memory.import_from(save(tmp_path / "e.tsv", table))
    first, second = memory.episodes()
    assert (first.speaker, first.text, first.thread) == ("Ines", '"Soon" is what he said', "ops")
    assert (f"{first.at:%F %R}", f"{second.at:%F}") == ("2024-03-14 21:05", "2024-04-01")
    assert (first.metadata, first.source, second.role) == ({"Source": "phone"}, None, "assistant")
    assert "Source" in report.notes[0]


def test_other_columns_are_mapped_by_name(memory, tmp_path):
    path = save(tmp_path / "f.csv", "Who,Link,What,Joined,Left\n" + BODY)
    with pytest.raises(InputError, match=r"'Who'.*--column"):
        memory.import_from(path)
    columns = {"subject": "who", "predicate": "Link", "object": "What", "valid at": "Joined"}
    with pytest.raises(InputError, match="no column 'Quit'"):
        memory.import_from(path, columns=columns | {"invalid_at": "Quit"})
    memory.import_from(path, columns=columns | {"invalid_at": "Left"})
    assert timeline(memory) == EXPECTED


def test_a_given_id_with_other_content_is_rejected(memory, tmp_path):
    path = save(tmp_path / "e.csv", "id,text\n1,one\n1,two\n")
    report = memory.import_from(path)
    assert (memory.episode("1").text, report.problems[0].line) == ("one", 3)
    assert memory.import_from(path, columns={"id": ""}).added == 2


def test_another_script_in_a_legacy_encoding_asks_for_it(memory, tmp_path):
    path = save(tmp_path / "e.csv", "text\nПривет, мир\n".encode("cp1251"))
    with pytest.raises(InputError, match="--encoding"):
        memory.import_from(path)
    memory.import_from(path, encoding="cp1251")
    assert memory.episodes()[0].text == "Привет, мир"


def test_a_data_frame(memory):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(RECORDS).set_index("subject").assign(weight=[1.5, float("nan")])
    frame["invalid_at"] = pd.to_datetime(frame["invalid_at"])
    assert memory.import_from(frame).added == 2
    assert timeline(memory) == EXPECTED
    years = {"subject": "Ada", "relation": "likes", "object": ["tea", "jam"], "end": [1999, None]}
    assert memory.import_from(pd.DataFrame(years | {"start": 1987})).added == 2
    assert {fact.valid_at_precision for fact in memory.timeline("Ada")} == {"year"}


def test_a_dry_run_counts_as_the_real_one_does_and_stores_nothing(memory, tmp_path):
    rows = [f"Ada,likes,thing {number % 550},," for number in range(600)]
    path = save(tmp_path / "f.csv", "\n".join([HEADER, *rows, "Ada,likes,,,"]))
    report = memory.import_from(path, dry_run=True)
    assert (report.added, report.skipped, report.rejected) == (550, 50, 1)
    assert not memory.episodes()


def test_an_interrupted_import_resumes(memory, tmp_path):
    path = save(tmp_path / "e.csv", "text\n" + "again\n" * 700)

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        memory.import_from(path, progress=interrupt)
    report = memory.import_from(path)
    assert (report.added, report.skipped) == (200, 500)
