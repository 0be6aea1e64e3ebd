"""ONNX Runtime on the CPU."""

import threading
from pathlib import Path

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from pictrait.runtime.cores import usable_cores
from pictrait.runtime.inference.cache import converted
from pictrait.runtime.inference.network import INPUT_NAME, ModelSpec, Outputs, Pixels
from pictrait.runtime.progress import Progress, no_progress

_LARGE_MODEL_BYTES = 128_000_000
_MOST_THREADS = 4
# More than the warm-up and one photo, so that a command which runs once never loads the model twice.
_LONE_RUNS_TO_WIDEN = 4
_SPIN_MICROSECONDS = 500
# What loading a damaged file raises. One that is cut exactly before its metadata loads, but has no digest.
_DAMAGED = (ort_errors.InvalidProtobuf, ort_errors.InvalidGraph, ort_errors.InvalidArgument, ort_errors.Fail, KeyError)


class CpuEngine:
    """One picture on each core or, for a large model whose pictures come one at a time, on several.

    When every core is busy, threads within a run only cost time, and a batch gains a few percent. A batch would also
    change results, in their last bits or, with dynamic quantization, by more. Threads can change only the last bit
    of a product with a single row. A session's number of threads is fixed, so lone pictures need a second session,
    which holds the weights again.
    """

    description = "ONNX Runtime on the CPU"
    batch_size = 1

    def __init__(self, model: Path) -> None:
        self.model = model
        self._session = _open(model, 1)
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.weights: str = self._session.get_modelmeta().custom_metadata_map["weights"]
        self.workers = usable_cores()
        self._lock = threading.Lock()
        self._running = self._lone_runs = 0
        self._wide: onnxruntime.InferenceSession | None = None
        self._may_widen = self.workers > 1 and model.stat().st_size > _LARGE_MODEL_BYTES

    def __call__(self, pixels: Pixels) -> Outputs:
        with self._lock:
            self._lone_runs = 0 if self._running else self._lone_runs + 1
            self._running += 1
            session = self._wide if self._wide and self._lone_runs > 1 else self._session
            if self._may_widen and self._lone_runs >= _LONE_RUNS_TO_WIDEN:
                threading.Thread(target=self._widen, name="second session").start()
                self._may_widen = False
        try:
            return dict(zip(self._outputs, session.run(None, {INPUT_NAME: pixels}), strict=True))
        finally:
            with self._lock:
                self._running -= 1

    def _widen(self) -> None:
        self._wide = _open(self.model, min(self.workers, _MOST_THREADS))


def _open(model: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # A thread that sleeps between operators wakes too late to help with the next, and one that spins for longer, or
    # after the run, takes its core from other work.
    options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_MICROSECONDS))
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def load_cpu_engine(
    spec: ModelSpec, cache: Path, weight_bits: int | None, progress: Progress = no_progress
) -> CpuEngine:
    model = converted(spec, cache, weight_bits, progress)
    try:
        return CpuEngine(model)
    except _DAMAGED:
        model.unlink(missing_ok=True)
        return CpuEngine(converted(spec, cache, weight_bits, progress))
