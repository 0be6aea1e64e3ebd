"""Has a release fill a home on SQLite and one on PostgreSQL, and archives both with what the release reads back.

Install the release in an environment of its own, then run this from today's checkout:

    python -m tests.release.make_archive RELEASE/.venv/bin/pictrait tests/release/archives/COMMIT.tar.xz

The archive holds no real person's answers, and its keys open nothing else. Its pictures are small copies of the sample
photos, with their credits.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import psutil

from tests.infra.servers import running_postgres
from tests.release.installation import reopened, serving
from tests.release.readings import READINGS
from tests.release.stocking import stock
from tests.server import eventually

# A worker runs two at once, so the third is still waiting.
OPEN_BUILDS = ("interrupted-1", "interrupted-2", "waiting")


def make(folder, executable, postgres):
    database_url = postgres and postgres.new_database()
    with serving(folder / "home", executable, database_url) as installation:
        made = stock(installation, folder / "inputs")
        made["open_jobs"] = _kill_during_builds(installation)
    if postgres:
        postgres.dump(database_url, folder / "database.sql")
    # Locks and addresses of the processes, and files that only the stocking needed.
    for scratch in ("home/run", "inputs/photos", "inputs/faces"):
        shutil.rmtree(folder / scratch)
    (folder / "made.json").write_text(json.dumps(made))


def record(folder, executable, postgres):
    """Reads a copy, since a reading changes the installation."""
    made = json.loads((folder / "made.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "copy"))
        with reopened(copy, executable, postgres) as installation:
            readings = {reading.__name__: reading(installation, made, copy / "inputs") for reading in READINGS}
    (folder / "readings.json").write_text(json.dumps(readings))


def pack(installations, archive):
    # The largest preset's window spans both installations, so the files that they share are stored once.
    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for folder in sorted(installations.iterdir()):
            tar.add(folder, folder.name, filter=_anonymous)


def _kill_during_builds(installation):
    server = psutil.Process(installation.process.pid)
    processes = [server, *server.children(recursive=True)]
    jobs = {
        quiz: installation.post("/v1/studies/rated:buildQuiz", quiz=quiz, questions=4)["id"] for quiz in OPEN_BUILDS
    }

    def states():
        return {installation.get(f"/v1/jobs/{job}")["state"] for job in jobs.values()}

    eventually(lambda: "running" in states())
    assert states() == {"running", "queued"}
    for process in processes:
        process.kill()
    return jobs


def _anonymous(member):
    """The time is long past, so that a server's sweep of unused files takes whatever it wrongly thinks unused."""
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=1_000_000_000, deep=False)


def main(executable, archive):
    with tempfile.TemporaryDirectory() as scratch, running_postgres() as server:
        for name, postgres in (("sqlite", None), ("postgresql", server)):
            make(Path(scratch, name), executable, postgres)
            record(Path(scratch, name), executable, postgres)
        pack(Path(scratch), archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]))
