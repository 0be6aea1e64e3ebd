"""How many points each region of a face adds to its scores, by occlusion (Zeiler and Fergus 2014, section 4.2).

    points[region] = score(face) - score(face with that region blurred)

The scores are the scorer's own, so one pass of the backbone for each region explains every attribute.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.geometry import Face, Pixels
from pictrait.faces.metrics import Floats
from pictrait.faces.regions import Masks

# The Gaussian's standard deviation, in face sizes.
BLUR = 0.055

HEAT_SIDE = 112
HEAT_SMOOTHING = 0.02  # of the side
# A region is large, and the face has to show through its color.
STRONGEST_HEAT = 0.75


def occluded(crop: Pixels, face: Face, masks: Masks) -> Pixels:
    """(n_regions, side, side, 3): the crop with each region blurred in turn. `face` is in the crop's pixels."""
    blurred = cv2.GaussianBlur(crop, (0, 0), BLUR * face.size)
    return np.stack([cv2.blendLinear(blurred, crop, mask, 1 - mask) for mask in masks]).astype(np.uint8)


def heat(points: Floats, masks: Masks, full_color: float) -> NDArray[np.float32]:
    """(HEAT_SIDE, HEAT_SIDE), within -1 to 1: one attribute's points, (n_regions,), spread over their regions.

    full_color: the points that get the strongest color.
    """
    spread = np.tensordot(points / (full_color or 1), masks, 1).astype(np.float32)
    small = cv2.resize(spread, (HEAT_SIDE, HEAT_SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(STRONGEST_HEAT * cv2.GaussianBlur(small, (0, 0), HEAT_SMOOTHING * HEAT_SIDE), np.float32)
