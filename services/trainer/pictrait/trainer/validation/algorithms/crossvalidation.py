"""Nested cross-validation by person of the whole design: concepts, models, options, scoring and score lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.progress import Progress
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.scoring.scorer import as_asked
from pictrait.trainer.methods.preparation.forms import Form, Method
from pictrait.trainer.parallel import run_each
from pictrait.trainer.validation.algorithms.bulk_scoring import measure_in_bulk
from pictrait.trainer.validation.algorithms.score_lines import Measured, ValidatedLine, validate_line
from pictrait.trainer.validation.algorithms.stand_ins import StandIns
from pictrait.trainer.validation.algorithms.statistics import holm_corrected

FOLDS = 5
LeftOut = frozenset[int]
OUTER = [frozenset({fold}) for fold in range(FOLDS)]
# A design without folds i and j gives the score line for both the design without i and the one without j.
NESTED = OUTER + [frozenset(pair) for pair in combinations(range(FOLDS), 2)]


@dataclass(frozen=True)
class FoldResult:
    """How one design's form did on the people whom it left out. Every array has a row for each person of the study.

    shorter: deviations after fewer questions. tap_rate: NaN if they saw nothing. seen: their share of the form.
    length: how many questions they were asked.
    """

    measured: Measured
    shorter: list[Floats]
    tap_rate: Floats
    seen: Floats
    length: Floats


class CrossValidation:
    """Designs a quiz without some folds, whose people then take it. folds: each person's, or -1.

    at_once: the most designs to make at a time, if fewer than there are cores.
    """

    def __init__(
        self, method: Method, stand_ins: StandIns, folds: NDArray[np.intp], at_once: int | None = None
    ) -> None:
        self._method, self.stand_ins, self.folds, self._at_once = method, stand_ins, folds, at_once

    def run(
        self,
        left_out: Sequence[LeftOut],
        n_forms: int,
        progress: Progress,
        counts: Sequence[int] = (),
        among: NDArray[np.bool_] | None = None,
    ) -> list[dict[LeftOut, FoldResult]]:
        """For each form, its trials. counts: shorter lengths to try on single folds. among: who may be learned from."""

        def trials(out: LeftOut, stop_if_asked: Progress) -> list[FoldResult]:
            trained = ~np.isin(self.folds, [-1, *out]) & (True if among is None else among)
            forms, tested = self._method.design(trained, n_forms, stop_if_asked), np.isin(self.folds, list(out))
            return [
                self._trial(form, trained, tested, counts if len(out) == 1 and form is forms[0] else ())
                for form in forms
            ]

        results = run_each(trials, left_out, progress, "Validating on held-out people", self._at_once)
        return [dict(zip(left_out, of_form, strict=True)) for of_form in zip(*results, strict=True)]

    def _trial(
        self, form: Form, trained: NDArray[np.bool_], tested: NDArray[np.bool_], counts: Sequence[int]
    ) -> FoldResult:
        def for_everyone(values: Floats) -> Floats:
            filled = np.zeros((len(tested), *values.shape[1:]))
            filled[tested] = values
            return filled

        if not form.questions:
            nothing = np.zeros((len(tested), len(form.scorer.intercepts)))
            none = nothing[:, 0]
            return FoldResult(Measured.complete(nothing, 0), [nothing] * len(counts), none * np.nan, none, none)
        everyone = self.stand_ins.answer(form.questions)
        model = centered(form.scorer, everyone.of(trained)) if isinstance(form.scorer, AdditiveScorer) else form.scorer
        *shorter, asked = as_asked(model, form.order, everyone.of(tested), [*counts, len(form.questions)])
        raw, known = measure_in_bulk(model, asked)
        measured = Measured.complete(raw - model.intercepts, known)
        if isinstance(model, AdditiveScorer):
            measured = _partial_sums(model, asked, measured)
        seen = asked.seen.sum(axis=1)
        return FoldResult(
            Measured(*map(for_everyone, vars(measured).values())),
            [for_everyone(measure_in_bulk(model, responses)[0] - model.intercepts) for responses in shorter],
            for_everyone(asked.chosen.sum(axis=1) / np.where(seen, seen, np.nan)),
            for_everyone(everyone.seen[tested].mean(axis=1)),
            for_everyone(np.logical_or.reduceat(asked.seen, model.option_starts[:-1], axis=1).sum(axis=1)),
        )


def assign_folds(people: NDArray[np.bool_], seed: int) -> NDArray[np.intp]:
    """Each person's fold, or -1 for those who take no part."""
    folds = np.full(len(people), -1)
    folds[people] = np.random.default_rng(seed).permutation(np.count_nonzero(people)) % FOLDS
    return folds


def centered(scorer: AdditiveScorer, responses: Responses) -> AdditiveScorer:
    """The same scores for complete answers, with the typical score as the intercept, which a skip then counts as."""
    options = scorer.option_starts[1]
    counts = responses.chosen.sum(axis=0).reshape(-1, options) + 1 / options
    weights = scorer.weights.reshape(*counts.shape, len(scorer.intercepts))
    typical = np.einsum("qo,qot->qt", counts / counts.sum(axis=1, keepdims=True), weights)
    shifted = (weights - typical[:, None]).reshape(scorer.weights.shape)
    return replace(scorer, intercepts=scorer.intercepts + typical.sum(axis=0), weights=shifted)


def pooled(trials: dict[LeftOut, FoldResult], folds: NDArray[np.intp], part: Callable[[FoldResult], Floats]) -> Floats:
    """Each person's `part` of the trial that left out their fold alone."""
    return np.stack([part(trials[out]) for out in OUTER])[folds, np.arange(len(folds))]


def validate_form(
    names: tuple[str, ...],
    traits: Floats,
    folds: NDArray[np.intp],
    trials: dict[LeftOut, FoldResult],
    typical_raw: Floats,
) -> list[ValidatedLine]:
    """traits: (n_people, n_traits). typical_raw: (n_traits,), the intercepts of the delivered form.

    With the OUTER trials alone, a fold's line is fitted on designs that saw it. That is good enough for a yardstick.
    """

    def held_out(*also_out: int) -> Measured:
        parts = zip(*(vars(trials[out.union(also_out)].measured).values() for out in OUTER), strict=True)
        return Measured(*(np.stack(part)[folds, np.arange(len(folds))] for part in parts))

    outer = held_out()
    inner = [held_out(fold) if len(trials) > FOLDS else outer for fold in range(FOLDS)]
    results = []
    for trait, name in enumerate(names):
        cells = (folds >= 0) & ~np.isnan(traits[:, trait]), trait
        without = [measured[cells] for measured in inner].__getitem__
        typical = float(typical_raw[trait])
        results.append(validate_line(name, traits[cells], folds[cells[0]], outer[cells], typical, without))
    corrected = holm_corrected([result.validity for result in results])
    return [replace(result, validity=validity) for result, validity in zip(results, corrected, strict=True)]


def _partial_sums(scorer: AdditiveScorer, responses: Responses, measured: Measured) -> Measured:
    questions = np.logical_or.reduceat(scorer.weights != 0, scorer.option_starts[:-1], axis=0).sum(axis=0)
    answered = measured.known * questions
    paired = np.where(questions > 1, answered * (answered - 1) / np.maximum(questions * (questions - 1), 1), 0)
    return replace(measured, answered=measured.known, paired=paired, squares=responses.chosen @ scorer.weights**2)
