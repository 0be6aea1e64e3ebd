"""The classifier against its peer on the same device: speed, then accuracy on the held-out Flickr photos.

The peer is OpenVINO on a CPU. If there is a GPU, both run there, and the peer is eager PyTorch.
"""

import csv
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from benchmarks.measure import print_row, public_data, race
from benchmarks.openvino_peer import OpenVino
from pictrait.concepts.classifier.spec import SHORT_SIDE, center_crop, classifier_spec
from pictrait.concepts.hypernyms import class_ids, concepts_of
from pictrait.imaging.decode import decode
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.inference.cache import converted
from pictrait.runtime.inference.cpu import CpuEngine
from pictrait.runtime.inference.export import build_module
from pictrait.runtime.inference.hardware import has_gpu, safe_weight_bits
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings

SPEC = classifier_spec()
CACHE = Settings.load().cache


class Eager:
    """The fp32 reference. It has an engine's interface, and starts from 8-bit pixels in the computer's memory."""

    description = "eager PyTorch fp32"

    def __init__(self, device: str = "cpu") -> None:
        self.module = build_module(SPEC, find_weights(SPEC, Settings.load().cache)).to(
            device, memory_format=torch.channels_last
        )
        self.device = device
        self.batch_size = self.workers = 1

    def __call__(self, pixels: np.ndarray) -> dict[str, np.ndarray]:
        torch.set_num_threads(usable_cores() // self.workers)
        with torch.inference_mode():
            outputs = self.module(torch.from_numpy(pixels).to(self.device))
        return {name: output.cpu().numpy() for name, output in zip(SPEC.outputs, outputs, strict=True)}

    def tune(self, pixels: np.ndarray) -> None:
        """Take the batch size, and the number of batches run side by side, that are fastest on this GPU."""
        seconds = {}
        for self.batch_size, self.workers in itertools.product((64, 128, 256), (1, 2)):
            run_all(self, pixels[: self.batch_size * self.workers])
            start = time.perf_counter()
            run_all(self, pixels)
            seconds[self.batch_size, self.workers] = time.perf_counter() - start
        self.batch_size, self.workers = min(seconds, key=seconds.get)


def run_all(engine, pixels: np.ndarray) -> dict[str, np.ndarray]:
    batches = [pixels[start : start + engine.batch_size] for start in range(0, len(pixels), engine.batch_size)]
    with ThreadPoolExecutor(engine.workers) as threads:
        outputs = list(threads.map(engine, batches))
    return {name: np.concatenate([batch[name] for batch in outputs]) for name in SPEC.outputs}


def held_out_photos() -> tuple[np.ndarray, np.ndarray]:
    """The half of the photos that the activation ranges were not measured on, and each one's class."""
    folder = public_data() / "flickr"
    with (folder / "images.csv").open(encoding="utf-8") as file:
        synsets = {row["image"]: row["synset"] for row in csv.DictReader(file)}
    paths = sorted((folder / "images").iterdir())[1::2]
    pixels = [center_crop(decode(path.read_bytes(), path.name, short_side=SHORT_SIDE).pixels) for path in paths]
    return np.stack(pixels), np.array([class_ids().index(synsets[path.name]) for path in paths])


def print_accuracy(name: str, ours: dict, exact: dict, classes: np.ndarray) -> None:
    top, exact_top = ours["logits"].argmax(1), exact["logits"].argmax(1)
    found = [[{concept.id for concept in concepts_of(row)} for row in side["logits"]] for side in (ours, exact)]
    shared = sum(len(a & b) for a, b in zip(*found, strict=True)) / sum(len(a | b) for a, b in zip(*found, strict=True))
    cosine = torch.cosine_similarity(torch.from_numpy(ours["embedding"]), torch.from_numpy(exact["embedding"])).mean()
    print(f"| {name} | {np.mean(top == classes):.1%} | {np.mean(top == exact_top):.1%} | {shared:.1%} | {cosine:.4f} |")


def main() -> None:
    pixels, classes = held_out_photos()
    gpu = has_gpu()
    engine = load_engine(SPEC, CACHE)
    timed = pixels[np.arange(4096 if gpu else 32 * usable_cores()) % len(pixels)]
    peer = Eager("cuda") if gpu else OpenVino(SPEC, usable_cores())
    if gpu:
        peer.tune(timed)
    seconds = race({"ours": partial(run_all, engine, timed), "peer": partial(run_all, peer, timed)})
    work = f"classifying a photo, {engine.description}"
    print_row(work, seconds["ours"] / len(timed), peer.description, seconds["peer"] / len(timed))

    exact = run_all(Eager(), pixels)
    print(f"\n| {len(pixels)} held-out photos | Top-1 | Same top class | Concepts in common | Embedding's cosine |")
    print_accuracy("eager PyTorch fp32 on the CPU", exact, exact, classes)
    print_accuracy(peer.description, run_all(peer, pixels), exact, classes)
    if gpu:
        print_accuracy(engine.description, run_all(engine, pixels), exact, classes)
        return
    for bits in range(safe_weight_bits(), 6, -1):
        print_accuracy(f"{bits}-bit weights", run_all(CpuEngine(converted(SPEC, CACHE, bits)), pixels), exact, classes)


if __name__ == "__main__":
    main()
