"""The graded response model as a method of designing quizzes of `rate` questions."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.runtime.progress import Progress
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.formats import RATE
from pictrait.scoring.forms import Responses
from pictrait.scoring.graded import GradedScorer
from pictrait.scoring.taste import Posterior
from pictrait.trainer.methods.graded.answer_weights import taste_and_answer_weights
from pictrait.trainer.methods.graded.fit import GradedModel, fit_graded
from pictrait.trainer.methods.graded.pictures import PictureChooser
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.concepts import MIN_SUPPORT_PEOPLE
from pictrait.trainer.methods.preparation.forms import NO_CONCEPT, NO_TRAIT, Form, Question
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.methods.taste.method import PARALLEL_SHARE
from pictrait.trainer.methods.taste.trait_weights import trait_weights

# An adaptive form chooses among this many times the questions that it asks.
BANK_SIZE = 4


class GradedMethod:
    def __init__(self, catalog: Catalog, settings: BuildSettings) -> None:
        self._catalog = catalog
        self._settings = settings
        self._basis = catalog.basis
        self._people = catalog.study.with_preferences()
        self._answers = catalog.tables.answers(catalog.rating_cuts)
        self._n_answers = len(catalog.rating_cuts) + 1
        self._everyone = self._fit(self._people)
        # Each picture's narrowest concept. Excluded pictures have none.
        self._concept_of = np.full(len(self._basis), NO_CONCEPT)
        for index, concept in sorted(enumerate(catalog.concepts), key=lambda each: -len(each[1].pictures)):
            self._concept_of[concept.pictures] = index

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        settings = self._settings
        length = self._catalog.questions
        progress(0, "Learning tastes")
        is_everyone = np.array_equal(people, self._people)
        model = self._everyone if is_everyone else self._fit(people)
        progress(0.5, "Choosing questions")
        pins = [pin[0] for pin in settings.fair_pins(settings.pinned, is_everyone)]
        bank_size = min(BANK_SIZE * length, MAX_QUESTIONS) if settings.adaptive else length
        forms = []
        for pictures in self._chooser(model, people).choose([bank_size] * n_forms, pins):
            questions = [
                Question(NO_CONCEPT if picture in pins else int(self._concept_of[picture]), NO_TRAIT, [picture])
                for picture in pictures
            ]
            order = AdaptiveOrder(min(length, len(pictures)), settings.precision or 0.0, len(pins))
            forms.append(Form(questions, self._scorer(model, people, pictures), order if settings.adaptive else None))
        return forms

    def allows_two_forms(self) -> bool:
        """Whether a second form costs the first little. An adaptive form has a better use for spare pictures."""
        if self._settings.adaptive:
            return False
        length = self._catalog.questions
        pins = [pin[0] for pin in self._settings.pinned]
        chooser = self._chooser(self._everyone, self._people)
        (single,) = chooser.choose([length], pins)
        pair = chooser.choose([length, length], pins)
        return min(map(chooser.explained_variance, pair)) >= PARALLEL_SHARE * chooser.explained_variance(single)

    def _fit(self, people: NDArray[np.bool_]) -> GradedModel:
        return fit_graded(self._catalog.study, self._answers, self._n_answers, self._basis, people)

    def _chooser(self, model: GradedModel, people: NDArray[np.bool_]) -> PictureChooser:
        loadings = model.factors.loadings
        raters = np.bincount(self._answers.image[people[self._answers.person]], minlength=len(loadings))
        return PictureChooser(
            loadings=loadings,
            weights=trait_weights(model.factors, self._catalog.study.traits[people]),
            information=RATE.picture_information(model.offsets[:, 0], loadings, self._n_answers),
            is_usable=(self._concept_of != NO_CONCEPT) & (raters >= MIN_SUPPORT_PEOPLE),
        )

    def _scorer(self, model: GradedModel, people: NDArray[np.bool_], pictures: list[int]) -> GradedScorer:
        """Its raw scores are in the traits' SDs, so that adaptive order cares for every trait alike."""
        factors = model.factors
        traits = self._catalog.study.traits[people]
        unweighted = GradedScorer(
            intercepts=np.zeros(traits.shape[1]),
            weights=np.zeros((factors.tastes.shape[1], traits.shape[1])),
            option_starts=tuple(range(0, (len(pictures) + 1) * self._n_answers, self._n_answers)),
            offsets=model.offsets[pictures].ravel(),
            loadings=factors.loadings[pictures].repeat(self._n_answers, axis=0),
            format=RATE,
            answer_weights=np.zeros((len(pictures), traits.shape[1])),
        )
        if not pictures:
            return unweighted
        responses = self._responses(people, pictures)
        # A picture that someone did not rate counts as the answer that their taste predicts.
        answers = np.empty((len(traits), len(pictures)))
        for batch in unweighted.batches(len(traits)):
            posterior = Posterior(factors.tastes[batch], factors.covariances[factors.cohorts.of_person[batch]])
            answers[batch] = unweighted.expected_answers(posterior, responses.of(batch)).means
        key = self._catalog.study.key
        weights, answer_weights = taste_and_answer_weights(
            factors.loadings, factors.tastes, answers, traits, None if key is None else key[pictures]
        )
        return replace(unweighted, weights=weights, answer_weights=answer_weights)

    def _responses(self, people: NDArray[np.bool_], pictures: list[int]) -> Responses:
        """Those people's ratings of these pictures, as answers to a form with a question for each."""
        question_of = np.full(len(self._basis), -1)
        question_of[pictures] = np.arange(len(pictures))
        rows = self._answers.rows(question_of[self._answers.image] >= 0).among(people)
        shape = int(people.sum()), len(pictures) * self._n_answers
        seen = np.zeros((shape[0], len(pictures)), bool)
        seen[rows.person, question_of[rows.image]] = True
        chosen = np.zeros(shape, bool)
        chosen[rows.person, question_of[rows.image] * self._n_answers + rows.value.astype(np.intp)] = True
        return Responses(seen.repeat(self._n_answers, axis=1), chosen)
