"""Torch on a CUDA device. PyPI's plain ONNX Runtime has no CUDA, while its torch does."""

import warnings
from queue import SimpleQueue

import torch

from pictrait.runtime.inference.export import build_module
from pictrait.runtime.inference.network import ModelSpec, Outputs, Pixels
from pictrait.runtime.inference.weights import Weights

_WARM_UPS = 3  # TorchScript profiles its first runs before it settles on its kernels.
_TYPES = {"fp32": torch.float32, "fp16": torch.float16}


class GpuEngine:
    """Every run has the full batch size, so the same kernels run and a result does not depend on its batch."""

    batch_size = 64
    workers = 2  # One copies while the other computes.

    def __init__(self, spec: ModelSpec, weights: Weights) -> None:
        self.weights = weights.digest
        self.description = f"PyTorch {spec.gpu_precision} on {torch.cuda.get_device_name()}"
        self._names = spec.outputs
        example = torch.zeros(self.batch_size, spec.size, spec.size, 3, dtype=torch.uint8, device="cuda")
        # The recordings point into this module's weights, so it has to live as long as they do.
        self._module = _fused(build_module(spec, weights), example, _TYPES[spec.gpu_precision])
        self._idle: SimpleQueue[_Recording] = SimpleQueue()
        for _ in range(self.workers):
            self._idle.put(_Recording(self._module, example.clone()))

    def __call__(self, pixels: Pixels) -> Outputs:
        recording = self._idle.get()
        try:
            outputs = recording.play(pixels)
        finally:
            self._idle.put(recording)
        return {name: output.numpy() for name, output in zip(self._names, outputs, strict=True)}


class _Recording:
    """A forward pass as a CUDA graph, which spares Python's launch of each kernel, with its own stream and buffers."""

    def __init__(self, module: torch.nn.Module, pixels: torch.Tensor) -> None:
        self._pixels = pixels
        self._pinned = torch.empty_like(pixels, device="cpu", pin_memory=True)
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._graph = torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.no_grad(), torch.cuda.stream(self._stream):
            for _ in range(_WARM_UPS):
                module(pixels)
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                self._outputs = [output.float() for output in module(pixels)]

    def play(self, pixels: Pixels) -> list[torch.Tensor]:
        count = len(pixels)
        self._pinned.numpy()[:count] = pixels
        with torch.cuda.stream(self._stream):
            self._pixels[:count].copy_(self._pinned[:count], non_blocking=True)
            self._graph.replay()
            return [output[:count].cpu() for output in self._outputs]


def _fused(module: torch.nn.Module, example: torch.Tensor, dtype: torch.dtype) -> torch.nn.Module:
    """With each convolution, its normalization and its activation as one kernel.

    TorchScript does this in a second or two; `torch.compile` takes far longer at each start, and needs a C compiler.
    """
    module = module.to("cuda", dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        traced = torch.jit.trace(module, example, check_trace=False)  # type: ignore[no-untyped-call]
        return torch.jit.optimize_for_inference(traced)
