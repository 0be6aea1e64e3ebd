"""Statistics of the levels of horizontally adjacent pixels."""

import cv2
import numpy as np

from pictrait.concepts.features.planes import Planes

_LEVELS = 16

# Many colors lie exactly on a level's edge. This is more than rounding error and less than any other color's gap.
_NUDGE = 5e-4

_LEFT, _RIGHT = np.indices((_LEVELS, _LEVELS)).reshape(2, -1)
_SQUARED_STEP = (_LEFT - _RIGHT) ** 2
_WEIGHTS = np.column_stack([_SQUARED_STEP, 1 / (1 + _SQUARED_STEP), (_LEFT + _RIGHT) / 2, (_LEFT**2 + _RIGHT**2) / 2])


def cooccurrence(planes: Planes) -> list[float]:
    """Contrast, correlation, energy and homogeneity of H, then of S, then of V.

    Energy is the sum of the squared shares, and homogeneity weights by 1 / (1 + step^2). A flat plane correlates by 1.
    """
    features = []
    for plane in planes.hsv:
        # The conversion rounds to the nearest integer; shifted by a half, it rounds down.
        levels = np.minimum(cv2.convertScaleAbs(plane, alpha=_LEVELS, beta=_NUDGE - 0.5), _LEVELS - 1)
        counts = cv2.calcHist([levels[:, :-1], levels[:, 1:]], [0, 1], None, [_LEVELS] * 2, [0, _LEVELS] * 2)
        shares = (counts + counts.T).ravel().astype(np.float64) / (2 * levels[:, 1:].size)
        contrast, homogeneity, mean, mean_square = (shares @ _WEIGHTS).tolist()
        variance = mean_square - mean**2
        correlation = 1 - contrast / (2 * variance) if variance > 0 else 1.0
        features += [contrast, correlation, float(shares @ shares), homogeneity]
    return features
