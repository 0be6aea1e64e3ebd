"""The classifier as the inference runtime sees it, and the picture that it is shown."""

from pathlib import Path

import cv2
import numpy as np

from pictrait.runtime.inference.network import DefaultModel, ModelSpec, Pixels

DEFAULT_CLASSIFIER = "microsoft/resnet-50"
SIZE = 224
SHORT_SIDE = 256
PREPROCESSING_VERSION = 1


def classifier_spec(source: str = DEFAULT_CLASSIFIER) -> ModelSpec:
    return ModelSpec(
        name="concepts",
        source=source,
        setting="PICTRAIT_CLASSIFIER",
        size=SIZE,
        outputs=("logits", "embedding"),
        build="pictrait.concepts.classifier.module:build",
        quantize="pictrait.concepts.classifier.quantize:quantize",
        extra_files=("preprocessor_config.json",),
        recipe=4,
        default=DefaultModel(
            source=DEFAULT_CLASSIFIER,
            revision="34c2154c194f829b11125337b98c8f5f9965ff19",
            digest="a19ab0458e409b60",
            graph=Path(__file__).with_name("graph.onnx"),
            parameters="pictrait.concepts.classifier.parameters:read_parameters",
        ),
    )


def center_crop(pixels: Pixels) -> Pixels:
    """ImageNet's usual view: the central square that spans 7/8 of the shorter side. (h, w, 3) to (224, 224, 3)."""
    height, width = pixels.shape[:2]
    side = max(1, round(min(height, width) * SIZE / SHORT_SIDE))
    top, left = (height - side) // 2, (width - side) // 2
    square = pixels[top : top + side, left : left + side]
    method = cv2.INTER_AREA if side > SIZE else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(square, (SIZE, SIZE), interpolation=method), np.uint8)
