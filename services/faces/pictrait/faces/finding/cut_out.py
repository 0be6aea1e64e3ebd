"""Whether a face was cut out of its photo and set on a flat background."""

import numpy as np

from pictrait.faces.finding.geometry import Pixels

# Of 255. It allows for JPEG's noise.
SAME_COLOR = 6
# The least share of that color. A long chin may cross the row, but a neck takes more of it than this leaves.
FLAT_BELOW, FLAT_BESIDE = 0.85, 0.7
# A row just under the chin, as a share of the crop's height.
UNDER_CHIN = 0.92


def is_cut_out(crop: Pixels) -> bool:
    """One flat color runs down both sides of the crop and under the chin, where a neck should be."""
    below = crop[round(UNDER_CHIN * len(crop))].astype(np.int16)
    beside = crop[len(crop) // 2 :, [0, -1]].astype(np.int16)
    color = np.median(beside, axis=(0, 1))
    flat_below = np.abs(below - color).max(axis=-1) <= SAME_COLOR
    flat_beside = np.abs(beside - color).max(axis=-1) <= SAME_COLOR
    return bool(flat_below.mean() >= FLAT_BELOW and flat_beside.mean() >= FLAT_BESIDE)
