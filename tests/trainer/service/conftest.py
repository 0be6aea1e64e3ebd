import httpx
import pytest

from tests.server import running


@pytest.fixture(scope="module")
def server(tmp_path_factory, storage):
    with running(tmp_path_factory.mktemp("home"), "quiz", "trainer", "concepts", "gateway", **storage) as server:
        yield server


@pytest.fixture(scope="module")
def http(server):
    headers = {"Authorization": f"Bearer {server.admin_key}"}
    with httpx.Client(base_url=f"{server.url}/v1", headers=headers, timeout=120) as client:
        yield client
