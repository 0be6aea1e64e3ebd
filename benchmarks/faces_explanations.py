"""Whether an explanation foretells what happens to a score when a region of a real face is edited.

`python -m benchmarks.faces_explanations [FACES]` takes that many faces, 30 by default, from each of two sets. An edit's
effect is the score less the score after the edit. Neither edit is the blur that the regions' points come from.
"""

import sys
from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.measure import public_data
from pictrait.faces.explain import Explainer
from pictrait.faces.finding.geometry import CROP_SIZE, Pixels
from pictrait.faces.metrics import Floats
from pictrait.faces.model import starter_model
from pictrait.faces.occlusion import occluded
from pictrait.faces.predict import frame_faces
from pictrait.faces.regions import face_in_crop, region_masks
from pictrait.faces.scorer.backbone import Backbone, backbone_of, backbone_spec
from pictrait.faces.scorer.remembering import remembering_in
from pictrait.faces.settings import configured_detector
from pictrait.faces.starter.rebuild import load_photo
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings

SETS = ("london", "3dsk")
LARGE_EFFECT = 3  # points
RESAMPLES = 2000


def crops_of(source: str) -> Pixels:
    folder, framing = public_data() / source, starter_model().framing
    names = sorted(path.name for path in (folder / "images").iterdir())
    return np.stack([frame_faces(load_photo(folder, name), framing)[0].crop for name in names])


def inpainted(crop: Pixels, mask: Floats) -> Floats:
    """The region filled in from its border, by Telea's method. None of its own pixels is used."""
    return cv2.inpaint(crop, (mask > 0.3).astype(np.uint8), 3, cv2.INPAINT_TELEA).astype(float)


def averaged(crop: Pixels, mask: Floats, average: Floats) -> Floats:
    """The region of the set's average face, in this face's color."""
    return average + np.tensordot(mask / mask.sum(), crop - average, 2)


def measure(backbone: Backbone, crop: Pixels, average: Floats, explainer: Explainer) -> dict[str, Floats]:
    """Each explanation's figures and each edit's effects, as (n_regions, n_attributes)."""
    model = starter_model()
    face = face_in_crop(crop, model.framing)
    masks = region_masks(face)

    def effects(edited: Pixels) -> Floats:
        scores = model.head.predict(backbone(np.concatenate([crop[None], edited]))).score
        return scores[0] - scores[1:]

    def replaced(filling: Callable[[Pixels, Floats], Floats]) -> Pixels:
        blends = [crop + mask[..., None] * (filling(crop, mask) - crop) for mask in masks]
        return np.rint(np.clip(blends, 0, 255)).astype(np.uint8)

    heats = [cv2.resize(each.heat("all"), (CROP_SIZE, CROP_SIZE)) for each in explainer.explain(crop)]
    return {
        "regions": effects(occluded(crop, face, masks)),
        "deconvolution": np.einsum("ryx,ayx->ra", masks, np.stack(heats)),
        "inpainting": effects(replaced(inpainted)),
        "average face": effects(replaced(lambda crop, mask: averaged(crop, mask, average))),
    }


def agreement(claims: Floats, effects: Floats) -> tuple[float, float, float]:
    """The share of large effects whose sign is right, r, and r once each region and attribute's mean is taken out.

    claims, effects: (n_faces, n_regions, n_attributes).
    """
    large = np.abs(effects) >= LARGE_EFFECT
    signs = (np.sign(claims) == np.sign(effects))[large].mean()
    r = np.corrcoef(claims.ravel(), effects.ravel())[0, 1]
    own = [(each - each.mean(axis=0)).ravel() for each in (claims, effects)]
    return signs, r, np.corrcoef(*own)[0, 1]


def report(source: str, results: dict[str, Floats]) -> None:
    n_faces = len(results["regions"])
    resamples = np.random.default_rng(0).integers(n_faces, size=(RESAMPLES, n_faces))
    # The baseline knows nothing of the face: it gives the mean points of the set's other faces.
    others = (results["regions"].sum(axis=0) - results["regions"]) / (n_faces - 1)
    explanations = {"regions": results["regions"], "deconvolution": results["deconvolution"], "other faces": others}
    for edit in ("inpainting", "average face"):
        effects = results[edit]
        for name, claims in explanations.items():
            low, high = np.quantile([agreement(claims[rows], effects[rows]) for rows in resamples], [0.025, 0.975], 0)
            cells = [
                f"{value:.2f} ({least:.2f} to {most:.2f})"
                for value, least, most in zip(agreement(claims, effects), low, high, strict=True)
            ]
            if claims is others:
                cells[-1] = ""  # It has nothing of the face's own to correlate.
            print("|", " | ".join([source, edit, name, f"{(np.abs(effects) >= LARGE_EFFECT).sum()}", *cells]), "|")


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 30
    cache = Settings.load().cache
    engine = load_engine(backbone_spec(), cache)
    backbone = remembering_in(cache / "faces-explanations", backbone_of(engine), engine.weights)
    explainer = Explainer(starter_model())
    print(f"Detector: {configured_detector().name}. The 95% intervals resample faces.")
    print("| Faces | Edit | Explanation | Large effects | Sign agrees | r | r between faces |")
    for source in SETS:
        crops = crops_of(source)
        chosen = np.random.default_rng(0).permutation(len(crops))[:count]
        measured = [measure(backbone, crop, crops.mean(axis=0), explainer) for crop in crops[chosen]]
        report(source, {name: np.stack([each[name] for each in measured]) for name in measured[0]})


if __name__ == "__main__":
    main()
