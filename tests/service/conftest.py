import pytest

from tests.service.servers import running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One REST server with keys. Tests share it, so each keeps to spaces of its own."""
    with running(tmp_path_factory.mktemp("rest"), "serve", "--rate-limit", "0") as started:
        yield started


@pytest.fixture
def client(server, space):
    with server.client(server.key(space), space) as opened:
        yield opened


@pytest.fixture
def anyio_backend():
    return "asyncio"
