"""Measure the default classifier's activation ranges, which its 8-bit form needs.

    python scripts/make_activation_ranges.py $PICTRAIT_TEST_DATA/flickr/images

It reads the first, third, fifth... photo by name; `benchmarks.classifier` measures accuracy on the others.
Afterwards raise `recipe` in the classifier's spec, so that cached conversions are made anew.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime

from pictrait.concepts.classifier.layers import Layer, read_layers
from pictrait.concepts.classifier.ranges import RANGES, Range, save_ranges
from pictrait.concepts.classifier.spec import SHORT_SIDE, center_crop, classifier_spec
from pictrait.imaging.decode import decode
from pictrait.runtime.inference.graphs import onnx_model
from pictrait.runtime.inference.network import INPUT_NAME
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings

# These gave the logits closest to fp32's when ranges from some of the calibration photos were tried on the rest.
UNCLIPPED_PHOTOS = 0.9  # In the others, a layer's few largest values are clipped, and all values get finer steps.
EQUALIZATION = 0.8  # At 1 every channel would fill its 8 bits, but the next layer's weights would not.
RESIDUAL_EQUALIZATION = 0.5  # Less where many layers have to share one spread.
SMALLEST_CHANNEL = 0.15  # Of the largest. A channel that these photos leave quiet keeps room for other photos.


def observe(graph, layers: list[Layer], photos: list[Path]) -> dict[Layer, np.ndarray]:
    """For each layer, the minimum, maximum and mean of every channel: (3, photos, channels)."""
    for layer in layers:
        graph.graph.output.add(name=layer.tensor)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    seen = {layer: [] for layer in layers}
    for photo in photos:
        pixels = center_crop(decode(photo.read_bytes(), photo.name, short_side=SHORT_SIDE).pixels)
        outputs = session.run([layer.tensor for layer in layers], {INPUT_NAME: pixels[None]})
        for layer, output in zip(layers, outputs, strict=True):
            values = output.reshape(layer.channels, -1)
            seen[layer].append([values.min(1), values.max(1), values.mean(1)])
    return {layer: np.swapaxes(rows, 0, 1) for layer, rows in seen.items()}


def tied_layers(layers: list[Layer]) -> dict[Layer, list[Layer]]:
    """Only a convolution can rescale single channels, so layers joined in any other way share their `spread`."""
    ties = {layer: [layer] for layer in layers}
    for layer in layers:
        if layer.kind != "Conv":
            group = [layer, *(member for source in layer.inputs for member in ties[source])]
            ties.update(dict.fromkeys(group, group))
    return ties


def choose_ranges(seen: dict[Layer, np.ndarray]) -> dict[str, Range]:
    ranges = {}
    for layer, group in tied_layers(list(seen)).items():
        sums = [member for member in group if member.kind == "Add"]
        peaks = np.max([np.quantile(seen[member][1], 0.99, axis=0) for member in sums or group], axis=0)
        spread = np.maximum(peaks / peaks.max(), SMALLEST_CHANNEL) ** (RESIDUAL_EQUALIZATION if sums else EQUALIZATION)
        # Pooling passes its input's 8-bit values on, so it has its input's bounds.
        lows, highs, _ = seen[layer.inputs[0] if layer.kind == "MaxPool" else layer] / spread
        low = min(0.0, np.quantile(lows.min(1), 1 - UNCLIPPED_PHOTOS))
        ranges[layer.name] = Range(low, np.quantile(highs.max(1), UNCLIPPED_PHOTOS), spread, seen[layer][2].mean(0))
    # A ReLU follows each sum, so a term that is more negative than the other can be positive gives 0 in any case.
    for terms in (layer.inputs for layer in seen if layer.kind == "Add"):
        for term, other in (terms, terms[::-1]):
            ranges[term.name] = replace(ranges[term.name], low=max(ranges[term.name].low, -ranges[other.name].high))
    return ranges


def main(folder: Path) -> None:
    spec = classifier_spec()
    weights = find_weights(spec, Settings.load().cache)
    graph = onnx_model(spec, weights)
    photos = sorted(folder.iterdir())[::2]
    ranges = choose_ranges(observe(graph, read_layers(graph.graph), photos))
    save_ranges(weights.digest, ranges)
    print(f"{len(ranges)} layers, {len(photos)} photos, in {RANGES}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
