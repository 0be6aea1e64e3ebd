"""Jobs in the first format of the table, which held each job's state itself."""

import shutil
from contextlib import closing

import sqlalchemy as sa

from pictrait.api.jobs.v1 import jobs_pb2 as pb
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.database.migrating import Migrations
from pictrait.runtime.jobs.schema import MIGRATIONS
from pictrait.runtime.settings import Settings
from tests.runtime.toy_jobs import jobs, starts, submit
from tests.server import finished

BLANK = {
    "kind": "toy",
    "cancellable": True,
    "runs": 1,
    "progress": 0.25,
    "activity": "",
    "result": {},
    "error": "",
    "error_status": "",
    "create_time": 1_000_001,
    "update_time": 2_000_002,
}


def store_in_first_format(settings, folder, rows):
    folder.mkdir()
    shutil.copy(MIGRATIONS.folder / "0001_jobs.py", folder)
    with closing(Database(settings, "toy", Migrations("jobs", folder))) as database, database.writing() as connection:
        table = sa.Table("jobs", sa.MetaData(), autoload_with=connection)
        for row in rows:
            connection.execute(table.insert().values(BLANK | row))


def test_finished_jobs_are_kept_and_open_ones_go_on(run_toy, storage, tmp_path):
    request = BuildQuizRequest(study=str(tmp_path)).SerializeToString()
    rows = [
        {"id": "toy-good", "state": "succeeded", "progress": 1, "result": {"made": "it"}, "request_id": "once"},
        {"id": "toy-bad", "state": "failed", "error": "Broken.", "error_status": "ABORTED"},
        {"id": "toy-saving", "state": "running", "request": request, "cancellable": False},
        {"id": "toy-part", "state": "queued", "request": request, "parent_id": "toy-saving"},
        {"id": "toy-waiting", "state": "queued", "request": request},
    ]
    settings = Settings(home=tmp_path / "home", database_url=storage.get("PICTRAIT_DATABASE_URL"))
    store_in_first_format(settings, tmp_path / "revisions", rows)

    with run_toy(settings.home, **storage) as server:
        waiting, saving, bad, good = jobs(server).ListJobs(pb.ListJobsRequest()).jobs
        assert (good.id, good.state, good.progress, good.result) == ("toy-good", "succeeded", 1, {"made": "it"})
        assert (good.create_time.ToMicroseconds(), good.update_time.ToMicroseconds()) == (1_000_001, 2_000_002)
        assert (bad.state, bad.progress, bad.error, bad.error_status) == ("failed", 0.25, "Broken.", "ABORTED")
        assert submit(server, tmp_path, request_id="once") == good
        assert jobs(server).CancelJob(pb.CancelJobRequest(id=saving.id)).state == "running"
        (tmp_path / "go").touch()
        assert [finished(server.connect("toy"), job).state for job in (saving, waiting)] == ["succeeded"] * 2
    assert starts(tmp_path) == 2
