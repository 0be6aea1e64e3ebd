"""The small network, as it is trained: one plain stack of convolutions for all attributes."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from pictrait.faces.finding.geometry import Pixels
from pictrait.faces.network import stored
from pictrait.faces.network.stored import INPUT_SIZE, PADDING, StoredWeights

# A map costs only the layers below the last pooling, so those are kept narrow.
POOLED_WIDTHS = (16, 32, 64)
# The outputs read this layer's grid directly. Hidden dense layers would score no better, and each ReLU on the way down
# makes the maps of different attributes more alike.
TOP_WIDTH = 512


def build(n_outputs: int, *, batch_norm: bool = False) -> nn.Sequential:
    """Takes `to_input`'s (n, 3, INPUT_SIZE, INPUT_SIZE) and gives (n, n_outputs) standard scores."""
    layers: list[nn.Module] = []
    for depth, (channels, width) in enumerate(pairwise((3, *POOLED_WIDTHS, TOP_WIDTH))):
        if depth:
            layers.append(nn.MaxPool2d(2))
        layers.append(nn.Conv2d(channels, width, 3, padding=PADDING, bias=not batch_norm))
        layers += [nn.BatchNorm2d(width), nn.ReLU()] if batch_norm else [nn.ReLU()]
    side = INPUT_SIZE >> len(POOLED_WIDTHS)
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(TOP_WIDTH * side * side, n_outputs))


def to_input(crops: Pixels) -> torch.Tensor:
    """(n, side, side, 3) crops to what the network takes, from -1 to 1."""
    return torch.from_numpy(np.stack([stored.to_input(crop) for crop in crops])).permute(0, 3, 1, 2)


def to_weights(trained: nn.Sequential) -> dict[str, NDArray[np.float16]]:
    """What is stored of a trained network, with each batch norm folded into its convolution."""
    layers: list[nn.Module] = []
    for layer in trained.eval():
        if isinstance(layer, nn.BatchNorm2d):
            convolution = layers.pop()
            assert isinstance(convolution, nn.Conv2d)
            layer = fuse_conv_bn_eval(convolution, layer)
        layers.append(layer)
    state = nn.Sequential(*layers).state_dict()
    return {name: tensor.half().contiguous().cpu().numpy() for name, tensor in state.items()}


def from_weights(weights: StoredWeights) -> nn.Sequential:
    last_bias = max((name for name in weights if name.endswith(".bias")), key=lambda name: int(name.split(".")[0]))
    network = build(len(weights[last_bias]))
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network.eval().requires_grad_(False)


def predict(network: nn.Sequential, crops: Pixels) -> NDArray[np.float32]:
    """(n, n_outputs) standard scores."""
    batches = [network(to_input(crops[start : start + 64])) for start in range(0, len(crops), 64)]
    return torch.cat(batches).numpy()
