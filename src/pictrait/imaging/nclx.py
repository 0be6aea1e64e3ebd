"""Color that HEIC and AVIF give as an `nclx` box: code points of ITU-T H.273 in place of an ICC profile."""

import re
import struct

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pictrait.runtime.errors import InvalidInputError

# The x and y of red, green and blue, by code point. All have the white of D65.
_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_SMPTE_170M = ((0.63, 0.34), (0.31, 0.595), (0.155, 0.07))
_PRIMARIES = {
    1: _SRGB,
    2: _SRGB,  # unspecified
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),  # BT.601, 625 lines
    6: _SMPTE_170M,
    7: _SMPTE_170M,
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # Display P3
}
_D65 = (0.3127, 0.3290)
# sRGB's own curve, an unspecified one, gamma 2.2, and video's curves, which screens show much as they show sRGB.
_SRGB_LIKE_TRANSFERS = {13, 2, 4, 1, 6, 14, 15}
_BOX = re.compile(rb"\0\0\0\x13colrnclx(.{4})", re.DOTALL)
_ROWS_AT_ONCE = 256


def nclx_primaries(image: Image.Image, data: bytes, name: str) -> int | None:
    """The code point of primaries other than sRGB's, where no ICC profile takes precedence. HDR is refused."""
    if image.info.get("icc_profile"):
        return None
    if profile := image.info.get("nclx_profile"):
        primaries, transfer = profile["color_primaries"], profile["transfer_characteristics"]
    # Pillow does not pass on an AVIF's box. The main image's comes before that of a gain map.
    elif image.format == "AVIF" and (box := _BOX.search(data)):
        primaries, transfer = struct.unpack(">HH", box[1])
    else:
        return None
    if primaries not in _PRIMARIES or transfer not in _SRGB_LIKE_TRANSFERS:
        raise InvalidInputError(
            f"{name}: its color is HDR or of a rare kind (nclx primaries {primaries}, transfer {transfer}), which "
            "cannot be converted. Export it as a JPEG in sRGB."
        )
    return None if _PRIMARIES[primaries] == _SRGB else int(primaries)


def with_srgb_primaries(image: Image.Image, primaries: int) -> Image.Image:
    """image: of mode RGB. Colors outside sRGB are clipped."""
    matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(_PRIMARIES[primaries])).astype(np.float32)
    levels = np.arange(256, dtype=np.float32) / 255
    linear_of = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    pixels = np.array(image)
    for top in range(0, len(pixels), _ROWS_AT_ONCE):
        rows = pixels[top : top + _ROWS_AT_ONCE]
        linear = (linear_of[rows] @ matrix.T).clip(0, 1)
        encoded = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        rows[:] = np.rint(255 * encoded)
    return Image.fromarray(pixels)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    """The matrix from linear RGB to XYZ. Its columns are the primaries, scaled so that they add up to white."""
    *colors, white = (np.array([x / y, 1, (1 - x - y) / y]) for x, y in (*primaries, _D65))
    unscaled = np.column_stack(colors)
    return np.asarray(unscaled * np.linalg.solve(unscaled, white))
