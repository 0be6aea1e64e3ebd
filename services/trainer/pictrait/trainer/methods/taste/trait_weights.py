"""Traits as a ridge regression on taste."""

from collections.abc import Sequence

import numpy as np

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.taste.factors import Factors
from pictrait.trainer.methods.taste.ridge import GramRidge

# A dimension's prior weight is its strength to one of these powers: some traits lie in the strongest tastes alone.
_POWERS = (0, 0.5, 1, 2)


def trait_weights(factors: Factors, traits: Floats) -> Floats:
    """(k, n_traits), in each trait's SDs. traits: those of the people in `factors`, NaN where missing."""
    return weights_by_evidence(factors.tastes, taste_scales(factors.loadings), traits)


def taste_scales(loadings: Floats) -> list[Floats]:
    """The priors to choose among, each with a weight for every dimension."""
    strengths = np.sqrt((loadings**2).mean(axis=0))
    return [(strengths / (strengths.max() or 1)) ** power for power in _POWERS]


def weights_by_evidence(inputs: Floats, scales: Sequence[Floats], traits: Floats) -> Floats:
    """The mean of a ridge regression for each scaling of the inputs, weighted by its marginal likelihood."""
    weights = np.zeros((inputs.shape[1], traits.shape[1]))
    for trait, values in enumerate(traits.T):
        known = ~np.isnan(values)
        if known.sum() < 3 or not values[known].std():
            continue
        target = (values[known] - values[known].mean()) / values[known].std()
        centered = inputs.compress(known, axis=0)
        centered -= centered.mean(axis=0)
        gram = centered.T @ centered
        products = target @ centered
        squares = np.array([target @ target])
        fits = [
            GramRidge(gram * np.outer(scale, scale), len(target)).solve((products * scale)[:, None], squares)
            for scale in scales
        ]
        evidence = np.array([fit[2][0] for fit in fits])
        beliefs = np.exp(evidence - np.logaddexp.reduce(evidence))
        weights[:, trait] = beliefs @ [scale * fit[0][:, 0] for scale, fit in zip(scales, fits, strict=True)]
    return weights
