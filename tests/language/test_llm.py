"""The LLM extractor, against a loopback server that replies from a script."""

import asyncio
import json
import socket
import threading
import time
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphengine.errors import InputError, ModelError
from graphengine.language.llm import LLMExtractor, endpoint
from graphengine.language.protocols import Reading
from graphengine.model.episodes import Episode
from graphengine.model.ontology import Ontology, Relation

AT = datetime(2025, 3, 12, 15, tzinfo=UTC)
KEY = "sk-test-0123456789"
ONTOLOGY = Ontology([Relation(name="lives_in", object_type="place", inverses=("home_of",))])
TEXT = "I moved to Tartu last May."
MOVE = {
    "quote": "I moved to Tartu",
    "subject": "I",
    "relation": "lives_in",
    "object": "Tartu",
    "kind": "starts",
    "tense": "past",
    "time": "last May",
}
GOOD = json.dumps({"claims": [MOVE]})
SCHEMA = '{"type": "object", "properties": {"claims": {"type": "array"}}, "required": ["claims"]}'
HANG = object()


def completion(content, finish="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish}
    usage = {"prompt_tokens": 100, "completion_tokens": 20}
    return 200, {}, json.dumps({"choices": [choice], "usage": usage})


def claims(*changes):
    return json.dumps({"claims": [MOVE | change for change in changes]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append({"path": self.path, "key": self.headers["Authorization"], **body})
        server.times.append(time.monotonic())
        step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        if step is HANG:
            server.closing.wait()
            return
        status, headers, text = completion(step) if isinstance(step, str) else step
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text.encode())}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(endpoint, "FIRST_BACKOFF", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.times, server.closing = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def connect(server, *script, **settings):
    """The script's last step repeats."""
    server.script = list(script)
    url = f"http://127.0.0.1:{server.server_port}/v1/"
    return LLMExtractor(url, "small", api_key=KEY, **settings)


def episode(text=TEXT, **fields):
    defaults = {"id": "e1", "space": "s", "speaker": "Mara", "at": AT, "recorded_at": AT}
    return Episode(text=text, **defaults | fields)


def read(extractor, text=TEXT, before=(), **fields):
    return extractor.extract([Reading(episode(text, **fields), before)], ONTOLOGY)[0]


def texts_sent(server):
    return [json.loads(request["messages"][1]["content"])["text"] for request in server.seen]


def test_an_ordinary_episode_takes_one_call(server):
    extractor = connect(server, GOOD)
    (found,) = read(extractor, speaker_id="u7")
    assert (found.subject.name, found.subject.key) == ("Mara", "u7")
    assert (found.relation, found.object.name, found.object.type) == ("lives_in", "Tartu", "place")
    assert (found.start.start, found.start.precision) == (datetime(2024, 5, 1, tzinfo=UTC), "month")
    assert TEXT[slice(*found.span)] == MOVE["quote"]
    (request,) = server.seen
    assert (request["path"], request["key"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    counts = {"requests": 1, "prompt_tokens": 100, "completion_tokens": 20, "rejected_claims": 0}
    assert extractor.usage == counts


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure [see below]:\n```json\n{GOOD}\n```\nAnything else? []",
        f'<think>Maybe {{"claims": []}} or {{"claims": [</think>{GOOD}',
        f'Maybe {{"claims": [</think>\n{GOOD}',
        f"{SCHEMA}\n{GOOD}",
        f'The form is {{"claims": [...]}}, so: {GOOD}',
        json.dumps({"type": "object", "properties": {"claims": [MOVE]}}),
        json.dumps([MOVE]),
        json.dumps(MOVE),
    ],
)
def test_wrapped_replies_are_read_first_time(server, reply):
    assert [found.object.name for found in read(connect(server, reply))] == ["Tartu"]
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    "reply", [SCHEMA, "I cannot help.", "", claims({"object": "Oslo"}), GOOD[:-2] + ", oops]}"]
)
def test_a_useless_reply_is_asked_for_again_and_then_fails(server, reply):
    assert len(read(connect(server, reply, GOOD))) == 1
    with pytest.raises(ModelError, match="twice"):
        read(connect(server, reply))


@pytest.mark.parametrize("cut", [completion(GOOD[:70], "length"), GOOD[:-2], "<think>Let me"])
def test_a_cut_off_reply_is_asked_for_in_halves(server, cut):
    other = claims({"quote": "Ivo lives in Riga", "subject": "Ivo", "object": "Riga", "time": None})
    text = f"{TEXT} Ivo lives in Riga."
    found = read(connect(server, cut, GOOD, other), text)
    assert [text[slice(*one.span)] for one in found] == [MOVE["quote"], "Ivo lives in Riga"]
    assert texts_sent(server) == [text, f"{TEXT} ", "Ivo lives in Riga."]
    with pytest.raises(ModelError, match="max_tokens"):
        read(connect(server, cut))


def test_a_long_episode_is_sent_whole_in_pieces(server):
    text = "Nothing of note happened. " * 400 + TEXT
    (found,) = read(connect(server, claims(), claims(), GOOD), text)
    assert "".join(texts_sent(server)) == text
    assert (text[slice(*found.span)], found.start.start.month) == (MOVE["quote"], 5)


def test_retry_after_is_honoured(server):
    assert read(connect(server, (429, {"Retry-After": "0.2"}, ""), GOOD))
    assert server.times[1] - server.times[0] >= 0.2


def test_a_long_retry_after_fails_without_more_calls(server):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    extractor = connect(server, (429, {"Retry-After": later}, ""), GOOD)
    for _ in range(2):
        with pytest.raises(ModelError, match="pause"):
            read(extractor)
    assert len(server.seen) == 1


def test_the_rate_limit_holds_across_calls(server, monkeypatch):
    monkeypatch.setattr(endpoint, "MINUTE", 0.3)
    extractor = connect(server, GOOD, requests_per_minute=2)
    began = time.monotonic()
    for _ in range(3):
        read(extractor)
    assert server.times[2] - began >= 0.3


@pytest.mark.parametrize(
    ("fault", "cause"), [((503, {}, "busy"), "503"), ((200, {}, "<html>"), "no chat completion")]
)
def test_passing_faults_are_retried(server, fault, cause):
    assert read(connect(server, fault, fault, GOOD))
    with pytest.raises(ModelError, match=cause):
        read(connect(server, fault, retries=1))
    assert len(server.seen) == 5


def test_a_time_out_is_retried(server):
    assert read(connect(server, HANG, GOOD, timeout=0.5))
    with pytest.raises(ModelError, match="Raise timeout"):
        read(connect(server, HANG, timeout=0.05, retries=0))


def test_a_server_that_is_down():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ModelError, match="Check that it is running"):
            read(LLMExtractor(url, "small", retries=0))


def test_settings_that_a_server_refuses_are_left_out(server):
    refusals = [(400, {}, "response_format is unknown"), (400, {}, "use max_completion_tokens")]
    assert read(connect(server, *refusals, GOOD, options={"temperature": None, "seed": 1}))
    assert set(server.seen[-1]) == {
        "path",
        "key",
        "model",
        "messages",
        "seed",
        "max_completion_tokens",
    }


def test_a_failed_batch_is_not_paid_for_twice(server):
    extractor = connect(server, GOOD, (500, {}, ""), GOOD, retries=0, concurrency=1)
    batch = [Reading(episode(id="a")), Reading(episode(id="b"))]
    with pytest.raises(ModelError):
        extractor.extract(batch, ONTOLOGY)
    assert [len(found) for found in extractor.extract(batch, ONTOLOGY)] == [1, 1]
    assert len(server.seen) == 3


def test_the_key_is_never_shown(server):
    extractor = connect(server, (401, {}, f"Incorrect key: {KEY}"))
    with pytest.raises(ModelError, match="Check api_key") as refused:
        read(extractor)
    with pytest.raises(InputError) as malformed:
        LLMExtractor("http://127.0.0.1", "small", api_key=f"{KEY}\nx")
    in_url = LLMExtractor(f"http://me:{KEY}@127.0.0.1/v1?key={KEY}", "small")
    errors = [traceback.format_exception(caught.value) for caught in (refused, malformed)]
    assert KEY not in f"{extractor!r} {extractor.name} {in_url!r} {errors}"
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    "settings", [{"base_url": "localhost:11434"}, {"model": ""}, {"concurrency": 0}]
)
def test_bad_settings(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        LLMExtractor(**{"base_url": "http://127.0.0.1", "model": "small"} | settings)


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "I adore Tartu"},
        {"object": "Art"},
        {"time": "2024-05"},
        {"kind": "is"},
        {"object": None},
        {"relation": "?"},
        {"subject": ["I"]},
    ],
)
def test_a_claim_that_the_text_does_not_bear_out_is_dropped(server, change):
    extractor = connect(server, claims(change, {}))
    assert len(read(extractor)) == 1
    assert extractor.usage["rejected_claims"] == 1


@pytest.mark.parametrize(
    ("kind", "tense", "when", "expected"),
    [
        ("holds", "present", "since 2019", ("holds", "2019-01-01", None)),
        ("holds", "present", "for three years", ("holds", "2022-01-01", None)),
        ("holds", "present", "until June", ("holds", None, "2025-07-01")),
        ("holds", "future", "until June", ("holds", None, "2025-07-01")),
        ("holds", "present", "today", ("holds", None, None)),
        ("holds", "future", "from June", ("starts", "2025-06-01", None)),
        ("holds", "past", "from 2008 to 2012", ("during", "2008-01-01", "2013-01-01")),
        ("holds", "past", "in 2008", ("during", "2008-01-01", "2009-01-01")),
        ("holds", "past", None, ("during", None, None)),
        ("starts", "past", "since the flood", ("starts", None, None)),
        ("ends", "past", "today", ("ends", None, "2025-03-12")),
        ("happened", "past", "on Monday", ("happened", "2025-03-10", None)),
    ],
)
def test_the_grammar_dates_each_claim(server, kind, tense, when, expected):
    reply = claims({"quote": "Tartu", "kind": kind, "tense": tense, "time": when})
    (found,) = read(connect(server, reply), f"Tartu {when}")
    start = found.start and found.start.start.date().isoformat()
    assert (found.kind, start, found.end and found.end.end.date().isoformat()) == expected


def test_an_undated_plan_is_no_fact(server):
    assert read(connect(server, claims({"tense": "future", "time": None}))) == []


def test_an_inverse_is_turned_round_and_an_earlier_name_is_relied_on(server):
    change = {"subject": "tartu", "relation": "Home of", "object": "Ivo", "time": None}
    reply = claims(change | {"quote": "he’s in  Tartu"})
    before = [episode("Ivo rang.", id="e0")]
    (found,) = read(connect(server, reply), "He's in Tartu.", before)
    assert (found.subject.name, found.relation, found.object.name) == ("Ivo", "lives_in", "Tartu")
    assert found.relies_on == ("e0",)


def test_a_quoted_i_is_not_the_speaker(server):
    text = f'Ivo wrote: "{TEXT}"'
    (found,) = read(connect(server, claims({"author": "Ivo"})), text)
    assert (found.subject.name, found.author) == ("Ivo", "Ivo")
    assert read(connect(server, claims({"author": "unknown"})), text) == []


@pytest.mark.parametrize("role", ["assistant", "tool", "system"])
def test_the_words_of_assistants_and_tools_give_no_facts(server, role):
    assert read(connect(server, GOOD), role=role) == []
    assert server.seen == []


def test_it_works_inside_a_running_event_loop(server):
    async def main():
        return read(connect(server, GOOD))

    assert len(asyncio.run(main())) == 1
