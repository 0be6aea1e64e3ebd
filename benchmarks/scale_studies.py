"""Made-up studies and attempts of any size for `benchmarks.scale`, put straight into the trainer's stores."""

import io
import uuid
from contextlib import nullcontext
from itertools import cycle, islice
from unittest.mock import patch

import numpy as np
from PIL import Image

from pictrait.api.concepts.v1.concepts_pb2 import Analysis, Model
from pictrait.api.quiz.v1.quizzes_pb2 import StreamAttemptsResponse
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import Study
from pictrait.concepts.features.names import FEATURE_NAMES
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.settings import Settings
from pictrait.trainer.simulation import TRAIT_NAMES
from pictrait.trainer.studies import quiz_client
from pictrait.trainer.studies.storage import schema
from pictrait.trainer.studies.storage.analyses import AnalysisStore
from pictrait.trainer.studies.storage.pictures import BY_CONCEPT, PictureStore, StudyImage
from pictrait.trainer.studies.storage.studies import StoredStudy, StudyStore
from pictrait.trainer.studies.tables import Preferences
from pictrait.trainer.studies.workbench import Workbench

NAME, FAVORITES = "study", 200
_MODEL = Model(version="made-up", feature_names=FEATURE_NAMES)
_EMBEDDING, _QUALITIES, _MOST_SUBJECTS = 2048, 12, 1000
_BATCH, _DISTINCT_BATCHES = 100, 50


class Job:
    def __init__(self):
        self.id = uuid.uuid4().hex

    def progress(self, done, doing):
        pass

    def commit(self):
        pass


class _Workbench(Workbench):
    def image(self, file):
        """Tiny, since rendering depends on the quiz's length and not on the study's size."""
        Image.new("RGB", (32, 32), f"#{file.sha256[-6:]}").save(png := io.BytesIO(), "PNG")
        return png.getvalue()


def workbench(home):
    database = Database(settings := Settings(home=home), "trainer", schema.MIGRATIONS)
    return _Workbench(
        settings, None, *(store(database) for store in (StudyStore, AnalysisStore, PictureStore)), database, list
    )


def store(bench, people, pictures, simulated=True):
    """Each person favors the best of four random pictures, FAVORITES times. Returns how many favorites there are."""
    rng = np.random.default_rng(0)
    qualities = rng.standard_normal((pictures, _QUALITIES), np.float32)
    tastes = rng.standard_normal((people, _QUALITIES), np.float32)
    hashes = [f"{picture:064x}" for picture in range(pictures)]
    _store_analyses(Database(bench.settings, "trainer", schema.MIGRATIONS), hashes, qualities, rng)
    if pictures == people * FAVORITES:
        fans = rng.integers(people, size=(pictures, 4))
        image = np.arange(pictures)
        person = fans[image, np.einsum("pq,pfq->pf", qualities, tastes[fans]).argmax(axis=1)]
    else:
        appeal = tastes @ qualities.T + 3 * rng.standard_normal((people, pictures))
        person, image = np.repeat(np.arange(people), FAVORITES), appeal.argsort(axis=1)[:, -FAVORITES:].ravel()
    order = np.lexsort((image, person))
    favorites = Preferences(person[order], image[order], None, [str(one) for one in range(people)])
    traits = np.clip(3 + 0.5 * (tastes[:, :5] + rng.standard_normal((people, 5))), 1, 5)
    summary = Study(name=NAME, people=people, grouping=BY_CONCEPT, simulated=simulated, model_version=_MODEL.version)
    for name in TRAIT_NAMES:
        summary.traits.add(name=name)
    images = [StudyImage(f"{picture}.jpg", sha256) for picture, sha256 in enumerate(hashes)]
    bench.studies.save(StoredStudy(summary, _MODEL, images, traits, favorites, [[]] * people), "made-up", [], True)
    return len(image)


def _store_analyses(database, hashes, qualities, rng):
    """Each picture has a class and three hypernyms of it, as the concepts service would give."""
    subjects = min(len(hashes) // 20, _MOST_SUBJECTS)
    details = [
        Analysis(concepts=[{"id": f"n{level}-{subject // 3**level}", "name": "thing"} for level in range(4)])
        for subject in range(subjects)
    ]
    centers, noise = (rng.standard_normal((count, _EMBEDDING), np.float32) for count in (subjects, 4000))
    for some in np.array_split(np.arange(len(hashes)), 1 + len(hashes) // 5000):
        subject = rng.integers(subjects, size=len(some))
        features = qualities[some][:, np.arange(len(FEATURE_NAMES)) % _QUALITIES]
        features += 0.3 * rng.standard_normal(features.shape, np.float32)
        embeddings = centers[subject] + noise[rng.integers(len(noise), size=(2, len(some)))].sum(axis=0)
        rows = [
            {
                "sha256": hashes[picture],
                "model_version": _MODEL.version,
                "details": details[subject[row]].SerializeToString(),
                "features": features[row].tobytes(),
                "embedding": embeddings[row].tobytes(),
            }
            for row, picture in enumerate(some)
        ]
        with database.writing() as connection:
            connection.execute(schema.analyses.insert(), rows)


def answers(bench, quiz, count):
    """For `streaming`: a few thousand random attempts at that quiz, to be repeated up to `count`."""
    with bench.connect("quiz") as quiz_service:
        forms = cycle(quiz_client.get_version(quiz_service, quiz).content.forms)
    rng, batches = np.random.default_rng(0), []
    for _ in range(_DISTINCT_BATCHES):
        batch = StreamAttemptsResponse()
        for form in islice(forms, _BATCH):
            attempt, questions = batch.attempts.add(form=form.id), [*form.questions, *form.follow_up]
            for question, draws in zip(questions, rng.random((len(questions), 5)).tolist(), strict=True):
                least = 0.5 if question.format == "like-any" else max(draws)
                chosen = [option.id for option, draw in zip(question.options, draws, strict=True) if draw >= least]
                attempt.answers.add(question_id=question.id, chosen=chosen)
        batches.append(batch.SerializeToString())
    return batches, count // _BATCH


def streaming(answers):
    if answers is None:
        return nullcontext()
    batches, count = answers

    class Stub(QuizzesServiceStub):
        def __init__(self, channel):
            super().__init__(channel)
            self.StreamAttempts = lambda request: map(StreamAttemptsResponse.FromString, islice(cycle(batches), count))

    return patch.object(quiz_client, "QuizzesServiceStub", Stub)
