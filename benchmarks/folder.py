"""A folder of photos through the gRPC service, against OpenVINO, Pillow and library calls on every core.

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
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits

from benchmarks.features import peer_features
from benchmarks.measure import print_row, public_data, race
from benchmarks.openvino_peer import OpenVino
from pictrait.api.concepts.v1 import concepts_pb2, concepts_pb2_grpc
from pictrait.concepts.classifier.spec import SHORT_SIDE, center_crop, classifier_spec
from pictrait.concepts.hypernyms import concepts_of
from pictrait.runtime.cores import usable_cores
from tests.server import peak_bytes, running

CAMERA_SIZE = (4032, 3024)


def through_service(stub, paths: list[Path]) -> None:
    requests = (concepts_pb2.AnalyzeImagesRequest(image=path.read_bytes(), name=path.name) for path in paths)
    analyzed = sum(response.HasField("analysis") for response in stub.AnalyzeImages(requests))
    assert analyzed == len(paths)


@cache
def peer_classifier() -> OpenVino:
    """The peer has a process for each core, since some library calls hold the GIL, and so one thread in each."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    return OpenVino(classifier_spec(), workers=1)


def peer_analysis(path: Path) -> tuple:
    image = Image.open(path)
    width, height = image.size
    image.draft("RGB", (SHORT_SIDE, SHORT_SIDE))
    pixels = np.array(ImageOps.exif_transpose(image).convert("RGB"))
    outputs = peer_classifier()(center_crop(pixels)[None])
    return concepts_of(outputs["logits"][0]), outputs["embedding"][0], peer_features(pixels, width, height)


def camera_photos(small: list[Path], folder: Path, count: int) -> list[Path]:
    """12-megapixel JPEGs: mosaics of the small photos at twice their size, which weigh about what a phone's do."""
    tiles = itertools.cycle(small)
    for number in range(count):
        mosaic = Image.new("RGB", CAMERA_SIZE)
        for corner in itertools.product(*(range(0, side, 600) for side in CAMERA_SIZE)):
            mosaic.paste(Image.open(next(tiles)).resize((600, 600)), corner)
        mosaic.save(folder / f"{number}.jpg", quality=95)
    return sorted(folder.glob("*.jpg"))


def compare(stub, processes: ProcessPoolExecutor, work: str, paths: list[Path]) -> None:
    contenders = {
        "ours": partial(through_service, stub, paths),
        "peer": lambda: list(processes.map(peer_analysis, paths)),
    }
    seconds = race(contenders, rounds=3)
    print_row(work, seconds["ours"] / len(paths), "OpenVINO and library calls", seconds["peer"] / len(paths))


def measure_speed(stub, small: list[Path], scratch: Path) -> None:
    large = camera_photos(small, scratch, 8 * usable_cores())
    megabytes = np.mean([path.stat().st_size for path in large]) / 1e6
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as processes:
        compare(stub, processes, "a Flickr photo in a folder, through gRPC", small[: 4 * len(large)])
        compare(stub, processes, f"a 12-megapixel JPEG ({megabytes:.1f} MB) in a folder, through gRPC", 3 * large)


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
