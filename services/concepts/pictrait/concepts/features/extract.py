"""A picture in, its 82 aesthetic features out."""

import numpy as np
from numpy.typing import NDArray

from pictrait.concepts.features import tamura
from pictrait.concepts.features.complexity import edge_share, local_entropy
from pictrait.concepts.features.cooccurrence import cooccurrence
from pictrait.concepts.features.gist import gist
from pictrait.concepts.features.palette import palette
from pictrait.concepts.features.planes import working_planes
from pictrait.concepts.features.regions import regions
from pictrait.concepts.features.tone import center_tone, hue_variance, tone_and_emotion
from pictrait.concepts.features.wavelets import wavelet_features
from pictrait.imaging.faces import face_boxes


def aesthetic_features(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.float32]:
    """The features in the order of FEATURE_NAMES, (82,), all finite. Safe to call from many threads.

    pixels: (rows, columns, 3) RGB of any size, in the picture's own proportions.
    width, height: the size of the original, which `pixels` may be a reduced copy of. Only `image_size` uses them.
    """
    planes = working_planes(pixels)
    depth_of_field, wavelet_texture = wavelet_features(planes)
    features = [
        *tone_and_emotion(planes),
        hue_variance(planes),
        *palette(planes.rgb),
        edge_share(planes.gray),
        *regions(planes.rgb),
        *depth_of_field,
        *center_tone(planes),
        width * height / 1e6,
        local_entropy(planes.gray),
        *wavelet_texture,
        tamura.coarseness(planes.gray),
        tamura.contrast(planes.gray),
        tamura.directionality(planes.gray),
        *cooccurrence(planes),
        *gist(planes.gray),
        face_count(pixels),
    ]
    return np.array(features, np.float32)


def face_count(pixels: NDArray[np.uint8]) -> int:
    """So coarse a search misses faces narrower than about 18% of a square picture."""
    return len(face_boxes(pixels, search_size=112, scale_step=1.25, min_neighbors=1))
