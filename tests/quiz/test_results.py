"""What an app fetches with a key, and what a result says."""

import numpy as np
import pytest
from google.protobuf.timestamp_pb2 import Timestamp

from pictrait.api.quiz.v1 import attempts_pb2, fieldwork_pb2, quizzes_pb2
from pictrait.api.quiz.v1 import results_pb2 as pb
from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.api.quiz.v1.report_pb2 import SameScore
from pictrait.api.quiz.v1.results_pb2_grpc import ResultsServiceStub
from pictrait.quiz.attempts.reading import add_headline, mark_same_scores, trait_result
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish_sample
from tests.quiz.test_links import exported, records
from tests.server import refused

# A score on this scale is its own percentile, to within half a point.
EVEN = np.arange(101.0)


@pytest.fixture
def results(admin):
    return admin.stub(ResultsServiceStub)


@pytest.fixture
def configure(admin, field, name):
    publish_sample(admin, name, formats=("pick-one",))
    return lambda **values: field.UpdateFieldwork(
        fieldwork_pb2.UpdateFieldworkRequest(quiz=name, fieldwork=fieldwork_pb2.Fieldwork(**values))
    )


def read(*traits_and_estimates):
    result = attempts_pb2.Result()
    for position, (trait, estimate) in enumerate(traits_and_estimates):
        trait = Trait(name=trait) if isinstance(trait, str) else trait
        result.traits[trait.name].CopyFrom(trait_result(trait, position, estimate, EVEN, EVEN))
    add_headline(result)
    return result


def test_traits_that_are_one_score_are_all_kept_but_only_one_is_in_the_headline():
    result = read(("zest", (90, 80, 99)), ("mood", (85, 75, 95)), ("grit", (20, 10, 30)))
    mark_same_scores(result, [SameScore(traits=["hidden", "mood", "zest"])])
    add_headline(result)
    assert {name: one.same_score_as for name, one in result.traits.items()} == {"zest": "mood", "mood": "", "grit": ""}
    assert result.headline_traits == ["mood", "grit"]


def test_a_key_fetches_the_result_that_the_respondent_saw(server, results, name, configure):
    configure(participant_ids="optional")
    ada, waiting = Respondent(server, name, participant_id="Ada"), Respondent(server, name)
    seen = ada.finish(4)
    for which in ({"attempt": ada.id}, {"participant_id": " ada"}):
        found = results.FindResult(pb.FindResultRequest(quiz=name, **which))
        assert (found.attempt, found.participant_id, found.take_number, found.result) == (ada.id, "Ada", 1, seen)
    with refused("FAILED_PRECONDITION", "not finished"):
        results.FindResult(pb.FindResultRequest(quiz=name, attempt=waiting.id))
    with refused("NOT_FOUND"):
        results.FindResult(pb.FindResultRequest(quiz="another", attempt=ada.id))
    with refused("INVALID_ARGUMENT", "participant_id"):
        results.FindResult(pb.FindResultRequest(quiz=name))


def test_results_are_listed_by_when_they_finished_a_page_at_a_time(server, results, name, configure):
    slow, early, _unfinished, late = (Respondent(server, name) for _ in range(4))
    early.finish(0)
    since = Timestamp()
    since.GetCurrentTime()
    late.finish(1)
    slow.finish(2)
    first = results.ListResults(pb.ListResultsRequest(quiz=name, finished_since=since, page_size=1))
    second = results.ListResults(
        pb.ListResultsRequest(quiz=name, finished_since=since, page_token=first.next_page_token)
    )
    assert [each.attempt for each in (*first.results, *second.results)] == [slow.id, late.id]
    assert [each.take_number for each in results.ListResults(pb.ListResultsRequest(quiz=name)).results] == [0, 0, 0]


def test_retakes_are_numbered_by_participant_and_erased_together(server, quizzes, field, results, name, configure):
    configure(participant_ids="optional", retakes=True)
    takes = [Respondent(server, name, participant_id=each) for each in ("ada", "bo", "ADA", "", "ada")]
    for respondent in takes[:3]:
        respondent.finish(0)
    assert [record.take_number for record in records(quizzes, name)] == [1, 1, 2, 0, 3]
    assert [row["take_number"] for row in exported(quizzes, name, "wide")] == ["1", "1", "2", "", "3"]
    assert {row["take_number"] for row in exported(quizzes, name, "long")} == {"1", "2"}
    assert results.FindResult(pb.FindResultRequest(quiz=name, participant_id="ada")).attempt == takes[2].id
    theirs = results.ListResults(pb.ListResultsRequest(quiz=name, participant_id="Ada")).results
    assert [each.take_number for each in theirs] == [1, 2]

    configure(retakes=False)
    with refused("ALREADY_EXISTS"):
        Respondent(server, name, participant_id="bo")
    quizzes.EraseAttempt(quizzes_pb2.EraseAttemptRequest(quiz=name, participant_id="ada"))
    assert [record.participant_id for record in records(quizzes, name)] == ["bo", ""]
    assert field.GetStatistics(fieldwork_pb2.GetStatisticsRequest(quiz=name)).finished_in_all_versions == 1


def test_an_apps_scheme_is_a_redirect_and_an_origin(server, name, configure):
    origins = ["myapp://", "Capacitor://localhost/"]
    settings = configure(redirect_urls=["myapp://done?id={attempt_id}", "myapp://"], allowed_origins=origins)
    assert settings.allowed_origins == ["myapp://", "capacitor://localhost"]
    respondent = Respondent(server, name)
    assert respondent.finish(0).redirect_url == f"myapp://done?id={respondent.id}"


@pytest.mark.parametrize("setting", ["redirect_urls", "allowed_origins"])
def test_a_scheme_that_is_no_apps_is_refused(configure, setting):
    schemes = ["javascript://", "JavaScript://x", "data://x", "vbscript://x", "file://", "blob://x", "intent://x"]
    for address in [*schemes, "javascript:void(0)", "data:text/html,x", "https://", "myapp://{attempt_id}", "a://b c"]:
        with refused("INVALID_ARGUMENT", setting):
            configure(**{setting: [address]})


def test_the_headline_names_the_three_furthest_traits_whose_intervals_miss_the_middle():
    result = read(
        ("openness", (80, 60, 90)),
        ("conscientiousness", (2, 0, 55)),
        ("extraversion", (10, 5, 30)),
        ("agreeableness", (70, 55, 80)),
        ("neuroticism", (25, 10, 45)),
    )
    assert result.headline == "Reserved, curious and steady"
    assert result.headline_traits == ["extraversion", "openness", "neuroticism"]
    assert "listen" in result.traits["extraversion"].portrait.shows
    unsure = result.traits["conscientiousness"]
    assert (unsure.side, unsure.summary, unsure.HasField("portrait")) == ("", "", False)
    assert (unsure.percentile_low, unsure.percentile_high) == pytest.approx((0, 55), abs=0.5)


def test_with_no_clear_trait_the_headline_names_none():
    result = read(("openness", (90, 45, 99)), ("extraversion", (56, 53, 59)))
    assert (result.headline, result.headline_traits) == ("No clear lean either way", [])
    assert read().headline == ""


def test_a_researchers_trait_is_told_in_its_own_words():
    owl = Trait(name="chronotype", description="When you like to be up.", low_pole="early bird", high_pole="Night owl")
    result = read((owl, (5, 0, 20)), ("self_control", (90, 70, 99)), ("IQ", (20, 10, 40)))
    assert result.headline == "Early bird, high on self control and low on IQ"
    assert result.traits["chronotype"].text.startswith("When you like to be up.")
    assert not result.traits["chronotype"].HasField("portrait")
