import gzip
import io
import json
import zipfile

import pytest

from graphengine.errors import InputError, LimitError
from graphengine.importers import json_stream
from graphengine.model.episodes import MAX_EPISODE_BYTES
from tests.importers.exports import ANDROID, save


def zipped(**members: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return packed.getvalue()


def test_a_folder_of_mixed_files(memory, tmp_path):
    save(tmp_path / "chat.zip", zipped(inner_zip=zipped(chat_txt=ANDROID.encode())))
    save(tmp_path / "more/rows.csv.gz", gzip.compress(b"text\nhello\n"))
    save(tmp_path / "more/prices.csv", "item,price\noar,3\n")
    save(tmp_path / "photo.jpg", b"\xff\xd8\xff")
    save(tmp_path / ".git/notes.txt", "hidden")
    seen = []
    report = memory.import_from(tmp_path, progress=lambda *pair: seen.append(pair))
    assert (report.added, report.formats) == (6, ("csv", "whatsapp"))
    assert [name.split("/")[-1] for name in report.unread] == ["photo.jpg"]
    assert [problem.file.split("/")[-1] for problem in report.problems] == ["prices.csv"]
    assert seen == sorted(seen) and seen[-1][0] == seen[-1][1]


def test_documents_are_dated_and_versioned(memory, tmp_path):
    path = save(tmp_path / "plan.md", "---\ndate: 14 March 2024\nauthor: Ines\n---\n# Plan\nRow.")
    save(tmp_path / "2023-05-06 diary.txt", "Text, date and author are all in doubt.\nRain.")
    assert memory.import_from(tmp_path).added == 2
    diary, plan = memory.episodes()
    assert (f"{diary.at:%F}", f"{plan.at:%F}") == ("2023-05-06", "2024-03-14")
    assert (plan.role, plan.speaker) == ("document", "Ines")
    save(path, "# Plan\nSail.")
    report = memory.import_from(tmp_path)
    assert (report.added, report.skipped, memory.episodes()[-1].source) == (1, 1, plan.source)


def test_a_long_document_is_split_between_paragraphs(memory, tmp_path):
    paragraphs = [f"{number} " + "é" * 50_000 for number in range(12)]
    assert memory.import_from(save(tmp_path / "long.txt", "\n\n".join(paragraphs))).added == 2
    texts = [episode.text for episode in memory.episodes()]
    assert all(len(text.encode()) <= MAX_EPISODE_BYTES for text in texts)
    assert sorted("\n\n".join(texts).split("\n\n")) == sorted(paragraphs)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "empty"),
        ("book.xlsx", zipped(sheet_xml=b"<a/>"), "as CSV"),
        ("page.html", b"<!DOCTYPE html><p>Hi", "HTML"),
        ("cut.zip", zipped(a_txt=b"words")[:40], "download it again"),
        ("cut.csv.gz", gzip.compress(b"text\nhello\n")[:15], "download it again"),
        ("photos.zip", zipped(a_jpg=b"1", b_jpg=b"2"), "nothing that can be imported"),
        ("settings.json", b'{"theme": "dark"}', "no column for text"),
        ("broken.json", b'[\n{"text": oops}]', "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(memory, tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        memory.import_from(save(tmp_path / name, content))


@pytest.mark.parametrize(
    "options",
    [{"format": "pdf"}, {"date_order": "day"}, {"encoding": "hex"}, {"columns": {"who": "a"}}],
)
def test_a_bad_option_is_refused(memory, tmp_path, options):
    with pytest.raises(InputError):
        memory.import_from(save(tmp_path / "e.csv", "text\nhello\n"), **options)


def test_a_missing_path_is_named(memory, tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv does not exist"):
        memory.import_from(tmp_path / "gone.csv")


@pytest.mark.parametrize("kind", ["size", "gzip size", "packing", "nesting"])
def test_limits_are_refused_before_anything_is_stored(memory, tmp_path, kind):
    name, make = {
        "size": ("a.zip", lambda: zipped(a_txt=b"fine", b_txt=b"a" * 70_000_000)),
        "gzip size": ("a.txt.gz", lambda: gzip.compress(b"a" * 70_000_000, 4)),
        "packing": ("a.zip", lambda: zipped(a_txt=b"fine", b_zip=zipped(c_zip=zipped(d_txt=b"x")))),
        "nesting": ("a.json", lambda: "[" * 100_000),
    }[kind]
    with pytest.raises(LimitError, match="limit"):
        memory.import_from(save(tmp_path / name, make()))
    assert not memory.episodes()


@pytest.mark.parametrize("block", [1, 7, 64])
def test_json_reads_the_same_wherever_the_blocks_fall(monkeypatch, block):
    monkeypatch.setattr(json_stream, "_BLOCK", block)
    values = [12345.678e10, 'é"\\😀' * 9, {"a": [True, None, {}]}, -1, [], "x" * 200]
    cursor = json_stream.JsonCursor(io.StringIO("[" + ",\n".join(map(json.dumps, values)) + "]"))
    assert [(line, cursor.value()) for line in cursor.items()] == list(enumerate(values, 1))


@pytest.mark.parametrize(
    "text", ["--- \ndate: 2024-03-14 \n--- \nRow.", "\n---\ndate: 2024-03-14\n---"]
)
def test_front_matter_may_have_loose_spacing(memory, tmp_path, text):
    memory.import_from(save(tmp_path / "plan.md", text))
    assert f"{memory.episodes()[0].at:%F}" == "2024-03-14"
