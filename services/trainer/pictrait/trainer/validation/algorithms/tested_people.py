"""The people behind a report, one by one. They are for the held-out export and item analysis, and for no version."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.drafting import Draft
from pictrait.trainer.study import Covariate
from pictrait.trainer.validation.algorithms.examination import Examination, cross_validation_of


@dataclass(frozen=True)
class TestedPeople:
    """Every array has a row for each person. folds: from 0, or -1 for someone who took no part.

    raw: for each form, (n_people, n_traits), the held-out scores that the report's r is of.
    scores: the first form's, on the traits' scales, which its RMSE is of. truth: NaN where missing.
    answers: to each form as it is delivered. Nothing is seen where a person's answers could only be guessed.
    """

    folds: NDArray[np.intp]
    raw: list[Floats]
    scores: Floats
    truth: Floats
    answers: list[Responses]
    covariates: Mapping[str, Covariate] = field(default_factory=dict)


def people_of_build(draft: Draft, exam: Examination) -> TestedPeople:
    study, folds = draft.catalog.study, exam.held_out.folds
    scores = np.full(study.traits.shape, np.nan)
    for trait, result in enumerate(exam.results[0]):
        scores[(folds >= 0) & ~np.isnan(study.traits[:, trait]), trait] = result.estimated
    return TestedPeople(folds, exam.held_out.forms, scores, study.traits, _real_answers(draft, exam), study.covariates)


def _real_answers(draft: Draft, exam: Examination) -> list[Responses]:
    study = draft.catalog.study
    graded, _ = draft.catalog.tables.graded(with_picks=draft.settings.format_for(study).is_comparison)
    if not len(graded):
        shapes = [(len(study.traits), form.scorer.option_starts[-1]) for form in exam.forms]
        return [Responses(np.zeros(shape, bool), np.zeros(shape, bool)) for shape in shapes]
    has_answers = np.bincount(graded.person, minlength=len(study.traits)) > 0
    stand_ins = cross_validation_of(draft).stand_ins
    return [stand_ins.answer(form.questions).only(has_answers[:, None]) for form in exam.forms]
