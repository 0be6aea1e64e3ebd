"""GIST: the mean response of six Gabor filters in each quarter of the picture."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from pictrait.concepts.features.blocks import Floats, filter_block, filter_rows
from pictrait.concepts.features.names import WORKING_SIZE

_CYCLES_PER_PIXEL = (0.3, 0.15)
_DEGREES = (0, 60, 120)

# The response's magnitude is as smooth as the filter's envelope, so every fourth pixel tells its mean.
_STEP = 4
_MARGIN = 12
_SAMPLES = WORKING_SIZE // _STEP


class _Gabor(NamedTuple):
    """A Gabor filter with a round envelope is the product of a complex filter down and another across."""

    down: Floats
    across: Floats


def _gabor(frequency: float, angle: float) -> _Gabor:
    sigma = 3 * math.sqrt(math.log(2) / 2) / (math.pi * frequency)  # a bandwidth of one octave
    reach = math.ceil(3 * sigma * max(abs(math.cos(angle)), abs(math.sin(angle))))
    offsets = np.arange(-_MARGIN, _MARGIN + 1)
    envelope = np.exp(-0.5 * (offsets / sigma) ** 2) / (math.sqrt(2 * math.pi) * sigma) * (abs(offsets) <= reach)

    def block(direction: float) -> Floats:
        phase = 2 * math.pi * frequency * direction * offsets
        return filter_block(envelope * np.stack([np.cos(phase), np.sin(phase)]), _STEP)

    return _Gabor(down=block(math.sin(angle)) / np.float32(255), across=block(math.cos(angle)))


_FILTERS = [_gabor(frequency, math.radians(degrees)) for frequency in _CYCLES_PER_PIXEL for degrees in _DEGREES]


def gist(gray: MatLike) -> list[float]:
    """24 values: for each filter, the top left, top right, bottom left and bottom right.

    Direction 0 responds to vertical stripes, and angles turn clockwise.
    """
    before = _MARGIN - _STEP // 2  # puts each sample in the middle of its step
    padded = cv2.copyMakeBorder(gray, before, _MARGIN, before, _MARGIN, cv2.BORDER_REFLECT).astype(np.float32)
    products = np.stack([filter_rows(across, filter_rows(down, padded).T) for down, across in _FILTERS])
    # Axes: filter, x, real or imaginary part of the filter across, y; the filter down makes the value complex.
    parts = products.view(np.complex64).reshape(len(_FILTERS), _SAMPLES, 2, _SAMPLES)
    magnitudes = np.abs(parts[:, :, 0] + 1j * parts[:, :, 1])
    quarters = magnitudes.reshape(len(_FILTERS), 2, _SAMPLES // 2, 2, _SAMPLES // 2).mean(axis=(2, 4))
    return list(quarters.transpose(0, 2, 1).ravel().tolist())
