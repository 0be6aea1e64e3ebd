"""Regions of even color, by a stand-in for mean shift, which takes many times as long as all 82 features together."""

import cv2
import numpy as np
from cv2.typing import MatLike

# Tuned, with the filter's settings, for rank correlation with mean shift. docs/features.md has the figures.
_SIZE = 128
_LARGEST_STEP = 7
_SMALLEST_REGION = 12


def regions(rgb: MatLike) -> list[float]:
    """The number of regions, and their mean size as a share of the picture. Edges and texture are in no region."""
    smooth = cv2.resize(rgb, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
    for _ in range(2):
        # Like a step of mean shift, this moves each pixel toward its neighbors of similar color.
        smooth = cv2.bilateralFilter(smooth, d=5, sigmaColor=30, sigmaSpace=5)
    steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    even = cv2.inRange(steps, (0, 0, 0), (_LARGEST_STEP,) * 3)
    areas = cv2.connectedComponentsWithStats(even, connectivity=4)[2][1:, cv2.CC_STAT_AREA]
    areas = areas[areas >= _SMALLEST_REGION]
    return [len(areas), float(areas.mean()) / even.size if len(areas) else 0.0]
