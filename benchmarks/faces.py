"""Face scores against the same backbone on OpenVINO, and maps against Captum. Each side gets the same cores."""

import copy
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from benchmarks.measure import print_row, public_data, race
from benchmarks.openvino_peer import OpenVino
from pictrait.faces.model import FaceModel, starter_model
from pictrait.faces.network import layers, stored
from pictrait.faces.network.deconvolution import Deconvolver
from pictrait.faces.predict import SHORT_SIDE, frame_faces
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.imaging.decode import decode
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings
from tests.faces.oracles import captum_maps, published_backbone, published_encoder

TIMED, COMPARED = 8, 60


def scores(model: FaceModel, engine, crops: np.ndarray) -> np.ndarray:
    with ThreadPoolExecutor(engine.workers) as threads:
        return np.concatenate([model.head.predict(outputs).score for outputs in threads.map(engine, crops[:, None])])


def time_scores(model: FaceModel, crops: np.ndarray) -> None:
    spec = backbone_spec()
    engine = load_engine(spec, Settings.load().cache)
    for crop in crops[:8]:  # After a few lone pictures, the engine gives each of them several cores.
        engine(crop[None])
    peers = {1: OpenVino(spec, workers=1, threads=usable_cores()), TIMED: OpenVino(spec, workers=usable_cores())}
    for count, peer in peers.items():
        seconds = race({side: partial(scores, model, side, crops[:count]) for side in (engine, peer)})
        print_row(f"scores of {count} cropped face(s), in 8 bits", seconds[engine], peer.description, seconds[peer])

    published = published_encoder()
    exact = np.concatenate([model.head.predict(published_backbone(published, crop[None])).score for crop in crops])
    for side in (engine, peers[TIMED]):
        gaps = np.abs(scores(model, side, crops) - exact)
        print(f"{side.description}, {len(crops)} faces: {gaps.max():.2f} from fp32 at most, mean {gaps.mean():.2f}")


def time_maps(model: FaceModel, crops: np.ndarray) -> None:
    network = layers.from_weights(model.network)
    deconvolver, faces = Deconvolver(stored.to_layers(model.network)), layers.to_input(crops)
    # Captum computes only the gradients of its input, and gets all attributes in one batch as well as in a loop.
    mirrored = copy.deepcopy(network)
    mirrored[-1].weight.neg_()

    def captum(face: torch.Tensor, batch: int) -> list[np.ndarray]:
        return [captum_maps(one, face, batch) for one in (network, mirrored)]

    face, everything = faces[:1], len(model.attributes)
    contenders = {"ours": lambda: deconvolver.maps(stored.to_input(crops[0])).all}
    contenders |= {batch: lambda batch=batch: captum(face, batch) for batch in (1, 4, everything)}
    seconds = race(contenders, rounds=15)
    print_row(f"maps of a face for {everything} attributes", seconds.pop("ours"), "Captum", min(seconds.values()))
    gaps = []
    for crop, face in zip(crops, faces.split(1), strict=True):
        maps, theirs = deconvolver.maps(stored.to_input(crop)), np.array(captum(face, 1))
        gaps.append(np.abs([maps.positive, maps.negative] - theirs).max() / np.abs(theirs).max())
    print(f"Maps of {len(faces)} faces differ from Captum's by {max(gaps):.1e} of their largest value at most.")


def main() -> None:
    warnings.simplefilter("ignore")
    folders = [public_data() / name / "images" for name in ("london", "omi")]
    paths = [path for folder in folders for path in sorted(folder.iterdir())[: COMPARED // 2]]
    photos = [decode(path.read_bytes(), path.name, short_side=SHORT_SIDE).pixels for path in paths]
    crops = np.stack([framed.crop for photo in photos for framed in frame_faces(photo)[:1]])
    time_scores(starter_model(), crops)
    time_maps(starter_model(), crops[:10])


if __name__ == "__main__":
    main()
