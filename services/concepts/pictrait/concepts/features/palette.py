"""Colorfulness and the shares of the color names, from one histogram of the RGB cube."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from pictrait.concepts.features.color_names import CELLS_PER_CHANNEL, color_name_table
from pictrait.concepts.features.names import COLOR_NAMES, WORKING_SIZE

_BINS_PER_CHANNEL = 4
_BINS = np.indices([_BINS_PER_CHANNEL] * 3).reshape(3, -1).T.astype(np.float32)
_DISTANCE_OF_BLACK = float(np.linalg.norm(_BINS, axis=1).mean())
_N_PIXELS = WORKING_SIZE**2

_NAME_OF_CELL = color_name_table().ravel()
_BIN_OF_CELL = np.ravel_multi_index(
    tuple(np.indices([CELLS_PER_CHANNEL] * 3) // (CELLS_PER_CHANNEL // _BINS_PER_CHANNEL)), [_BINS_PER_CHANNEL] * 3
).ravel()


def palette(rgb: MatLike) -> list[float]:
    """Colorfulness, then the share of each color name.

    colorfulness = 1 - d / d(black), where d is the earth mover's distance from a uniform 4 x 4 x 4 histogram. It
    measures the spread of the colors, not how vivid they are.
    """
    counts = cv2.calcHist([rgb], [0, 1, 2], None, [CELLS_PER_CHANNEL] * 3, [0, 256] * 3).ravel()
    used = np.flatnonzero(counts > 0)
    shares = counts[used] / _N_PIXELS
    by_bin = np.bincount(_BIN_OF_CELL[used], shares, len(_BINS))
    by_name = np.bincount(_NAME_OF_CELL[used], shares, len(COLOR_NAMES))
    return [max(0.0, 1 - _distance_from_uniform(by_bin) / _DISTANCE_OF_BLACK), *by_name.tolist()]


def _distance_from_uniform(shares: NDArray[np.number]) -> float:
    """Earth mover's distance. What both histograms hold in a bin stays there, which leaves a far smaller problem."""
    excess = shares - 1 / len(_BINS)
    over, under = excess > 0, excess < 0
    if not over.any():
        return 0.0
    signature = np.column_stack([np.abs(excess), _BINS]).astype(np.float32)
    return cv2.EMD(signature[over], signature[under], cv2.DIST_L2)[0] * float(excess[over].sum())
