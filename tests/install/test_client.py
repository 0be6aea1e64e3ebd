"""The client, with no extras, on the oldest and the newest grpcio and protobuf that it allows."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.e2e.command import Command
from tests.quiz.samples import publish_sample
from tests.server import running

CHECKOUT = Path(__file__).parents[2]
IMPORT_EVERYTHING = """
import importlib, pkgutil, pictrait.api
for module in pkgutil.walk_packages(pictrait.api.__path__, "pictrait.api."):
    importlib.import_module(module.name)
from pictrait.cli.app import COMMANDS, build_app
build_app(COMMANDS)
"""


def floors():
    dependencies = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [one.replace(">=", "==") for one in dependencies if Requirement(one).name in ("grpcio", "protobuf")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "quiz", "gateway") as server:
        publish_sample(server.connect("quiz"), "plain")
        yield server


@pytest.fixture(scope="module", params=["oldest", "newest"])
def client(request, tmp_path_factory):
    """The folder of an environment's programs."""
    is_oldest = request.param == "oldest"
    if is_oldest and sys.version_info >= (3, 13):
        pytest.skip("The oldest grpcio has no wheel for this Python.")
    folder = tmp_path_factory.mktemp(request.param)
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "--quiet", "install", CHECKOUT, *(floors() if is_oldest else [])], check=True)
    return folder / "bin"


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_every_stub_and_command_loads_with_no_warning(client):
    output_of(client / "python", "-c", IMPORT_EVERYTHING)


def test_the_stubs_take_a_quiz(client, server):
    example = CHECKOUT / "examples/take_quiz_grpc.py"
    assert "openness: " in output_of(client / "python", example, server.addresses["quiz"], "plain")


def test_the_command_uses_the_server_of_its_home(client, server):
    pictrait = Command(server.settings.home, client / "pictrait")
    assert "plain" in pictrait("quiz", "list").stdout


def test_the_command_streams_both_ways_and_shows_a_refusal(client, server, tmp_path):
    pictrait = Command(
        tmp_path / "home", client / "pictrait", PICTRAIT_SERVER=server.url, PICTRAIT_KEY=server.admin_key
    )
    copy = f"copy-{client.parent.name}"
    pictrait("quiz", "pack", "plain", "--out", "plain.pictrait")
    pictrait("quiz", "unpack", copy, "plain.pictrait")
    assert copy in [quiz["name"] for quiz in pictrait.json("quiz", "list")]
    assert "missing" in pictrait("quiz", "publish", "missing", status=1).stderr
