"""The best peer on a CPU: OpenVINO in bf16, which is as accurate as Pictrait's 8 bits, on the same fp32 graph.

`make bench` installs it. Where the processor has no bf16, OpenVINO computes in fp32.
"""

import importlib
import sys

import numpy as np

from pictrait.runtime.inference.cache import converted
from pictrait.runtime.inference.network import ModelSpec, Outputs
from pictrait.runtime.settings import Settings

# Importing OpenVINO reports to its maker, unless its telemetry package cannot be imported.
sys.modules["openvino_telemetry"] = None
openvino = importlib.import_module("openvino")


class OpenVino:
    """It has an engine's interface. Each of `workers` pictures runs on `threads` cores."""

    description = "OpenVINO bf16"
    batch_size = 1

    def __init__(self, spec: ModelSpec, workers: int, threads: int = 1) -> None:
        core = openvino.Core()
        model = core.read_model(converted(spec, Settings.load().cache, None))
        model.reshape([1, spec.size, spec.size, 3])
        options = {
            "INFERENCE_PRECISION_HINT": "bf16",
            "NUM_STREAMS": workers,
            "INFERENCE_NUM_THREADS": workers * threads,
            "ENABLE_CPU_PINNING": False,
        }
        self._model = core.compile_model(model, "CPU", options)
        self._idle = [self._model.create_infer_request() for _ in range(workers)]
        self._outputs = spec.outputs
        self.workers = workers

    def __call__(self, pixels: np.ndarray) -> Outputs:
        request = self._idle.pop()
        results = request.infer(pixels)
        self._idle.append(request)
        return {name: results[name] for name in self._outputs}
