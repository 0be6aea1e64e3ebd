"""Simulated people who answer questions whose pictures depict traits, as in "Which is more like you?"."""

from dataclasses import dataclass, replace

import numpy as np

from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.forms import Responses
from pictrait.scoring.scorer import Scorer, as_asked
from pictrait.trainer.simulation import TRAIT_NAMES
from pictrait.trainer.study import COMPOSED_PREFIX, Choices, Study
from tests.trainer.pools import made_up_pool


@dataclass(frozen=True)
class Depicting:
    """key: (n_pictures, n_traits), what the author believes. chosen: (n_people, n_pictures), in `questions`."""

    study: Study
    key: np.ndarray
    questions: list[list[int]]
    chosen: np.ndarray

    def answers(self, questions):
        """To some of its own questions, with their pictures in any order."""
        chosen = self.chosen[:, np.concatenate(questions)]
        return Responses(np.ones_like(chosen), chosen)

    def as_favorites(self):
        """The study as it is imported from a table of chosen pictures, with a folder for each question."""
        person, image = np.array(np.nonzero(self.chosen), np.int32)
        folders = {f"question-{number}": shown for number, shown in enumerate(self.questions)}
        return replace(self.study, person=person, image=image, choices=Choices(), picture_groups=folders)

    def keyed_sum(self):
        """For each trait, r of counting the chosen pictures by the key."""
        return self._r(self.chosen @ self.key)

    def r(self, form):
        """For each trait, r of the raw scores on a built form, or on one that is only designed."""
        scorer = form.scorer
        model, order = (scorer.model, scorer.order) if isinstance(scorer, Scorer) else (scorer, form.order)
        answers = self.answers([question.pictures for question in form.questions])
        return self._r(model.measure(*as_asked(model, order, answers, [form.length]))[0])

    def _r(self, scores):
        pairs = zip(scores.T, self.study.traits.T, strict=True)
        return np.array([np.corrcoef(score, truth)[0, 1] if np.ptp(score) else 0.0 for score, truth in pairs])


def depicting(
    people=200, seed=0, questions=20, options=2, answer_format="pick-one", wrong=0, strength=0.55, correlation=0.0
):
    """Questions take the five traits in turn. Their pictures depict the high and the low end of that trait in turn.

    A picture's look says nothing of its meaning. Another seed draws other people for the same pictures.
    wrong: in this many questions, the key has the two ends the wrong way round.
    strength: the appeal that an SD of the trait adds to a typical picture. correlation: between any two traits.
    """
    fixed, rng = np.random.default_rng(0), np.random.default_rng([seed, 1])
    n_pictures, n_traits = questions * options, len(TRAIT_NAMES)
    asked = np.arange(n_pictures).reshape(questions, options)
    meaning = np.zeros((n_pictures, n_traits))
    meaning[asked, np.arange(questions)[:, None] % n_traits] = (-1) ** np.arange(options)
    effects = meaning * strength * fixed.uniform(0.6, 1.4, (n_pictures, 1))

    traits = rng.multivariate_normal(np.zeros(n_traits), np.eye(n_traits) * (1 - correlation) + correlation, people)
    readiness_to_tap = 0.7 * rng.standard_normal((people, 1))
    appeal = fixed.normal(0, 0.3, n_pictures) + traits @ effects.T + readiness_to_tap
    chosen = np.hstack([picture_format_named(answer_format).simulate(appeal[:, shown], rng) for shown in asked])

    person, question = np.indices((people, questions), np.int32).reshape(2, -1)
    marks = (chosen.reshape(-1, options) @ (1 << np.arange(options))).astype(np.uint16)
    nobody = np.zeros(0, np.int32)
    study = Study(
        made_up_pool(questions, options),
        TRAIT_NAMES,
        3 + 0.7 * traits,
        nobody,
        nobody,
        None,
        simulated=True,
        choices=Choices([(answer_format, tuple(shown)) for shown in asked.tolist()], person, question, marks),
        picture_groups={f"{COMPOSED_PREFIX}{number}": shown for number, shown in enumerate(asked.tolist(), 1)},
    )
    key = np.where(np.arange(n_pictures)[:, None] < wrong * options, -meaning, meaning)
    return Depicting(study, key, asked.tolist(), chosen)
