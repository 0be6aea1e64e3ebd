"""The scorer's own measurements of thousands of people at a time, at a fraction of its cost for each.

People who gave the same answers are scored once. Newton's method starts near each mode, and stops sooner than it does
for a respondent. That moves a score by a few thousandths of the scores' SD at most.
"""

import numpy as np

from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.scoring.scorer import Model
from pictrait.scoring.taste import TasteScorer
from pictrait.trainer.methods.taste.batch_inverse import invert_each

# The last step of Newton's method may move an appeal by this much.
_TOLERANCE = 0.01
_SHARED_STEPS = 10
_SAMPLED_TASTES = 64
_FEWEST_PEOPLE = 200


def measure_in_bulk(model: Model, responses: Responses) -> tuple[Floats, Floats]:
    """As `model.measure`."""
    if not isinstance(model, TasteScorer) or len(responses.seen) < _FEWEST_PEOPLE:
        return model.measure(responses)
    patterns = np.packbits(np.hstack([responses.seen, responses.chosen]), axis=1)
    as_bytes = np.ascontiguousarray(patterns).view(f"S{patterns.shape[1]}").ravel()
    _, distinct, pattern_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    covariance = _typical_covariance(model, responses)
    raw, known = np.empty((2, len(distinct), len(model.intercepts)))
    for batch in model.batches(len(distinct)):
        own = responses.of(distinct[batch])
        mode, matrices = model.find_mode(own, _rough_modes(model, own, covariance), _TOLERANCE)
        invert_each(matrices)
        raw[batch], known[batch] = model.measure_posterior(model.posterior_around(mode, matrices, own), own)
    return raw[pattern_of], known[pattern_of]


def _typical_covariance(model: TasteScorer, responses: Responses) -> Floats:
    """(I + the mean information)^-1, over some tastes and what some of these people saw."""
    rng = np.random.default_rng(0)
    tastes = rng.standard_normal((_SAMPLED_TASTES, len(model.weights)))
    chances = model.chances(tastes, rng.choice(responses.seen, _SAMPLED_TASTES))
    information = model.format.information(model.items, chances).mean(axis=0)
    return np.asarray(np.linalg.inv(np.eye(len(information)) + information), np.float64)


def _rough_modes(model: TasteScorer, responses: Responses, covariance: Floats) -> Floats:
    """A few Newton steps with one covariance for everyone, so that nobody needs a matrix of their own."""
    modes = np.zeros((len(responses.seen), len(covariance)))
    for _ in range(_SHARED_STEPS):
        modes += (model.format.gradient(model.items, modes, responses.seen, responses.chosen) - modes) @ covariance
    return modes
