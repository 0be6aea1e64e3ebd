"""The pretrained network that turns a crop into features, and into an embedding to compare with texts."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.geometry import CROP_SIZE, Pixels
from pictrait.runtime.inference.network import DefaultModel, Engine, ModelSpec, Outputs, Part, Precision
from pictrait.runtime.progress import Progress, no_progress

DEFAULT_SOURCE = "google/siglip2-base-patch16-224"
# Scores in fp16 have not been compared with these on a GPU. tests/faces/test_gpu.py does that.
DEFAULT_GPU_PRECISION: Precision = "fp32"
# The other three quarters of the published file read text, and `prompts` has their results.
VISION_TOWER = "vision_model."
PATCH = 16
GRID = CROP_SIZE // PATCH
DEPTH = 12
HEAD_WIDTH = 64
FEATURES, EMBEDDING = "features", "embedding"
# Counted from 1. The twelfth and last layer serves the match with text, and adds next to nothing about impressions.
LAYERS = (9, 10, 11)
# Top, bottom, left and right on the 14 x 14 patches: the whole crop, then six bands from forehead to neck.
REGIONS = ((0, 14, 0, 14), *((top, top + 2, 4, 10) for top in range(2, 14, 2)))

Features = NDArray[np.float32]
"""(n, layers, regions, width)"""

Backbone = Callable[[Pixels], Outputs]
"""From (n, CROP_SIZE, CROP_SIZE, 3) crops, n at least 1, to their FEATURES and their (n, width) EMBEDDING."""


def backbone_spec(source: str = DEFAULT_SOURCE, gpu_precision: Precision = DEFAULT_GPU_PRECISION) -> ModelSpec:
    return ModelSpec(
        name="faces",
        source=source,
        setting="PICTRAIT_BACKBONE",
        size=CROP_SIZE,
        outputs=(FEATURES, EMBEDDING),
        build="pictrait.faces.scorer.encoder:build",
        quantize="pictrait.faces.scorer.quantize:quantize",
        recipe=4,
        gpu_precision=gpu_precision,
        default=DefaultModel(
            source=DEFAULT_SOURCE,
            revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
            digest="56a7ca0f2d123604",
            graph=Path(__file__).with_name("graph.onnx"),
            parameters="pictrait.faces.scorer.parameters:read_parameters",
            part=Part(VISION_TOWER, "0ae2134a19676ac6e1dabf89d6b71f49c44ffafaced08f5bde61653c0b9d2d4c"),
        ),
    )


def backbone_of(engine: Engine) -> Backbone:
    """For scripts and notebooks, which call an engine directly."""
    return lambda crops: in_batches(engine, crops, engine.batch_size)


def in_batches(backbone: Backbone, crops: Pixels, size: int = 16, progress: Progress = no_progress) -> Outputs:
    parts = []
    for start in range(0, len(crops), size):
        progress(start / len(crops), "Looking at the faces")
        parts.append(backbone(np.ascontiguousarray(crops[start : start + size])))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def select(outputs: Outputs, rows: NDArray[np.bool_] | NDArray[np.intp] | slice) -> Outputs:
    """The outputs of some of the crops."""
    return {name: array[rows] for name, array in outputs.items()}
