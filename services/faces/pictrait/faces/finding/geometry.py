"""Where a face lies in a picture, and the square that is cut around it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

CROP_SIZE = 224
# The framing of the usual aligned portrait: brow to chin fills this share of the crop, a little below its middle.
FACE_SHARE = 0.65
FACE_CENTER = (0.5, 0.54)
# Below this many pixels from brow to chin, scores follow the blur more than the face.
SMALLEST_TO_JUDGE = 48
# In pixels. A kernel of three cannot average over more.
LONGEST_STEP = 3

Framing = tuple[float, float, float]
"""How a crop differs from the usual one: its shift right and down, in face sizes, and the ratio of their sides."""
USUAL_FRAMING: Framing = (0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Face:
    """The center and side, in pixels, of a square from brow to chin. `tilt` is in degrees, clockwise on screen."""

    x: float
    y: float
    size: float
    tilt: float = 0.0

    @property
    def too_small(self) -> bool:
        return self.size < SMALLEST_TO_JUDGE

    def scaled(self, factor: float) -> "Face":
        """The same face in a copy of the picture that is `factor` times as large."""
        return Face(self.x * factor, self.y * factor, self.size * factor, self.tilt)

    def reframed(self, framing: Framing) -> "Face":
        """The stand-in whose crop shows this face as a model's training pictures showed theirs."""
        right, down, ratio = framing
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        x, y = self.x + self.size * (right * cos - down * sin), self.y + self.size * (right * sin + down * cos)
        return Face(x, y, self.size * ratio, self.tilt)

    def from_crop(self, frame: "Face", side: int) -> "Face":
        """This face, which was found in the crop of that side around `frame`, in the pixels of the whole picture."""
        x, y = (frame.to_picture(side) @ (self.x - 0.5, self.y - 0.5, 1) + 0.5).tolist()
        return Face(x, y, self.size * frame.step(side), self.tilt + frame.tilt)

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, width and height of the upright box, cut to a picture of that size."""
        half = self.size / 2
        left, top = max(0, round(self.x - half)), max(0, round(self.y - half))
        return left, top, min(width, round(self.x + half)) - left, min(height, round(self.y + half)) - top

    def step(self, side: int) -> float:
        """How many of the picture's pixels lie between two of a crop of that side."""
        return self.size / FACE_SHARE / side

    def to_picture(self, side: int) -> NDArray[np.float64]:
        """The (2, 3) affine map from the pixels of a crop of that side to those of the picture."""
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        turn = self.step(side) * np.array([[cos, -sin], [sin, cos]])
        # OpenCV puts a pixel's center at its index, whereas a face is measured from the picture's corner.
        offset = np.array([self.x, self.y]) - 0.5 - turn @ (np.array(FACE_CENTER) * side - 0.5)
        return np.column_stack([turn, offset])


def whole_picture(pixels: Pixels) -> Face:
    """The face of a picture that is already cropped: its crop is the picture's central square."""
    height, width = pixels.shape[:2]
    side = min(height, width)
    return Face(width / 2, height / 2 + (FACE_CENTER[1] - 0.5) * side, FACE_SHARE * side)


def crop(pixels: Pixels, face: Face, side: int = CROP_SIZE) -> Pixels:
    """The upright (side, side) square around a face. Where it passes the picture's edge, the edge is carried on."""
    pixels, face = _surroundings(pixels, face)
    while face.step(side) > LONGEST_STEP and min(pixels.shape[:2]) > 1:
        pixels, face = _halved(pixels), face.scaled(0.5)
    # A warp only samples. So first each pixel is spread over a step, by a kernel with the variance of that box filter.
    variance = face.step(side) ** 2 / 12 if 1 < face.step(side) <= LONGEST_STEP else 0
    kernel = np.array([variance / 2, 1 - variance, variance / 2])
    smooth = cv2.sepFilter2D(pixels, -1, kernel, kernel, borderType=cv2.BORDER_REPLICATE)
    return _warp(np.asarray(smooth, np.uint8), face, side)


def central_square(pixels: Pixels) -> Pixels:
    """The crop of a picture that is already cropped.

    It is supersampled, which is slower than `crop`. Stored models learned from exactly these pixels, and another way of
    resampling moves their scores by over a point.
    """
    pixels, face = _surroundings(pixels, whole_picture(pixels))
    return resize(_warp(pixels, face, CROP_SIZE * math.ceil(face.step(CROP_SIZE))), CROP_SIZE)


def _warp(pixels: Pixels, face: Face, side: int) -> Pixels:
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(pixels, face.to_picture(side), (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(square, np.uint8)


def _surroundings(pixels: Pixels, face: Face) -> tuple[Pixels, Face]:
    """The part of the picture that a crop can reach at any tilt, and the face in that part."""
    height, width = pixels.shape[:2]
    reach = 1.25 * face.size + 4
    left, top = np.clip([face.x - reach, face.y - reach], 0, [width - 1, height - 1]).astype(int).tolist()
    right, bottom = max(left + 1, int(face.x + reach)), max(top + 1, int(face.y + reach))
    return pixels[top:bottom, left:right], replace(face, x=face.x - left, y=face.y - top)


def _halved(pixels: Pixels) -> Pixels:
    """The mean of each 2 x 2 block, which OpenCV takes many times faster than any other reduction."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return np.asarray(cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))


def resize(square: Pixels, side: int) -> Pixels:
    return np.asarray(cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def shrink(pixels: Pixels, longest: float) -> tuple[Pixels, float]:
    """A copy whose longer side is at most that long, and its size against the picture's."""
    height, width = pixels.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return pixels, 1.0
    size = max(1, round(width * scale)), max(1, round(height * scale))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = _halved(pixels)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8), scale
