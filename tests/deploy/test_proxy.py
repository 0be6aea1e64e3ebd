"""Commands and clients behind a real nginx."""

import hashlib
import threading

import httpx
import numpy as np
import pytest
import yaml
from PIL import Image

from pictrait.runtime.channels import Connection
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.jobs.servicer import RESEND_SECONDS
from tests.deploy.nginx import annotations, proxying
from tests.deploy.programs import CHART, ROOT, run
from tests.e2e.command import Command
from tests.infra.servers import free_ports
from tests.runtime.toy_jobs import TOY, submit
from tests.server import finished, running

BEHIND = ("quiz", "trainer", "concepts")
PHOTO_COUNT = 15


@pytest.fixture(scope="module")
def ports():
    """nginx's port for each service."""
    return dict(zip(("gateway", *BEHIND), free_ports(1 + len(BEHIND)), strict=True))


@pytest.fixture(scope="module")
def server(tmp_path_factory, ports):
    advertised = {f"PICTRAIT_ADVERTISED__{service.upper()}": f"127.0.0.1:{ports[service]}" for service in BEHIND}
    with running(tmp_path_factory.mktemp("home"), *ports, **advertised) as server:
        yield server


@pytest.fixture
def remote(server, ports, tmp_path):
    return Command(tmp_path, PICTRAIT_SERVER=f"http://127.0.0.1:{ports['gateway']}", PICTRAIT_KEY=server.admin_key)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Each has 3 MB."""
    folder = tmp_path_factory.mktemp("photos")
    for number in range(PHOTO_COUNT):
        noise = np.random.default_rng(number).integers(256, size=(1000, 1000, 3), dtype=np.uint8)
        Image.fromarray(noise).save(folder / f"{number:02}.png", compress_level=0)
    return folder


def routes(server, ports, for_http, for_grpc):
    return {port: (server.addresses[name], for_http if name == "gateway" else for_grpc) for name, port in ports.items()}


def charts_annotations():
    values = ("--values", ROOT / "tests/deploy/values/least.yaml", "--values", "-")
    ingress = {"host": "example.org", "trustedProxies": ["10.0.0.0/8"], "grpc": {"domain": "api.example.org"}}
    settings = yaml.safe_dump({"ingress": ingress, "networkPolicy": {"enabled": False}})
    text = run("helm", "template", "my", CHART, *values, "--show-only=templates/ingress.yaml", input=settings).stdout
    found = {each["metadata"]["name"]: each["metadata"]["annotations"] for each in yaml.safe_load_all(text) if each}
    return found["my-gateway"], found["my-grpc"]


def post_photo(server, ports, photo):
    url, key = f"http://127.0.0.1:{ports['gateway']}/v1/trainer/files", {"Authorization": f"Bearer {server.admin_key}"}
    return httpx.post(url, files={"file": photo.read_bytes()}, headers=key, timeout=60)


def test_a_photo_passes_with_the_charts_annotations_and_not_without(server, ports, remote, photos, tmp_path):
    photo = photos / "00.png"
    with proxying(tmp_path, routes(server, ports, {}, annotations(backend_protocol="GRPC"))):
        assert post_photo(server, ports, photo).status_code == 413
        remote("concepts", "analyze", photo, status=1)
    with proxying(tmp_path, routes(server, ports, *charts_annotations())):
        assert post_photo(server, ports, photo).status_code == 200
        assert remote.json("concepts", "analyze", photo)[0]["features"]


def test_a_folder_or_a_file_may_be_larger_than_the_proxy_lets_one_request_be(server, ports, remote, photos, tmp_path):
    limited = annotations(backend_protocol="GRPC", proxy_body_size="35m")
    table = np.random.default_rng(0).bytes(80_000_000)
    with proxying(tmp_path, routes(server, ports, {}, limited)):
        analyses = remote.json("concepts", "analyze", photos)
        (added,) = remote.json("study", "add", "large", photos)
        trainer = Connection(f"127.0.0.1:{ports['trainer']}", server.admin_key, server.settings)
        upload(trainer, [("table.csv", table)])
        trainer.close()
    assert [analysis["file"] for analysis in analyses] == list(map(str, sorted(photos.iterdir())))
    assert added["added"] == PHOTO_COUNT
    assert (server.settings.home / "blobs/trainer/files" / hashlib.sha256(table).hexdigest()).read_bytes() == table


def test_a_job_can_be_watched_for_longer_than_the_proxy_bears_silence(tmp_path):
    (port,) = free_ports(1)
    patience = round(RESEND_SECONDS) + 5
    assert patience < 60  # nginx's own default.
    impatient = annotations(backend_protocol="GRPC", proxy_read_timeout=patience)
    with running(tmp_path / "home", "toy", **TOY) as toy, proxying(tmp_path, {port: (toy.addresses["toy"], impatient)}):
        job = submit(toy, tmp_path)
        # The job reports the same progress until this file appears.
        threading.Timer(patience + 5, (tmp_path / "go").touch).start()
        proxied = Connection(f"127.0.0.1:{port}", toy.admin_key, toy.settings)
        assert finished(proxied, job).state == "succeeded"
        proxied.close()
