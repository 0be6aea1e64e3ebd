"""Everything that validation finds out about a design."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.progress import Progress, part_of
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.drafting import Draft
from pictrait.trainer.methods.preparation.forms import Form
from pictrait.trainer.methods.preparation.settings import VGBDT, BuildSettings
from pictrait.trainer.methods.vgbdt.method import BoostedMethod
from pictrait.trainer.validation.algorithms.crossvalidation import (
    FOLDS,
    NESTED,
    OUTER,
    CrossValidation,
    FoldResult,
    LeftOut,
    assign_folds,
    centered,
    pooled,
    validate_form,
)
from pictrait.trainer.validation.algorithms.score_lines import ValidatedLine
from pictrait.trainer.validation.algorithms.stand_ins import StandIns
from pictrait.trainer.validation.algorithms.statistics import TraitValidity
from pictrait.trainer.validation.algorithms.taps import expected_rates, usual_range
from pictrait.trainer.validation.algorithms.trait_reports import HeldOut

_SHARES_OF_PEOPLE, _FEWEST_PEOPLE = (0.25, 0.5), 20
_POINTS_OF_LENGTH = 6
_BYTES_FOR_A_BUILD = 4_000_000_000
WELL_ANSWERED = 0.75


@dataclass(frozen=True)
class Examination:
    """forms: the draft's, as they are delivered. results: for each form and trait.

    Of form A: answered_share, how much the preferences could answer; lengths, how many of its questions each held-out
    person was asked; and tap_rates, the usual range of the share of its pictures that people tap.
    """

    forms: list[Form]
    results: list[list[ValidatedLine]]
    evidence: str
    held_out: HeldOut
    answered_share: float
    lengths: Floats
    tap_rates: tuple[float, float] | None


def cross_validation_of(draft: Draft) -> CrossValidation:
    study, seed = draft.catalog.study, draft.settings.seed
    stand_ins = StandIns(draft.catalog, seed, draft.settings.format_for(study))
    return CrossValidation(draft.method, stand_ins, assign_folds(study.with_preferences(), seed), _at_once(draft))


def _at_once(draft: Draft) -> int:
    """So that a large study does not need memory in proportion to the machine's cores."""
    study, tables = draft.catalog.study, draft.catalog.tables
    rows = sum(map(len, (tables.favorites, tables.ratings, tables.likes, tables.picks)))
    roughly = 40 * rows + 10_000 * len(study.traits) + 2000 * len(study.pool)
    return max(2, (_BYTES_FOR_A_BUILD - study.pool.embeddings.nbytes) // roughly)


def examine(draft: Draft, progress: Progress) -> Examination:
    trials, study, tables, length = (
        cross_validation_of(draft),
        draft.catalog.study,
        draft.catalog.tables,
        draft.forms[0].length,
    )
    counts = sorted({round(count) for count in np.geomspace(max(length / 12, 1), length, _POINTS_OF_LENGTH)} - {length})
    by_form = trials.run(NESTED, len(draft.forms), part_of(progress, 0, 0.75), counts)
    folds, people = trials.folds, trials.folds >= 0
    forms = [_centered(form, trials.stand_ins, people) for form in draft.forms]
    results = [
        validate_form(study.trait_names, study.traits, folds, of_form, form.scorer.intercepts)
        for form, of_form in zip(forms, by_form, strict=True)
    ]
    of_form_a = partial(pooled, by_form[0], folds)
    deviations = [_deviations(form, folds) for form in by_form]
    shorter = of_form_a(lambda trial: np.stack([*trial.shorter, trial.measured.deviation], axis=1))
    by_questions = {count: shorter[:, point] for point, count in enumerate([*counts, length])}
    by_people = _by_people(trials, deviations[0], draft.settings.seed, part_of(progress, 0.75, 1))
    answered, taps, usual = float(of_form_a(lambda trial: trial.seen)[people].mean()), None, None
    # Favorites and picks do not show how readily people tap, so any figure on taps would be invented.
    if draft.settings.format_for(study).has_taps and (tables.ratings or tables.likes):
        taps = np.where(people, of_form_a(lambda trial: trial.tap_rate), np.nan)
        # Those who have only favorites have invented taps, and a few of the quiz's pictures give too rough a rate.
        rough = answered < WELL_ANSWERED or tables.favorites or tables.picks
        usual = usual_range(expected_rates(tables, taps, length * draft.catalog.options) if rough else taps)
    return Examination(
        forms,
        [_only_where_passed(results[0], of_form) for of_form in results],
        trials.stand_ins.evidence,
        HeldOut(folds, deviations, by_questions, by_people, taps),
        answered,
        of_form_a(lambda trial: trial.length)[people],
        usual,
    )


def papers_method(draft: Draft, progress: Progress) -> tuple[list[TraitValidity], int]:
    """How vGBDT does on the same folds, and the length of its quiz: 0, with no figures, if it finds no question."""
    study, seed = draft.catalog.study, draft.settings.seed
    settings, people = BuildSettings(options=draft.settings.options, seed=seed, method=VGBDT), study.with_preferences()
    catalog = draft.catalog.with_shape(settings.possible_questions(study), settings.options)
    method = BoostedMethod(catalog, seed) if catalog.concepts else None
    if method is None or not (length := method.design(people, 1, part_of(progress, 0, 0.2))[0].length):
        return [], 0
    trials = cross_validation_of(replace(draft, settings=settings, catalog=catalog, method=method))
    (outer,) = trials.run(OUTER, 1, part_of(progress, 0.2, 1))
    results = validate_form(study.trait_names, study.traits, trials.folds, outer, np.zeros(len(study.trait_names)))
    return [result.validity for result in results], length


def _centered(form: Form, stand_ins: StandIns, people: NDArray[np.bool_]) -> Form:
    if not isinstance(form.scorer, AdditiveScorer):
        return form
    return Form(form.questions, centered(form.scorer, stand_ins.answer(form.questions).of(people)))


def _only_where_passed(first: list[ValidatedLine], results: list[ValidatedLine]) -> list[ValidatedLine]:
    """The verdict describes the first form, and a second must not be another chance for a trait to pass by luck."""
    return [
        result if gate.validity.validated else replace(result, validity=replace(result.validity, validated=False))
        for gate, result in zip(first, results, strict=True)
    ]


def _by_people(trials: CrossValidation, of_all: Floats, seed: int, progress: Progress) -> dict[int, Floats]:
    """Form A's deviations, by the number of people whom it was designed on."""
    folds, by_people = trials.folds, {}
    trained = np.count_nonzero(folds >= 0) * (FOLDS - 1) / FOLDS
    ranks = np.random.default_rng([seed, 2]).permutation(len(folds)) / len(folds)
    for point, share in enumerate(_SHARES_OF_PEOPLE):
        if share * trained >= _FEWEST_PEOPLE:
            step = part_of(progress, point / len(_SHARES_OF_PEOPLE), (point + 1) / len(_SHARES_OF_PEOPLE))
            by_people[round(share * trained)] = _deviations(trials.run(OUTER, 1, step, among=ranks < share)[0], folds)
    return by_people | {round(trained): of_all}


def _deviations(trials: dict[LeftOut, FoldResult], folds: NDArray[np.intp]) -> Floats:
    return pooled(trials, folds, lambda trial: trial.measured.deviation)
