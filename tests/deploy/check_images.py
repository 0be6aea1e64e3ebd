"""Runs the images that `make check-images` has built. RUN_FLAGS adds flags to `buildah run`, such as a proxy's."""

import json
import os
import shlex
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from pictrait.runtime.services import GRPC_SERVICES, SERVICES
from tests.deploy.programs import VERSION, background, run
from tests.infra.servers import free_ports, scaled_settings
from tests.server import eventually


class Container:
    def __init__(self, service, variables, cleanup):
        image = f"{os.environ.get('REGISTRY', 'localhost')}/pictrait-{service}:{os.environ.get('TAG', VERSION)}"
        self.config = json.loads(run("buildah", "inspect", "--type=image", image).stdout)["Docker"]["config"]
        name = run("buildah", "from", "--pull=never", image).stdout.strip()
        cleanup.callback(run, "buildah", "rm", name)
        self.root = Path(run("buildah", "mount", name).stdout.strip())
        variables = [f"--env={variable}={value}" for variable, value in variables.items()]
        self._run = [
            "buildah",
            "run",
            "--network=host",
            *shlex.split(os.environ.get("RUN_FLAGS", "")),
            *variables,
            name,
        ]

    def run(self, *command):
        return run(*self._run, *command).stdout

    def start(self, folder, cleanup):
        folder.mkdir()
        self._log = folder / "buildah.log"
        self._process = cleanup.enter_context(background(folder, *self._run, *self.config["Cmd"]))
        cleanup.callback(self._process.wait)
        cleanup.callback(self._process.terminate)

    def is_healthy(self):
        assert self._process.poll() is None, self._log.read_text()
        check = subprocess.run([*self._run, *self.config["Healthcheck"]["Test"][1:]], capture_output=True, text=True)
        assert "No such file" not in check.stderr
        time.sleep(1)  # Each check starts a container, and would take the cores that the services need to load.
        return check.returncode == 0


@pytest.fixture(scope="module")
def ports():
    return dict(zip(SERVICES, free_ports(len(SERVICES)), strict=True))


@pytest.fixture(scope="module")
def containers(tmp_path_factory, postgres, s3, ports):
    folder, settings = tmp_path_factory.mktemp("logs"), scaled_settings(postgres, s3)
    settings |= {f"PICTRAIT_PORTS__{name.upper()}": port for name, port in ports.items()}
    settings |= {f"PICTRAIT_ADDRESSES__{name.upper()}": f"127.0.0.1:{ports[name]}" for name in GRPC_SERVICES}
    settings |= {"PICTRAIT_HOST": "127.0.0.1", "PICTRAIT_KEY": settings["PICTRAIT_ADMIN_KEY"]}
    with ExitStack() as cleanup:
        containers = {
            name: Container(name, settings | {"PICTRAIT_METRICS_PORT": port}, cleanup)
            for name, port in zip(SERVICES, free_ports(len(SERVICES)), strict=True)
        }
        for name, container in containers.items():
            container.run("pictrait", "migrate", name)
            container.start(folder / name, cleanup)
        for container in containers.values():
            eventually(container.is_healthy, seconds=900)
        yield containers


def test_the_demo_runs_against_the_images(containers, ports):
    gateway = f"http://127.0.0.1:{ports['gateway']}"
    assert json.loads(containers["quiz"].run("pictrait", "demo", "--server", gateway, "--json"))["questions"]
    attempt = httpx.post(f"{gateway}/v1/quizzes/demo/attempts", json={"consent": True}).json()
    for path in ("/q/demo", "/docs", attempt["question"]["options"][0]["image_url"]):
        assert httpx.get(httpx.URL(gateway).join(path)).status_code == 200


def test_the_faces_image_predicts_and_explains(containers, ports):
    trainer, server = containers["trainer"], f"--server=http://127.0.0.1:{ports['gateway']}"
    photo = trainer.run("find", "/opt/pictrait", "-name", "astronaut.png").strip()
    assert len(json.loads(trainer.run("pictrait", "faces", "predict", photo, "--json", server))["faces"]) == 1
    trainer.run("pictrait", "faces", "explain", photo, "--attribute=trustworthy", "--out=/tmp/maps", server)
    assert ".png" in trainer.run("ls", "/tmp/maps")


def test_the_faces_image_writes_both_models_for_triton(containers):
    containers["faces"].run("pictrait", "triton", "repository", "/data/models", "--gpu")
    assert containers["faces"].run("ls", "/data/models").split() == ["concepts", "faces"]


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_is_not_root_and_has_written_only_to_its_volumes(containers, service):
    root = containers[service].root
    assert containers[service].run("id", "-u").strip() == "10001"
    assert sorted(run("find", root, "-uid", 10001).stdout.split()) == [f"{root}/cache", f"{root}/data"]


@pytest.mark.parametrize("service", ["gateway", "quiz"])
def test_the_respondents_images_are_small(containers, service):
    root = containers[service].root
    size = int(run("du", "--summarize", "--bytes", root).stdout.split()[0])
    print(f"{service}: {size / 1e6:.0f} MB")
    assert size < 300e6


@pytest.mark.parametrize("service", SERVICES)
def test_only_the_faces_image_holds_torch(containers, service):
    assert any(containers[service].root.glob("opt/pictrait/lib/*/site-packages/torch")) == (service == "faces")
