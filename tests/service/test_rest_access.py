import json
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.service.servers import running

OPEN = {"/healthz", "/readyz"}
READS_BY_POST = {"ask", "search", "context", "flush"}


@pytest.fixture(scope="module")
def routes(server):
    """Every route that the server declares, so that a new one cannot go unchecked."""
    paths = server.client().get("/openapi.json").json()["paths"]
    found = [
        (method.upper(), path, method != "get" and one["operationId"] not in READS_BY_POST)
        for path in paths.keys() - OPEN
        for method, one in paths[path].items()
    ]
    assert len(found) >= 31
    return sorted(found)


def statuses(server, key, routes, space):
    with server.client(key) as client:
        return {
            (method, path): client.request(method, path.format(space=space, id="x")).status_code
            for method, path, _ in routes
        }


def test_every_route_refuses_no_key_and_a_wrong_key(server, routes, space):
    for key in (None, server.key(space)[:-1]):
        assert set(statuses(server, key, routes, space).values()) == {401}


def test_every_route_takes_a_key_until_it_is_revoked(server, routes, space):
    key = server.key(space, metrics=True)
    assert set(statuses(server, key, routes, space).values()) <= {200, 202, 404, 422}
    server.keys.revoke(key)
    assert set(statuses(server, key, routes, space).values()) == {401}


def test_every_route_refuses_another_spaces_key(server, routes, space):
    found = statuses(server, server.key(f"{space}/other"), routes, space)
    assert found.pop(("GET", "/v1/spaces")) == 200
    assert set(found.values()) == {403}


def test_a_read_key_is_refused_on_every_write_and_no_read(server, routes, space):
    found = statuses(server, server.key(space, write=False, metrics=True), routes, space)
    writes = {(method, path) for method, path, is_write in routes if is_write}
    assert {route for route, status in found.items() if status == 403} == writes


@pytest.mark.parametrize("route", ["ask", "search", "context"])
def test_other_spaces_need_read_access(server, client, space, route):
    other = f"{space}/team"
    with server.client(server.key(other), other) as team:
        team.post("/episodes?wait=60", json={"text": "holds Ada lives_in Oslo"})
    body = {"question" if route == "ask" else "query": "Where does Ada live?", "spaces": [other]}
    assert client.post(route, json=body).status_code == 403
    with server.client(server.key(space, other, write=False), space) as both:
        assert "Oslo" in both.post(route, json=body).text
        assert "Oslo" not in both.post(route, json=body | {"spaces": []}).text


def test_a_key_lists_only_its_own_spaces(server, client, space):
    client.post("/episodes", json={"text": "Here."})
    assert client.get(f"{server.url}/v1/spaces").json()["items"] == [space]
    assert server.client(server.key("unused")).get("/v1/spaces").json()["items"] == []
    assert space in server.client(server.key()).get("/v1/spaces?limit=1000").json()["items"]


def test_a_damaged_key_file_lets_nobody_in(server, client):
    whole = server.keys.path.read_bytes()
    try:
        server.keys.path.write_bytes(whole + b"{oops\n")
        assert client.get("/status").json()["error"]["code"] == "keys_unavailable"
        assert server.client().get("/readyz").status_code == 503
    finally:
        server.keys.path.write_bytes(whole)
    for path in ("/healthz", "/readyz", "/docs"):
        assert server.client().get(path).status_code == 200


def test_without_keys_other_sites_are_refused(tmp_path):
    with running(tmp_path, "serve", keys=False) as server, server.client(space="s") as client:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+", server.url)
        for headers in [
            {"Host": "site.example"},
            {"Host": "localhost.site.example", "Origin": "http://localhost.site.example"},
            {"Origin": "https://site.example"},
            {"Origin": "http://localhost:1"},
            {"Origin": "null"},
            {"Origin": "http://["},
            {"Sec-Fetch-Site": "cross-site"},
        ]:
            assert client.post("/episodes", json={"text": "x"}, headers=headers).status_code == 403
            assert client.get("/episodes", headers=headers).status_code == 403
        assert client.get("/status").json()["episodes"] == 0
        for headers in [{}, {"Origin": server.url}, {"Host": "localhost:1"}, {"Host": "[::1]:1"}]:
            assert client.post("/episodes", json={"text": "x"}, headers=headers).status_code == 202


def test_logs_and_metrics_hold_no_users_text(server):
    key = server.key("zebra", metrics=True)
    with server.client(key, "zebra") as client:
        client.post("/episodes?wait=60", json={"text": "unreadable zebra", "id": "zebra"})
        client.post("/search", json={"query": "zebra", "as_of": "zebra"})
        client.post("/episodes", json={"zebra": "zebra"})
        failed = client.post("/ask", json={"question": "unreadable zebra"})
        assert failed.status_code == 500 and "zebra" not in failed.text
        client.request("ZEBRA", "/zebra?zebra=zebra")
        request_id = client.get("/episodes/zebra").headers["X-Request-Id"]
        metrics = client.get(f"{server.url}/metrics").text
    assert "zebra" not in (server.log + metrics).lower() and key not in server.log
    lines = [json.loads(line) for line in server.log.splitlines()]
    [line] = [one for one in lines if one.get("request_id") == request_id]
    labels = {"method": "GET", "route": "/v1/spaces/{space}/episodes/{id}", "status": "200"}
    assert (line["route"], line["status"], line["key"] in key) == (labels["route"], 200, True)
    samples = [one for family in text_string_to_metric_families(metrics) for one in family.samples]
    assert any(one.labels == labels and one.value >= 1 for one in samples)
