"""Places that may hold a face, whichever way up the photo is. Some are not faces: the backbone tells which."""

import math
from dataclasses import replace

import cv2

from pictrait.faces.finding.detection import Detection, Detector, without_duplicates
from pictrait.faces.finding.geometry import Face, Pixels, shrink

# A photo in which no face spans this share of the longer side may be of a crowd, and get a search for smaller faces.
CROWD_SHARE, CROWD_DETAIL = 1 / 12, 2
# The longest side of the copy that is turned.
TURNED_SIDE = 640


def find_faces(detector: Detector, pixels: Pixels, most: int, *, detailed: bool = False) -> tuple[list[Face], bool]:
    """Up to `most` possible faces in (height, width, 3) RGB, largest first, and whether there may be more.

    detailed: the photo has so many pixels that a face half as large as the usual search finds can still be judged.
    """
    detections = detector.detect(pixels)
    if detailed and all(one.face.size < CROWD_SHARE * max(pixels.shape) for one in detections):
        detections += detector.detect(pixels, CROWD_DETAIL)
    found = _aligned(detector, pixels, detections, most + 1)

    best_upright = max((one.confidence for one in found), default=0)
    if best_upright < detector.sure:
        turned = _aligned(detector, pixels, _detect_turned(detector, pixels), most + 1)
        least = max(best_upright, detector.least_turned)
        found = without_duplicates(found + [one for one in turned if one.confidence > least])
    return [one.face for one in found[:most]], len(found) > most


def _aligned(detector: Detector, pixels: Pixels, detections: list[Detection], most: int) -> list[Detection]:
    """The largest that hold up. Aligning is most of the cost of a crowd, so it stops at `most`."""
    height, width = pixels.shape[:2]
    found: list[Detection] = []
    for detection in without_duplicates(detections):
        aligned = detector.align(pixels, detection)
        if aligned and 0 <= aligned.face.x < width and 0 <= aligned.face.y < height:
            found = without_duplicates([*found, aligned])
        if len(found) == most:
            break
    return found


def _detect_turned(detector: Detector, pixels: Pixels) -> list[Detection]:
    small, scale = shrink(pixels, TURNED_SIDE)
    height, width = small.shape[:2]
    detections = []
    for turn in detector.turns:
        cos, sin = abs(math.cos(math.radians(turn))), abs(math.sin(math.radians(turn)))
        canvas = round(width * cos + height * sin), round(width * sin + height * cos)
        forward = cv2.getRotationMatrix2D((width / 2, height / 2), turn, 1)
        forward[:, 2] += (canvas[0] - width) / 2, (canvas[1] - height) / 2
        back = cv2.invertAffineTransform(forward)
        for one in detector.detect(cv2.warpAffine(small, forward, canvas).astype(small.dtype, copy=False)):
            x, y = (back @ (one.face.x, one.face.y, 1)).tolist()
            face = Face(x, y, one.face.size, one.face.tilt + turn)
            detections.append(replace(one, face=face.scaled(1 / scale)))
    return detections
