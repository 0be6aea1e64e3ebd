import io
import math
from pathlib import Path

import pytest
from PIL import Image

from pictrait.api.quiz.v1 import attempts_pb2
from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceStub
from pictrait.imaging.metadata import exif_for
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.files.transfer import upload
from tests.infra.servers import open_s3
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish_sample, sample_content
from tests.server import refused


def public_pictures(server):
    url = server.environment.get("PICTRAIT_BLOBS_URL")
    blobs = open_s3(server.environment, url) if url else open_blobs(server.settings)
    return {Path(blob["path"]).stem for blob in blobs.list("public").collect()}


def test_a_version_and_its_pictures_are_private_until_published(server, admin, quizzes, name):
    content = sample_content(admin, forms="P")
    picture = content.forms[0].questions[0].options[0].renditions[0].sha256
    quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))
    quizzes.PublishQuiz(pb.PublishQuizRequest(quiz=name, validate_only=True))
    with refused("NOT_FOUND"):
        Respondent(server, name)
    assert picture not in public_pictures(server)
    quizzes.PublishQuiz(pb.PublishQuizRequest(quiz=name))
    assert picture in public_pictures(server)
    quizzes.DeleteQuiz(pb.DeleteQuizRequest(quiz=name))
    assert picture not in public_pictures(server)


def test_an_attempt_stays_on_its_version_through_publishing_and_rolling_back(server, admin, quizzes, name):
    publish_sample(admin, name)
    early = Respondent(server, name)
    publish_sample(admin, name, formats=["pick-one"] * 2)
    late = Respondent(server, name)
    assert quizzes.RollBackQuiz(pb.RollBackQuizRequest(quiz=name)).live_version == 1
    assert [(each.answer("a1", 0).version, each.attempt.total) for each in (early, late)] == [(1, 3), (2, 2)]
    assert Respondent(server, name).attempt.version == 1
    with refused("FAILED_PRECONDITION"):
        quizzes.RollBackQuiz(pb.RollBackQuizRequest(quiz=name))


def test_unpublishing_stops_new_attempts_but_not_those_under_way(server, admin, quizzes, name):
    publish_sample(admin, name)
    respondent = Respondent(server, name)
    quizzes.UnpublishQuiz(pb.UnpublishQuizRequest(quiz=name))
    with refused("NOT_FOUND"):
        Respondent(server, name)
    assert respondent.finish(0, 0, 0).traits


def test_a_retried_create_adds_one_version(admin, quizzes, name):
    request = pb.CreateVersionRequest(quiz=name, content=sample_content(admin), request_id="once")
    assert [quizzes.CreateVersion(request).number for _ in range(2)] == [1, 1]


def test_publishing_warns_of_weak_alike_and_notably_biased_scores(admin, quizzes, name):
    content = sample_content(admin)
    report = content.report
    form = report.forms.add()
    for trait, r, bias in (("openness", 0.9, 0.05), ("extraversion", 0.3, 0.4)):
        form.traits.add(trait=trait, r=r, validated=True)
        report.details.add(trait=trait, sd=1, groups=[{"covariate": "age", "bias": bias, "bias_low": bias / 2}])
    report.discriminant.same_scores.add(traits=["openness", "extraversion"])
    quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))
    weak, alike, biased = quizzes.PublishQuiz(pb.PublishQuizRequest(quiz=name, validate_only=True)).warnings
    assert weak.endswith("one person by: extraversion (r = 0.30).")
    assert alike.endswith("one score: openness, extraversion.")
    assert biased.endswith("too low on: extraversion (by age).")


def test_publishing_warns_that_no_trait_is_validated(admin, quizzes, name):
    publish_sample(admin, name, validated=[])
    (warning,) = quizzes.PublishQuiz(pb.PublishQuizRequest(quiz=name, validate_only=True)).warnings
    assert "No trait is validated" in warning


def test_only_a_listed_quiz_shows_itself_and_its_report(server, admin, name):
    publish_sample(admin, name, listed=True)
    publish_sample(admin, f"{name}-hidden")
    public = server.connect("quiz", key="").stub(AttemptsServiceStub)
    (listed,) = public.ListPublishedQuizzes(attempts_pb2.ListPublishedQuizzesRequest()).quizzes
    hidden = public.GetPublishedQuiz(attempts_pb2.GetPublishedQuizRequest(quiz=f"{name}-hidden"))
    assert (listed.name, listed.HasField("report"), hidden.HasField("report")) == (name, True, False)


def test_a_quiz_with_attempts_is_deleted_only_by_force_and_spares_shared_pictures(server, admin, quizzes, name):
    publish_sample(admin, name)
    publish_sample(admin, f"{name}-twin")
    respondent, before = Respondent(server, name), public_pictures(server)
    with refused("FAILED_PRECONDITION", "force"):
        quizzes.DeleteQuiz(pb.DeleteQuizRequest(quiz=name))
    quizzes.DeleteQuiz(pb.DeleteQuizRequest(quiz=name, force=True))
    with refused("NOT_FOUND"):
        respondent.call("GetAttempt")
    assert public_pictures(server) == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda form: form.scorer.traits[0].weights.pop(), "14 weights for 15 options"),
        (lambda form: setattr(form.scorer.traits[0], "intercept", math.nan), "not finite"),
        (lambda form: setattr(form.questions[1], "id", "a1"), "appears 2 times"),
        (lambda form: setattr(form.questions[0], "format", "rank"), "not a format"),
        (lambda form: form.questions[0].options[0].ClearField("renditions"), "without a picture"),
        (lambda form: setattr(form.questions[1], "repeats", "a1"), "same options"),
    ],
)
def test_a_version_that_could_not_be_served_is_refused(admin, quizzes, name, spoil, words):
    content = sample_content(admin)
    spoil(content.forms[0])
    with refused("INVALID_ARGUMENT", words):
        quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))


def test_a_later_version_keeps_the_words_given_for_a_trait(server, admin, quizzes, name):
    content = sample_content(admin, traits=["grit"], validated=["grit"])
    content.traits[0].description, content.traits[0].high_pole = "Sticking with it.", "Dogged"
    quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))
    publish_sample(admin, name, traits=["grit"], validated=["grit"])
    grit = Respondent(server, name).finish(0, 0, 0).traits["grit"]
    assert (grit.text.startswith("Sticking with it."), grit.low_pole, grit.high_pole) == (True, "Lower", "Dogged")


@pytest.mark.parametrize(("kind", "words"), [("WEBP", "metadata"), ("JPEG", "not a WebP")])
def test_a_picture_with_metadata_cannot_become_part_of_a_version(admin, quizzes, name, kind, words):
    content, file = sample_content(admin), io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, kind, exif=exif_for("A private name"))
    content.forms[0].questions[0].options[0].renditions[0].sha256 = upload(admin, [("", file.getvalue())])[0].sha256
    with refused("INVALID_ARGUMENT", words):
        quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))


def test_publishing_warns_when_another_studys_version_takes_the_link(admin, quizzes, name):
    content, warnings = sample_content(admin), []
    for study in ("cats", "cats", "dogs"):
        content.report.study = study
        quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))
        warnings.append(quizzes.PublishQuiz(pb.PublishQuizRequest(quiz=name)).warnings)
    assert [len(each) for each in warnings] == [0, 0, 1]
    assert 'version 2, which comes from the study "cats"' in warnings[2][0]


@pytest.mark.parametrize("shape", [{"scored": False}, {"validated": ()}])
def test_a_result_without_a_score_takes_no_fit_rating(server, admin, name, shape):
    publish_sample(admin, name, **shape)
    respondent = Respondent(server, name)
    respondent.finish(0, 0, 0)
    with refused("FAILED_PRECONDITION", "no fit to rate"):
        respondent.call("RateFit", rating=5)


def test_the_default_consent_says_that_traits_are_inferred(admin, name):
    assert "infer your personality" in publish_sample(admin, name).content.consent
