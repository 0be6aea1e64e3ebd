"""Face scores against the same backbone in eager fp32, and maps against Captum. Each side gets the same cores."""

import copy
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from benchmarks.measure import print_row, public_data, race
from pictrait.faces.model import FaceModel, starter_model
from pictrait.faces.network import layers, stored
from pictrait.faces.network.deconvolution import Deconvolver
from pictrait.faces.predict import SHORT_SIDE, frame_faces
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.imaging.decode import decode
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings
from tests.faces.oracles import captum_maps, published_backbone, published_encoder

TIMED, COMPARED = 8, 60


def time_scores(model: FaceModel, crops: np.ndarray) -> None:
    engine, published = load_engine(backbone_spec(), Settings.load().cache), published_encoder()
    with ThreadPoolExecutor(engine.workers) as threads:

        def ours(some: np.ndarray) -> np.ndarray:
            batches = np.split(some, range(engine.batch_size, len(some), engine.batch_size))
            return np.concatenate([model.head.predict(outputs).score for outputs in threads.map(engine, batches)])

        def eager(some: np.ndarray) -> np.ndarray:
            return model.head.predict(published_backbone(published, some)).score

        for crop in crops[:8]:  # After a few lone pictures, the engine gives each of them several cores.
            ours(crop[None])
        for count in (1, TIMED):
            few = crops[:count]
            seconds = race({"ours": lambda few=few: ours(few), "eager": lambda few=few: eager(few)}, rounds=3)
            print_row(f"scores of {count} cropped face(s)", seconds["ours"], "eager fp32", seconds["eager"])
        gaps = np.abs(ours(crops) - np.concatenate([eager(some) for some in np.array_split(crops, 8)]))
    print(
        f"Scores of {len(crops)} faces differ from fp32 by {gaps.max():.2f} at most and {gaps.mean():.2f} on average."
    )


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
