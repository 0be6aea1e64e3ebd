"""YuNet (Wu, Peng and Yu 2023) finds faces, and its landmarks align them."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.detection import SAME_FACE_DISTANCE, Detection, distance
from pictrait.faces.finding.geometry import Face, Pixels, crop, shrink, whole_picture
from pictrait.faces.finding.yunet_network import YuNetNetwork

# YuNet finds faces of about 15 to 300 pixels. So it searches a small copy for a portrait's large face, and a larger
# copy for others. That one takes most of the time, and is smaller if a face spans PORTRAIT_SHARE of the longer side.
PORTRAIT_SIDE, BYSTANDER_SIDE, GROUP_SIDE = 160, 640, 1024
PORTRAIT_SHARE = 0.2
# Even a small photo is reduced, since a face of under 20 pixels is not worth the time to find it.
LARGEST_SCALE = 0.6
# A search is generous, because a tilted face gains confidence once it is aligned.
LEAST_TO_ALIGN, LEAST_ALIGNED = 0.5, 0.7

# A face is aligned in a square of this side, which shows this share of its crop. In a face of under about 130 pixels,
# YuNet's landmarks hardly follow the tilt.
PATCH_SIDE, PATCH_ZOOM = 256, 0.9
MOST_ALIGNMENTS = 4
SETTLED_DEGREES = 6

# The usual framing in YuNet's terms, as medians over 85 portraits. Brow to chin is so many times the root mean square
# distance of the eyes and the mouth's corners from their center, and so many times the height of YuNet's box.
SIZE_BY_LANDMARKS, SIZE_BY_BOX = 3.7, 0.89
# In face sizes, how far the face's center lies above that of those landmarks.
CENTER_ABOVE_LANDMARKS = 0.075


class YuNet:
    """Its confidence is from 0 to 1."""

    name = "yunet"
    sure = 0.93  # An upside-down face reaches 0.92.
    least_turned = 0.85
    turns: tuple[int, ...] = (90, 180, 270)

    def __init__(self, file: Path) -> None:
        """Raises `NotYuNetError` if the file is not YuNet."""
        self._network = YuNetNetwork(file)

    def detect(self, pixels: Pixels, detail: float = 1) -> list[Detection]:
        detections = self._search(pixels, PORTRAIT_SIDE)
        is_portrait = any(one.face.size > PORTRAIT_SHARE * max(pixels.shape) for one in detections)
        longest = detail * (BYSTANDER_SIDE if is_portrait else GROUP_SIDE)
        return detections + self._search(pixels, min(longest, LARGEST_SCALE * max(pixels.shape)))

    def align(self, pixels: Pixels, detection: Detection) -> Detection | None:
        """YuNet underestimates a large tilt, so it looks again at the straightened face until the tilt settles."""
        for _ in range(MOST_ALIGNMENTS):
            view = replace(detection.face, size=detection.face.size * PATCH_ZOOM)
            found = self._in_patch(crop(pixels, view, PATCH_SIDE))
            if not found:
                return None
            detection = replace(found, face=found.face.from_crop(view, PATCH_SIDE))
            if abs(detection.face.tilt - view.tilt) < SETTLED_DEGREES:
                break
        return detection if detection.confidence >= LEAST_ALIGNED else None

    def _search(self, pixels: Pixels, longest: float) -> list[Detection]:
        small, scale = shrink(pixels, longest)
        return [replace(one, face=one.face.scaled(1 / scale)) for one in self._run(small)]

    def _in_patch(self, patch: Pixels) -> Detection | None:
        """The mean of what is found in the patch and in its mirror image, which cancels YuNet's lean to one side."""
        expected = whole_picture(patch)
        looks = []
        for pixels in (patch, patch[:, ::-1]):
            central = [one for one in self._run(pixels) if distance(one.face, expected) < SAME_FACE_DISTANCE / 2]
            if not central:
                return None
            looks.append(max(central, key=lambda one: one.confidence))
        plain, mirrored = (one.face for one in looks)
        face = Face(
            x=(plain.x + PATCH_SIDE - mirrored.x) / 2,
            y=(plain.y + mirrored.y) / 2,
            size=(plain.size + mirrored.size) / 2,
            tilt=(plain.tilt - mirrored.tilt) / 2,
        )
        return Detection(face, (looks[0].confidence + looks[1].confidence) / 2)

    def _run(self, pixels: Pixels) -> list[Detection]:
        return [Detection(_face_of(row), float(row[14])) for row in self._network.find(pixels, LEAST_TO_ALIGN)]


def _face_of(row: NDArray[np.float64]) -> Face:
    """row: one of the network's `Rows`."""
    left_eye, right_eye, _, left_corner, right_corner = row[4:14].reshape(5, 2)
    landmarks = np.stack([left_eye, right_eye, left_corner, right_corner])
    center = landmarks.mean(axis=0)
    radius = math.sqrt(((landmarks - center) ** 2).sum(axis=1).mean())
    # Landmarks draw together when the head turns aside, and the box grows with the hair, so take the mean of both.
    size = math.sqrt(SIZE_BY_LANDMARKS * radius * SIZE_BY_BOX * row[3])
    across = (right_eye - left_eye) + (right_corner - left_corner)
    tilt = math.degrees(math.atan2(across[1], across[0]))
    return Face(float(center[0]), float(center[1]), size, tilt).reframed((0, -CENTER_ABOVE_LANDMARKS, 1))
