"""Traits as a ridge regression on taste and on the answers to a form's own questions."""

import numpy as np

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.taste.trait_weights import taste_scales, weights_by_evidence


def taste_and_answer_weights(loadings: Floats, tastes: Floats, answers: Floats, traits: Floats) -> list[Floats]:
    """The weights of taste, (k, n_traits), and of the answers, (n_questions, n_traits), in each trait's SDs.

    tastes: (n_people, k). answers: (n_people, n_questions), expected where they are missing.
    Taste alone, answers alone and both are averaged by their evidence. So answers count by themselves only where many
    people gave them, and they tell more than taste does.
    """
    k = tastes.shape[1]
    of_answers = np.full(answers.shape[1], 1 / (answers.std(axis=0).mean() or 1))
    scales = [np.concatenate([scale, 0 * of_answers]) for scale in taste_scales(loadings)]
    scales += [np.concatenate([np.full(k, of_taste), of_answers]) for of_taste in (0, 1)]
    return np.split(weights_by_evidence(np.column_stack([tastes, answers]), scales, traits), [k])
