"""Small hand-made quiz versions, for tests that need a quiz and no study."""

from io import BytesIO

import numpy as np
from PIL import Image

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.api.quiz.v1 import quizzes_pb2, report_pb2, scorer_pb2
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.files.transfer import upload

BIG_FIVE = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
# What Prolific, Qualtrics, SONA and others leave in a link that they have not filled in.
UNFILLED_IDS = ("{{%PROLIFIC_PID%}}", "${e://Field/id}", "%SURVEY_CODE%", "[ID]", "<id>", "##id##", "undefined")


def sample_content(
    connection,
    *,
    formats=("pick-one",) * 3,
    options=5,
    traits=BIG_FIVE,
    validated=BIG_FIVE,
    evidence="replayed",
    forms="A",
    scored=True,
):
    """Uploads the pictures. Question q (from 0) counts for trait q, wrapping round, and its option o weighs o / 10.

    A raw score starts at 3, and a score is 1 + raw / 2, with an interval of 0.5 each way, on a scale of 1 to 5.
    """
    content = pb.QuizContent(
        traits=[pb.Trait(name=name) for name in traits], report=report_pb2.Report(evidence=evidence)
    )
    for form_id in forms:
        form = content.forms.add(id=form_id)
        for number, question_format in enumerate(formats, 1):
            question = form.questions.add(id=f"{form_id.lower()}{number}", format=question_format)
            for position in range(options):
                question.options.add(id=f"{question.id}-{position}")
            if question_format == "text":
                _add_words(question)
            elif question_format == "rate":
                _add_card(connection, question, (number * 47 + ord(form_id)) % 256)
            else:
                _add_pictures(connection, question, (number * 47 + ord(form_id)) % 256)
        if scored:
            form.scorer.traits.extend(
                _trait_scorer(position, len(traits), len(formats), options, name in validated)
                for position, name in enumerate(traits)
            )
    return content


def publish_sample(connection, name, *, listed=False, **shape):
    return publish(connection, name, sample_content(connection, **shape), listed=listed)


def publish(connection, name, content, *, listed=False):
    quizzes = connection.stub(QuizzesServiceStub)
    version = quizzes.CreateVersion(quizzes_pb2.CreateVersionRequest(quiz=name, content=content))
    quizzes.PublishQuiz(quizzes_pb2.PublishQuizRequest(quiz=name, listed=listed))
    return version


def sample_deck(connection, *, cards=12, length=5, answers=6):
    """Content with `rate` cards a1, a2 and so on, of which it asks `length` adaptively."""
    content = sample_content(connection, formats=("rate",) * cards, options=answers)
    with_taste(content.forms[0], 5, length=length)
    return content


def follow_up(form, keep):
    """Makes all but the first `keep` of a sample form's questions its follow-up."""
    form.follow_up.extend(form.questions[keep:])
    del form.questions[keep:]
    for trait in form.scorer.traits:
        del trait.weights[sum(len(question.options) for question in form.questions) :]
    return form


def with_taste(form, dimensions, **adaptive):
    """Gives a sample form a random taste model in place of its weights, and an adaptive order if one is described."""
    rng, options = np.random.default_rng(0), sum(len(question.options) for question in form.questions)
    loadings = rng.normal(0, dimensions**-0.5, options * dimensions)
    form.scorer.taste.CopyFrom(scorer_pb2.TasteModel(offsets=rng.normal(0, 0.5, options), loadings=loadings))
    if form.questions[0].format == "rate":
        offsets = [np.linspace(3, -2, len(question.options)) + rng.normal(0, 1) for question in form.questions]
        form.scorer.taste.offsets[:] = np.concatenate(offsets)
        form.scorer.taste.loadings[:] = 2 * loadings[: len(form.questions) * dimensions]
    for trait in form.scorer.traits:
        trait.weights[:] = rng.normal(0, dimensions**-0.5, dimensions)
        trait.calibration.sd, trait.calibration.explained = 1, 0.5
    if adaptive:
        form.scorer.adaptive.CopyFrom(scorer_pb2.AdaptiveOrder(**adaptive))
    return form


def _trait_scorer(trait, traits, questions, options, validated):
    weights = [option / 10 * (question % traits == trait) for question in range(questions) for option in range(options)]
    norms = [1 + step / 25 for step in range(101)]
    line = scorer_pb2.Calibration(intercept=1, slope=0.5, error_low=-0.5, error_high=0.5, norms=norms)
    return scorer_pb2.TraitScorer(intercept=3, weights=weights, calibration=line, validated=validated)


def _add_words(question):
    question.text = "I like tests."
    for position, option in enumerate(question.options):
        option.text = f"Level {position + 1}"


def _add_card(connection, question, red):
    _add_words(question)
    question.text = f"I like card {question.id}."
    (file,) = upload(connection, [(question.id, _webp((red, 90, 128)))])
    picture = question.picture
    picture.image, picture.alt, picture.credit = f"{question.id}.jpg", f"A plain color, {question.id}", "Public domain"
    picture.renditions.add(sha256=file.sha256, width=64, height=64)


def _add_pictures(connection, question, red):
    question.concept_id, question.concept = f"n{red:08}", "secret concept"
    pictures = [(option.id, _webp((red, 40 * position % 256, 128))) for position, option in enumerate(question.options)]
    for option, file in zip(question.options, upload(connection, pictures), strict=True):
        option.image, option.alt, option.credit = f"{option.id}.jpg", f"A plain color, {option.id}", "Public domain"
        option.renditions.add(sha256=file.sha256, width=64, height=64)


def _webp(color):
    file = BytesIO()
    Image.new("RGB", (64, 64), color).save(file, "WEBP", lossless=True)
    return file.getvalue()
