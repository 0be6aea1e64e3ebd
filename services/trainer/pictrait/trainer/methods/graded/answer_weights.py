"""Traits as a ridge regression on taste and on the answers to a form's own questions."""

import numpy as np

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.taste.trait_weights import taste_scales, weights_by_evidence

# The priors that a key adds, as the scales of g and of each e_j in weight_j = key_j (g + e_j): the key is right; it is
# roughly right; it names the right pictures, but some of their directions are wrong; its directions say nothing.
_KEYED_SCALES = ((1, 0), (1, 0.4), (1, 1), (0, 1))


def taste_and_answer_weights(
    loadings: Floats, tastes: Floats, answers: Floats, traits: Floats, key: Floats | None = None
) -> list[Floats]:
    """The weights of taste, (k, n_traits), and of the answers, (n_questions, n_traits), in each trait's SDs.

    tastes: (n_people, k). answers: (n_people, n_questions), expected where they are missing.
    key: (n_questions, n_traits), an author's directions of 1 or -1, and otherwise 0.
    Taste alone, answers alone and both are averaged by their evidence. So answers count by themselves only where many
    people gave them, and they tell more than taste does. A key's priors join that average.
    """
    k = tastes.shape[1]
    of_answers = np.full(answers.shape[1], 1 / (answers.std(axis=0).mean() or 1))
    scales = [np.concatenate([scale, 0 * of_answers]) for scale in taste_scales(loadings)]
    scales += [np.concatenate([np.full(k, of_taste), of_answers]) for of_taste in (0, 1)]
    inputs = np.column_stack([tastes, answers])
    weights = np.zeros((inputs.shape[1], traits.shape[1]))
    padded_key = np.zeros_like(weights) if key is None else np.pad(key, [(k, 0), (0, 0)])
    for trait, directions in enumerate(padded_key.T):
        # The last input is the keyed sum, whose weight is g.
        priors = [np.append(scale, 0) for scale in scales]
        if directions.any():
            priors += [np.append(of_each * np.abs(directions), of_sum) for of_sum, of_each in _KEYED_SCALES]
        fitted = weights_by_evidence(np.column_stack([inputs, inputs @ directions]), priors, traits[:, [trait]])[:, 0]
        weights[:, trait] = fitted[:-1] + fitted[-1] * directions
    return np.split(weights, [k])
