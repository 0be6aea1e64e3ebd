"""The keyed sum: a score from an author's key alone, before anyone has been measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pictrait.scoring.formats.base import QuestionFormat
from pictrait.scoring.items import Flags, Floats

AUTHORED = "authored"
"""The evidence of a version that has a key and no scorer."""

# Sums that should cancel can leave a rounding error, which must not pass for a lean.
_DECIMALS = 9


@dataclass(frozen=True)
class KeyedSum:
    """sum = start + chosen . weights, which is 0 on average for answers given at random.

    weights: (n_options, n_traits). start, least, greatest: (n_traits,), the last two being the sum's extremes.
    """

    start: Floats
    weights: Floats
    least: Floats
    greatest: Floats

    @classmethod
    def of(cls, questions: Sequence[tuple[QuestionFormat, Floats]]) -> Self:
        """questions: each one's format, and its options' directions, (n_options, n_traits), of 1, -1 or 0.

        The answers to a `rate` question all have the direction of its picture.
        """
        start, least, greatest = np.zeros((3, questions[0][1].shape[1]))
        blocks = []
        for question_format, directions in questions:
            weights = option_weights(question_format, directions)
            blocks.append(weights)
            if question_format.has_taps:
                # Passing a picture over counts as much as tapping it, the other way.
                start -= directions.sum(axis=0)
                least -= np.abs(directions).sum(axis=0)
                greatest += np.abs(directions).sum(axis=0)
            else:
                least += weights.min(axis=0)
                greatest += weights.max(axis=0)
        return cls(start, np.concatenate(blocks), least, greatest)

    def leans(self, chosen: Flags) -> Floats:
        """(n_people, n_traits), from -1 for the least possible sum to 1 for the greatest.

        chosen: (n_people, n_options), of complete answers. The options of any follow-up questions may come last.
        """
        sums = self.start + chosen[:, : len(self.weights)] @ self.weights
        extremes = np.where(sums < 0, -self.least, self.greatest)
        return np.asarray(np.round(sums / np.where(extremes > 0, extremes, np.inf), _DECIMALS) + 0.0)


def option_weights(question_format: QuestionFormat, directions: Floats) -> Floats:
    """What choosing each of one question's options adds to the sum. Both are (n_options, n_traits)."""
    if question_format.has_taps:
        return 2 * directions
    if question_format.has_ordered_options:
        return directions * np.linspace(-1, 1, len(directions))[:, None]
    # A pick only tells which picture beat the others.
    return np.asarray(directions - directions.mean(axis=0))
