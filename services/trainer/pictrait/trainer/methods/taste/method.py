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
from pictrait.trainer.methods.taste.questions import Chooser
from pictrait.trainer.methods.taste.trait_model import TraitModel, fit_trait_model

# An adaptive form chooses among this many times the questions that it asks.
BANK_SIZE = 2
# Two forms split the best pictures. Form B exists only if each keeps this much of what one form alone would explain.
PARALLEL_SHARE = 0.95


class TasteMethod:
    def __init__(self, catalog: Catalog, settings: BuildSettings) -> None:
        self._catalog, self._settings = catalog, settings
        self._format = settings.format_for(catalog.study)
        self._people = catalog.study.with_preferences()
        self._everyone = self._fit(self._people)

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        catalog, settings = self._catalog, self._settings
        progress(0, "Learning tastes")
        is_everyone = np.array_equal(people, self._people)
        model = self._everyone if is_everyone else self._fit(people)
        traits = np.ma.masked_invalid(catalog.study.traits[people])
        progress(0.5, "Choosing questions")
        length = min(BANK_SIZE * catalog.questions, MAX_QUESTIONS) if settings.adaptive else catalog.questions
        chooser = self._chooser(model)
        pins = settings.fair_pins(self._pins(chooser), is_everyone)
        forms, told = chooser.choose(catalog.supported(people), [length] * n_forms, pins)
        # Answers could reveal all of a taste, but not all of a trait. Then precision is a share of what the form tells.
        knowable = told[0] / (model.weights**2).sum() if model.has_direct_effects else 1.0
        rng, means, sds = np.random.default_rng(settings.seed), traits.mean(axis=0), traits.std(axis=0)
        designed = []
        for form, questions in enumerate(forms):
            pinned = 0 if form else len(pins)
            # The order of choosing would give away which pictures weigh most.
            shuffled = [replace(one, pictures=rng.permutation(one.pictures).tolist()) for one in questions[pinned:]]
            asked = questions[:pinned] + shuffled
            scorer = self._scorer(model, asked, means.filled(0), model.weights * sds.filled(0))
            order = AdaptiveOrder(min(catalog.questions, len(asked)), knowable * (settings.precision or 0.0), pinned)
            designed.append(Form(asked, scorer, order if settings.adaptive else None))
        return designed

    def allows_two_forms(self) -> bool:
        """Whether a second form costs the first little. An adaptive form has a better use for spare pictures."""
        catalog = self._catalog
        if self._settings.adaptive:
            return False
        chooser = self._chooser(self._everyone)
        candidates = catalog.supported(self._people)
        pinned = self._pins(chooser)
        alone, shared = (chooser.choose(candidates, [catalog.questions] * forms, pinned)[1] for forms in (1, 2))
        return min(shared) >= PARALLEL_SHARE * alone[0]

    def _fit(self, people: NDArray[np.bool_]) -> TraitModel:
        tables = self._catalog.tables
        model = fit_trait_model(self._catalog, people, self._format)
        return _with_tap_level(model) if self._format.has_taps and not (tables.ratings or tables.likes) else model

    def _chooser(self, model: TraitModel) -> Chooser:
        return Chooser(self._catalog, model.offsets, model.loadings, model.weights, self._format)

    def _pins(self, chooser: Chooser) -> list[Sequence[int]]:
        """The pins, then the best composed questions that there is room for, whole, as they were calibrated."""
        catalog = self._catalog
        pins = list(self._settings.pinned)
        composed = catalog.composed
        if len(pins) + len(composed) > catalog.questions > len(pins):
            composed = chooser.best_first(composed, pins)
        for pictures in composed:
            if len(pins) < catalog.questions and all(set(pictures).isdisjoint(pin) for pin in pins):
                pins.append(pictures)
        return pins

    def _scorer(
        self, model: TraitModel, questions: Sequence[Question], means: NDArray[np.float64], weights: NDArray[np.float64]
    ) -> TasteScorer:
        pictures = [picture for question in questions for picture in question.pictures]
        starts = (0, *accumulate(len(question.pictures) for question in questions))
        offsets, loadings = model.offsets[pictures], model.loadings[pictures]
        return TasteScorer(means, weights, starts, offsets, loadings, self._format)


def _with_tap_level(model: TraitModel) -> TraitModel:
    """Favorites and picks do not show how readily someone taps, so that becomes a dimension that tells of no trait."""
    loadings = np.pad(model.loadings, [(0, 0), (0, 1)], constant_values=1)
    return replace(model, loadings=loadings, weights=np.pad(model.weights, [(0, 1), (0, 0)]))
