"""OpenCV's Haar cascade, which stands in where YuNet cannot be had. It has no landmarks, and misses covered faces."""

import cv2
import numpy as np

from pictrait.faces.finding.detection import Detection
from pictrait.faces.finding.geometry import Face, Pixels, shrink
from pictrait.imaging.faces import face_cascade

# The picture's longest side, and the ratio between the sizes tried. The second search is for a portrait's large face.
SEARCH_SIDE, SEARCH_STEP = 1024, 1.15
PORTRAIT_SIDE, PORTRAIT_STEP = 160, 1.05
SMALLEST_BOX = 22
# Lets the window hang over the edge, for a face at the border or one that fills the frame.
MARGIN = 24
# The cascade's box is this much larger than brow to chin.
BOX_SIZE = 1.03


class Cascade:
    """Its confidence is the number of windows that fire on a face."""

    name = "cascade"
    sure = 20.0
    least_turned = 12.0
    turns: tuple[int, ...] = (-45, -25, 25, 45, 90, 180, 270)

    def detect(self, pixels: Pixels, detail: float = 1) -> list[Detection]:
        gray = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
        return _search(gray, SEARCH_SIDE * detail, SEARCH_STEP) + _search(gray, PORTRAIT_SIDE, PORTRAIT_STEP)

    def align(self, pixels: Pixels, detection: Detection) -> Detection:
        return detection


def _search(gray: Pixels, longest: float, size_step: float) -> list[Detection]:
    small, scale = shrink(gray, longest)
    padded = np.pad(small, MARGIN, mode="edge")
    with face_cascade() as cascade:
        boxes, counts = cascade.detectMultiScale2(padded, size_step, 2, minSize=(SMALLEST_BOX, SMALLEST_BOX))
    detections = []
    for (left, top, side, _), count in zip(np.reshape(boxes, (-1, 4)).tolist(), counts, strict=True):
        face = Face(left + side / 2 - MARGIN, top + side / 2 - MARGIN, side / BOX_SIZE)
        detections.append(Detection(face.scaled(1 / scale), float(count)))
    return detections
