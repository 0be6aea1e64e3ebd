"""From a photo to the first impression of each face in it.

`predict` is `frame_faces`, then the backbone, then `judge`, on the pixels that it is given. The server goes further
(`serving.predictor`): it searches a large photo again for a crowd, and crops small faces again from more of its pixels.
"""

import sys
from dataclasses import dataclass

import numpy as np

from pictrait.faces.finding.cut_out import is_cut_out
from pictrait.faces.finding.detection import Detector
from pictrait.faces.finding.geometry import USUAL_FRAMING, Face, Framing, Pixels, central_square, crop, whole_picture
from pictrait.faces.finding.search import find_faces
from pictrait.faces.model import FaceModel
from pictrait.faces.scorer.backbone import Backbone, select
from pictrait.faces.scorer.face_check import is_covered, is_face
from pictrait.faces.settings import configured_detector
from pictrait.runtime.inference.network import Outputs

# Decode photos to this short side. It leaves all but the smallest faces that are found the detail to be judged.
SHORT_SIDE = 1400


@dataclass(frozen=True, eq=False)
class Framed:
    """A possible face, in the pixels that were searched. `frame` is the face that `crop` was cut around.

    vouched: the caller said that this is a face, by marking the picture as cropped.
    """

    face: Face
    frame: Face
    crop: Pixels
    vouched: bool = False


@dataclass(frozen=True)
class Perceived:
    score: float
    low: float
    high: float
    percentile: float


@dataclass(frozen=True)
class Impression:
    """The scores of a face that is `covered` or `cut_out` can be off by far more than their intervals."""

    framed: Framed
    perceived: dict[str, Perceived]
    covered: bool
    cut_out: bool


def predict(
    model: FaceModel, backbone: Backbone, pixels: Pixels, *, cropped: bool = False, detector: Detector | None = None
) -> list[Impression]:
    """Each face in (height, width, 3) RGB, largest first. With `cropped`, the picture is taken as the crop."""
    candidates = frame_faces(pixels, model.framing, cropped=cropped, detector=detector)
    if not candidates:
        return []
    return judge(model, candidates, backbone(np.stack([candidate.crop for candidate in candidates])))


def frame_faces(
    pixels: Pixels, framing: Framing = USUAL_FRAMING, *, cropped: bool = False, detector: Detector | None = None
) -> list[Framed]:
    return frame_largest(pixels, framing, sys.maxsize, cropped=cropped, detector=detector)[0]


def frame_largest(
    pixels: Pixels,
    framing: Framing,
    most: int,
    *,
    cropped: bool,
    detailed: bool = False,
    detector: Detector | None = None,
) -> tuple[list[Framed], bool]:
    """Up to `most` possible faces, and whether there may be more. The settings choose the detector if none is given."""
    if cropped:
        face = whole_picture(pixels)
        return [Framed(face, face, central_square(pixels), vouched=True)], False
    faces, truncated = find_faces(detector or configured_detector(), pixels, most, detailed=detailed)
    frames = [(face, face.reframed(framing)) for face in faces]
    return [Framed(face, frame, crop(pixels, frame)) for face, frame in frames], truncated


def judge(model: FaceModel, candidates: list[Framed], outputs: Outputs) -> list[Impression]:
    """outputs: the backbone's, with a row for each candidate. Those that are no human face are dropped."""
    kept = np.flatnonzero(is_face(outputs, [candidate.vouched for candidate in candidates]))
    outputs = select(outputs, kept)
    scores = model.head.predict(outputs)
    figures = np.stack([scores.score, scores.low, scores.high, scores.percentile], axis=2).tolist()
    impressions = []
    for index, rows, covered in zip(kept, figures, is_covered(outputs).tolist(), strict=True):
        perceived = {name: Perceived(*row) for name, row in zip(model.names, rows, strict=True)}
        impressions.append(Impression(candidates[index], perceived, covered, is_cut_out(candidates[index].crop)))
    return impressions
