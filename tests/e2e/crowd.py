"""Simulated respondents, who answer over gRPC. Extraverts like vivid pictures, and neurotic people dark ones."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceStub
from pictrait.api.quiz.v1.fieldwork_pb2 import StartPreviewRequest
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import EraseAttemptRequest, GetVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import bearer
from tests.quiz.samples import BIG_FIVE


def _direction(form, card):
    """How agreeing with a card goes with each trait, as a unit vector."""
    position = list(form.questions).index(card)
    along = np.array([trait.answer_weights[position] for trait in form.scorer.traits])
    return along / np.linalg.norm(along)


class Crowd:
    def __init__(self, quiz_service, photos):
        self._attempts, self._quizzes = quiz_service.stub(AttemptsServiceStub), quiz_service.stub(QuizzesServiceStub)
        self._preview = quiz_service.stub(FieldworkServiceStub).StartPreview
        files = sorted(photos.iterdir())
        looks = np.array([np.asarray(Image.open(file).convert("HSV")).mean(axis=(0, 1))[1:] for file in files])
        looks = (looks - looks.mean(axis=0)) / looks.std(axis=0)
        self._looks = dict(zip((file.name for file in files), looks, strict=True))

    def take(self, quiz, seeds, **manner):
        """Returns each person's finished attempt, and their text answers by question id."""
        content = self._quizzes.GetVersion(GetVersionRequest(quiz=quiz)).content
        with ThreadPoolExecutor(8) as threads:
            return list(threads.map(lambda seed: self._take(quiz, content, seed, **manner), seeds))

    def erase(self, quiz, attempt):
        self._quizzes.EraseAttempt(EraseAttemptRequest(quiz=quiz, attempt=attempt.id))

    def _take(self, quiz, content, seed, milliseconds=4000, lies_on="", participant="", fit=0, preview=False):
        rng = np.random.default_rng(seed)
        traits = dict(zip(BIG_FIVE, rng.standard_normal(5), strict=True))
        key = {item.question_id: (one.name, item) for one in content.questionnaires for item in one.items}
        start = pb.StartAttemptRequest(quiz=quiz, consent=True, participant_id=participant and f"{participant}{seed}")
        attempt = self._preview(StartPreviewRequest(quiz=quiz)) if preview else self._attempts.StartAttempt(start)
        token, texts = bearer(attempt.token), {}
        (form,) = (form for form in content.forms if form.id == attempt.form)
        questions = {question.id: question for question in (*form.questions, *form.follow_up)}
        while attempt.HasField("question"):
            question = questions[attempt.question.id]
            if question.covariate:
                chosen = [question.options[seed % len(question.options)].id]
            elif question.format == "rate":
                lean = _direction(form, question) @ [traits[trait.name] for trait in content.traits]
                chosen = [question.options[int(np.clip(round(2.5 + 1.3 * lean + rng.normal(0, 0.5)), 0, 5))].id]
            elif question.format == "text":
                name, item = key[question.id]
                lean = traits[item.scale] * (-1 if item.reversed else 1) + rng.normal(0, 0.3)
                lean = -2 * np.sign(lean) if name == lies_on else lean
                top = len(question.options) - 1
                texts[question.id] = 1 + int(np.clip(round(top * (0.5 + lean / 5)), 0, top))
                chosen = [question.options[texts[question.id] - 1].id]
            else:
                taste = np.array([traits["extraversion"], -traits["neuroticism"]])
                appeals = {one.id: self._looks[one.image] @ taste + rng.normal(0, 0.1) for one in question.options}
                liked = [option for option, appeal in appeals.items() if appeal > 0]
                chosen = liked if question.format == "like-any" else [max(appeals, key=appeals.get)]
            answer = pb.AnswerRequest(
                attempt_id=attempt.id, question_id=question.id, options=chosen, milliseconds=milliseconds, minimal=True
            )
            attempt = self._attempts.Answer(answer, metadata=token)
        if fit:
            self._attempts.RateFit(pb.RateFitRequest(attempt_id=attempt.id, rating=fit), metadata=token)
        return attempt, texts
