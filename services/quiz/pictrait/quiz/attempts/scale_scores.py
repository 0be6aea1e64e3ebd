"""A respondent's scores on a text questionnaire, for a calibration that shows them."""

from collections.abc import Sequence

import numpy as np

from pictrait.api.quiz.v1.attempts_pb2 import Result
from pictrait.api.quiz.v1.content_pb2 import Questionnaire, Trait
from pictrait.quiz.attempts.reading import trait_result
from pictrait.quiz.quizzes.served import ServedForm
from pictrait.scoring.forms import Answer
from pictrait.scoring.scales import ScaleKey, normal_norms, score_margin


def add_scale_scores(result: Result, questionnaire: Questionnaire, form: ServedForm, answers: Sequence[Answer]) -> None:
    """answers: those of a finished attempt, so every item has one."""
    answered = {form.questions[position].id: (form.questions[position], chosen) for position, chosen in answers}
    lowest = questionnaire.lowest
    for norms in questionnaire.shown_scales:
        items = [item for item in questionnaire.items if item.scale == norms.scale]
        responses = [answered[item.question_id] for item in items]
        item_highest = [lowest + len(question.options) - 1 for question, _ in responses]
        key = ScaleKey([item.reversed for item in items], lowest, item_highest)
        score = key.score([[lowest + chosen[0] for _, chosen in responses]])[0]

        highest = float(np.mean(item_highest))
        margin = score_margin(norms.sd, norms.reliability)
        estimate = score, max(score - margin, lowest), min(score + margin, highest)
        quantiles = normal_norms(norms.mean, norms.sd, lowest, highest)
        trait = Trait(name=norms.scale, scale=f"{questionnaire.name}, {lowest} to {highest:g}")
        shown = trait_result(trait, len(result.traits), estimate, quantiles, quantiles)
        result.traits[norms.scale].CopyFrom(shown)
