import csv
import io
from contextlib import closing

import pytest

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.api.faces.v1.faces_pb2 import PredictPhotoRequest
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceStub
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.api.jobs.v1.jobs_pb2 import CancelJobRequest, WatchJobRequest
from pictrait.api.jobs.v1.jobs_pb2_grpc import JobsServiceStub
from pictrait.cli.output_files import download
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.jobs.store import JobStore
from tests.faces.service import LIGHT, OTHER_TOP, lit, simulated_photos
from tests.faces.storing import blob_names
from tests.server import eventually, finished, refused, running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("jobs"), "faces") as server:
        yield server


def watch(server, job):
    return server.connect("faces").stub(JobsServiceStub).WatchJob(WatchJobRequest(id=job.id), timeout=900)


def checkpoints(server):
    return blob_names(server.environment, "faces/work")


def test_training_goes_on_after_kill_9_and_its_model_scores_and_is_evaluated(storage, tmp_path):
    """On PostgreSQL the second worker has another name and another home, so it has only the blob store to go by."""
    environment = {**storage, "PICTRAIT_WORKER_TIMEOUT_SECONDS": "3"}
    with running(tmp_path / "first", "faces", **environment) as first:
        connection = first.connect("faces")
        photos = simulated_photos(connection)
        request = pb.TrainFaceModelRequest(model="light", photos=photos, steps=15, terms="Simulated.")
        job = connection.stub(FaceModelsServiceStub).TrainFaceModel(request)
        next(each for each in watch(first, job) if each.activity == "Training the small network")
        first.kill("faces")
        assert len(checkpoints(first)) >= 3 * 32
    if not storage:
        # With the photos gone, only its checkpoints can carry the job on.
        for image in photos.images:
            (tmp_path / "first/blobs/faces/files" / image.sha256).unlink()
    with running(tmp_path / ("second" if storage else "first"), "faces", **environment) as second:
        connection = second.connect("faces")
        models = connection.stub(FaceModelsServiceStub)
        done = finished(connection, job)
        assert (done.error, dict(done.result)) == ("", {"model": "light", "version": "1"})
        assert checkpoints(second) == []
        [version] = models.GetFaceModel(pb.GetFaceModelRequest(model="light")).versions
        with refused("ALREADY_EXISTS", "Choose another name"):
            models.TrainFaceModel(pb.TrainFaceModelRequest(model="light", photos=photos, new_model=True))
        assert {each.name: each.r > 0.95 for each in version.attributes} == {"bright": True, "gloomy": True}
        assert any('"race" was skipped' in note for note in version.notes)
        request = PredictPhotoRequest(image=lit(0.5), model="light", cropped=True)
        prediction = connection.stub(FacesServiceStub).PredictPhoto(request)
        assert prediction.faces[0].perceived["bright"].score == pytest.approx(50, abs=8)
        assert prediction.terms == "Simulated."
        if not storage:
            request = pb.EvaluateFaceModelRequest(model="light", photos=simulated_photos(connection))
            assert "trained on 32 of the 32 photos" in finished(connection, models.EvaluateFaceModel(request)).error
            request.photos.CopyFrom(simulated_photos(connection, OTHER_TOP))
            done = finished(connection, models.EvaluateFaceModel(request))
            bright, _ = models.GetFaceReport(pb.GetFaceReportRequest(report=done.result["report"])).attributes
            assert 0.9 < bright.r_low < bright.r < bright.r_high
            requests = (
                PredictPhotoRequest(image=lit(light, OTHER_TOP), model="light", cropped=True) for light in LIGHT
            )
            predictions = map(connection.stub(FacesServiceStub).PredictPhoto, requests)
            errors = [prediction.faces[0].perceived["bright"].score for prediction in predictions] - 100 * LIGHT
            assert bright.rmse == pytest.approx((errors**2).mean() ** 0.5, abs=0.2)


def test_a_cancelled_job_leaves_no_model_and_no_checkpoints(server):
    connection = server.connect("faces")
    models = connection.stub(FaceModelsServiceStub)
    job = models.TrainFaceModel(pb.TrainFaceModelRequest(model="never", photos=simulated_photos(connection)))
    eventually(lambda: checkpoints(server), 900)
    connection.stub(JobsServiceStub).CancelJob(CancelJobRequest(id=job.id))
    eventually(lambda: not checkpoints(server), 60)
    with refused("NOT_FOUND"):
        models.GetFaceModel(pb.GetFaceModelRequest(model="never"))


def test_the_papers_tables_resume_at_the_attribute_that_was_cut_short(server, tmp_path):
    connection = server.connect("faces")
    request = pb.RunFacePaperRequest(title="<Light>", photos=simulated_photos(connection), epochs=1)
    job = connection.stub(FaceModelsServiceStub).RunFacePaper(request)
    eventually(lambda: any(name.endswith("attribute-0") for name in checkpoints(server)), 900)
    server.kill("faces")
    with closing(Database(server.settings, "faces")) as database:
        before = JobStore(database, "faces", server.settings).get(job.id).progress
    server.start("faces")
    seen = list(watch(server, job))
    shares = {each.progress for each in seen if each.activity.startswith("Running")} - {before}
    assert min(shares) >= 0.55  # Where the second attribute starts.
    connection = server.connect("faces")
    wanted = pb.GetFaceReportRequest(report=seen[-1].result["report"])
    for file in connection.stub(FaceModelsServiceStub).GetFaceReport(wanted).files:
        download(connection, file.sha256, tmp_path / file.name)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "table-1.csv").read_text("utf-8-sig"))))
    assert [row["attribute"] for row in rows] == ["bright", "gloomy"]
    assert all(float(row["svm_accuracy"]) > 0.85 for row in rows)
    assert "&lt;Light&gt;" in (tmp_path / "report.html").read_text()


def test_mistakes_are_named_before_any_photo_is_looked_at(server):
    connection = server.connect("faces")
    models, photos = connection.stub(FaceModelsServiceStub), simulated_photos(connection)
    with refused("FAILED_PRECONDITION", "cannot be changed"):
        models.TrainFaceModel(pb.TrainFaceModelRequest(model="starter", photos=photos))
    with refused("INVALID_ARGUMENT", "no photos"):
        models.TrainFaceModel(pb.TrainFaceModelRequest(model="empty"))
    lost = simulated_photos(connection)
    lost.images[3].sha256 = "0" * 64
    with refused("NOT_FOUND", "3.png"):
        models.TrainFaceModel(pb.TrainFaceModelRequest(model="lost", photos=lost))
    copies = simulated_photos(connection)
    for image in copies.images[:5]:
        image.sha256 = copies.images[5].sha256
    job = models.TrainFaceModel(pb.TrainFaceModelRequest(model="copies", photos=copies))
    assert "27 people's faces" in finished(connection, job).error
    job = models.EvaluateFaceModel(pb.EvaluateFaceModelRequest(model="starter", photos=photos))
    assert 'The ratings are of "bright", "gloomy"' in finished(connection, job).error
    photos.attributes.append("race")
    job = models.RunFacePaper(pb.RunFacePaperRequest(photos=photos))
    assert "does not learn to judge" in finished(connection, job).error
