"""An evaluation's attempts, scored, as arrays that last as long as one job."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord, Version
from pictrait.api.trainer.v1 import evaluation_pb2 as pb
from pictrait.runtime.channels import Connection
from pictrait.runtime.jobs.running import RunningJob
from pictrait.scoring.formats import format_named
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.scoring.stored import rules_of, scorer_of
from pictrait.trainer.collecting.questionnaire_questions import AskedQuestionnaire
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument
from pictrait.trainer.studies.questionnaires.trait_names import scale_for
from pictrait.trainer.studies.quiz_client import finished_attempts, is_careless, is_simulated
from pictrait.trainer.studies.tables import PersonId
from pictrait.trainer.validation.algorithms.agreement import (
    PAPER_ENDS,
    rescaled,
)

_BATCH = 1000


@dataclass(frozen=True)
class Answers:
    """Each array has a row for each finished attempt.

    raw, scores: (n_people, n_forms, n_quiz_traits). text: for each questionnaire, (n_people, n_evaluated_traits) on
    the paper's scale, NaN for a trait that it lacks. fit: 0 where none was given. known: whether the study
    has someone of that participant id. taps: the share of the first form's like-any pictures that were tapped, or NaN.
    responses: to each form.
    """

    raw: Floats
    scores: Floats
    text: list[Floats]
    taps: Floats
    fit: NDArray[np.int64]
    careless: NDArray[np.bool_]
    simulated: NDArray[np.bool_]
    known: NDArray[np.bool_]
    responses: list[Responses]
    ids: list[PersonId]


def read_answers(
    quiz_service: Connection,
    version: Version,
    evaluation: pb.Evaluation,
    is_known: Callable[[AttemptRecord], bool],
    job: RunningJob,
) -> Answers:
    content = version.content
    questionnaires = [AskedQuestionnaire(content, key) for key in content.questionnaires]
    forms = [(rules_of(form).questions, scorer) for form in content.forms if (scorer := scorer_of(form))]
    raw, scores = ([np.empty((0, len(forms), len(content.traits)))] for _ in range(2))
    responses, marks = [bytearray() for _ in questionnaires], []
    tapped = {one.id: len(one.options) for one in content.forms[0].questions if format_named(one.format).has_taps}
    taps: list[float] = []
    ids: list[PersonId] = []
    to_forms = [[scorer.responses([])] for _, scorer in forms]
    attempts = finished_attempts(quiz_service, version)
    while batch := list(islice(attempts, _BATCH)):
        job.progress(0, "Scoring answers")
        chosen = [{answer.question_id: answer.chosen for answer in attempt.answers} for attempt in batch]
        taps += (_tap_rate(given, tapped) for given in chosen)
        ids += (PersonId(attempt.participant_id, attempt.id) for attempt in batch)
        answered = [
            scorer.responses(
                [
                    [(place, one.positions(given[one.id])) for place, one in enumerate(questions) if one.id in given]
                    for given in chosen
                ]
            )
            for questions, scorer in forms
        ]
        scored = [scorer.score_responses(one) for (_, scorer), one in zip(forms, answered, strict=True)]
        for batches, one in zip(to_forms, answered, strict=True):
            batches.append(one)
        raw.append(np.stack([one.raw for one in scored], axis=1))
        scores.append(np.stack([one.score for one in scored], axis=1))
        for questionnaire, values in zip(questionnaires, responses, strict=True):
            values += b"".join(map(questionnaire.responses, chosen))
        marks += [(one.fit_rating, is_careless(one), is_simulated(one.participant_id), is_known(one)) for one in batch]
    text = [
        _on_paper_scale(questionnaire.instrument, values, evaluation)
        for questionnaire, values in zip(questionnaires, responses, strict=True)
    ]
    fit, careless, simulated, known = np.array(marks, np.int64).reshape(-1, 4).T
    return Answers(
        np.concatenate(raw),
        np.concatenate(scores),
        text,
        np.array(taps),
        fit,
        careless > 0,
        simulated > 0,
        known > 0,
        list(map(_joined, to_forms)),
        ids,
    )


def _joined(batches: Sequence[Responses]) -> Responses:
    return Responses(np.concatenate([one.seen for one in batches]), np.concatenate([one.chosen for one in batches]))


def _tap_rate(chosen: Mapping[str, Sequence[str]], options: Mapping[str, int]) -> float:
    """options: how many each like-any question has. An adaptive form asks only some."""
    asked = options.keys() & chosen.keys()
    return sum(len(chosen[one]) for one in asked) / (sum(options[one] for one in asked) or np.nan)


def _on_paper_scale(instrument: Instrument, values: bytearray, evaluation: pb.Evaluation) -> Floats:
    scores = instrument.score(np.frombuffer(values, np.uint8).reshape(-1, len(instrument.items)))
    scales = (scale_for(trait.name, instrument) for trait in evaluation.traits)
    columns = [np.full(len(scores), np.nan) if scale is None else scores[:, scale] for scale in scales]
    return rescaled(np.column_stack(columns), (LOWEST, instrument.highest), PAPER_ENDS)
