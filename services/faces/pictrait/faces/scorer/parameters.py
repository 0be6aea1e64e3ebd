"""SigLIP's published weights, rearranged for `encoder.Encoder` and named as it names them.

The encoder computes what the published one does, in a form that suits 8-bit arithmetic. A few channels of the published
tokens are far larger than the rest, so tokens are kept in a rotated basis, where every channel is about as large. With
R the rotation, a layer that reads tokens gets W R, and one that writes them gets R' W. The scale g and shift b of a
layer normalization are folded into the layer that follows it: W (g x + b) = (W g) x + W b.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from pictrait.faces.scorer.backbone import DEFAULT_SOURCE, DEPTH, GRID, HEAD_WIDTH, REGIONS, VISION_TOWER
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.inference.network import Tensors
from pictrait.runtime.inference.weights import read_tensors

Floats = NDArray[np.float32]
Read = Callable[[str], Floats]


def read_parameters(folder: Path) -> Tensors:
    published = read_tensors(folder, VISION_TOWER)

    def read(name: str) -> Floats:
        if (name := VISION_TOWER + name) not in published:
            raise InvalidInputError(f'{folder} has no "{name}". The face backbone must be like {DEFAULT_SOURCE}.')
        return published[name]

    patches = read("embeddings.patch_embedding.weight").transpose(0, 2, 3, 1)
    width = len(patches)
    rotation = _rotation(width)
    parameters = {
        "patches.weight": rotation.T @ patches.reshape(width, -1),
        "patches.bias": read("embeddings.patch_embedding.bias") @ rotation,
        "positions": read("embeddings.position_embedding.weight") @ rotation,
        "regions": _region_means(),
        "unrotate": rotation.T,
    }
    for number in range(DEPTH):
        parameters |= _named(f"blocks.{number}.", _block(_under(read, f"encoder.layers.{number}."), rotation))
    parameters |= _named("pooling.", _pooling(read, rotation))
    return {name: np.ascontiguousarray(array, np.float32) for name, array in parameters.items()}


def _block(read: Read, rotation: Floats) -> Tensors:
    parameters = {}
    for name, layer, norm in (
        ("query", "self_attn.q_proj", "layer_norm1"),
        ("key", "self_attn.k_proj", "layer_norm1"),
        ("value", "self_attn.v_proj", "layer_norm1"),
        ("expand", "mlp.fc1", "layer_norm2"),
    ):
        weight = read(f"{layer}.weight")
        parameters[f"{name}.weight"] = (weight * read(f"{norm}.weight")) @ rotation
        parameters[f"{name}.bias"] = read(f"{layer}.bias") + weight @ read(f"{norm}.bias")
    for name, layer in (("merge", "self_attn.out_proj"), ("contract", "mlp.fc2")):
        parameters[f"{name}.weight"] = rotation.T @ read(f"{layer}.weight")
        parameters[f"{name}.bias"] = read(f"{layer}.bias") @ rotation
    return parameters


def _pooling(read: Read, rotation: Floats) -> Tensors:
    width = len(rotation)
    to_query, to_key, to_value = np.split(read("head.attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(read("head.attention.in_proj_bias"), 3)
    to_tokens = read("post_layernorm.weight")[:, None] * rotation
    # There is one query for all pictures, so keys need never be made, and values only after the pooling.
    query = (to_query @ read("head.probe").ravel() + query_bias) / HEAD_WIDTH**0.5
    parameters = {
        "attend": (query[:, None] * to_key).reshape(-1, HEAD_WIDTH, width).sum(axis=1) @ to_tokens,
        "values": (to_value @ to_tokens).reshape(-1, HEAD_WIDTH, width).transpose(0, 2, 1),
        "value_bias": value_bias + to_value @ read("post_layernorm.bias"),
    }
    layers = {"merge": "attention.out_proj", "norm": "layernorm", "expand": "mlp.fc1", "contract": "mlp.fc2"}
    for name, layer in layers.items():
        parameters |= {f"{name}.{part}": read(f"head.{layer}.{part}") for part in ("weight", "bias")}
    return parameters


def _region_means() -> Floats:
    """(n_regions, n_tokens): a product with this averages the tokens of each region."""
    regions = np.zeros((len(REGIONS), GRID, GRID), np.float32)
    for region, (top, bottom, left, right) in zip(regions, REGIONS, strict=True):
        region[top:bottom, left:right] = 1 / ((bottom - top) * (right - left))
    return regions.reshape(len(REGIONS), -1)


def _rotation(width: int) -> Floats:
    """A dense orthogonal matrix that leaves (1, ..., 1) alone, so that it commutes with layer normalization."""
    cosines = dct(np.eye(width), norm="ortho", axis=0)
    # Other signs would round otherwise and move scores a little. This generator's stream is frozen.
    signs = np.random.RandomState(0).randint(2, size=(width, 1)) * 2 - 1
    signs[0] = 1
    return np.asarray(cosines.T @ (signs * cosines), np.float32)


def _under(read: Read, prefix: str) -> Read:
    return lambda name: read(prefix + name)


def _named(prefix: str, parameters: Tensors) -> Tensors:
    return {prefix + name: array for name, array in parameters.items()}
