"""Real things for calls to name. All people and ratings are simulated."""

from contextlib import closing
from itertools import islice
from types import SimpleNamespace

from pictrait.api.faces.v1.models_pb2 import FaceReport
from pictrait.faces.model import starter_model
from pictrait.faces.storage.models import ModelStore
from pictrait.faces.storage.reports import ReportStore
from pictrait.imaging.samples import sample_photos
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.database.connecting import Database
from tests.faces.service import simulated_files
from tests.gateway.calls import answer, start
from tests.quiz.samples import publish_sample

_PEOPLE = 60


def make_stock(server, admin):
    """Names that start with "spare" are for the calls that change or delete what they name."""
    stock = SimpleNamespace()
    _store_faces(stock, server, admin)
    _build_quiz(stock, admin)
    for name in ("plain", "spare", "spare"):
        publish_sample(server.connect("quiz"), name, listed=True)
    _make_rating_task(stock, admin)
    stock.content = admin.get("/v1/quizzes/built/versions/1").json()["content"]
    [stock.version_file] = _upload(admin, "quiz", {"a": admin.get("/v1/quizzes/plain/versions/1:export").content})
    stock.attempt, stock.spare_attempt, stock.erased_attempt = (start(admin) for _ in range(3))
    stock.finished_attempt = _finish(admin, start(admin))
    stock.preview = _post(admin, "quizzes/plain:preview")
    stock.spare_key = _post(admin, "keys", label="spare", role="viewer")
    stock.new_session = lambda: _post(admin, "sessions")["secret"]
    return stock


def _store_faces(stock, server, admin):
    """The model and the report go straight to the store, since the jobs that make them are slow."""
    stock.face_report = "faces-0"
    with closing(Database(server.settings, "faces")) as database:
        ModelStore(database, open_blobs(server.settings)).add("own", "job", starter_model(), [])
        ReportStore(database).save(FaceReport(id=stock.face_report))
    photos, table = simulated_files()
    stock.face = photos["31.png"]
    ratings = _upload(admin, "faces", {"ratings.csv": table})
    stock.rated = {"images": _upload(admin, "faces", photos), "ratings": ratings, "cropped": True}


def _build_quiz(stock, admin):
    photos = _upload(admin, "trainer", {f"{sample.name}.png": sample.data for sample in islice(sample_photos(), 3)})
    stock.images = _post(admin, "images:restyle", images=photos, styles=6)["images"]
    stock.job = _post(admin, "studies:simulate", images=stock.images, people=_PEOPLE, signal=0.9, ratings=True)
    tables = _result(admin, stock.job)
    stock.tables = {kind: {"name": f"{kind}.csv", "sha256": tables[f"{kind}.csv"]} for kind in ("people", "ratings")}
    for study in ("study", "spare"):
        _result(admin, _post(admin, f"studies/{study}:import", images=stock.images, **stock.tables))
    stock.pictures = [each["id"] for each in admin.get("/v1/studies/study/pictures").json()["pictures"]]
    stock.spare_question = _post(admin, "studies/study/questions", pictures=stock.pictures[2:4])
    _result(admin, _post(admin, "studies/study:buildQuiz", quiz="built", questions=2, options=3))
    _post(admin, "quizzes/built:publish", listed=True)
    traits = admin.get("/v1/quizzes/built/versions/1").json()["content"]["traits"]
    stock.ranges = [{"name": trait["name"], "lowest": -4, "highest": 6} for trait in traits]
    _result(admin, _post(admin, "quizzes/built/evaluations", name="trial", ranges=stock.ranges, simulated=True))


def _make_rating_task(stock, admin):
    stock.task = {"images": stock.images[:10], "attributes": ["kind"], "pictured_people_consented": True}
    _result(admin, _post(admin, "ratingTasks/task", **stock.task))


def _finish(client, started):
    for question in (started["question"], *started["upcoming"]):
        answer(client, started, question["id"], [question["options"][0]["id"]]).raise_for_status()
    return started


def _post(client, path, **body):
    response = client.post(f"/v1/{path}", json=body)
    assert response.is_success, response.text
    return response.json()


def _upload(client, service, files):
    return client.post(f"/v1/{service}/files", files=[("file", each) for each in files.items()]).json()["files"]


def _result(client, job):
    job = ended(client, job)
    assert job["state"] == "succeeded", job["error"]
    return job["result"]


def ended(client, job):
    while not job["done"]:
        job = client.get(f"/v1/jobs/{job['id']}:wait").json()
    return job
