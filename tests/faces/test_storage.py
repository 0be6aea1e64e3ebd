from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.faces.jobs.face_jobs import files_of_open_jobs
from pictrait.faces.model import starter_model
from pictrait.faces.storage.models import ModelStore
from pictrait.faces.storage.reports import ReportStore
from pictrait.faces.storage.schema import METADATA, MIGRATIONS
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError, PreconditionError
from pictrait.runtime.jobs import schema as job_schema
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.settings import Settings
from tests.faces.storing import blob_names, blobs_of


@pytest.fixture(scope="module")
def environment(storage, tmp_path_factory):
    return {**storage, "PICTRAIT_HOME": tmp_path_factory.mktemp("stores")}


def settings_of(environment):
    return Settings(home=environment["PICTRAIT_HOME"], database_url=environment.get("PICTRAIT_DATABASE_URL"))


@pytest.fixture(scope="module")
def database(environment):
    database = Database(settings_of(environment), "faces", MIGRATIONS, job_schema.MIGRATIONS)
    yield database
    database.close()


@pytest.fixture
def models(database, environment):
    return ModelStore(database, blobs_of(environment))


def add(models, name, job):
    return models.add(name, f"{name}-{job}", replace(starter_model(), terms=job), [])


def test_the_migration_builds_the_tables_that_the_code_expects(database):
    options = {"include_name": lambda name, kind, _: kind != "table" or name in METADATA.tables}
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), METADATA) == []


def test_the_newest_version_is_live_until_it_is_rolled_back(models):
    assert [add(models, "rolling", job) for job in ("a", "b", "b", "c")] == [1, 2, 2, 3]
    assert models.load("rolling", 0).model.terms == "c"
    models.delete("rolling", 2)
    models.roll_back("rolling", 0)
    assert [models.load("rolling", number).model.terms for number in (0, 3)] == ["a", "c"]
    with pytest.raises(PreconditionError, match="no version before 1"):
        models.roll_back("rolling", 0)
    with pytest.raises(NotFoundError, match="no version 2"):
        models.roll_back("rolling", 2)
    with pytest.raises(PreconditionError, match="is live"):
        models.delete("rolling", 1)
    models.delete("rolling", 3)
    assert add(models, "rolling", "d") == 4


def test_a_deleted_model_leaves_no_file_and_its_name_can_be_used_again(models, environment):
    add(models, "reused", "old")
    models.load("reused", 0)
    models.delete("reused", None)
    assert [name for name in blob_names(environment, "faces/models") if "reused" in name] == []
    with pytest.raises(NotFoundError):
        models.load("reused", 0)
    assert add(models, "reused", "new") == 1
    assert models.load("reused", 0).model.terms == "new"
    assert models.page(pb.ListFaceModelsRequest())[0][0].name == "starter"


def test_a_report_saved_twice_is_listed_once_and_keeps_its_files_until_deleted(database):
    reports = ReportStore(database)
    for name in ("first", "second", "second"):
        reports.save(pb.FaceReport(id=name, files=[{"sha256": name}]))
    assert [each.id for each in reports.page(pb.ListFaceReportsRequest())[0]] == ["second", "first"]
    reports.delete("first")
    assert reports.files_in_use() == {"second"}


def test_uploads_are_in_use_only_while_their_job_is_open(database, environment):
    jobs = JobStore(database, "faces", settings_of(environment))
    request = pb.RunFacePaperRequest(photos={"images": [{"sha256": "photo"}], "ratings": [{"sha256": "table"}]})
    job = jobs.add("faces-paper", request.SerializeToString(), "")
    assert files_of_open_jobs(database) == {"photo", "table"}
    jobs.cancel(job.id)
    assert files_of_open_jobs(database) == set()


def test_a_new_model_never_takes_the_place_of_one_with_its_name(models):
    models.refuse_taken_name("taken")
    add(models, "taken", "first")
    with pytest.raises(AlreadyExistsError, match="Choose another name"):
        models.refuse_taken_name("taken")
    assert models.add("taken", "raced", starter_model(), [], new_model=True) == 2
    assert models.load("taken", 0).model.terms == "first"
    assert "not made live" in models.get("taken").versions[0].notes[0]
