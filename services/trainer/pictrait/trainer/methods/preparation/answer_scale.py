"""Which ratings stand for which of a `rate` question's answers."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats.rate import MAX_ANSWERS
from pictrait.scoring.items import Floats

DEFAULT_ANSWERS = 7


def rating_cuts(ratings: NDArray[np.floating], n_answers: int | None = None) -> Floats:
    """The least rating for each answer but the lowest. The answers are evenly spaced over the ratings' range.

    By default every step of a short scale is an answer, and a long scale or a slider gets DEFAULT_ANSWERS.
    """
    values = np.unique(ratings).astype(np.float64)
    if n_answers is None:
        steps = (values - values[0]) / np.diff(values).min()
        n_steps = round(steps[-1]) + 1
        is_short_scale = n_steps <= MAX_ANSWERS and np.allclose(steps, steps.round(), atol=0.1)
        n_answers = n_steps if is_short_scale else DEFAULT_ANSWERS
    centers: Floats = np.linspace(values[0], values[-1], n_answers)
    return (centers[:-1] + centers[1:]) / 2
