"""Photos that need no public data."""

import io

import numpy as np
from PIL import Image
from skimage import data

from pictrait.faces.finding.geometry import Face

BLANK = np.full((300, 300, 3), 128, np.uint8)
PORTRAIT_FACE = Face(128, 118, 96, tilt=3)


def portrait_pixels():
    """256 x 256 of NASA's portrait of Eileen Collins. Her nose is near (128, 122)."""
    return data.astronaut()[:256, 96:352].copy()


def pair():
    """The portrait, and to its right a smaller mirror image."""
    smaller = np.asarray(Image.fromarray(portrait_pixels()[:, ::-1]).resize((192, 192)))
    return np.hstack([portrait_pixels(), np.pad(smaller, ((32, 32), (0, 0), (0, 0)))])


def as_file(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()
