import pytest

from graphengine.importers.mail_text import own_words, unflowed
from tests.importers.exports import MBOX, save


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_mbox(memory, tmp_path, line_end):
    report = memory.import_from(save(tmp_path / "All mail.mbox", MBOX.replace("\n", line_end)))
    first, reply = memory.episodes()
    assert first.text == (
        "The café lease is signed.\n\nFrom April we pay less.\nFrom then on it is fixed."
    )
    assert (first.speaker, first.speaker_id) == ("Inés Brandt", "ines@fernhill.test")
    assert first.at.isoformat() == "2024-03-14T10:30:00+01:00"
    assert (first.metadata["subject"], first.metadata["to"]) == ("Lease", ["teo@oakum.test"])
    assert (reply.speaker, reply.text, reply.thread) == ("Marsh, Teo", "Good & done.", first.thread)
    assert [(one.line, "From header" in one.cause) for one in report.problems] == [(34, True)]


def test_a_mail_saved_alone_is_the_one_in_the_mbox(memory, tmp_path):
    memory.import_from(save(tmp_path / "all.mbox", MBOX))
    alone = MBOX.split("\nFrom teo@")[0].partition("\n")[2].replace(">From", "From")
    assert memory.import_from(save(tmp_path / "lease.eml", alone)).skipped == 1


@pytest.mark.parametrize(
    "body",
    [
        "Agreed.\n\nOn Thu, 14 Mar 2024, Ines wrote:\n> I quit.",
        "On 14/03/2024 10:30, Ines wrote:\n> I quit.\nAgreed.",
        "Agreed.\n\nOn Thu, Mar 14, 2024 at 10:30 AM Ines Brandt <\nib@a.test> wrote:\n\n> I quit.",
        "Agreed.\nOn Thu, Mar 14, 2024 at 10:30 AM Ines <ib@a.test>\nwrote:\n> I quit.",
        "Agreed.\n\nAm 14.03.2024 um 10:30 schrieb Ines:\n> I quit.",
        "Agreed.\n\n2024年3月14日(木) 10:30 Ines <ib@a.test>:\n> I quit.",
        "Agreed.\n\nOn Thu, 14 Mar 2024, Ines wrote:\nI quit.",
        "Agreed.\n\n-----Original Message-----\nFrom: Ines\nI quit.",
        "Agreed.\n\n________\nFrom: Ines\nSent: Thursday\nTo: Teo\n\nI quit.",
    ],
)
def test_a_quoted_reply_is_not_the_senders_words(body):
    assert own_words(body, is_forward=False) == "Agreed."


@pytest.mark.parametrize(
    "body",
    [
        "On 3 May I move.\nHere is what I wrote:\nA poem.",
        "See below.\n\n---------- Forwarded message ---------\nFrom: Ines\nDate: today\n\nI quit.",
    ],
)
def test_own_words_and_forwarded_mail_stay(body):
    assert own_words(body, is_forward=False) == body


def test_answers_between_quotes_stay():
    body = "My answers:\n> Where?\nOslo.\n> When?\nMay."
    assert own_words(body, is_forward=False) == "My answers:\nOslo.\nMay."


def test_flowed_lines_are_joined_but_not_to_quotes():
    assert unflowed("a long \nline\n> quote \nown", delete_space=False) == (
        "a long line\n> quote \nown\n"
    )
