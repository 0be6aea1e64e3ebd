"""Texture and depth of field from a three-level Daubechies-4 transform."""

import cv2
import numpy as np
from cv2.typing import MatLike

from pictrait.concepts.features.blocks import filter_block, filter_rows
from pictrait.concepts.features.planes import Planes

_LOW_PASS = np.array(
    [
        0.2303778133088965,
        0.7148465705529157,
        0.6308807679298589,
        -0.0279837694168599,
        -0.1870348117190931,
        0.0308413818355608,
        0.0328830116668852,
        -0.0105974017850690,
    ]
)
_HIGH_PASS = _LOW_PASS[::-1] * np.tile([1, -1], 4)
_BLOCK = filter_block(np.stack([_LOW_PASS, _HIGH_PASS]), step=2)
_MARGIN = 3
_LEVELS = 3

# Less energy than this is rounding error: the plane is flat, and has no depth of field.
_FLAT_ENERGY = 1e-6


def wavelet_features(planes: Planes) -> tuple[list[float], list[float]]:
    """Depth of field in H, S and V; and texture, fine to coarse in each of them, followed by their three sums.

    Depth of field is the coarsest detail's share of energy in the central half of each side. Texture is the mean
    absolute detail coefficient.
    """
    depths, textures = [], []
    for plane in planes.hsv:
        details = _details(plane)
        depths.append(_central_energy_share(details[-1]))
        textures.append([cv2.norm(detail, cv2.NORM_L1) / (0.75 * detail.size) for detail in details])
    return depths, [*(level for texture in textures for level in texture), *map(sum, textures)]


def _details(plane: MatLike) -> list[MatLike]:
    """Each level's four bands, interleaved, with the smooth band set to zero.

    A level comes out transposed. That is harmless, as the features treat both axes alike.
    """
    levels: list[MatLike] = []
    for _ in range(_LEVELS):
        padded = np.asarray(cv2.copyMakeBorder(plane, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_WRAP), np.float32)
        bands = filter_rows(_BLOCK, filter_rows(_BLOCK, padded).T)
        plane = bands[::2, ::2].copy()
        bands[::2, ::2] = 0
        levels.append(bands)
    return levels


def _central_energy_share(detail: MatLike) -> float:
    whole = cv2.norm(detail, cv2.NORM_L2SQR)
    middle = slice(len(detail) // 4, 3 * len(detail) // 4)
    return cv2.norm(detail[middle, middle], cv2.NORM_L2SQR) / whole if whole > _FLAT_ENERGY else 0.0
