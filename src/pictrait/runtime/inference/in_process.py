"""A network that runs in the service's own process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from pictrait.runtime.batching import Batcher
from pictrait.runtime.inference.hardware import has_gpu, safe_weight_bits
from pictrait.runtime.inference.network import Engine, ModelSpec, Outputs, Pixels
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.progress import Progress, no_progress

MAX_WAITING = 512


def load_engine(spec: ModelSpec, cache: Path, progress: Progress = no_progress) -> Engine:
    """The fastest engine for this machine, warm. Blocks while a first use downloads and converts the model."""
    engine: Engine
    if has_gpu():
        from pictrait.runtime.inference.gpu import GpuEngine

        engine = GpuEngine(spec, find_weights(spec, cache, progress))
    else:
        from pictrait.runtime.inference.cpu import load_cpu_engine

        engine = load_cpu_engine(spec, cache, safe_weight_bits(), progress)
    engine(np.zeros((1, spec.size, spec.size, 3), np.uint8))
    return engine


class InProcessNetwork:
    """A `Network` that feeds an engine from one bounded queue."""

    def __init__(self, engine: Engine, max_waiting: int = MAX_WAITING) -> None:
        self.weights = engine.weights
        self.description = engine.description
        self.capacity = 2 * engine.batch_size * engine.workers  # One batch runs while the next one gathers.
        self._engine = engine
        self._threads = ThreadPoolExecutor(engine.workers, "network")
        self._batcher = Batcher(
            self._run_batch, max_batch=engine.batch_size, max_waiting=max_waiting, lanes=engine.workers
        )

    async def run(self, pixels: Pixels) -> Outputs:
        return await self._batcher.submit(pixels)

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)

    async def _run_batch(self, pictures: list[Pixels]) -> list[Outputs]:
        outputs = await asyncio.get_running_loop().run_in_executor(
            self._threads, lambda: self._engine(np.stack(pictures))
        )
        return [{name: array[row] for name, array in outputs.items()} for row in range(len(pictures))]


async def open_network(spec: ModelSpec, cache: Path, progress: Progress = no_progress) -> InProcessNetwork:
    return InProcessNetwork(await asyncio.to_thread(load_engine, spec, cache, progress))
