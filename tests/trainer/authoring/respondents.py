"""Simulated people who answer 20 authored questions, in any format."""

from dataclasses import dataclass, replace

import numpy as np

from pictrait.scoring.forms import Responses
from pictrait.trainer.study import Choices
from tests.trainer.depicting import Depicting, depicting

CUTS = (-2.0, -0.7, 0.7, 2.0)


@dataclass(frozen=True)
class Rating(Depicting):
    """chosen: (n_people, n_pictures), each answer's position."""

    def answers(self, questions):
        chosen = self.chosen[:, np.concatenate(questions), None] == np.arange(len(CUTS) + 1)
        chosen = chosen.reshape(len(chosen), -1)
        return Responses(np.ones_like(chosen), chosen)


def answering(format_name, people, seed, wrong=0):
    """wrong: in this many questions, the key is the wrong way round."""
    if format_name != "rate":
        return depicting(people, seed, answer_format=format_name, wrong=wrong)
    pairs, fixed, rng = (
        depicting(people, seed, questions=10),
        np.random.default_rng(0),
        np.random.default_rng([seed, 2]),
    )
    meaning, traits = pairs.key, (pairs.study.traits - 3) / 0.7
    effects = meaning * fixed.uniform(0.6, 1.4, (len(meaning), 1))
    acquiescence = 0.5 * rng.standard_normal((people, 1))
    appeal = fixed.normal(0, 0.3, len(meaning)) + traits @ effects.T + acquiescence
    positions = np.digitize(appeal + rng.logistic(size=appeal.shape), CUTS)

    person, picture = np.indices(positions.shape, np.int32).reshape(2, -1)
    asked = [("rate", (one,) * (len(CUTS) + 1)) for one in range(len(meaning))]
    choices = Choices(asked, person, picture, (1 << positions.ravel()).astype(np.uint16))
    key = meaning.copy()
    key[: 2 * wrong : 2] *= -1
    study = replace(pairs.study, choices=choices, picture_groups={})
    return Rating(study, key, [[one] for one in range(len(meaning))], positions)
