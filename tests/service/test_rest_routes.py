import inspect
import json
from urllib.parse import quote

import pytest

from graphengine import Memory
from tests.service.servers import ANSWERS, FEBRUARY, REAL, running

MOVES = [
    {"text": "starts Ada lives_in Oslo from 2020-03", "at": "2020-04-01", "id": "first"},
    {"text": "starts Ada lives_in Riga from 2023-05", "at": "2023-06-01", "id": "a/b ?#%2F"},
]


@pytest.fixture
def moved(client):
    assert client.post("/episodes/batch?wait=60", json=MOVES).json()["state"] == "done"
    return client


def objects(response):
    assert response.status_code == 200, response.text
    return [fact["object"] for fact in response.json()["items"]]


def test_the_february_example_with_the_real_models(tmp_path):
    with (
        running(tmp_path, "serve", program=REAL) as server,
        server.client(server.key("mara"), "mara") as client,
    ):
        for episode in FEBRUARY:
            assert client.post("/episodes", json=episode).status_code == 202
        for question, values in ANSWERS.items():
            answer = client.post("/ask?wait=120", json={"question": question}).json()
            assert answer["values"] == values


def test_every_method_has_a_route(server):
    spec = server.client().get("/openapi.json").json()
    routed = {one["operationId"] for path in spec["paths"].values() for one in path.values()}
    methods = {name for name, one in vars(Memory).items() if inspect.isfunction(one)}
    unrouted = {name for name in methods - routed if not name.startswith(("_", "to_"))}
    assert unrouted <= {"close", "in_space", "work", "import_from", "explore"}


def test_adding_is_durable_at_202_and_read_at_200(client):
    queued = client.post("/episodes", json=MOVES[0])
    assert (queued.status_code, queued.json()["state"]) == (202, "queued")
    assert client.get("/episodes/first").json()["text"] == MOVES[0]["text"]
    done = client.post("/episodes?wait=60", json=MOVES[1])
    assert (done.status_code, done.json()["state"]) == (200, "done")
    assert objects(client.get("/facts")) == ["Riga"]
    clash = client.post("/episodes", json={"text": "Other words.", "id": "first"})
    assert (clash.status_code, clash.json()["error"]["code"]) == (409, "conflict")


def test_a_failed_episode_is_reported_and_can_be_retried(client):
    added = client.post("/episodes?wait=60", json={"text": "unreadable", "id": "bad"}).json()
    assert (added["state"], added["failures"][0]["episode_id"]) == ("failed", "bad")
    assert client.get("/status").json()["failed"] == 1
    assert client.post("/retry?episode_id=bad").json() == {"queued": 1}


def test_reads_on_both_axes(moved):
    assert objects(moved.get("/facts?subject=Ada&as_of=2021")) == ["Oslo"]
    assert objects(moved.get("/facts?known_at=2021")) == []
    assert objects(moved.get("/timeline?relation=lives_in")) == ["Oslo", "Riga"]
    assert objects(moved.get("/neighbours?entity=Ada&relations=lives_in")) == ["Riga"]
    changes = moved.get("/changes?since=2023&axis=valid").json()["items"]
    assert [one["kind"] for one in changes] == ["ended", "started"]
    why = moved.get(f"/facts/{changes[0]['fact']['id']}").json()
    assert why["ended_by"][0]["episode_id"] == MOVES[1]["id"]
    [path] = moved.get("/paths?source=Ada&target=Oslo&as_of=2021").json()["items"]
    assert [fact["object"] for fact in path] == ["Oslo"]
    assert "Riga" in moved.get("/profile?entity=Ada").json()["text"]


def test_ask_search_and_context(moved):
    asked = moved.post("/ask", json={"question": "Where does Ada live?", "as_of": "2021"})
    assert asked.json()["values"] == ["Oslo"]
    found = moved.post("/search", json={"query": "Oslo", "limit": 1, "rerank": True}).json()
    assert len(found["passages"]) == 1
    block = moved.post("/context", json={"query": "Ada", "max_tokens": 200}).json()
    assert "Riga" in block["text"] and block["tokens"] <= 200


@pytest.mark.parametrize("route", ["episodes", "facts", "timeline", "entities", "changes"])
def test_pages_cover_a_listing_once(client, route):
    rows = [{"subject": f"P{n}", "relation": "likes", "object": "tea"} for n in range(6)]
    assert len(client.post("/facts/batch", json=rows).json()["ids"]) == 6
    fixed = {"since": "2000"} if route == "changes" else {}
    items, offset = [], 0
    while offset is not None:
        page = client.get(route, params=fixed | {"limit": 2, "offset": offset}).json()
        assert 1 <= len(page["items"]) <= 2
        items, offset = items + page["items"], page["next_offset"]
    assert len(items) >= 6 and items == client.get(route, params=fixed).json()["items"]


def test_messages_are_not_doubled(client):
    body = {"messages": [{"role": "user", "content": "Hi"}], "thread": "t", "speaker": "Ada"}
    [first] = client.post("/messages", json=body).json()["ids"]
    body["messages"].append({"role": "assistant", "content": "Hello"})
    assert client.post("/messages", json=body).json()["ids"][0] == first
    assert [one["role"] for one in client.get("/episodes").json()["items"]] == ["user", "assistant"]


def test_editing(moved):
    moved.post("/facts", json={"subject": "Countess", "relation": "likes", "object": "tea"})
    assert moved.post("/merge", json={"entity": "Countess", "into": "Ada"}).status_code == 200
    assert objects(moved.get("/facts?subject=Ada&relation=likes")) == ["tea"]
    assert moved.post("/unmerge", json={"name": "Countess"}).status_code == 200
    [home] = moved.get("/facts?subject=Ada").json()["items"]
    assert moved.post(f"/facts/{home['id']}/retract?dry_run=true").status_code == 422
    assert moved.post(f"/facts/{home['id']}/retract").status_code == 200
    assert moved.post("/reprocess").json()["queued"] >= 2
    assert moved.post("/flush").json()["pending"] == 0
    assert objects(moved.get("/facts?subject=Ada")) == ["Oslo"]


def test_erasing(moved):
    second = f"/episodes/{quote(MOVES[1]['id'], safe='')}"
    assert moved.delete(f"{second}?dry_run=true").json()["reopened"][0]["object"] == "Oslo"
    assert moved.get(second).status_code == 200
    assert moved.delete(second).json()["episode_ids"] == [MOVES[1]["id"]]
    assert moved.get(second).json()["error"]["code"] == "not_found"
    moved.post("/episodes", json={"text": "Newer.", "id": "newer"})
    assert moved.post("/erase", json={"older_than": "2022"}).json()["episode_ids"] == ["first"]
    assert moved.delete(str(moved.base_url).rstrip("/")).json()["episode_ids"] == ["newer"]
    assert moved.get("/status").json()["episodes"] == 0


def test_an_export_can_be_imported(moved, tmp_path):
    (tmp_path / "all.jsonl").write_bytes(moved.get("/export").content)
    with Memory(tmp_path / "copy.db", worker=False) as copy:
        copy.import_from(tmp_path / "all.jsonl")
        assert [fact.object for fact in copy.timeline("Ada", wait=0)] == ["Oslo", "Riga"]
    table = moved.get("/export?format=csv&as_of=2021")
    assert table.headers["content-type"].startswith("text/csv") and "Oslo" in table.text
    assert moved.get("/export?as_of=2021").status_code == 422


def test_a_space_is_any_text(server):
    names = ["a/b", "a%2Fb", "a/b/episodes", "", "..", " 家 ?#+\n", "{space}"]
    with server.client(server.key(*names)) as client:
        for name in names:
            path = f"/v1/spaces/{quote(name, safe='').replace('.', '%2E')}/episodes"
            assert client.post(path, json={"text": f"in {name}"}).status_code == 202
            [episode] = client.get(path).json()["items"]
            assert (episode["space"], episode["text"]) == (name, f"in {name}")
        assert client.get("/v1/spaces").json()["items"] == sorted(names)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "/facts?asof=2021", None, 422, "asof"),
        ("GET", "/facts?as_of=blorp", None, 422, "blorp"),
        ("GET", "/facts?wait=nan", None, 422, "wait"),
        ("GET", "/episodes/%FF", None, 422, "Unicode"),
        ("GET", "/nothing", None, 404, "/docs"),
        ("PUT", "/facts", None, 405, "/docs"),
        ("POST", "/episodes", "{", 422, "JSON"),
        ("POST", "/episodes", "[" * 100_000, 400, "JSON"),
        ("POST", "/episodes", '{"text": " "}', 422, "empty"),
        ("POST", "/episodes", '{"text": "x", "metadata": {"a": NaN}}', 422, "metadata"),
        ("POST", "/episodes", json.dumps({"text": "x" * 2**21}), 413, "1 MB"),
        ("POST", "/ask", '{"question": "\\ud800"}', 422, "Unicode"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_explained(client, method, path, body, status, cause):
    headers = {"Content-Type": "application/json"}
    response = client.request(method, path, content=body, headers=headers)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]
