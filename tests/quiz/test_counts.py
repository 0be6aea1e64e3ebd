"""What a researcher is told about a quiz stays true through new versions, closing and expiry."""

from datetime import UTC, datetime

import pytest

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1 import quizzes_pb2
from tests.quiz.expiring import expire_after
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish, publish_sample, sample_content, with_taste
from tests.server import eventually, refused


def configure(field, name, expected=None, **values):
    request = pb.UpdateFieldworkRequest(quiz=name, fieldwork=pb.Fieldwork(**values), expected=expected)
    return field.UpdateFieldwork(request)


def test_the_totals_cover_every_version_whichever_is_live(server, admin, quizzes, field, name):
    for answers in (3, 1, 3):
        publish_sample(admin, name)
        Respondent(server, name).finish(*[0] * answers)
    publish_sample(admin, name)
    quizzes.RollBackQuiz(quizzes_pb2.RollBackQuizRequest(quiz=name))
    totals = field.GetStatistics(pb.GetStatisticsRequest(quiz=name, all_versions=True))
    assert (totals.started, totals.finished) == (3, 2)
    assert field.GetStatistics(pb.GetStatisticsRequest(quiz=name)).started == 1


@pytest.mark.parametrize("is_adaptive", [False, True])
def test_expiry_changes_no_completion_or_drop_off_rate(server, storage, admin, quizzes, field, name, is_adaptive):
    def counted(expired):
        request = pb.GetStatisticsRequest(quiz=name)
        eventually(lambda: field.GetStatistics(request).expired == expired)
        statistics = field.GetStatistics(request)
        (version,) = quizzes.GetQuiz(quizzes_pb2.GetQuizRequest(quiz=name)).versions
        assert version.attempts == statistics.started - expired
        totals = [(each.started, each.finished) for each in (statistics, version, *statistics.forms)]
        return totals, [(question.reached, question.stopped) for question in statistics.questions]

    content = sample_content(admin, forms="AB")
    for form in content.forms if is_adaptive else ():
        with_taste(form, 2, length=3)
    publish(admin, name, content)
    for form, answers in (("A", 0), ("A", 1), ("A", 3), ("B", 2), ("A", 1)):
        Respondent(server, name, form=form).finish(*[0] * answers)
    before = counted(expired=0)
    assert before[0] == [(5, 1), (5, 1), (4, 1), (1, 0)]
    assert is_adaptive or before[1] == [(4, 1), (3, 2), (1, 0), (1, 0), (1, 0), (1, 1)]
    expire_after(31, server, storage.get("PICTRAIT_DATABASE_URL"))
    assert counted(expired=4) == before
    configure(field, name, retention_days=40)
    expire_after(41, server, storage.get("PICTRAIT_DATABASE_URL"))
    assert counted(expired=5) == before


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"closed": True}, "hand"), ({"quota": 1}, "quota"), ({"close_time": datetime.now(UTC)}, "time")],
)
def test_a_closed_quiz_says_so_in_lists_and_on_publishing(server, admin, quizzes, field, name, values, cause):
    publish_sample(admin, name)
    Respondent(server, name).finish(0, 0, 0)
    assert not quizzes.GetQuiz(quizzes_pb2.GetQuizRequest(quiz=name)).closed_by
    configure(field, name, **values)
    listed = quizzes.ListQuizzes(quizzes_pb2.ListQuizzesRequest()).quizzes
    assert [quiz.closed_by for quiz in listed if quiz.name == name] == [cause]
    assert "No one can start" in quizzes.PublishQuiz(quizzes_pb2.PublishQuizRequest(quiz=name)).warnings[0]


def test_settings_that_were_read_earlier_overwrite_no_later_change(admin, field, name):
    publish_sample(admin, name)
    stale = field.GetFieldwork(pb.GetFieldworkRequest(quiz=name))
    configure(field, name, closed=True, quota=40, allowed_origins=["https://one.example"])
    whole = pb.UpdateFieldworkRequest(quiz=name, fieldwork=stale, update_mask=["*"], expected=stale)
    with refused("FAILED_PRECONDITION", "changed since"):
        field.UpdateFieldwork(whole)
    with refused("FAILED_PRECONDITION", "allowed_origins"):
        configure(field, name, stale, allowed_origins=["https://two.example"])
    saved = configure(field, name, stale, closed_message="Full.", closed=True)
    assert (saved.closed, saved.quota, saved.closed_message) == (True, 40, "Full.")


def test_a_stale_caller_neither_publishes_nor_rolls_back(admin, quizzes, name):
    for _ in range(3):
        publish_sample(admin, name)
    roll_back = quizzes_pb2.RollBackQuizRequest(quiz=name, expected_live_version=3)
    assert quizzes.RollBackQuiz(roll_back).live_version == 2
    with refused("FAILED_PRECONDITION", "version 2 is live"):
        quizzes.RollBackQuiz(roll_back)
    quizzes.UnpublishQuiz(quizzes_pb2.UnpublishQuizRequest(quiz=name))
    with refused("FAILED_PRECONDITION", "not published"):
        quizzes.PublishQuiz(quizzes_pb2.PublishQuizRequest(quiz=name, version=2, expected_live_version=2))
    assert (
        quizzes.PublishQuiz(quizzes_pb2.PublishQuizRequest(quiz=name, expected_live_version=0)).quiz.live_version == 3
    )


def test_one_attempt_is_found_by_either_id_and_only_in_its_own_quiz(server, admin, quizzes, field, name):
    def find(quiz=name, **which):
        return quizzes.FindAttempt(quizzes_pb2.FindAttemptRequest(quiz=quiz, **which)).attempt

    publish_sample(admin, name)
    publish_sample(admin, f"{name}-other")
    configure(field, name, participant_ids="optional")
    _, alice, _ = (Respondent(server, name, participant_id=each) for each in ("", "Alice", "bob"))
    alice.finish(4, 1, 2)
    listed = quizzes.ListAttempts(quizzes_pb2.ListAttemptsRequest(quiz=name)).attempts[1]
    assert find(attempt=alice.id) == find(participant_id="Alice") == find(participant_id=" ALICE ") == listed
    preview = field.StartPreview(pb.StartPreviewRequest(quiz=name))
    for which in ({"participant_id": ""}, {"attempt": preview.id}, {"quiz": f"{name}-other", "attempt": alice.id}):
        with refused("NOT_FOUND"):
            find(**which)
    with refused("INVALID_ARGUMENT", "participant_id"):
        find()
