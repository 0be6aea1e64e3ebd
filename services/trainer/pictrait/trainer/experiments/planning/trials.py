"""One simulated study: people with a known link between taste and traits, and the quiz that is built from them."""

from dataclasses import dataclass, replace

import numpy as np

from pictrait.runtime.progress import Progress
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.trainer.collecting.algorithms.coverage import cover
from pictrait.trainer.collecting.algorithms.sizing import DEFAULT_MINUTES, picture_questions
from pictrait.trainer.methods.drafting import Draft, draft_quiz
from pictrait.trainer.methods.preparation.concepts import find_concepts
from pictrait.trainer.methods.preparation.forms import Form
from pictrait.trainer.methods.preparation.settings import TASTE_QUESTIONS, BuildSettings
from pictrait.trainer.simulation import TRAIT_NAMES, Simulation, simulate
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN, DEFAULT
from pictrait.trainer.study import Choices, Pool, Study
from pictrait.trainer.validation.algorithms.crossvalidation import NESTED, validate_form
from pictrait.trainer.validation.algorithms.examination import cross_validation_of
from pictrait.trainer.validation.algorithms.statistics import correlations

FAVORITES = "favorites"
FORMAT_OF = {FAVORITES: PICK_ONE, LIKE_ANY.name: LIKE_ANY}
"""The ways to collect a study, and the format of the quiz that each leads to."""
TRAITS = len(TRAIT_NAMES)
OPTIONS = BuildSettings().options
# Those of a calibration with the default settings. A pool of few pictures gives fewer.
CALIBRATION_QUESTIONS = picture_questions(DEFAULT_MINUTES, len(BUILT_IN[DEFAULT].instrument.items), LIKE_ANY, OPTIONS)
_LEAST_LIKED_RATING = 5
_RESPONDENTS = 2000


@dataclass(frozen=True)
class Trial:
    """links: (TRAITS,), each trait's correlation with the taste that goes with it."""

    collection: str
    people: int
    questions: int
    links: Floats
    seed: int


@dataclass(frozen=True)
class Outcome:
    """validated: how many traits. reach: (TRAITS,), the correlation of new respondents' scores with their tastes.

    The rest of a trait is independent of every answer, so the quiz's r with a trait is its reach times its link.
    """

    validated: int
    reach: Floats


class Population:
    """Simulated people who look at a pool's pictures."""

    def __init__(self, pool: Pool, seed: int) -> None:
        self._pool = pool
        self._forms = cover(pool, find_concepts(pool, TASTE_QUESTIONS, OPTIONS), CALIBRATION_QUESTIONS, OPTIONS, seed)
        respondents = simulate(pool, _RESPONDENTS, 1, seed)
        self._tastes, self._ratings = respondents.tastes[:, :TRAITS], respondents.ratings()
        self._seed = seed

    def run(self, trial: Trial, progress: Progress) -> Outcome:
        """Builds the quiz as `build_quiz` does, but for the parts of its report that validation does not need."""
        draft = self._draft(trial, progress)
        study, form, trials = draft.catalog.study, draft.forms[0], cross_validation_of(draft)
        of_form_a = trials.run(NESTED, len(draft.forms), progress)[0]
        results = validate_form(study.trait_names, study.traits, trials.folds, of_form_a, form.scorer.intercepts)
        return Outcome(sum(result.validity.validated for result in results), self._reach(form, trial.collection))

    def reach(self, trial: Trial, progress: Progress) -> tuple[int, Floats]:
        """The quiz's length, and its reach as in an `Outcome`."""
        form = self._draft(trial, progress).forms[0]
        return form.length, self._reach(form, trial.collection)

    def _draft(self, trial: Trial, progress: Progress) -> Draft:
        settings = BuildSettings(questions=trial.questions, options=OPTIONS, format=FORMAT_OF[trial.collection].name)
        return draft_quiz(self.study(trial), settings, progress)

    def study(self, trial: Trial) -> Study:
        rng, simulation = np.random.default_rng(trial.seed), simulate(self._pool, trial.people, 1, trial.seed)
        rest = np.sqrt(1 - trial.links**2) * rng.standard_normal((trial.people, TRAITS))
        study = replace(simulation.study, traits=trial.links * simulation.tastes[:, :TRAITS] + rest)
        if trial.collection == FAVORITES:
            return study
        return replace(study, person=study.person[:0], image=study.image[:0], choices=self._calibrate(simulation))

    def _calibrate(self, simulation: Simulation) -> Choices:
        """People take the calibration's forms in turn, and tap what they like."""
        asked = [(LIKE_ANY.name, tuple(question.pictures)) for form in self._forms for question in form]
        form_of = np.repeat(np.arange(len(self._forms)), [len(form) for form in self._forms])
        liked = simulation.ratings() >= _LEAST_LIKED_RATING
        person, question = np.array(np.nonzero(np.arange(len(liked))[:, None] % len(self._forms) == form_of), np.int32)
        shown = np.array([pictures for _, pictures in asked], np.intp).reshape(-1, OPTIONS)
        marks = liked[person[:, None], shown[question]] @ 2 ** np.arange(OPTIONS)
        return Choices(asked, person, question, marks.astype(np.uint16))

    def _reach(self, form: Form, collection: str) -> Floats:
        ratings = np.hstack([self._ratings[:, question.pictures] for question in form.questions]).astype(np.float64)
        rng = np.random.default_rng(self._seed)
        answers = FORMAT_OF[collection].replay(ratings, form.scorer.option_starts, _LEAST_LIKED_RATING, rng)
        scores, _ = form.scorer.measure(Responses(*answers))
        return correlations(scores, self._tastes)
