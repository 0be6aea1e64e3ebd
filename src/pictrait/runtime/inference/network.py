"""The interface between a service and its network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Outputs = dict[str, NDArray[np.float32]]
Tensors = dict[str, NDArray[np.float32]]
Precision = Literal["fp32", "fp16"]

INPUT_NAME = "pixels"


@dataclass(frozen=True)
class Part:
    """The tensors of a published file whose names start with `prefix`. checksum: theirs, by `weights.checksum_of`."""

    prefix: str
    checksum: str


@dataclass(frozen=True)
class DefaultModel:
    """The weights that a service uses unless told otherwise. They are pinned, so no edit on the hub reaches users.

    revision, digest: the hub's commit, and the digest of the files that it has there.
    graph: the exported module without its weights, which `make graphs` writes.
    parameters: `(folder: Path) -> Tensors`, the values of that graph's weights. It must not import torch.
    part: the only tensors to download, if the published file holds more than the module reads.
    """

    source: str
    revision: str
    digest: str
    graph: Path
    parameters: str
    part: Part | None = None


@dataclass(frozen=True)
class ModelSpec:
    """A model as a service describes it. Functions are named as "module:function", so that torch loads only if needed.

    name: a short word for folders, logs and messages.
    source: a model's name on the Hugging Face hub, or a folder with its JSON and safetensors files.
    setting: the variable with which a user chooses the source.
    size: the side of the square picture that the network takes.
    outputs: names for the tensors that the module returns, in order.
    build: `(folder: Path) -> torch.nn.Module`. The module takes uint8 RGB of shape (n, size, size, 3), scales and
        normalizes it itself, and returns a tuple. It must also work after `.half()`, which is how a GPU may run it, and
        begin with the cast, since TensorRT does nothing else with uint8.
    quantize: `(graph: onnx.ModelProto, weights: str, weight_bits: int) -> onnx.ModelProto`, applied for the CPU only.
        `weights` is the digest of the weights, and `weight_bits` is 7 where 8 could saturate the processor's sums.
    extra_files: the files that `build` reads beside config.json and the weights. No others count for the digest.
    recipe: raise it whenever `build` or `quantize` would give another graph; cached conversions are then made anew.
    gpu_precision: for a GPU, in process or in Triton.
    """

    name: str
    source: str
    setting: str
    size: int
    outputs: tuple[str, ...]
    build: str
    quantize: str | None = None
    extra_files: tuple[str, ...] = ()
    recipe: int = 1
    gpu_precision: Precision = "fp16"
    default: DefaultModel | None = None

    @property
    def pinned(self) -> DefaultModel | None:
        """The default model, if the source names it."""
        return self.default if self.default and self.source == self.default.source else None

    @property
    def revision(self) -> str:
        return self.pinned.revision if self.pinned else "main"


class Network(Protocol):
    """A loaded, warm model that many requests share."""

    @property
    def weights(self) -> str:
        """A digest of the source's weights and configuration. Precision and back end do not change it."""

    @property
    def description(self) -> str:
        """Where it runs, for people to read."""

    @property
    def capacity(self) -> int:
        """How many pictures in flight keep the network busy. Callers with a long list send about this many at once."""

    async def run(self, pixels: Pixels) -> Outputs:
        """The outputs for one picture of shape (size, size, 3), with no batch axis.

        Concurrent calls are batched, which never changes a result. Raises `OverloadedError` when the queue is full.
        """

    async def close(self) -> None:
        """Release the network."""


class Engine(Protocol):
    """What does the arithmetic in this process. Blocking, and safe to call from `workers` threads at once."""

    weights: str
    description: str
    batch_size: int
    workers: int

    def __call__(self, pixels: Pixels) -> Outputs:
        """pixels: (n, size, size, 3), n at most `batch_size`. Each output's first axis has length n."""
