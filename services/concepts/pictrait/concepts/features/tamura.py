"""Tamura's coarseness, contrast and directionality."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from pictrait.concepts.features.names import WORKING_SIZE

_WINDOWS = (2, 4, 8, 16, 32)
_GRAY_LEVELS = np.arange(256) / 255

_DIRECTIONS = 16
_WEAKEST_GRADIENT = 48.5  # Sobel's scale: a step of 12 gray levels, and a little so that no gradient ties with it


def coarseness(gray: MatLike) -> float:
    """The mean width of the window that differs most from its neighbor, taken at every second pixel."""
    # On that grid every window is made of whole 2 x 2 cells, and of four windows of the size before it.
    margin = _WINDOWS[-1]
    padded = cv2.copyMakeBorder(gray, margin, margin, margin, margin, cv2.BORDER_REFLECT).astype(np.float32)
    means = cv2.resize(padded, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def moved(cells: int) -> slice:
        return slice(margin // 2 + cells, (margin + WORKING_SIZE) // 2 + cells)

    best = np.zeros((WORKING_SIZE // 2,) * 2, np.float32)
    for rank, window in enumerate(_WINDOWS):
        cells, half = window // 2, window // 4
        if half:
            pairs = means[:-half] + means[half:]
            means = (pairs[:, :-half] + pairs[:, half:]) * np.float32(0.25)
        after = means[moved(0), moved(0)]
        difference = cv2.max(
            cv2.absdiff(after, means[moved(0), moved(-cells)]), cv2.absdiff(after, means[moved(-cells), moved(0)])
        )
        # Differences are multiples of 1/1024, so the key is a whole number with three free bits that name the
        # window. One running maximum then finds the best window, and the smaller of two that tie.
        np.maximum(best, difference * np.float32(8 * 1024) + np.float32(7 - rank), out=best)
    return float(np.mean(256 >> (best.astype(np.int32) & 7)))


def contrast(gray: MatLike) -> float:
    """The SD of the gray levels over the fourth root of their kurtosis."""
    shares = cv2.calcHist([gray], [0], None, [256], [0, 256]).ravel().astype(np.float64) / gray.size
    squares = (_GRAY_LEVELS - shares @ _GRAY_LEVELS) ** 2
    variance, fourth_moment = float(shares @ squares), float(shares @ squares**2)
    return variance / math.pow(fourth_moment, 0.25) if variance > 0 else 0.0


def directionality(gray: MatLike) -> float:
    """One minus the normalized entropy of the directions of the strong gradients, or 0 if there are none.

    Tamura measures the sharpness of the histogram's peaks instead, but picking peaks makes the value jump.
    """
    strength, angle = cv2.cartToPolar(cv2.Sobel(gray, cv2.CV_32F, 1, 0), cv2.Sobel(gray, cv2.CV_32F, 0, 1))
    # Rounding centers a bin on each axis. Opposite gradients are one direction.
    direction = cv2.convertScaleAbs(angle, alpha=_DIRECTIONS / math.pi) % _DIRECTIONS
    strong = (strength > _WEAKEST_GRADIENT).view(np.uint8)
    counts = cv2.calcHist([direction, strong], [0, 1], None, [_DIRECTIONS, 2], [0, _DIRECTIONS, 0, 2])[:, 1].tolist()
    total = sum(counts)
    if not total:
        return 0.0
    return 1 + sum(count / total * math.log(count / total, _DIRECTIONS) for count in counts if count)
