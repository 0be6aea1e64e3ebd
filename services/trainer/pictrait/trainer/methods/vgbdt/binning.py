"""Features as small ranks, so that a tree finds its splits by counting instead of sorting."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

MAX_BINS = 256


def bin_features(features: NDArray[np.float32], bins: NDArray[np.uint8]) -> None:
    """Fill `bins` with each value's bin in its column. Both are (n_rows, n_features).

    A column with at most MAX_BINS distinct values loses nothing; any other is cut at its quantiles.
    """
    columns = np.ascontiguousarray(features.T)
    _assign_bins(columns, np.sort(columns, axis=1), bins)


@njit(cache=True, nogil=True)
def _assign_bins(columns: NDArray[np.float32], ordered: NDArray[np.float32], bins: NDArray[np.uint8]) -> None:
    n_features, n_rows = columns.shape
    floors = np.empty(MAX_BINS + 1, np.float32)
    found = np.empty(n_rows, np.uint32)
    for feature in range(n_features):
        n_bins = _find_floors(ordered[feature], floors)
        step = 1
        while 2 * step < n_bins:
            step *= 2
        for unused in range(n_bins, MAX_BINS):
            floors[unused] = np.inf
        for row in range(n_rows):
            found[row] = 0
        # A binary search of all rows in step has no branches to mispredict.
        values = columns[feature]
        while step:
            for row in range(n_rows):
                probe = np.uint32(found[row] + np.uint32(step))
                found[row] += np.uint32(step) * np.uint32(values[row] >= floors[probe])
            step //= 2
        for row in range(n_rows):
            bins[row, feature] = found[row]


@njit(cache=True, nogil=True, inline="always")
def _find_floors(ordered: NDArray[np.float32], floors: NDArray[np.float32]) -> int:
    """Write each bin's least value and return the number of bins."""
    floors[0] = -np.inf
    n_bins = 1
    for row in range(1, len(ordered)):
        floors[n_bins] = ordered[row]
        n_bins += ordered[row] > ordered[row - 1]
        if n_bins > MAX_BINS:
            for cut in range(1, MAX_BINS):
                floors[cut] = ordered[cut * len(ordered) // MAX_BINS]
            return MAX_BINS
    return n_bins
