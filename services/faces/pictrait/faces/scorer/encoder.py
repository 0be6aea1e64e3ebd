"""SigLIP's image encoder, giving tokens pooled over the regions of a framed face, and the picture's embedding.

`parameters` says how its weights come from the published ones. After a change here, run `make graphs`.
"""

from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from pictrait.faces.scorer.backbone import DEPTH, GRID, HEAD_WIDTH, LAYERS, PATCH
from pictrait.faces.scorer.parameters import read_parameters
from pictrait.runtime.inference.network import Tensors

EPSILON = 1e-6


class Block(nn.Module):
    def __init__(self, parameters: Tensors) -> None:
        super().__init__()
        self.query = _linear(parameters, "query")
        self.key = _linear(parameters, "key")
        self.value = _linear(parameters, "value")
        self.merge = _linear(parameters, "merge")
        self.expand = _linear(parameters, "expand")
        self.contract = _linear(parameters, "contract")
        self.width = self.merge.out_features
        self.norm = nn.LayerNorm(self.width, EPSILON, elementwise_affine=False)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        normal = self.norm(tokens)
        heads = (-1, GRID * GRID, self.width // HEAD_WIDTH, HEAD_WIDTH)
        query, key, value = (part(normal).view(heads).transpose(1, 2) for part in (self.query, self.key, self.value))
        mixed = functional.scaled_dot_product_attention(query, key, value, scale=HEAD_WIDTH**-0.5)
        tokens = tokens + self.merge(mixed.transpose(1, 2).reshape(-1, GRID * GRID, self.width))
        return torch.add(tokens, self.contract(functional.gelu(self.expand(self.norm(tokens)), approximate="tanh")))


class AttentionPooling(nn.Module):
    """SigLIP's own head. It gives the unit vector that is compared with those of texts."""

    def __init__(self, parameters: Tensors) -> None:
        super().__init__()
        self.attend = _parameter(parameters, "attend")
        self.values = _parameter(parameters, "values")
        self.value_bias = _parameter(parameters, "value_bias")
        self.merge = _linear(parameters, "merge")
        self.norm = nn.LayerNorm(self.merge.out_features, EPSILON)
        self.norm.weight = _parameter(parameters, "norm.weight")
        self.norm.bias = _parameter(parameters, "norm.bias")
        self.expand = _linear(parameters, "expand")
        self.contract = _linear(parameters, "contract")

    def forward(self, normal: torch.Tensor) -> torch.Tensor:
        pooled = (self.attend @ normal.transpose(1, 2)).softmax(dim=2) @ normal
        merged = self.merge((pooled[:, :, None] @ self.values).flatten(1) + self.value_bias)
        picture = merged + self.contract(functional.gelu(self.expand(self.norm(merged)), approximate="tanh"))
        return functional.normalize(picture)


class Encoder(nn.Module):
    def __init__(self, parameters: Tensors) -> None:
        super().__init__()
        self.patches = _linear(parameters, "patches")
        self.positions = _parameter(parameters, "positions")
        self.blocks = nn.ModuleList(Block(_under(parameters, f"blocks.{number}.")) for number in range(DEPTH))
        self.norm = nn.LayerNorm(self.patches.out_features, EPSILON, elementwise_affine=False)
        self.regions = _parameter(parameters, "regions")
        self.unrotate = _parameter(parameters, "unrotate")
        self.pooling = AttentionPooling(_under(parameters, "pooling."))

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        scaled = pixels.to(self.positions.dtype) / 127.5 - 1
        patches = scaled.reshape(-1, GRID, PATCH, GRID, PATCH * 3).transpose(2, 3).reshape(-1, GRID**2, PATCH**2 * 3)
        tokens = self.patches(patches) + self.positions
        pooled = []
        for number, block in enumerate(self.blocks, start=1):
            tokens = block(tokens)
            if number in LAYERS:
                # Normalized first, because a few tokens are many times as long as the others.
                pooled.append(self.regions @ self.norm(tokens))
        return torch.stack(pooled, dim=1) @ self.unrotate, self.pooling(self.norm(tokens))


def build(folder: Path) -> Encoder:
    return Encoder(read_parameters(folder))


def _linear(parameters: Tensors, name: str) -> nn.Linear:
    outputs, inputs = parameters[f"{name}.weight"].shape
    layer = nn.Linear(inputs, outputs, device="meta")
    layer.weight = _parameter(parameters, f"{name}.weight")
    layer.bias = _parameter(parameters, f"{name}.bias")
    return layer


def _parameter(parameters: Tensors, name: str) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(parameters[name]))


def _under(parameters: Tensors, prefix: str) -> Tensors:
    return {name.removeprefix(prefix): array for name, array in parameters.items() if name.startswith(prefix)}
