"""The examples and the command, with nothing to import but the package's own requirements."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.quiz.samples import publish_sample
from tests.server import running

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = Path(sys.executable).with_name("pictrait")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "quiz", "gateway") as server:
        yield server


@pytest.fixture
def run(server, tmp_path):
    def run(*arguments, status=0):
        variables = {"PICTRAIT_KEY": server.admin_key, "PICTRAIT_SERVER": server.url, "PICTRAIT_HOME": str(tmp_path)}
        command = [sys.executable, Path(__file__).with_name("client_only.py"), *arguments]
        done = subprocess.run(command, env=os.environ | variables | {"no_proxy": "*"}, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def test_numpy_cannot_be_imported_in_these_tests(run, tmp_path):
    (tmp_path / "script.py").write_text("import numpy")
    assert "ModuleNotFoundError" in run(tmp_path / "script.py", status=1)


def test_the_examples_take_a_quiz_and_read_its_results(server, run):
    publish_sample(server.connect("quiz"), "taken")
    # No question counts for neuroticism, so its score is 1 + 3 / 2 whatever is chosen.
    assert "neuroticism: 2.50 (2.00 to 3.00)" in run(EXAMPLES / "take_quiz_http.py", server.url, "taken")
    assert "neuroticism: 2.50 (2.00 to 3.00)" in run(EXAMPLES / "take_quiz_grpc.py", server.addresses["quiz"], "taken")
    assert run(EXAMPLES / "read_results_grpc.py", server.addresses["quiz"], "taken").count("'neuroticism': 2.5") == 2


def test_every_command_loads(run, tmp_path):
    (tmp_path / "script.py").write_text(
        "import importlib, pkgutil, pictrait.cli as cli\n"
        "for module in pkgutil.walk_packages(cli.__path__, 'pictrait.cli.'):\n"
        "    print(importlib.import_module(module.name).__name__)"
    )
    assert "pictrait.cli.commands.study.studies" in run(tmp_path / "script.py")


def test_the_command_runs_a_quiz_in_the_field(server, run, tmp_path):
    publish_sample(server.connect("quiz"), "own")
    run(COMMAND, "quiz", "pack", "own", "--out", tmp_path / "own.pictrait")
    run(COMMAND, "quiz", "unpack", "copy", tmp_path / "own.pictrait")
    run(COMMAND, "quiz", "publish", "copy")
    settings = ["--quota", "1", "--close-time", "2100-01-01T12:00+0200", "--reset", "allowed-origins", "--json"]
    changed = json.loads(run(COMMAND, "quiz", "fieldwork", "copy", *settings))
    assert (changed["quota"], changed["close_time"]) == (1, "2100-01-01T10:00:00Z")
    printed = " ".join(run(COMMAND, "quiz", "fieldwork", "copy").split())
    assert "quota 1 close_time" in printed
    assert "retention_days 0 (never erased)" in printed
    run(EXAMPLES / "take_quiz_http.py", server.url, "copy")
    assert "1 started, 1 finished.\nThe quiz takes no new attempts (quota)" in run(COMMAND, "quiz", "stats", "copy")
    _, *rows = run(COMMAND, "quiz", "export", "copy", "--layout", "long").splitlines()
    assert len(rows) == 15
    assert "Erased" in run(COMMAND, "quiz", "erase", "copy", "--attempt", rows[0].partition(",")[0])
