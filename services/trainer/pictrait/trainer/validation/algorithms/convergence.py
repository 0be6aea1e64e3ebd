"""Convergent against discriminant validity: whether a score follows its own trait more closely than any other."""

import numpy as np
from scipy.special import stdtr

from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.groups import MIN_GROUP


def p_of_no_lead(score: Floats, own: Floats, others: Floats) -> float | None:
    """The largest of the p-values against each other trait, so a small one says that the score's own leads them all.

    score, own: (n_people,). others: (n_people, n_others). NaN is missing. None if nothing can be compared.
    """
    p_values = []
    for other in others.T:
        columns = np.array([score, own, other])
        columns = columns[:, np.isfinite(columns).all(axis=0)]
        if columns.shape[1] >= MIN_GROUP and np.ptp(columns, axis=1).all():
            p_values.append(_williams_test(np.corrcoef(columns), columns.shape[1]))
    return max(p_values, default=None)


def _williams_test(r: Floats, n: int) -> float:
    """One-sided, of r01 > |r02|, for two correlations that share variable 0. r: the 3 x 3 correlation matrix.

    t = (r01 - r02) sqrt((n - 1)(1 + r12) / (2 det(r) (n - 1) / (n - 3) + mean(r01, r02)^2 (1 - r12)^3)), on n - 3
    degrees of freedom.
    """
    # Following another trait in reverse is following it too.
    sign = 1 if r[0, 2] >= 0 else -1
    with_own, with_other, between = r[0, 1], sign * r[0, 2], sign * r[1, 2]
    spread = 2 * np.linalg.det(r) * (n - 1) / (n - 3) + ((with_own + with_other) / 2) ** 2 * (1 - between) ** 3
    if spread < 1e-12:
        return 1.0
    t = (with_own - with_other) * np.sqrt((n - 1) * max(1 + between, 0) / spread)
    return float(stdtr(n - 3, -t))
