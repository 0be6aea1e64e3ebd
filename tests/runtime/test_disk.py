import os
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from pictrait.api.files.v1.files_pb2 import FindMissingFilesRequest
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import PublishQuizRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.cli.output_files import save
from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.settings import Settings
from tests.gateway.calls import answer, bearer, problem, start
from tests.quiz.samples import publish_sample
from tests.runtime.toy_jobs import starts, submit, under_way
from tests.server import finished, refused, running


@pytest.fixture
def disk(tmp_path):
    """A real file system of 16 MB."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab") as filler:
        filler.write(bytes(20_000_000))


@contextmanager
def full(disk):
    fill(disk)
    yield
    (disk / "filler").unlink()


def test_a_start_on_a_full_disk_says_so_and_the_next_needs_no_repair(run_toy, disk, capfd):
    for _first_and_later in range(2):
        with full(disk), pytest.raises(UnavailableError), run_toy(disk / "home"):
            pass
        complaint = capfd.readouterr().err
        assert "disk is full" in complaint
        assert "Traceback" not in complaint
        with run_toy(disk / "home") as server:
            upload(server.connect("toy"), [("a", b"a")])


def test_a_read_only_home_is_named(run_toy, disk, capfd):
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
    with pytest.raises(UnavailableError), run_toy(disk / "home"):
        pass
    assert f"{disk / 'home'}: The server cannot read or write its files" in capfd.readouterr().err


def test_a_home_that_is_a_file_is_named(monkeypatch):
    monkeypatch.setenv("PICTRAIT_HOME", __file__)
    with pytest.raises(InvalidInputError, match=r"PICTRAIT_HOME: .* is a file"):
        Settings.load()


@pytest.mark.parametrize("place", ["home", "temporary folder"])
def test_an_upload_that_fills_the_disk_leaves_nothing_behind(run_toy, disk, tmp_path, place):
    home, temporary = (disk, tmp_path) if place == "home" else (tmp_path, disk)
    with run_toy(home / "home", TMPDIR=str(temporary)) as server:
        with refused("UNAVAILABLE", "disk is full"):
            upload(server.connect("toy"), [("large", bytes(20_000_000))])
        assert [path for path in (home / "home/blobs").rglob("*") if path.is_file()] == []
        (file,) = upload(server.connect("toy"), [("smaller", bytes(10_000_000))])
        files = server.connect("toy").stub(FilesServiceStub)
        assert not files.FindMissingFiles(FindMissingFilesRequest(sha256s=[file.sha256])).sha256s


def test_jobs_fail_on_a_full_disk_and_run_again_once_it_has_room(run_toy, disk, tmp_path):
    with run_toy(disk / "home") as server:
        connection, jobs = server.connect("toy"), [submit(server, tmp_path) for _ in range(3)]
        under_way(server, jobs[0])
        with full(disk):
            for job in jobs:
                assert "disk is full" in finished(connection, job).error
            fill(disk)  # The queue has given up its reserve.
            with refused("UNAVAILABLE", "disk is full"):
                submit(server, tmp_path)
        (tmp_path / "go").touch()
        assert finished(connection, submit(server, tmp_path)).state == "succeeded"


def test_a_job_that_saved_its_result_succeeds_even_if_the_disk_then_fills(run_toy, disk, tmp_path):
    with run_toy(disk / "home") as server:
        job = submit(server, tmp_path, "commit")
        under_way(server, job)
        with full(disk):
            (tmp_path / "go").touch()
            assert finished(server.connect("toy"), job).state == "succeeded"
    assert starts(tmp_path) == 1


@contextmanager
def standard_error_in(file):
    saved = os.dup(2)
    with file.open("w") as log:
        os.dup2(log.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def test_an_answer_is_refused_on_a_full_disk_that_also_holds_the_log_and_none_is_lost(disk):
    with (
        standard_error_in(disk / "log"),
        running(disk / "home", "gateway", "quiz") as server,
        httpx.Client(base_url=server.url) as client,
    ):
        publish_sample(server.connect("quiz"), "plain")
        attempt = start(client)
        answer(client, attempt, "a1", ["a1-0"]).raise_for_status()
        with full(disk):
            assert "disk is full" in problem(answer(client, attempt, "a2", ["a2-0"]), 503)
            with refused("UNAVAILABLE", "disk is full"):
                server.connect("quiz").stub(QuizzesServiceStub).PublishQuiz(
                    PublishQuizRequest(quiz="plain", listed=True)
                )
            assert client.get(f"/v1/attempts/{attempt['id']}", headers=bearer(attempt["token"])).json()["answered"] == 1
        assert answer(client, attempt, "a2", ["a2-0"]).json()["answered"] == 2


def test_a_download_that_fills_the_disk_names_its_file_and_keeps_the_old_one(disk):
    (disk / "export.csv").write_text("old")
    with pytest.raises(UnavailableError, match=r"export\.csv: No space left"):
        save(disk / "export.csv", [bytes(20_000_000)])
    assert {path.name: path.read_text() for path in disk.iterdir()} == {"export.csv": "old"}
