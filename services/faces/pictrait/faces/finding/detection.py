"""What a face detector does, and what it gives."""

import math
from dataclasses import dataclass
from typing import Protocol

from pictrait.faces.finding.geometry import Face, Pixels

# In face sizes. Nearer than this, two detections are of one face; two heads that touch are further apart.
SAME_FACE_DISTANCE = 0.65


@dataclass(frozen=True)
class Detection:
    """A possible face. `confidence` is on its detector's own scale."""

    face: Face
    confidence: float


class Detector(Protocol):
    """Safe to call from many threads.

    name: what results call it. sure: the confidence of a clear, upright face.
    turns: the angles, in degrees, at which to search again if no face is sure.
    least_turned: the confidence that a face needs to be kept from those searches.
    """

    name: str
    sure: float
    least_turned: float
    turns: tuple[int, ...]

    def detect(self, pixels: Pixels, detail: float = 1) -> list[Detection]:
        """The roughly upright faces in (height, width, 3) RGB. Twice the `detail` finds faces half as large."""

    def align(self, pixels: Pixels, detection: Detection) -> Detection | None:
        """The face's exact place, size and tilt, or None if a closer look shows no face."""


def without_duplicates(detections: list[Detection]) -> list[Detection]:
    """The most confident detection of each face, largest first (non-maximum suppression)."""
    kept: list[Detection] = []
    # OpenCV's threads return boxes in any order, so ties are broken by place.
    for one in sorted(detections, key=lambda one: (-one.confidence, one.face.x, one.face.y)):
        if all(distance(one.face, other.face) > SAME_FACE_DISTANCE for other in kept):
            kept.append(one)
    return sorted(kept, key=lambda one: -one.face.size)


def distance(one: Face, other: Face) -> float:
    """Between their centers, in sizes of the larger."""
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.size, other.size)
