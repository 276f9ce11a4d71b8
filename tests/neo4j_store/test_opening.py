"""Addresses, credentials, and servers that cannot be used."""

import logging
import socket
import threading
import traceback

import pytest

from graphengine.errors import InputError, StoreError, StoreFormatError
from graphengine.stores.neo4j import Neo4jStore, schema, server
from graphengine.stores.neo4j.address import Address, parse_address

SECRET = "hunter2-hunter2"


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in ("NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)


def refusal(kind, url, **arguments):
    """The error's message, once it is known to leave no password and no thread behind."""
    threads = {thread for thread in threading.enumerate() if "neo4j" in thread.name}
    with pytest.raises(kind) as caught:
        Neo4jStore(url, **arguments)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert {thread for thread in threading.enumerate() if "neo4j" in thread.name} <= threads
    return str(caught.value)


def test_arguments_come_before_the_url_and_the_url_before_the_environment(monkeypatch):
    for name in ("USERNAME", "PASSWORD", "DATABASE"):
        monkeypatch.setenv(f"NEO4J_{name}", "env")
    url = "NEO4J+S://ann:p%40ss@db.example:7000/graph?region=eu"
    uri = "neo4j+s://db.example:7000?region=eu"
    assert parse_address(url, "a", "b", "c") == Address(uri, "a", "b", "c")
    assert parse_address(url, None, None, None) == Address(uri, "ann", "p@ss", "graph")
    assert parse_address("bolt://h", None, None, None) == Address("bolt://h", "env", "env", "env")


def test_a_pasted_password_needs_no_escaping():
    assert parse_address("bolt://ann:a/b#c?d@e:f@h:1", None, None, None).password == "a/b#c?d@e:f"


@pytest.mark.parametrize("rest", ["", "ann:{}", "ann:{}@", "ann:{}@h:port", "ann:{}@[::1"])
def test_a_malformed_url_is_refused_without_being_quoted(rest):
    assert "bolt://user:password@" in refusal(InputError, "bolt://" + rest.format(SECRET))


def test_the_password_shows_in_no_log_or_repr(address, monkeypatch, caplog, space):
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    caplog.set_level(logging.DEBUG)
    store = Neo4jStore(address.uri, username=address.username, database="neo4j")
    assert store.space(space).last_time() is None
    store.close()
    assert "LOGON" in caplog.text
    assert address.password not in caplog.text + repr(store) + repr(address)


def test_a_routing_url_reads_its_own_writes(neo4j_url, space):
    store = Neo4jStore("neo4j://" + neo4j_url.partition("://")[2])
    assert store.write(space, lambda writer: writer.time) == store.space(space).last_time()
    store.close()


def test_wrong_or_missing_credentials(address):
    # Not the real user's name: failed attempts would lock it out for a while.
    assert "NEO4J_PASSWORD" in refusal(StoreError, address.uri, username="nobody", password=SECRET)
    assert "NEO4J_PASSWORD" in refusal(StoreError, address.uri)


def test_an_unknown_database(neo4j_url):
    assert "no database 'absent'" in refusal(StoreError, neo4j_url, database="absent")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize("reply", ["refuses", "nothing", b"\0\0\0\0", b"HTTP/1.1 400 Bad\r\n\r\n"])
def test_a_port_that_does_not_speak_a_known_bolt(scheme, reply, monkeypatch):
    monkeypatch.setattr(server, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))

        def answer():
            with listener.accept()[0] as connection:
                connection.recv(20)
                connection.sendall(reply)

        if reply != "refuses":
            listener.listen()
        if isinstance(reply, bytes):
            threading.Thread(target=answer, daemon=True).start()
        place = f"127.0.0.1:{listener.getsockname()[1]}"
        message = refusal(StoreError, f"{scheme}://ann:{SECRET}@{place}")
    assert place in message
    assert "Neo4j 5.26 or later" in message


def test_a_server_that_is_too_old(neo4j_url, monkeypatch):
    monkeypatch.setattr(schema, "OLDEST_SERVER", (9999, 0))
    assert "upgrade it" in refusal(StoreError, neo4j_url)


def test_a_graph_in_a_newer_format(neo4j_url, store, monkeypatch):
    monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION - 1)
    assert "Upgrade graphengine" in refusal(StoreFormatError, neo4j_url)
