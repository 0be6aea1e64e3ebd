"""Accuracy over repeated cross-validation, from a few sums for each fold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.statistics import CONFIDENCE

FOLDS = 10


@dataclass(frozen=True)
class Accuracy:
    """On held-out people. baseline_rmse: of guessing the training mean, for the same people.

    ratio: rmse / baseline_rmse, with its CONFIDENCE interval. p_value: one-sided, for this figure alone.
    """

    people: int
    rmse: float
    baseline_rmse: float
    ratio: float
    ratio_low: float
    ratio_high: float
    r: float
    p_value: float


def fold_sums(predicted: Floats, actual: Floats) -> Floats:
    """Both are distances from the training mean, with people on the last axis; `actual` is NaN where unknown."""
    predicted, actual = np.broadcast_arrays(predicted, actual)
    known = ~np.isnan(actual)
    guess, truth = np.where(known, predicted, 0), np.where(known, actual, 0)
    terms = known, guess, truth, guess * guess, truth * truth, guess * truth
    return np.stack([term.sum(axis=-1) for term in terms], axis=-1)


def measure(sums: Floats) -> Accuracy | None:
    """sums: (repeats * FOLDS, 6), from `fold_sums`. None if the people tested do not differ.

    Folds share training people and repeats share everyone, so the plain variance of their mean is far too small.
    The test is Nadeau and Bengio's corrected t-test, as Bouckaert and Frank apply it to repeated folds.
    """
    n, guess, truth, guesses, truths, products = sums.sum(axis=0)
    if truths <= 0:
        return None
    gains = (2 * sums[:, 5] - sums[:, 3]) * len(sums) / truths
    gain, error = gains.mean(), gains.std(ddof=1) * np.sqrt(1 / len(gains) + 1 / (FOLDS - 1))
    reach = stdtrit(len(gains) - 1, (1 + CONFIDENCE) / 2) * error
    ratio, low, high = np.sqrt(np.maximum(1 - gain + np.array([0, -reach, reach]), 0)).tolist()
    baseline = float(np.sqrt(truths / n))
    spread = (guesses - guess**2 / n) * (truths - truth**2 / n)
    r = float((products - guess * truth / n) / np.sqrt(spread)) if spread > 0 else 0.0
    p_value = float(stdtr(len(gains) - 1, -gain / error)) if error > 0 else 1.0
    return Accuracy(round(n * FOLDS / len(sums)), ratio * baseline, baseline, ratio, low, high, r, p_value)


def from_training_mean(traits: Floats, people: NDArray[np.bool_], training: NDArray[np.bool_]) -> Floats:
    """The held-out people's traits less the training people's mean: (..., n_traits, n_held_out).

    people: (..., n_people), who counts. The others, and those with nobody to learn from, are NaN.
    """
    known = people[..., None, :] & ~np.isnan(traits.T)
    counts = (known & training).sum(axis=-1, keepdims=True)
    mean = np.where(known & training, traits.T, 0).sum(axis=-1, keepdims=True) / np.maximum(counts, 1)
    return np.asarray(np.where(known & (counts > 0), traits.T - mean, np.nan)[..., ~training])
