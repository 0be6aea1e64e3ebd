"""The face backbone on a GPU, against the published encoder in eager PyTorch: in strict fp32, and with TF32 allowed."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from benchmarks.measure import print_row, race
from pictrait.faces.settings import configured_spec
from pictrait.runtime.inference.hardware import has_gpu
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings
from tests.faces.oracles import published_backbone, published_encoder

FACES = 1024


def run_all(network, crops: np.ndarray, batch: int, workers: int) -> None:
    with ThreadPoolExecutor(workers) as threads:
        list(threads.map(network, np.split(crops, len(crops) // batch)))


def main() -> None:
    if not has_gpu():
        print("The face backbone on a GPU: skipped, as there is none.")
        return
    spec = configured_spec()
    engine, eager = load_engine(spec, Settings.load().cache), partial(published_backbone, published_encoder().cuda())
    crops = np.random.default_rng(0).integers(256, size=(FACES, spec.size, spec.size, 3), dtype=np.uint8)
    for name, tf32 in (("eager fp32", False), ("eager with TF32", True)):
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = tf32
        # The peer gets whichever batch size, and number of batches side by side, suits it best.
        peers = {way: partial(run_all, eager, crops, *way) for way in itertools.product((64, 256), (1, 2))}
        seconds = race({"ours": partial(run_all, engine, crops, engine.batch_size, engine.workers), **peers}, rounds=3)
        print_row(f"{FACES:,} faces, {engine.description}", seconds.pop("ours"), name, min(seconds.values()))


if __name__ == "__main__":
    main()
