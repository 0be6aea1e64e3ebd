"""Quizzes that show what the plain samples cannot, and what the tests do with them again and again."""

from io import BytesIO

import numpy as np
from PIL import Image
from playwright.async_api import expect

from pictrait.api.quiz.v1 import fieldwork_pb2
from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.files.transfer import upload
from tests.quiz.samples import sample_content

MARKUP = '"><img src=x onerror=alert(1)>'
# The width over the height of each question's pictures.
SHAPES = [[1.5] * 5, [0.75] * 2, [2, 0.5, 1], [4 / 3] * 12]


def publish_pictures(server):
    """`shapes` has pictures as heavy as photos. `mixed` has every format, a follow-up question and no score."""
    connection = server.connect("quiz")
    shapes = sample_content(connection, formats=("pick-one",) * len(SHAPES), options=2, scored=False)
    random = np.random.default_rng(0)
    for question, aspects in zip(shapes.forms[0].questions, SHAPES, strict=True):
        del question.options[:]
        for position, aspect in enumerate(aspects):
            option = question.options.add(id=f"{question.id}-{position}", alt=f"{question.id}-{position}")
            noise = Image.fromarray(random.integers(256, size=(30, 30, 3), dtype=np.uint8))
            sizes = [(width, round(width / aspect)) for width in (180, 360, 720)]
            files = upload(connection, [(option.id, _webp(noise.resize(size))) for size in sizes])
            for file, (width, height) in zip(files, sizes, strict=True):
                option.renditions.add(sha256=file.sha256, width=width, height=height)
    publish(server, "shapes", shapes)

    mixed = sample_content(connection, formats=("like-any", "pick-one"), validated=())
    item = mixed.forms[0].follow_up.add(id="item", format="text", text="Like tests.", prompt="In general, I…")
    for level in range(5):
        item.options.add(id=f"item-{level}", text=f"Level {level + 1}")
    publish(server, "mixed", mixed)


def adaptive_content(server):
    """Asks at most three of four questions."""
    content = sample_content(server.connect("quiz"), formats=("like-any",) * 4, options=3)
    scorer = content.forms[0].scorer
    scorer.taste.offsets.extend([0] * 12)
    scorer.taste.loadings.extend([1, -1, 0.5] * 4)
    scorer.adaptive.length = 3
    for trait in scorer.traits:
        trait.weights[:] = [1]
        trait.calibration.sd, trait.calibration.explained = 1, 0.3
    return content


def publish(server, name, content, **options):
    stub = server.connect("quiz").stub(QuizzesServiceStub)
    stub.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))
    stub.PublishQuiz(pb.PublishQuizRequest(quiz=name, **options))


def set_fieldwork(server, quiz, **settings):
    request = fieldwork_pb2.UpdateFieldworkRequest(quiz=quiz, fieldwork=fieldwork_pb2.Fieldwork(**settings))
    server.connect("quiz").stub(FieldworkServiceStub).UpdateFieldwork(request)


def attempts(server, quiz):
    return server.connect("quiz").stub(QuizzesServiceStub).ListAttempts(pb.ListAttemptsRequest(quiz=quiz)).attempts


def choices(attempt):
    return [list(answer.chosen) for answer in attempt.answers]


def button(page, name):
    return page.get_by_role("button", name=name)


async def tap(page, *names):
    for name in names:
        await button(page, name).tap()


async def at_question(page, number):
    await expect(page.get_by_text(f"Question {number} of")).to_be_visible()


async def settled(page):
    """Waits out the moment in which a new screen takes no answer."""
    await expect(page.locator(".settling")).to_have_count(0)


def _webp(image):
    file = BytesIO()
    image.save(file, "WEBP", method=0)
    return file.getvalue()
