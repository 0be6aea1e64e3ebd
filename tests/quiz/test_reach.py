"""A token, an attempt's id and a preview's id each reach what they are for, and nothing beside it."""

import time
import uuid
from contextlib import closing

import pytest

from pictrait.api.quiz.v1 import quizzes_pb2
from pictrait.api.quiz.v1.attempts_pb2 import GetPreviewPictureRequest
from pictrait.api.quiz.v1.fieldwork_pb2 import StartPreviewRequest
from pictrait.quiz.schema import MIGRATIONS, attempts
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.settings import Settings
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish_sample
from tests.server import refused


@pytest.fixture
def picture(admin, name):
    """Publishes the quiz, and gives the hash of one of its pictures."""
    return publish_sample(admin, name).content.forms[0].questions[0].options[0].renditions[0].sha256


def test_a_token_matches_its_whole_id_and_the_id_is_no_token(server, name, picture):
    respondent = Respondent(server, name)
    own_id, own_token = respondent.id, respondent.token
    for respondent.id, respondent.token in ((own_id[:-1] + "x", own_token), (own_id, own_id)):
        with refused("PERMISSION_DENIED"):
            respondent.call("GetAttempt")


def test_a_request_id_and_an_erasure_stay_within_their_quiz(server, admin, quizzes, name, picture):
    publish_sample(admin, f"{name}-other")
    request_id = str(uuid.uuid4())
    one, other = (Respondent(server, quiz, request_id=request_id) for quiz in (name, f"{name}-other"))
    assert one.token != other.token
    with refused("NOT_FOUND"):
        quizzes.EraseAttempt(quizzes_pb2.EraseAttemptRequest(quiz=name, attempt=other.id))
    assert other.call("GetAttempt").quiz == f"{name}-other"


def test_only_a_previews_id_opens_pictures_and_only_its_own_for_two_hours(server, storage, admin, field, name, picture):
    def fetch(preview_id, sha256):
        return respondent.stub.GetPreviewPicture(GetPreviewPictureRequest(preview_id=preview_id, sha256=sha256))

    respondent, preview = Respondent(server, name), field.StartPreview(StartPreviewRequest(quiz=name))
    (private,) = upload(admin, [("weights.pictrait", b"not for respondents")])
    assert fetch(preview.id, picture).webp
    for asked in ((respondent.id, picture), (preview.id, private.sha256)):
        with refused("NOT_FOUND"):
            fetch(*asked)
    settings = Settings(home=server.settings.home, database_url=storage.get("PICTRAIT_DATABASE_URL"))
    with closing(Database(settings, "quiz", MIGRATIONS)) as database, database.writing() as connection:
        started = int((time.time() - 2 * 3600 - 1) * 1e6)
        connection.execute(attempts.update().filter_by(id=preview.id).values(consent_time=started))
    with refused("NOT_FOUND", "expired"):
        fetch(preview.id, picture)
