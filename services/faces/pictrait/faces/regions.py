"""The seven named regions of a face, as soft masks over its crop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.detection import Detector
from pictrait.faces.finding.geometry import CROP_SIZE, Face, Framing, Pixels, whole_picture
from pictrait.faces.finding.search import find_faces

REGIONS = ("hair", "forehead", "eyes", "nose", "cheeks", "mouth", "chin")

Masks = NDArray[np.float32]
"""(n_regions, CROP_SIZE, CROP_SIZE), from 0 to 1. At any pixel they add up to 1 at most."""

FEATHER = 0.02  # in face sizes


def face_in_crop(crop: Pixels, framing: Framing, detector: Detector | None = None) -> Face:
    """Where the face lies in a crop that was cut with this framing.

    detector: for a picture that its sender cropped, and may have framed in any way.
    """
    if detector and (found := find_faces(detector, crop, 1)[0]):
        return found[0]
    right, down, ratio = framing
    return whole_picture(crop).reframed((-right / ratio, -down / ratio, 1 / ratio))


def region_masks(face: Face) -> Masks:
    """face: in the pixels of the crop. The regions are a fixed template, laid over the aligned face."""
    rows, columns = np.indices((CROP_SIZE, CROP_SIZE)) + 0.5
    upright = np.exp(-1j * np.radians(face.tilt)) * (columns - face.x + 1j * (rows - face.y)) / face.size
    # In face sizes, from the face's center.
    right, down = upright.real, upright.imag

    def ellipse(center: float, half_width: float, half_height: float) -> NDArray[np.bool_]:
        return np.asarray((right / half_width) ** 2 + ((down - center) / half_height) ** 2 < 1)

    skin = ellipse(0.02, 0.41, 0.58)
    # Where two shapes overlap, the first one has the pixel.
    shapes = {
        "mouth": ellipse(0.285, 0.26, 0.13),
        "nose": ellipse(0.09, 0.135, 0.09) | ellipse(0.02, 0.075, 0.15),
        "eyes": skin & (down > -0.29) & (down < -0.02),
        "forehead": skin & (down < -0.29),
        "chin": skin & (down > 0.36),
        "cheeks": skin,
        "hair": ellipse(-0.05, 0.7, 0.85) & (down < 0.55),
    }
    labels = np.select(list(shapes.values()), [REGIONS.index(name) for name in shapes], default=-1)
    masks = [(labels == index).astype(np.float32) for index in range(len(REGIONS))]
    return np.stack([cv2.GaussianBlur(mask, (0, 0), FEATHER * face.size) for mask in masks]).astype(np.float32)
