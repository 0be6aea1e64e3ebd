"""The pictures to rate, chosen greedily for the largest drop in the traits' posterior variance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats


@dataclass(frozen=True)
class PictureChooser:
    """loadings: (n_pictures, k). weights: (k, n_traits), of taste.

    information: (n_pictures,), what a rating tells of the picture's appeal. is_usable: (n_pictures,).
    """

    loadings: Floats
    weights: Floats
    information: Floats
    is_usable: NDArray[np.bool_]

    def choose(self, lengths: Sequence[int], pins: Sequence[int]) -> list[list[int]]:
        """Each form's pictures. The first form begins with the pins, and the shortest always chooses next."""
        forms = [list(pins), *([] for _ in lengths[1:])]
        is_free = self.is_usable.copy()
        is_free[list(pins)] = False
        while is_free.any():
            unfilled = [form for form, length in zip(forms, lengths, strict=True) if len(form) < length]
            if not unfilled:
                break
            form = min(unfilled, key=len)
            best = int(np.where(is_free, self._gains(form), -1).argmax())
            form.append(best)
            is_free[best] = False
        return forms

    def explained_variance(self, form: list[int]) -> float:
        """weights' (I - C) weights, summed over the traits, where C is the covariance of taste after the form."""
        return float((self.weights * (self.weights - self._covariance_after(form) @ self.weights)).sum())

    def _gains(self, form: list[int]) -> Floats:
        """A picture with the loadings v and the information a takes |weights' C v|^2 / (1/a + v' C v) off the variance.

        C is the covariance of taste after the form so far. Returns (n_pictures,).
        """
        with_taste = self.loadings @ self._covariance_after(form)
        with_traits = with_taste @ self.weights
        appeal_variances = (with_taste * self.loadings).sum(axis=1)
        return np.asarray((with_traits**2).sum(axis=1) / (1 / self.information + appeal_variances))

    def _covariance_after(self, form: list[int]) -> Floats:
        """C = (I + V' diag(information) V)^-1, where V holds the loadings of the form's pictures."""
        loadings = self.loadings[form]
        precision = np.eye(len(self.weights)) + loadings.T * self.information[form] @ loadings
        return np.asarray(np.linalg.inv(precision), np.float64)
