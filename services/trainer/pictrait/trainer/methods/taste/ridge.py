"""Ridge regression that chooses its own penalty, by the marginal likelihood of the rows that it is given."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats

# The variance that the inputs explain, over that which they leave.
_SIGNAL_TO_NOISE = np.geomspace(1e-3, 1e2, 31)
_CHUNK = 4096


class GramRidge:
    """From sufficient statistics. gram: X'X, (d, d), of `n_rows` centered rows."""

    def __init__(self, gram: Floats, n_rows: int) -> None:
        self._n_rows = n_rows
        sizes, self._axes = np.linalg.eigh(gram)
        self._sizes = np.maximum(sizes, 0)
        self._penalties = (self._sizes.sum() or 1) / n_rows / _SIGNAL_TO_NOISE

    def solve(self, products: Floats, squares: Floats) -> tuple[Floats, Floats, Floats]:
        """Coefficients (d, t), and each target's degrees of freedom and log marginal likelihood.

        products: X'Y, (d, t). squares: (t,), the centered targets' sums of squares.
        Penalties are averaged by their likelihood, which is steadier than taking the best.
        """
        along = self._axes.T @ products
        inverses = 1 / (self._sizes + self._penalties[:, None])
        left = np.maximum(squares - inverses @ along**2, 1e-6 * squares + 1e-300)
        volume = np.log1p(self._sizes / self._penalties[:, None]).sum(axis=1, keepdims=True)
        likelihood = -((self._n_rows - 1) * np.log(left) + volume) / 2
        evidence = np.logaddexp.reduce(likelihood)
        inverse = inverses.T @ np.exp(likelihood - evidence)
        return self._axes @ (inverse * along), self._sizes @ inverse, evidence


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
        self._solver = GramRidge(gram, len(inputs))

    def fit(self, targets: Floats) -> tuple[Floats, Floats]:
        """For targets (n, t): the fitted values (n, t) and each target's degrees of freedom."""
        means = self._weights @ targets / len(targets)
        products, squares = np.zeros((self._inputs.shape[1], len(means))), np.zeros(len(means))
        for start in range(0, len(targets), _CHUNK):
            rows = slice(start, start + _CHUNK)
            centered = targets[rows] - means
            weighted = centered * self._weights[rows, None]
            # The weighted targets add up to 0, so the inputs need not be centered.
            products += (weighted.astype(self._inputs.dtype).T @ self._inputs[rows]).T
            squares += np.einsum("nt,nt->t", weighted, centered)
        coefficients, freedom, _ = self._solver.solve(products, squares)
        return means - self._mean @ coefficients + self._inputs @ coefficients.astype(self._inputs.dtype), freedom
