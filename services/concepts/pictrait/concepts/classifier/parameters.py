"""The default classifier's published weights, under the names that `module.Classifier` and its graph give them."""

import json
from pathlib import Path

import numpy as np

from pictrait.runtime.inference.network import Tensors
from pictrait.runtime.inference.weights import read_tensors


def read_parameters(folder: Path) -> Tensors:
    parameters = read_normalization(folder)
    for name, tensor in read_tensors(folder).items():
        is_head = name.startswith("classifier.")
        parameters[name.replace("classifier.", "head.") if is_head else f"body.{name}"] = tensor
    return parameters


def read_normalization(folder: Path) -> Tensors:
    """The network takes (pixels - mean) * scale, for 8-bit pixels. Each is (3, 1, 1)."""
    preprocessing = json.loads((folder / "preprocessor_config.json").read_bytes())
    mean = np.array(preprocessing["image_mean"], np.float32).reshape(3, 1, 1)
    deviation = np.array(preprocessing["image_std"], np.float32).reshape(3, 1, 1)
    return {"mean": 255 * mean, "scale": np.reciprocal(255 * deviation)}
