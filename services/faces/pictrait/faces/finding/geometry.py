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
LONGEST_WARPED = 32_766  # OpenCV's limit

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
        return Face(x, y, self.size * frame.size / FACE_SHARE / side, self.tilt + frame.tilt)

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, width and height of the upright box, cut to a picture of that size."""
        half = self.size / 2
        left, top = max(0, round(self.x - half)), max(0, round(self.y - half))
        return left, top, min(width, round(self.x + half)) - left, min(height, round(self.y + half)) - top

    def to_picture(self, side: int) -> NDArray[np.float64]:
        """The (2, 3) affine map from the pixels of a crop of that side to those of the picture."""
        step = self.size / FACE_SHARE / side
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        turn = step * np.array([[cos, -sin], [sin, cos]])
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
    if max(pixels.shape[:2]) > LONGEST_WARPED:
        reach = 2 * face.size + 4
        left, top = max(0, int(face.x - reach)), max(0, int(face.y - reach))
        pixels = pixels[top : int(face.y + reach), left : int(face.x + reach)]
        face = replace(face, x=face.x - left, y=face.y - top)
    # A warp only samples, so it is made at no less than the picture's own detail and then averaged down.
    fine = side * math.ceil(face.size / FACE_SHARE / side)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(pixels, face.to_picture(fine), (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resize(np.asarray(square, np.uint8), side)


def resize(square: Pixels, side: int) -> Pixels:
    return np.asarray(cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def shrink(pixels: Pixels, longest: float) -> tuple[Pixels, float]:
    """A copy whose longer side is at most that long, and its size against the picture's."""
    height, width = pixels.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return pixels, 1.0
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8), scale
