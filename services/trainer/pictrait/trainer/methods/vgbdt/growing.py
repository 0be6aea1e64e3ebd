"""The compiled core: one least-squares tree on each view, grown best first from histograms.

A histogram is (2, n_bins * n_features): the weight, then the weighted residual, of the rows in each bin *or a
lower one*. So each cell describes one split, and every pass over the cells is a flat loop that vectorizes.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from pictrait.trainer.methods.vgbdt.binning import MAX_BINS

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Sums that differ by less than this share differ by rounding alone.
ROUNDING = 1e-9


@njit(cache=True, nogil=True, error_model="numpy")
def grow_trees(
    views: Integers,
    view_starts: Integers,
    bins: NDArray[np.uint8],
    pick_starts: Integers,
    pick_people: NDArray[np.int32],
    pick_shares: Floats,
    counted: Floats,
    residuals: Floats,
    min_leaf_weight: float,
    min_leaf_share: float,
    gains: Floats,
    splits: Integers,
) -> None:
    """Grow a tree on each of `views`, writing its drop in squared error to `gains` and its shape to `splits`.

    counted, residuals: (n_people,), both 0 for people who are left out.
    gains: (n_views,). splits: (n_views, max_leaves - 1, 3), preset to -1. Split k is (leaf, feature, bin): the rows
    of that leaf above that bin become leaf k + 1.
    """
    n_features, max_leaves = bins.shape[1], splits.shape[1] + 1
    most_rows = 0
    for view in views:
        if view_starts[view + 1] - view_starts[view] > most_rows:
            most_rows = view_starts[view + 1] - view_starts[view]
    most_bins = most_rows if most_rows < MAX_BINS else MAX_BINS
    histograms = np.empty((max_leaves, 2, most_bins * n_features), np.float64)
    totals = np.empty((2, most_rows), np.float64)
    leaves, slots = np.empty(most_rows, np.int64), np.empty(max_leaves, np.int64)
    best_gains, best_cells = np.empty(max_leaves, np.float64), np.empty(max_leaves, np.int64)

    for view in views:
        first, n_rows = view_starts[view], view_starts[view + 1] - view_starts[view]
        view_bins = bins[first : first + n_rows]
        n_cells = (n_rows if n_rows < MAX_BINS else MAX_BINS) * n_features
        view_weight = 0.0
        for row in range(n_rows):
            weight = residual = 0.0
            for pick in range(pick_starts[first + row], pick_starts[first + row + 1]):
                weight += pick_shares[pick] * counted[pick_people[pick]]
                residual += pick_shares[pick] * residuals[pick_people[pick]]
            totals[0, row], totals[1, row] = weight, residual
            leaves[row] = 0 if weight > 0 else -1
            view_weight += weight
        gains[view] = 0.0
        if view_weight == 0:
            continue
        least = min_leaf_share * view_weight
        least = (least if least > min_leaf_weight else min_leaf_weight) * (1 - ROUNDING)

        parent = smaller = slots[0] = 0
        for newest in range(max_leaves - 1):
            # Only the smaller child is counted; the larger is what that leaves of the parent's histogram.
            larger = parent + newest - smaller
            slots[larger] = slots[parent]
            slots[smaller] = newest
            _count(view_bins, totals, leaves, smaller, n_cells, histograms[newest])
            if newest:
                _subtract(histograms[slots[larger]], histograms[newest], n_cells)
            for child in range(2 if newest else 1):
                leaf = newest if child else parent
                best_gains[leaf], best_cells[leaf] = _best_split(histograms[slots[leaf]], n_cells, least)

            parent = 0
            for leaf in range(1, newest + 1):
                if best_gains[leaf] > best_gains[parent]:
                    parent = leaf
            if best_gains[parent] <= ROUNDING * ROUNDING * view_weight:
                break
            last_bin, feature = best_cells[parent] // n_features, best_cells[parent] % n_features
            gains[view] += best_gains[parent]
            splits[view, newest, 0], splits[view, newest, 1], splits[view, newest, 2] = parent, feature, last_bin
            balance = 0
            for row in range(n_rows):
                inside = leaves[row] == parent
                moves = inside & (view_bins[row, feature] > last_bin)
                leaves[row] += moves * (newest + 1 - parent)
                balance += 2 * moves - inside
            smaller = parent if balance > 0 else newest + 1


@njit(cache=True, nogil=True, error_model="numpy")
def _count(
    bins: NDArray[np.uint8], totals: Floats, leaves: Integers, leaf: int, n_cells: int, histogram: Floats
) -> None:
    n_rows, n_features = bins.shape
    weights, residuals = histogram[0], histogram[1]
    for cell in range(n_cells):
        weights[cell] = residuals[cell] = 0.0
    # Unsigned indices spare the check for negative ones.
    stride = np.uint64(n_features)
    for row in range(n_rows):
        if leaves[row] == leaf:
            weight, residual = totals[0, row], totals[1, row]
            for feature in range(stride):
                at = bins[row, feature] * stride + feature
                weights[at], residuals[at] = weights[at] + weight, residuals[at] + residual
    # Summed in place, the bins would not vectorize: the compiler cannot tell that they do not overlap.
    running = np.empty(n_features, np.float64)
    for part in range(2):
        cells = histogram[part]
        for feature in range(stride):
            running[feature] = 0.0
        for start in range(np.uint64(0), np.uint64(n_cells), stride):
            for feature in range(stride):
                running[feature] += cells[start + feature]
                cells[start + feature] = running[feature]


@njit(cache=True, nogil=True)
def _subtract(histogram: Floats, taken: Floats, n_cells: int) -> None:
    for part in range(2):
        cells, taken_cells = histogram[part], taken[part]
        for cell in range(n_cells):
            cells[cell] -= taken_cells[cell]


@njit(cache=True, nogil=True, error_model="numpy")
def _best_split(histogram: Floats, n_cells: int, least: float) -> tuple[float, int]:
    """The greatest drop in squared error that leaves a weight of `least` on both sides, and its cell."""
    weights, residuals = histogram[0], histogram[1]
    weight, mean = weights[n_cells - 1], residuals[n_cells - 1] / weights[n_cells - 1]
    # Positive floats order like their bits. With the cell in the last bits, one integer maximum, which
    # vectorizes, finds both the gain and its place; ties go to the first cell.
    place = 1
    while place < n_cells:
        place = 2 * place + 1
    best = np.int64(0)
    for cell in range(n_cells):
        left, right = weights[cell], weight - weights[cell]
        excess = residuals[cell] - mean * left
        gain = excess * excess / (left * right) if (left >= least) & (right >= least) else 0.0
        key = (np.float64(gain).view(np.int64) | place) - cell
        best = key if key > best else best
    return np.int64(best & ~place).view(np.float64) * weight, int(place - (best & place))
