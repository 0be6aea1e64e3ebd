"""A folder of photos through the gRPC service, against eager PyTorch and the plain feature oracle on every core.

python -m benchmarks.folder           speed, for small and for camera-size photos
python -m benchmarks.folder memory    the service's peak memory after 1,000 and 10,000 photos (Linux)
"""

import itertools
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits

from benchmarks.classifier import Eager
from benchmarks.measure import print_row, public_data, race
from pictrait.api.concepts.v1 import concepts_pb2, concepts_pb2_grpc
from pictrait.concepts.classifier.spec import SHORT_SIDE, center_crop
from pictrait.concepts.hypernyms import concepts_of
from pictrait.imaging.decode import decode
from pictrait.runtime.cores import usable_cores
from tests.concepts.features.oracle import oracle_features
from tests.server import peak_bytes, running

PEER_BATCH = 4
CAMERA_SIZE = (4032, 3024)


def through_service(stub, paths: list[Path]) -> None:
    requests = (concepts_pb2.AnalyzeImagesRequest(image=path.read_bytes(), name=path.name) for path in paths)
    analyzed = sum(response.HasField("analysis") for response in stub.AnalyzeImages(requests))
    assert analyzed == len(paths)


def plain_pixels(path: Path) -> np.ndarray:
    return np.array(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))


def reduced_pixels(path: Path) -> np.ndarray:
    return decode(path.read_bytes(), path.name, short_side=SHORT_SIDE).pixels


@cache
def peer_model() -> Eager:
    """The peer has a process for each core, since the oracle holds the GIL, and so one thread in each."""
    eager = Eager()
    eager.workers = usable_cores()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpool_limits(1)
    return eager


def peer_batch(read, paths: list[Path]) -> list:
    model, pictures = peer_model(), [read(path) for path in paths]
    outputs = model(np.stack([center_crop(pixels) for pixels in pictures]))
    features = [oracle_features(pixels, pixels.shape[1], pixels.shape[0]) for pixels in pictures]
    return list(zip(map(concepts_of, outputs["logits"]), outputs["embedding"], features, strict=True))


def through_peer(processes: ProcessPoolExecutor, read, paths: list[Path]) -> None:
    batches = [paths[start : start + PEER_BATCH] for start in range(0, len(paths), PEER_BATCH)]
    list(processes.map(partial(peer_batch, read), batches))


def camera_photos(small: list[Path], folder: Path, count: int) -> list[Path]:
    """12-megapixel JPEGs: mosaics of the small photos at twice their size, which weigh about what a phone's do."""
    tiles = itertools.cycle(small)
    for number in range(count):
        mosaic = Image.new("RGB", CAMERA_SIZE)
        for corner in itertools.product(*(range(0, side, 600) for side in CAMERA_SIZE)):
            mosaic.paste(Image.open(next(tiles)).resize((600, 600)), corner)
        mosaic.save(folder / f"{number}.jpg", quality=95)
    return sorted(folder.glob("*.jpg"))


def compare(stub, processes: ProcessPoolExecutor, work: str, paths: list[Path], readers: dict) -> None:
    """The peer is slow, so it gets the photos once and the service gets them several times over."""
    repeats = 8
    peers = {name: partial(through_peer, processes, read, paths) for name, read in readers.items()}
    seconds = race({"ours": partial(through_service, stub, paths * repeats), **peers}, rounds=3)
    for name in peers:
        print_row(work, seconds["ours"] / repeats / len(paths), name, seconds[name] / len(paths))


def measure_speed(stub, small: list[Path], scratch: Path) -> None:
    count = 2 * PEER_BATCH * usable_cores()
    plain = {"eager PyTorch and the oracle": plain_pixels}
    large = camera_photos(small, scratch, count)
    megabytes = np.mean([path.stat().st_size for path in large]) / 1e6
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as processes:
        compare(stub, processes, "a Flickr photo in a folder, through gRPC", small[:count], plain)
        readers = {**plain, "the same, with Pictrait's decoder": reduced_pixels}
        compare(stub, processes, f"a 12-megapixel JPEG ({megabytes:.1f} MB) in a folder, through gRPC", large, readers)


def measure_memory(stub, small: list[Path], process_id: int) -> None:
    for count in (1000, 10_000):
        through_service(stub, list(itertools.islice(itertools.cycle(small), count)))
        print(
            f"The service's peak memory after a stream of {count:,} photos: {peak_bytes(process_id) / 2**20:.0f} MiB",
            flush=True,
        )


def main(memory: bool = False) -> None:
    small = sorted((public_data() / "flickr" / "images").iterdir())
    with tempfile.TemporaryDirectory() as scratch, running(Path(scratch) / "home", "concepts") as server:
        stub = server.connect("concepts").stub(concepts_pb2_grpc.ConceptsServiceStub)
        if memory:
            measure_memory(stub, small, server.children.processes["concepts"].pid)
        else:
            measure_speed(stub, small, Path(scratch))


if __name__ == "__main__":
    main(memory="memory" in sys.argv[1:])
