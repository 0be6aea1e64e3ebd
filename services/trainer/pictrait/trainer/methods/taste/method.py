"""The taste model as a method of designing quizzes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.runtime.progress import Progress
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.taste import TasteScorer
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Form, Question
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.methods.taste.basis import picture_basis
from pictrait.trainer.methods.taste.factors import Factors, fit_factors
from pictrait.trainer.methods.taste.questions import Chooser
from pictrait.trainer.methods.taste.trait_weights import trait_weights

# An adaptive form chooses among this many times the questions that it asks.
BANK_SIZE = 2
# Two forms split the best pictures. Form B exists only if each keeps this much of what one form alone would explain.
PARALLEL_SHARE = 0.95


class TasteMethod:
    """everyone: the factors of all who have preferences."""

    def __init__(self, catalog: Catalog, settings: BuildSettings) -> None:
        self._catalog, self._settings = catalog, settings
        self._format = settings.format_for(catalog.study)
        self._basis = picture_basis(catalog.looks, catalog.study.pool.embeddings)
        self._people = catalog.study.with_preferences()
        self.everyone = self._fit(self._people)
        self._pins = _with_composed(settings.pinned, catalog)
        # An earlier build chose these by the traits of the very people whom a fold holds out.
        self._fold_pins = [pin for place, pin in enumerate(self._pins) if place not in settings.learned_pins]

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        catalog, settings = self._catalog, self._settings
        progress(0, "Learning tastes")
        factors = self._factors(people)
        traits = np.ma.masked_invalid(catalog.study.traits[people])
        weights = trait_weights(factors, catalog.study.traits[people])
        progress(0.5, "Choosing questions")
        length = min(BANK_SIZE * catalog.questions, MAX_QUESTIONS) if settings.adaptive else catalog.questions
        chooser = Chooser(catalog, factors.offsets, factors.loadings, weights, self._format)
        pins = self._pins if np.array_equal(people, self._people) else self._fold_pins
        forms, _ = chooser.choose(catalog.supported(people), [length] * n_forms, pins)
        rng, means, sds = np.random.default_rng(settings.seed), traits.mean(axis=0), traits.std(axis=0)
        designed = []
        for form, questions in enumerate(forms):
            pinned = 0 if form else len(pins)
            # The order of choosing would give away which pictures weigh most.
            shuffled = [replace(one, pictures=rng.permutation(one.pictures).tolist()) for one in questions[pinned:]]
            asked = questions[:pinned] + shuffled
            scorer = self._scorer(factors, asked, means.filled(0), weights * sds.filled(0))
            order = AdaptiveOrder(min(catalog.questions, len(asked)), settings.precision or 0.0, pinned)
            designed.append(Form(asked, scorer, order if settings.adaptive else None))
        return designed

    def allows_two_forms(self) -> bool:
        """Whether a second form costs the first little. An adaptive form has a better use for spare pictures."""
        catalog, factors, pinned = self._catalog, self.everyone, self._pins
        if self._settings.adaptive:
            return False
        weights = trait_weights(factors, catalog.study.traits[self._people])
        chooser = Chooser(catalog, factors.offsets, factors.loadings, weights, self._format)
        candidates = catalog.supported(self._people)
        alone, shared = (chooser.choose(candidates, [catalog.questions] * forms, pinned)[1] for forms in (1, 2))
        return min(shared) >= PARALLEL_SHARE * alone[0]

    def _factors(self, people: NDArray[np.bool_]) -> Factors:
        return self.everyone if np.array_equal(people, self._people) else self._fit(people)

    def _fit(self, people: NDArray[np.bool_]) -> Factors:
        preferences = self._catalog.tables
        factors = fit_factors(preferences, self._basis, people, self._format)
        if self._format.has_taps and not (preferences.ratings or preferences.likes):
            return _with_tap_level(factors)
        return factors

    def _scorer(
        self, factors: Factors, questions: Sequence[Question], means: NDArray[np.float64], weights: NDArray[np.float64]
    ) -> TasteScorer:
        pictures = [picture for question in questions for picture in question.pictures]
        starts = (0, *accumulate(len(question.pictures) for question in questions))
        offsets, loadings = factors.offsets[pictures], factors.loadings[pictures]
        return TasteScorer(means, weights, starts, offsets, loadings, self._format)


def _with_composed(pinned: Sequence[Sequence[int]], catalog: Catalog) -> list[Sequence[int]]:
    """The pins, then the composed questions that there is room for. Those are asked whole, as they were calibrated."""
    pins = list(pinned)
    for pictures in catalog.composed:
        if len(pins) < catalog.questions and all(set(pictures).isdisjoint(pin) for pin in pins):
            pins.append(pictures)
    return pins


def _with_tap_level(factors: Factors) -> Factors:
    """Favorites and picks do not show how readily someone taps, so that becomes a dimension that tells of no trait."""
    covariances = np.pad(factors.covariances, [(0, 0), (0, 1), (0, 1)])
    covariances[:, -1, -1] = 1
    loadings = np.pad(factors.loadings, [(0, 0), (0, 1)], constant_values=1)
    return Factors(factors.offsets, loadings, np.pad(factors.tastes, [(0, 0), (0, 1)]), covariances)
