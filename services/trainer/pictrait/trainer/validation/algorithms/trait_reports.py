"""A closer look at a form: what it adds to simpler guesses, for whom it works, and what more would give."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.groups import MIN_GROUP, covariate_columns, groups_of
from pictrait.trainer.validation.algorithms.score_lines import ValidatedLine
from pictrait.trainer.validation.algorithms.statistics import (
    Correlation,
    TraitValidity,
    correlation,
    mean_with_interval,
)
from pictrait.trainer.validation.algorithms.taps import tap_figures

_MOST_BINS = 8


@dataclass(frozen=True)
class ScoreBin:
    score: float
    truth: float
    low: float
    high: float


@dataclass(frozen=True)
class CurvePoint:
    count: int
    accuracy: Correlation


@dataclass(frozen=True)
class GroupAccuracy:
    covariate: str
    group: str
    people: int
    accuracy: Correlation
    rmse: float
    bias: float
    bias_low: float
    bias_high: float


@dataclass(frozen=True)
class TraitReport:
    """The fields of the message of the same name."""

    trait: str
    mean: float
    sd: float
    binary: bool
    vgbdt: TraitValidity | None
    taps: TraitValidity | None
    beyond_taps: Correlation | None
    beyond_covariates: Correlation | None
    forms_agreement: Correlation | None
    coverage: float
    interval_width: float
    calibration: list[ScoreBin]
    by_questions: list[CurvePoint]
    by_people: list[CurvePoint]
    groups: list[GroupAccuracy]


@dataclass(frozen=True)
class HeldOut:
    """Deviations of raw scores, each (n_people, n_traits), from designs that never saw that person.

    forms: one for each. by_questions, by_people: form A's, by that count. tap_rate: (n_people,), for like-any.
    """

    folds: NDArray[np.intp]
    forms: list[Floats]
    by_questions: dict[int, Floats]
    by_people: dict[int, Floats]
    tap_rate: Floats | None


def trait_report(
    study: Study, trait: int, held_out: HeldOut, result: ValidatedLine, vgbdt: TraitValidity | None
) -> TraitReport:
    name, people = study.trait_names[trait], (held_out.folds >= 0) & ~np.isnan(study.traits[:, trait])
    truth, (raw, *other_forms) = study.traits[people, trait], [form[people, trait] for form in held_out.forms]
    covariates = covariate_columns(study.covariates, name, people)
    taps = beyond_taps = None
    if held_out.tap_rate is not None:
        taps, beyond_taps = tap_figures(name, truth, raw, held_out.folds[people], held_out.tap_rate[people])

    def curve(points: dict[int, Floats]) -> list[CurvePoint]:
        return [CurvePoint(count, correlation(scores[people, trait], truth)) for count, scores in points.items()]

    return TraitReport(
        trait=name,
        mean=float(truth.mean()),
        sd=float(truth.std(ddof=1)),
        binary=len(np.unique(truth)) == 2,
        vgbdt=vgbdt,
        taps=taps,
        beyond_taps=beyond_taps,
        beyond_covariates=None if covariates is None else correlation(raw, truth, covariates),
        forms_agreement=correlation(raw, other_forms[0]) if other_forms else None,
        coverage=result.coverage,
        interval_width=result.width,
        calibration=_bins(truth, raw, result.estimated),
        by_questions=curve(held_out.by_questions),
        by_people=curve(held_out.by_people),
        groups=[
            _group_accuracy(covariate, group, truth[inside], raw[inside], result.estimated[inside])
            for covariate, values in study.covariates.items()
            if covariate != name
            for group, members in groups_of(values, people).items()
            for inside in [members[people]]
        ],
    )


def _bins(truth: Floats, raw: Floats, estimated: Floats) -> list[ScoreBin]:
    bins = np.array_split(np.argsort(raw, kind="stable"), min(_MOST_BINS, len(truth) // MIN_GROUP))
    return [ScoreBin(float(estimated[rows].mean()), *mean_with_interval(truth[rows])) for rows in bins]


def _group_accuracy(covariate: str, group: str, truth: Floats, raw: Floats, estimated: Floats) -> GroupAccuracy:
    errors = estimated - truth
    rmse = float(np.sqrt(np.mean(errors**2)))
    return GroupAccuracy(covariate, group, len(truth), correlation(raw, truth), rmse, *mean_with_interval(errors))
