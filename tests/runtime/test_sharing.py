"""Several commands and servers on one home."""

import subprocess
from contextlib import ExitStack, closing

import pytest

from pictrait.runtime.discovery import PRIVATE_PREFIX
from tests.e2e.command import Command
from tests.runtime.toy_jobs import TOY, starts, submit, under_way
from tests.server import Server, finished


@pytest.fixture
def commands(tmp_path):
    """Two commands' own services, started at the same moment on an empty home with an awkward name."""
    home, servers = tmp_path / "100%25 odd?#", []
    with ExitStack() as cleanup:
        for name in "ab":
            (folder := home / "run" / f"{PRIVATE_PREFIX}{name}").mkdir(parents=True)
            server = cleanup.enter_context(closing(Server(home, {**TOY, "PICTRAIT_PRIVATE_RUN": str(folder)})))
            server.settings.private_run = folder
            server.children.start("toy")
            servers.append(server)
        for server in servers:
            server.wait_for("toy")
        yield servers
    assert {path.name for path in tmp_path.iterdir() if path.name.startswith("100")} == {home.name}


@pytest.mark.parametrize("ending", ["ends", "is killed"])
def test_a_job_goes_on_when_the_other_command_that_was_running_it_goes(commands, tmp_path, ending):
    first, second = commands
    finished(first.connect("toy"), submit(first, tmp_path, "refuse"))
    (folder := tmp_path / "job").mkdir()
    job = submit(second, folder)
    under_way(second, job)
    first.close() if ending == "ends" else first.kill("toy")
    (folder / "go").touch()
    ended = finished(second.connect("toy"), job)
    assert first.settings.private_run.exists() == (ending == "is killed")
    assert (ended.result["worker"], starts(folder)) == (str(second.children.processes["toy"].pid), 2)


def test_a_server_that_starts_during_a_commands_job_does_not_start_it_again(commands, run_toy, tmp_path):
    command = commands[0]
    (folder := tmp_path / "job").mkdir()
    job = submit(command, folder)
    under_way(command, job)
    with run_toy(command.settings.home) as server:
        assert finished(server.connect("toy"), submit(server, tmp_path, "refuse")).error == "The toy is broken."
        (folder / "go").touch()
        assert finished(server.connect("toy"), job).state == "succeeded"
    assert starts(folder) == 1


def test_of_two_servers_that_start_together_one_serves_and_the_other_says_why_not(tmp_path):
    pictrait, pipes = Command(tmp_path), {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with ExitStack() as cleanup:
        servers = [cleanup.enter_context(pictrait.start("serve", "gateway", "--port", 0, **pipes)) for _ in range(2)]
        for server in servers:
            cleanup.callback(server.terminate)
        said = [next(line for line in server.stdout if "Error" in line or "is at" in line) for server in servers]
        assert sorted("already running" in line for line in said) == [False, True]
