"""The paper's network and its training, for many attributes side by side.

The paper gives three convolutional and two dense layers, and its SGD settings. The widths, the starting weights, the
scale of the pixels and the number of epochs are a reconstruction.
"""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from pictrait.faces.network.deconvolution import Layer
from pictrait.faces.network.device import Replayed
from pictrait.runtime.progress import Progress, no_progress

SIDE = 60
STAGES = ((16, 5), (32, 5), (32, 3))  # width, kernel
POOLED = 5 * 5 * STAGES[-1][0]
HIDDEN = 64
BATCH, RATE, MOMENTUM, WEIGHT_DECAY = 60, 0.005, 0.9, 0.001
EPOCHS = 40


class SideBySide(nn.Module):
    """Independent networks that see the same faces, run as one wide network whose groups never mix."""

    def __init__(self, n_networks: int, n_outputs: int, seed: int) -> None:
        super().__init__()
        inputs = [3, *(width for width, _ in STAGES[:-1])]
        shapes: list[tuple[int, ...]] = [(out, into, k, k) for (out, k), into in zip(STAGES, inputs, strict=True)]
        shapes += [(HIDDEN, POOLED), (n_outputs, HIDDEN)]
        generator = torch.Generator().manual_seed(seed)
        weights = [torch.randn(n_networks, *s, generator=generator) * (2 / math.prod(s[1:])) ** 0.5 for s in shapes]
        weights[-1] *= 0.1
        self.weights = nn.ParameterList(weights)
        self.biases = nn.ParameterList(torch.zeros(n_networks, shape[0]) for shape in shapes)

    def forward(self, faces: torch.Tensor) -> torch.Tensor:
        """(n_faces, 3, SIDE, SIDE) to (n_networks, n_faces, n_outputs)."""
        n_networks, layers = len(self.weights[0]), list(zip(self.weights, self.biases, strict=True))
        signal = faces.contiguous(memory_format=torch.channels_last)
        for depth, (weight, bias) in enumerate(layers[: len(STAGES)]):
            signal = functional.conv2d(signal, weight.flatten(0, 1), groups=n_networks if depth else 1)
            # Pooling first gives the same result, and leaves a quarter of the values for the bias and the ReLU.
            signal = (functional.max_pool2d(signal, 2) + bias.view(-1, 1, 1)).relu()
        (dense, dense_bias), (last, last_bias) = layers[len(STAGES) :]
        signal = signal.reshape(len(faces), n_networks, POOLED).transpose(0, 1)
        signal = torch.baddbmm(dense_bias[:, None], signal, dense.mT).relu()
        return torch.baddbmm(last_bias[:, None], signal, last.mT)

    def single(self, index: int) -> list[Layer]:
        """One of the networks as a plain stack of layers."""
        layers = []
        for weights, biases in zip(self.weights, self.biases, strict=True):
            weight, bias = weights[index].numpy(force=True), biases[index].numpy(force=True)
            if weight.ndim == 4:
                layers.append(Layer(weight, bias, pooled=True))
            else:
                channels = len(layers[-1].bias)
                side = math.isqrt(weight.shape[1] // channels)
                layers.append(Layer(weight.reshape(len(weight), channels, side, side), bias))
        return layers


def fit(
    networks: SideBySide,
    faces: torch.Tensor,
    targets: NDArray[np.float64],
    epochs: int,
    progress: Progress = no_progress,
) -> None:
    """targets: (n_faces, n_networks), NaN where a network leaves a face out.

    They are classes 0 and 1 for networks with two outputs, and standard scores for networks with one.
    """
    known = torch.from_numpy(np.isfinite(targets).T).to(faces)
    wanted = torch.from_numpy(np.nan_to_num(targets).T).to(faces)
    optimizer = torch.optim.SGD(networks.parameters(), RATE, MOMENTUM, weight_decay=WEIGHT_DECAY)

    def step(chosen: torch.Tensor) -> None:
        optimizer.zero_grad()
        outputs, counts = networks(faces[chosen]), known[:, chosen]
        if outputs.shape[2] == 2:
            odds = outputs[..., 1] - outputs[..., 0]  # A softmax over two classes.
            losses = functional.binary_cross_entropy_with_logits(odds, wanted[:, chosen], reduction="none")
        else:
            losses = (outputs[..., 0] - wanted[:, chosen]) ** 2 / 2
        # A sum over networks, so that each gets the gradient that it would get alone.
        ((losses * counts).sum(dim=1) / counts.sum(dim=1).clamp(min=1)).sum().backward()
        optimizer.step()

    replayed, rng = Replayed(step), np.random.default_rng(0)
    for epoch in range(epochs):
        batches = np.resize(rng.permutation(len(faces)), (math.ceil(len(faces) / BATCH), BATCH))
        for chosen in torch.from_numpy(batches).to(faces.device):
            progress(epoch / epochs, "Training the paper's networks")
            replayed(chosen)
