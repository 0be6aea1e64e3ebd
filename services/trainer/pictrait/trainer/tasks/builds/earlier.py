"""The newest version of the quiz that a job is about to add to."""

from collections.abc import Sequence

from pictrait.api.quiz.v1.content_pb2 import FormQuestion, QuizContent
from pictrait.api.trainer.v1.pictures_pb2 import StudyQuestion
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError
from pictrait.trainer.tasks.attempts import get_version


def newest_content(quiz_service: Connection, quiz: str) -> QuizContent:
    """Empty if there is no such quiz."""
    try:
        return get_version(quiz_service, quiz).content
    except NotFoundError:
        return QuizContent()


def check_build_target(quiz: str, earlier: QuizContent) -> None:
    if earlier.questionnaires:
        kind = "an evaluation" if earlier.forms[0].HasField("scorer") else "a calibration"
        raise AlreadyExistsError(f'"{quiz}" is {kind}, and people may have its link. Give the quiz another name.')


def mark_pins(
    content: QuizContent, pins: Sequence[frozenset[str]], earlier: QuizContent, composed: Sequence[StudyQuestion]
) -> None:
    """pins: the names of each one's pictures.

    A question that was kept keeps its concept and its prompt. One that the study holds takes the study's prompt.
    """
    prompts = {frozenset(picture.name for picture in one.pictures): one.prompt for one in composed}
    before = {_pictures(one): one for form in earlier.forms for one in form.questions}
    for question in content.forms[0].questions:
        question.pinned = _pictures(question) in pins
        if question.pinned and (kept := before.get(_pictures(question))):
            question.concept_id, question.concept = kept.concept_id, kept.concept
            question.prompt = question.prompt or kept.prompt
        question.prompt = prompts.get(_pictures(question)) or question.prompt


def _pictures(question: FormQuestion) -> frozenset[str]:
    return frozenset(option.image for option in question.options)
