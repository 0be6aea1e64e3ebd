"""Maps as pictures: in their own colors, or as a tint over the photo."""

import cv2
import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.geometry import Face, Pixels

UP, DOWN = (255, 90, 0), (0, 130, 255)  # orange and blue, which color-blind readers can tell apart
MOST_OPAQUE = 0.8
DETAIL, BLUR = 0.05, 0.03  # of the map's side

Map = NDArray[np.float32]
"""(side, side, 3)"""


def in_color(raw: Map) -> Pixels:
    """The map as the paper shows it: gray where it is zero, and scaled so that only its strongest values clip."""
    return np.asarray(np.rint(127.5 + 127.5 * relative(raw)), np.uint8)


def presence(raw: Map, face: Map) -> NDArray[np.float32]:
    """(side, side): how strongly the face shows the map's pattern around each place.

    A map has a pattern wherever the network looks, whether or not the face bears it out. Its match with the face's
    detail follows the effect of blurring that place more closely than its size does.
    """
    detail = face - cv2.GaussianBlur(face, (0, 0), DETAIL * len(face))
    return np.asarray(cv2.GaussianBlur((raw * detail).sum(axis=2), (0, 0), BLUR * len(raw)), np.float32)


def overlay(photo: Pixels, frame: Face, heat: NDArray[np.float32], *, in_gray: bool = False) -> Pixels:
    """A copy of the photo, orange where `heat` is positive and blue where it is negative.

    frame: what the crop was cut around, in this photo's pixels. heat: (side, side) from -1 to 1, over the crop.
    in_gray: without the photo's own colors, since a faint orange cannot be told from skin.
    """
    side = len(heat)
    to_photo = frame.to_picture(side)
    corners = to_photo @ np.array([(-1, -1, side, side), (-1, side, -1, side), (1, 1, 1, 1)])
    (left, top), (right, bottom) = np.clip(
        [corners.min(axis=1), corners.max(axis=1) + 1], 0, photo.shape[1::-1]
    ).astype(int)
    to_photo[:, 2] -= left, top
    result = _gray(photo) if in_gray else photo.copy()
    window = result[top:bottom, left:right]
    for color, part in ((UP, heat), (DOWN, -heat)):
        opacity = np.asarray(cv2.warpAffine(MOST_OPAQUE * part.clip(0), to_photo, window.shape[1::-1]), np.float32)
        window[:] = cv2.blendLinear(np.full_like(window, color), window, opacity, 1 - opacity)
    return result


def _gray(photo: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), np.uint8)


def tint(heat: NDArray[np.float32]) -> Pixels:
    """(side, side, 4): what `overlay` lays over the crop, with its opacity."""
    color = np.where(heat[..., None] > 0, UP, DOWN)
    return np.dstack([color, np.rint(255 * MOST_OPAQUE * np.abs(heat))]).astype(np.uint8)


def relative(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """From -1 to 1, with only the strongest values clipped."""
    return np.asarray(np.clip(values / (np.quantile(np.abs(values), 0.995) or 1), -1, 1), np.float32)
