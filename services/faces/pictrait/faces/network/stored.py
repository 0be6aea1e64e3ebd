"""The small network as a face model stores it: plain arrays, which explain a face with no torch."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.geometry import Pixels, resize
from pictrait.faces.network.deconvolution import Floats, Layer

INPUT_SIZE = 80
PADDING = 1

StoredWeights = Mapping[str, NDArray[np.float16]]
"""Each layer's "N.weight" and "N.bias", where N is its place in `layers.build`."""


def to_input(crop: Pixels) -> Floats:
    """(INPUT_SIZE, INPUT_SIZE, 3), from -1 to 1."""
    return np.asarray(resize(crop, INPUT_SIZE) / np.float32(127.5) - 1, np.float32)


def to_layers(weights: StoredWeights) -> list[Layer]:
    places = sorted({int(name.partition(".")[0]) for name in weights})
    *pooled, top, (dense, dense_bias) = (
        (weights[f"{place}.weight"].astype(np.float32), weights[f"{place}.bias"].astype(np.float32)) for place in places
    )
    side = INPUT_SIZE >> len(pooled)
    return [
        *(Layer(weight, bias, PADDING, pooled=True) for weight, bias in pooled),
        Layer(*top, PADDING),
        Layer(dense.reshape(len(dense), -1, side, side), dense_bias),
    ]
