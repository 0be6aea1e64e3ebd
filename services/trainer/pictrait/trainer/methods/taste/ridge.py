"""Ridge regression that chooses its own penalty, by the marginal likelihood of the rows that it is given."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats

# The variance that the inputs explain, over that which they leave.
_SIGNAL_TO_NOISE = np.geomspace(1e-3, 1e2, 31)
_CHUNK = 4096


class Ridge:
    """inputs: (n, d). weights: (n,), each row's precision up to a common factor. The intercept is not penalized."""

    def __init__(self, inputs: NDArray[np.floating], weights: Floats) -> None:
        self._weights = weights / weights.mean()
        self._inputs, self._mean = inputs, self._weights.astype(inputs.dtype) @ inputs / len(inputs)
        roots, gram = np.sqrt(self._weights).astype(inputs.dtype)[:, None], np.zeros((inputs.shape[1],) * 2)
        # A piece at a time, so that folds share the inputs and hold no copy.
        for start in range(0, len(inputs), _CHUNK):
            rooted = (inputs[start : start + _CHUNK] - self._mean) * roots[start : start + _CHUNK]
            gram += rooted.T @ rooted
        sizes, self._axes = np.linalg.eigh(gram)
        self._sizes = np.maximum(sizes, 0)
        self._penalties = (self._sizes.sum() or 1) / len(inputs) / _SIGNAL_TO_NOISE

    def solve(self, targets: Floats) -> tuple[Floats, Floats, Floats]:
        """For targets (n, t): coefficients (d, t), and each one's degrees of freedom and log marginal likelihood.

        Penalties are averaged by their likelihood, which is steadier than taking the best.
        """
        centered = targets - self._weights @ targets / len(targets)
        weighted = centered * self._weights[:, None]
        # The weighted targets add up to 0, so the inputs need not be centered.
        along = self._axes.T @ (weighted.astype(self._inputs.dtype).T @ self._inputs).T
        inverses = 1 / (self._sizes + self._penalties[:, None])
        total = np.einsum("nt,nt->t", weighted, centered)
        left = np.maximum(total - inverses @ along**2, 1e-6 * total + 1e-300)
        volume = np.log1p(self._sizes / self._penalties[:, None]).sum(axis=1, keepdims=True)
        likelihood = -((len(targets) - 1) * np.log(left) + volume) / 2
        evidence = np.logaddexp.reduce(likelihood)
        inverse = inverses.T @ np.exp(likelihood - evidence)
        return self._axes @ (inverse * along), self._sizes @ inverse, evidence

    def fit(self, targets: Floats) -> tuple[Floats, Floats]:
        """The fitted values (n, t) and each target's degrees of freedom."""
        coefficients, freedom, _ = self.solve(targets)
        intercepts = self._weights @ targets / len(targets) - self._mean @ coefficients
        return intercepts + self._inputs @ coefficients.astype(self._inputs.dtype), freedom
