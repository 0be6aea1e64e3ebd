import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import grpc
import pytest

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1 import quizzes_pb2
from pictrait.api.quiz.v1.attempts_pb2 import GetPublishedQuizRequest
from tests.quiz.expiring import expire_after
from tests.quiz.respondent import Respondent
from tests.quiz.samples import follow_up, publish, publish_sample, sample_content
from tests.server import refused, running


@pytest.fixture
def configure(admin, field, name):
    publish_sample(admin, name)
    return lambda *mask, **values: field.UpdateFieldwork(
        pb.UpdateFieldworkRequest(quiz=name, fieldwork=pb.Fieldwork(**values), update_mask=mask)
    )


def records(quizzes, name):
    return quizzes.ListAttempts(quizzes_pb2.ListAttemptsRequest(quiz=name)).attempts


def test_settings_change_one_at_a_time_and_outlive_versions(admin, field, name, configure):
    configure(quota=5, allowed_origins=["HTTPS://Example.org:443/"], closed=True)
    configure(closed=False)
    publish_sample(admin, name)
    settings = field.GetFieldwork(pb.GetFieldworkRequest(quiz=name))
    assert (settings.quota, settings.allowed_origins, settings.closed) == (5, ["https://example.org"], False)
    assert (configure("allowed_origins").allowed_origins, configure("*").quota) == ([], 0)


@pytest.mark.parametrize(
    "values",
    [
        {"participant_ids": "yes"},
        {"quota": -1},
        {"retention_days": -1},
        {"redirect_urls": ["javascript:alert(1)"]},
        {"redirect_urls": ["https://{participant_id}/done"]},
        {"redirect_urls": ["https://example.org{participant_id}"]},
        {"allowed_origins": ["https://example.org/page"]},
        {"allowed_origins": ["https://example.org; script-src *"]},
        {"close_time": {"seconds": 2**60}},
    ],
)
def test_a_bad_setting_is_refused_by_name(configure, values):
    with refused("INVALID_ARGUMENT", *values):
        configure(**values)


def test_a_participant_id_is_stored_only_if_the_quiz_asks(server, quizzes, name, configure):
    Respondent(server, name, participant_id="unasked")
    configure(participant_ids="optional")
    for given in ("", "", " p1 "):
        Respondent(server, name, participant_id=given)
    assert [record.participant_id for record in records(quizzes, name)] == ["", "", "", "p1"]
    configure(participant_ids="required")
    for given in ("", "a\0b", "x" * 129):
        with refused("INVALID_ARGUMENT", "participant id"):
            Respondent(server, name, participant_id=given)


def test_an_id_has_one_attempt_until_the_researcher_erases_it(server, admin, quizzes, name, configure):
    configure(participant_ids="required")
    start = {"participant_id": "p1", "request_id": str(uuid.uuid4())}
    first = Respondent(server, name, **start)
    publish_sample(admin, name)
    assert Respondent(server, name, **start).id == first.id
    with refused("ALREADY_EXISTS", "already been used"):
        Respondent(server, name, participant_id="p1")
    with refused("INVALID_ARGUMENT", "secret"):
        Respondent(server, name, participant_id="5" * 24, request_id="5" * 24)
    quizzes.EraseAttempt(quizzes_pb2.EraseAttemptRequest(quiz=name, participant_id="p1"))
    assert Respondent(server, name, participant_id="p1").id != first.id


def test_of_starts_that_race_for_an_id_one_wins(server, storage, tmp_path, quizzes, name, configure):
    def start(replica, number):
        try:
            return Respondent(replica, name, participant_id=f"p{number}") and "started"
        except grpc.RpcError as failure:
            return failure.code().name

    configure(participant_ids="required")
    with running(tmp_path, *["quiz"] * bool(storage), **storage) as second, ThreadPoolExecutor(2) as threads:
        for number in range(20):
            outcomes = threads.map(start, [server, second if storage else server], [number] * 2)
            assert sorted(outcomes) == ["ALREADY_EXISTS", "started"]
    assert len(records(quizzes, name)) == 20


def test_a_respondent_is_sent_only_to_a_listed_address_and_only_at_the_end(server, name, configure):
    urls = ["https://panel.example/done?cc=CODE&id={participant_id}", "https://other.example/"]
    configure(participant_ids="optional", redirect_urls=urls)
    respondent, second = Respondent(server, name, participant_id="a&b"), Respondent(server, name, redirect_url=urls[1])
    published = respondent.stub.GetPublishedQuiz(GetPublishedQuizRequest(quiz=name))
    assert b"CODE" not in published.SerializeToString() + respondent.answer("a1", 0).SerializeToString()
    assert respondent.finish(0, 0).redirect_url == "https://panel.example/done?cc=CODE&id=a%26b"
    assert second.finish(0, 0, 0).redirect_url == urls[1]
    with refused("INVALID_ARGUMENT", "does not list"):
        Respondent(server, name, redirect_url="https://other.example/elsewhere")


@pytest.mark.parametrize(
    ("values", "cause", "words"),
    [
        ({"quota": 1}, "quota", "all the participants"),
        ({"close_time": datetime.now(UTC)}, "time", "has ended"),
        ({"closed": True, "closed_message": "Gone fishing."}, "hand", "Gone fishing."),
    ],
)
def test_a_closed_quiz_says_why_and_lets_those_under_way_finish(server, name, configure, values, cause, words):
    configure(quota=2, close_time=datetime.now(UTC) + timedelta(hours=1))
    Respondent(server, name).finish(0, 0, 0)
    late = Respondent(server, name)
    configure(**values)
    with refused("FAILED_PRECONDITION", words):
        Respondent(server, name)
    published = late.stub.GetPublishedQuiz(GetPublishedQuizRequest(quiz=name))
    assert (published.closed_by, words in published.closed_message) == (cause, True)
    assert late.finish(0, 0, 0).traits


def test_by_default_only_unfinished_attempts_expire_and_retention_reopens_no_quota(
    server, storage, quizzes, field, name, configure
):
    def kept_after(days):
        expire_after(days, server, storage.get("PICTRAIT_DATABASE_URL"))
        return [record.id for record in records(quizzes, name)]

    finished, unfinished = Respondent(server, name), Respondent(server, name)
    preview = Respondent(server, field.StartPreview(pb.StartPreviewRequest(quiz=name)))
    finished.finish(0, 0, 0)
    assert kept_after(29) == [finished.id, unfinished.id]
    with refused("NOT_FOUND"):
        preview.call("GetAttempt")
    assert kept_after(10_000) == [finished.id]
    configure(retention_days=90, quota=1)
    assert (kept_after(89), kept_after(91)) == ([finished.id], [])
    with refused("FAILED_PRECONDITION"):
        Respondent(server, name)


def test_a_simulated_id_takes_no_place_in_the_quota_whether_it_is_kept_erased_or_expired(
    server, storage, name, configure
):
    configure(participant_ids="required", quota=1)
    for participant_id in ("simulated-1", "Simulated-2"):
        (simulated := Respondent(server, name, participant_id=participant_id)).finish(0, 0, 0)
    simulated.call("DeleteAttempt")
    configure(retention_days=1)
    expire_after(2, server, storage.get("PICTRAIT_DATABASE_URL"))
    Respondent(server, name, participant_id="simulatedreal").finish(0, 0, 0)
    with refused("FAILED_PRECONDITION"):
        Respondent(server, name, participant_id="late")


def test_a_question_keeps_its_first_response_time_from_the_client_or_else_the_server(server, quizzes, name, configure):
    respondent = Respondent(server, name)
    respondent.answer("a1", 0, milliseconds=4000)
    respondent.answer("a1", 1, milliseconds=9)
    start = time.monotonic()
    respondent.answer("a2", 0, milliseconds=0)
    time.sleep(0.1)
    respondent.answer("a3", 0)
    first, second, third = (answer.milliseconds for answer in records(quizzes, name)[0].answers)
    assert (first, second) == (4000, 0)
    assert 100 <= third <= 1000 * (time.monotonic() - start)


def test_each_kind_of_careless_answering_gets_its_own_flag(server, admin, quizzes, field, name):
    content = sample_content(admin, formats=["pick-one"] * 8 + ["text"] * 10, scored=False)
    form = follow_up(content.forms[0], 8)
    for question in form.questions[:2]:
        form.follow_up.append(question)
        form.follow_up[-1].id, form.follow_up[-1].repeats = f"again-{question.id}", question.id
    publish(admin, name, content)

    def take(milliseconds=3000, place=lambda turn: turn % 5, level=lambda turn: turn % 5, steady=(True, True)):
        respondent = Respondent(server, name)
        for turn in range(18):
            question = respondent.attempt.question
            option = question.options[(place if turn < 8 else level)(turn)]
            respondent.call("Answer", question_id=question.id, options=[option.id], milliseconds=milliseconds)
        for turn, is_steady in enumerate(steady):
            first, question = respondent.attempt.history[turn].chosen[0], respondent.attempt.question
            again = [one.id for one in question.options if (one.id == first) == is_steady]
            respondent.call("Answer", question_id=question.id, options=again[:1], milliseconds=milliseconds)

    for manner in ({}, {"milliseconds": 300}, {"level": lambda _: 2}, {"steady": (False, False)}):
        take(**manner)
    hasty = Respondent(server, name)
    for _ in range(8):
        question = hasty.attempt.question
        hasty.call("Answer", question_id=question.id, options=[question.options[1].id], milliseconds=3000)
    flags = [list(record.flags) for record in records(quizzes, name)]
    assert flags == [[], ["too-fast"], ["same-position"], ["failed-repeat"], ["same-position"]]
    counted = field.GetStatistics(pb.GetStatisticsRequest(quiz=name))
    assert (counted.flagged, dict(counted.flags)) == (3, {"too-fast": 1, "same-position": 1, "failed-repeat": 1})
    take(steady=(False,))
    assert not records(quizzes, name)[-1].flags, "one changed pick is no sign of carelessness"


def test_statistics_count_drop_off_shares_and_fit_ratings(server, field, name, configure):
    people = [Respondent(server, name) for _ in range(5)]
    for respondent, position, milliseconds in zip(people, (0, 0, 0, 3), (1000, 2000, 3000, 9000), strict=False):
        respondent.answer("a1", position, milliseconds=milliseconds)
    people[0].finish(1, 1)
    people[0].call("RateFit", rating=6)
    counted = field.GetStatistics(pb.GetStatisticsRequest(quiz=name))
    assert (counted.started, counted.finished, counted.fit_ratings) == (5, 1, [0, 0, 0, 0, 0, 1, 0])
    assert [(each.answered, each.stopped) for each in counted.questions] == [(4, 1), (1, 3), (1, 0)]
    assert [option.share for option in counted.questions[0].options] == [0.75, 0, 0, 0.25, 0]
    assert counted.questions[0].median_seconds == 2.5


def test_a_question_about_the_person_does_not_hide_a_run_of_one_answer(server, admin, quizzes, name):
    content = sample_content(admin, formats=["text"] * 11, scored=False)
    content.forms[0].questions[10].covariate = "age"
    publish(admin, name, content)
    Respondent(server, name).finish(*[2] * 10, 0)
    assert "same-position" in quizzes.ListAttempts(quizzes_pb2.ListAttemptsRequest(quiz=name)).attempts[0].flags
