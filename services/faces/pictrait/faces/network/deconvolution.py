"""Zeiler and Fergus's deconvnet, for every output of a network at once.

Going down, a layer is transposed, a ReLU rectifies the signal, and a pooling puts each value where the face's maximum
was: its switch. Only the switches depend on the face.

The paper zeroes the last layer's negative weights for the positive features, and its positive weights for the negative
ones. The ReLU below that layer would erase a negative signal, so the negative weights go down as their sizes, and the
map of all features is the positive map less the negative one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Places = NDArray[np.intp]
"""(2, rows, columns, channels): for each value of a layer's output, the row and column that it had before pooling."""


@dataclass(frozen=True)
class Layer:
    """A convolution. A ReLU follows all but a network's last, and then a 2 x 2 pooling if `pooled`.

    weight: (outputs, inputs, side, side). A dense layer is a convolution whose kernel covers its whole input.
    """

    weight: Floats
    bias: Floats
    padding: int = 0
    pooled: bool = False


@dataclass(frozen=True)
class Maps:
    """Each is (n_outputs, side, side, 3), in the network's input space."""

    positive: Floats
    negative: Floats

    @property
    def all(self) -> Floats:
        return self.positive - self.negative


class Deconvolver:
    """Holds no state between calls, so threads can share it. The network's pooled layers come before its others."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        *hidden, last = layers
        self._stages = [_Stage(layer) for layer in hidden if layer.pooled]
        weight = last.weight.transpose(0, 2, 3, 1)
        signals = np.concatenate([weight.clip(min=0), -weight.clip(max=0)])
        # Above the last pooling there are no switches, so this part of the way is the same for every face.
        for layer in reversed(hidden[len(self._stages) :]):
            signals = _Stage(layer).down(signals, np.indices(signals.shape[1:])[:2])
        self._top_signals = signals.reshape(2, len(weight), *signals.shape[1:])

    def maps(self, face: Floats, outputs: list[int] | None = None) -> Maps:
        """face: (side, side, 3), as the network takes it."""
        switches = []
        for stage in self._stages:
            face, places = stage.up(face)
            switches.append(places)
        signals = np.concatenate(self._top_signals if outputs is None else self._top_signals[:, outputs])
        for stage, places in zip(self._stages[::-1], switches[::-1], strict=True):
            signals = stage.down(signals, places)
        return Maps(*np.split(signals, 2))

    def mean_maps(self, faces: Floats) -> Maps:
        """faces: (n, side, side, 3)."""
        total = np.zeros((2, self._top_signals.shape[1], *faces.shape[1:]), np.float32)
        for maps in map(self.maps, faces):
            total += maps.positive, maps.negative
        return Maps(*total / len(faces))


class _Stage:
    """One layer, for signals whose channels come last."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._kernels = np.ascontiguousarray(layer.weight.transpose(0, 2, 3, 1))

    def up(self, face: Floats) -> tuple[Floats, Places]:
        """The pooled output for (rows, columns, inputs), and its switches."""
        padding, kernel_shape = self._layer.padding, self._kernels.shape[1:]
        padded = np.pad(face, [(padding, padding), (padding, padding), (0, 0)])
        windows = sliding_window_view(padded, kernel_shape)[:, :, 0]
        return _rectify_and_pool(np.tensordot(windows, self._kernels, ((2, 3, 4), (1, 2, 3))) + self._layer.bias)

    def down(self, signals: Floats, places: Places) -> Floats:
        """From (n_signals, rows, columns, outputs) to the layer's input."""
        _, kernel_side, _, n_inputs = self._kernels.shape
        side = signals.shape[1] * (2 if self._layer.pooled else 1) + kernel_side - 1
        # With the signals last, one pass over the switches serves them all.
        padded = np.zeros((side, side, n_inputs, len(signals)), np.float32)
        _add_kernels(np.ascontiguousarray(signals.clip(min=0).transpose(1, 2, 3, 0)), places, self._kernels, padded)
        inside = slice(self._layer.padding, side - self._layer.padding)
        return padded[inside, inside].transpose(3, 0, 1, 2)


@numba.njit(cache=True, nogil=True)
def _rectify_and_pool(values: Floats) -> tuple[Floats, Places]:
    """Of equal values the first is the switch, as in the frameworks that train these networks."""
    rows, columns, channels = values.shape[0] // 2, values.shape[1] // 2, values.shape[2]
    pooled = np.zeros((rows, columns, channels), np.float32)
    places = np.empty((2, rows, columns, channels), np.intp)
    for row, column, channel in np.ndindex(rows, columns, channels):
        largest, place = np.float32(0), (2 * row, 2 * column)
        for y in range(2 * row, 2 * row + 2):
            for x in range(2 * column, 2 * column + 2):
                if values[y, x, channel] > largest:
                    largest, place = values[y, x, channel], (y, x)
        pooled[row, column, channel] = largest
        places[0, row, column, channel], places[1, row, column, channel] = place
    return pooled, places


@numba.njit(cache=True, nogil=True, fastmath=True)
def _add_kernels(signals: Floats, places: Places, kernels: Floats, below: Floats) -> None:
    """Unpooling and a transposed convolution in one: each value adds its channel's kernel, scaled, at its switch."""
    rows, columns, channels, n_signals = signals.shape
    _, kernel_side, _, n_inputs = kernels.shape
    for row, column, channel in np.ndindex(rows, columns, channels):
        top, left = places[0, row, column, channel], places[1, row, column, channel]
        values = signals[row, column, channel]
        for y in range(kernel_side):
            for x in range(kernel_side):
                target, weights = below[top + y, left + x], kernels[channel, y, x]
                for index in range(n_inputs):
                    for signal in range(n_signals):
                        target[index, signal] += weights[index] * values[signal]
