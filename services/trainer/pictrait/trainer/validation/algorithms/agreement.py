"""The Visual BFI paper's live evaluation (its section 4.2), on its scale of -4 to 4."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.statistics import correlations

PAPER_ENDS = (-4, 4)
MAX_DISAGREEMENT = 1.2


@dataclass(frozen=True)
class Agreement:
    """Each is (n_traits,). baseline_rmse: of guessing these people's mean. r: 0 where either side never varies."""

    rmse: Floats
    r: Floats
    baseline_rmse: Floats


def rescaled(values: Floats, ends: tuple[ArrayLike, ArrayLike], new_ends: tuple[ArrayLike, ArrayLike]) -> Floats:
    """Maps one range linearly onto another. An end is one number, or one for each column."""
    low, high, new_low, new_high = (np.asarray(end, np.float64) for end in (*ends, *new_ends))
    return new_low + (values - low) * (new_high - new_low) / (high - low)


def rmse(one: Floats, other: Floats, axis: int = 0) -> Floats:
    errors: Floats = np.sqrt(np.mean((one - other) ** 2, axis=axis))
    return errors


def consistent(first: Floats, second: Floats) -> NDArray[np.bool_]:
    """Whose two questionnaires agree. Both are (n_people, n_traits)."""
    # Scores come in steps, so an RMSE of exactly 1.2 does occur, and rounding must not decide it.
    return rmse(first, second, axis=1).round(9) < MAX_DISAGREEMENT


def agreement(scores: Floats, truth: Floats) -> Agreement:
    """Both are (n_people, n_traits)."""
    return Agreement(rmse(scores, truth), correlations(scores, truth), truth.std(axis=0))
