"""Every person's covariance from their precision. LAPACK takes matrices one at a time, which is slow for small ones."""

import numpy as np
from numba import njit

from pictrait.scoring.items import Floats

_LANES = 16


@njit(cache=True, nogil=True, error_model="numpy")
def invert_each(matrices: Floats) -> None:
    """In place, by the sweep operator. matrices: (n, k, k), symmetric and positive definite, so no pivot is 0."""
    n, k, _ = matrices.shape
    # The lower triangles of several matrices lie side by side, so that each step vectorizes across them.
    lanes = n if n < _LANES else _LANES
    work, line, scale = np.empty((k, k, lanes)), np.empty((k, lanes)), np.empty(lanes)
    for first in range(0, n, _LANES):
        for lane in range(lanes):
            matrix = matrices[first + lane if first + lane < n else first]
            for row in range(k):
                for column in range(row + 1):
                    work[row, column, lane] = matrix[row, column]
        for pivot in range(k):
            for row in range(k):
                crossing = work[row, pivot] if row > pivot else work[pivot, row]
                for lane in range(lanes):
                    line[row, lane], crossing[lane] = crossing[lane], 0.0
            for lane in range(lanes):
                scale[lane], line[pivot, lane] = 1 / line[pivot, lane], -1.0
            for row in range(k):
                for column in range(row + 1):
                    for lane in range(lanes):
                        work[row, column, lane] -= line[row, lane] * line[column, lane] * scale[lane]
        for lane in range(lanes if first + lanes < n else n - first):
            for row in range(k):
                for column in range(row + 1):
                    matrices[first + lane, row, column] = matrices[first + lane, column, row] = -work[row, column, lane]
