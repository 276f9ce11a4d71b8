import shutil
from types import SimpleNamespace

import pytest

from graphengine.errors import InputError
from tests.importers import exports
from tests.importers.exports import save


def said(memory):
    return [(episode.speaker, episode.text) for episode in memory.episodes()]


def counts(report):
    return report.added, report.skipped, report.rejected


def test_chatgpt_keeps_only_the_words_on_the_live_branch(memory, tmp_path):
    report = memory.import_from(save(tmp_path / "conversations.json", exports.chatgpt()))
    assert (counts(report), report.ignored, report.formats) == ((2, 0, 0), 4, ("chatgpt",))
    question, answer = memory.episodes()
    assert (question.role, question.text) == ("user", "Which moss is this?")
    assert (answer.role, answer.text) == ("assistant", "Haircap.")
    assert answer.at == question.at and answer.at.timestamp() == exports.T0
    assert answer.thread == question.thread and answer.metadata["title"] == "Moss"


def test_chatgpt_without_a_current_node_takes_the_newest_leaf(memory, tmp_path):
    export = exports.chatgpt()
    del export[0]["current_node"]
    memory.import_from(save(tmp_path / "conversations.json", export))
    assert said(memory)[-1] == ("assistant", "Perhaps sphagnum.")


def test_a_renamed_and_longer_conversation_adds_only_what_is_new(memory, tmp_path):
    export = exports.chatgpt()
    memory.import_from(save(tmp_path / "a.json", export))
    more = {"author": {"role": "user"}, "content": {"parts": ["Thanks"]}}
    export[0]["mapping"]["more"] = {"parent": "kept", "message": more}
    export[0] |= {"title": "Mosses", "current_node": "more"}
    assert counts(memory.import_from(save(tmp_path / "b.json", export))) == (1, 2, 0)


def test_an_exports_other_files_are_not_taken_for_messages(memory, tmp_path):
    save(tmp_path / "export/conversations.json", exports.chatgpt())
    save(tmp_path / "export/message_feedback.json", [{"id": "f", "content": "{}"}])
    save(tmp_path / "export/chat.html", "<html></html>")
    report = memory.import_from(shutil.make_archive(tmp_path / "all", "zip", tmp_path / "export"))
    assert counts(report) == (2, 0, 0)
    assert [name.split("/")[-1] for name in report.unread] == ["chat.html", "message_feedback.json"]


def test_a_cut_off_export_keeps_its_whole_conversations_and_says_so(memory, tmp_path):
    path = save(tmp_path / "conversations.json", exports.chatgpt())
    report = memory.import_from(save(path, path.read_text()[:-20]))
    assert counts(report) == (2, 0, 1)
    assert "cut off at line" in report.problems[0].cause


def test_claude_takes_the_retry_and_leaves_thinking_out(memory, tmp_path):
    report = memory.import_from(save(tmp_path / "conversations.json", exports.claude()))
    assert said(memory) == [("user", "Which flour?"), ("assistant", "Use rye.")]
    assert report.ignored == 2
    attachments = memory.episodes()[0].metadata["attachments"]
    assert attachments == [{"name": "loaf.txt", "text": "500 g flour"}]


def test_slack_names_people_and_follows_a_thread_across_days(memory, tmp_path):
    assert counts(memory.import_from(exports.slack(tmp_path / "slack"))) == (3, 0, 0)
    ask, bot, reply = memory.episodes()
    assert ask.text == "@teo is the plan (https://wiki.test/a) in #ops ok? R&D <3"
    assert (ask.speaker, ask.speaker_id, ask.at.hour) == ("Ines", "U1", 11)
    assert (bot.speaker, bot.role) == ("ci", "tool")
    assert reply.speaker == "Guest" and reply.thread == ask.thread != bot.thread


@pytest.mark.parametrize("whole_account", [False, True])
def test_telegram(memory, tmp_path, whole_account):
    chat = exports.telegram()
    export = {"about": "Your data", "chats": {"list": [chat]}} if whole_account else chat
    memory.import_from(save(tmp_path / "result.json", export))
    first, _, forward = memory.episodes()
    assert said(memory)[:2] == [("Ines", "See this!"), ("user9", "Gone now")]
    assert (first.at.isoformat(), first.thread) == ("2024-03-14T13:30:00+03:00", "telegram:77")
    assert (forward.speaker, forward.role) == ("Harbour News", "document")


def test_telegram_leaves_out_only_what_it_knows_for_a_service_record(memory, tmp_path):
    sent = {"date_unixtime": "1710412200", "from": "Teo"}
    messages = [{"type": kind, "text": kind, **sent} for kind in ("service", "Message", "story")]
    report = memory.import_from(save(tmp_path / "result.json", {"messages": messages}))
    assert (said(memory), report.ignored) == ([("Teo", "Message"), ("Teo", "story")], 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_whatsapp_from_android(memory, tmp_path, encoding):
    text = exports.ANDROID.replace("\n", "\r\n")
    data = (text.replace("\u202f", " ") if encoding == "cp1252" else text).encode(encoding)
    report = memory.import_from(save(tmp_path / "WhatsApp Chat with Boat (2).txt", data))
    assert said(memory) == [
        ("Inés", "Plan: meet at the café\n\nbring oars"),
        ("Teo", "ok"),
        ("Teo", "ok"),
        ("Teo", "the new hull"),
        ("Inés", "Looks fast"),
    ]
    first, *_, last = memory.episodes()
    assert (f"{first.at:%F %R}", f"{last.at:%F %R}") == ("2024-03-04 21:07", "2024-03-14 00:04")
    assert (first.thread, report.ignored) == ("whatsapp:Boat", 4)


def test_whatsapp_from_ios(memory, tmp_path):
    memory.import_from(save(tmp_path / "WhatsApp Chat - Boat/_chat.txt", exports.IOS))
    pasted = "He wrote:\n1/2/24, 10:00 - Sam: pasted from another chat"
    assert said(memory) == [("Teo", "the jetty"), ("Inés", pasted)]
    assert memory.episodes()[0].thread == "whatsapp:Boat"


def test_a_code_fence_around_a_whatsapp_chat_is_nobodys_words(memory, tmp_path):
    memory.import_from(save(tmp_path / "chat.txt", "```text\n25/03/24, 18:05 - Teo: ok\n```\n"))
    assert said(memory) == [("Teo", "ok")]


def test_whatsapp_asks_for_the_date_order_then_takes_a_longer_export(memory, tmp_path):
    short = save(tmp_path / "old.txt", exports.ANDROID.partition("3/14/24")[0])
    with pytest.raises(InputError, match="--date-order"):
        memory.import_from(short)
    assert counts(memory.import_from(short, date_order="mdy")) == (3, 0, 0)
    assert counts(memory.import_from(save(tmp_path / "new.txt", exports.ANDROID))) == (2, 3, 0)


def test_a_forgotten_message_does_not_come_back(memory, tmp_path):
    path = save(tmp_path / "chat.txt", exports.ANDROID)
    memory.import_from(path)
    memory.forget(memory.episodes()[0].id)
    assert counts(memory.import_from(path)) == (0, 5, 0)
    assert len(memory.episodes()) == 4


def test_message_lists_keep_roles_and_get_a_thread_each(memory, tmp_path):
    lines = (
        '{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": null,'
        ' "tool_calls": [{"id": "1"}]}, {"role": "assistant", "content": [{"type": "text",'
        ' "text": "Hello"}]}]}\n{"messages": [{"role": "user", "name": "Teo", "content": "Hi"}]}\n'
    )
    report = memory.import_from(save(tmp_path / "chats.jsonl", lines))
    assert (counts(report), report.ignored) == ((3, 0, 0), 1)
    threads = {episode.speaker: episode.thread for episode in memory.episodes()}
    assert threads["user"] == threads["assistant"] != threads["Teo"]


def test_add_messages_adds_only_what_is_new_in_a_growing_conversation(memory):
    chat = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "yes"}]
    memory.add_messages(chat, thread="t", speaker="Ines", at="2024-03-14")
    chat += [SimpleNamespace(type="ai", content="Sure?", name=None), ("human", "yes")]
    memory.add_messages(chat, thread="t", speaker="Ines", at="2024-03-15")
    memory.add_messages(chat[2:3], thread="t")
    assert said(memory) == [("Ines", "yes"), ("assistant", "Sure?"), ("Ines", "yes")]
    memory.add_messages(chat, thread="another")
    assert len(memory.episodes()) == 6


@pytest.mark.parametrize("messages", ["hi", [{"content": "hi"}], [{"role": "user"}], [3]])
def test_add_messages_names_the_shape_that_it_needs(memory, messages):
    with pytest.raises(InputError, match="role"):
        memory.add_messages(messages)
