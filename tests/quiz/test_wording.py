"""The title and consent text can be corrected, and what each respondent agreed to stays on record."""

import pytest

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1 import quizzes_pb2
from pictrait.api.quiz.v1.attempts_pb2 import GetPublishedQuizRequest
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceStub
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish, publish_sample, sample_content
from tests.quiz.test_data import packed, table, unpack
from tests.server import refused


def publish_worded(admin, name, title, consent):
    content = sample_content(admin)
    content.title, content.consent = title, consent
    publish(admin, name, content)


@pytest.fixture
def correct(admin, field, name):
    publish_worded(admin, name, "Pictures", "Kept for ten yeers.")
    return lambda **fields: field.UpdateWording(pb.UpdateWordingRequest(quiz=name, **fields))


@pytest.fixture
def published(admin, name):
    return lambda: admin.stub(AttemptsServiceStub).GetPublishedQuiz(GetPublishedQuizRequest(quiz=name))


def test_each_attempt_keeps_the_text_that_it_agreed_to(server, quizzes, name, correct, published):
    before = Respondent(server, name)
    wordings = correct(consent="Kept for ten years.")
    after = Respondent(server, name)
    before.finish(0, 0, 0)
    assert (published().title, published().consent, published().version) == ("Pictures", "Kept for ten years.", 1)
    assert [each.consent for each in wordings.earlier] == ["Kept for ten yeers."]
    codebook = table(quizzes, name, "codebook").dropna(subset="value").query("column == 'wording_revision'")
    exported = table(quizzes, name, "wide")["wording_revision"].map(codebook.set_index("value")["wording"])
    assert exported.tolist() == ["Kept for ten yeers.", "Kept for ten years."]
    for respondent, text in zip((before, after), exported, strict=True):
        found = quizzes.FindAttempt(quizzes_pb2.FindAttemptRequest(quiz=name, attempt=respondent.id))
        assert found.agreed_to.consent == respondent.call("DownloadAttempt").consent == text


def test_no_one_is_recorded_as_agreeing_to_a_text_that_came_after_their_page(server, admin, name, correct, published):
    shown = published().consent_id
    correct(title="Photos")
    publish_sample(admin, name)
    Respondent(server, name, consent_id=shown)
    correct(consent="Kept for ever.")
    with refused("FAILED_PRECONDITION", "consent text has changed"):
        Respondent(server, name, consent_id=shown)
    Respondent(server, name, consent_id=published().consent_id)


def test_a_correction_outlives_a_rollback_a_new_version_and_a_packed_file(admin, quizzes, name, correct, published):
    publish_worded(admin, name, "A title of its own", "Kept for ten yeers.")
    correct(title="Photos", consent="Kept for ten years.")
    copy = unpack(admin, f"{name}-copy", packed(quizzes, name)).content
    assert (copy.title, copy.consent) == ("Photos", "Kept for ten years.")
    quizzes.RollBackQuiz(quizzes_pb2.RollBackQuizRequest(quiz=name))
    assert (published().title, published().consent) == ("Pictures", "Kept for ten years.")
    publish_sample(admin, name)
    assert (published().title, published().consent) == ("Photos", "Kept for ten years.")


def test_a_stale_or_empty_correction_is_refused_and_a_repeated_one_adds_nothing(correct, published):
    assert [correct(title="Photos").in_force.revision for _ in range(2)] == [1, 1]
    with refused("FAILED_PRECONDITION", "changed since"):
        correct(title="Pictures", expected_revision=0)
    for text in (" ", "a\0b", "x" * 20_001):
        with refused("INVALID_ARGUMENT", "consent"):
            correct(title="Lost", consent=text)
    assert published().title == "Photos"
