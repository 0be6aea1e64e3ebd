"""From rated photos to the crops that a model learns from."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from pictrait.faces.checkpoints import Checkpoints
from pictrait.faces.finding.geometry import CROP_SIZE, USUAL_FRAMING, Framing, Pixels, whole_picture
from pictrait.faces.predict import frame_faces, frame_largest
from pictrait.faces.ratings.rated import RatedFaces
from pictrait.faces.scorer.backbone import Backbone
from pictrait.faces.scorer.face_check import is_face
from pictrait.faces.settings import configured_detector
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.errors import InvalidInputError, NotFoundError
from pictrait.runtime.progress import Progress, no_progress
from pictrait.tables.table import quoted

FRAMING_SAMPLE = 40
MOST_CANDIDATES = 8
# A second face this large, against the first, may be the one that was rated.
RIVAL_SIZE = 0.7


@dataclass(frozen=True)
class TrainingSet:
    """crops: (n_faces, CROP_SIZE, CROP_SIZE, 3), in the order of `rated`."""

    crops: Pixels
    rated: RatedFaces
    framing: Framing = USUAL_FRAMING


def gather(
    rated: RatedFaces,
    image_names: list[str],
    load: Callable[[str], Pixels],
    backbone: Backbone,
    *,
    cropped: bool = False,
    framing: Framing = USUAL_FRAMING,
    checkpoints: Checkpoints | None = None,
    progress: Progress = no_progress,
) -> TrainingSet:
    """Crop each rated photo's face. A photo that cannot be read, or has no one clear face, is left out, with a note.

    load: gives an image's pixels by its name, at `predict.SHORT_SIDE`. checkpoints: for these photos alone.
    """

    def crops_of(image: int) -> Pixels | str:
        """Or why the photo cannot be read."""
        if checkpoints and (known := checkpoints.read(f"face-{image}")):
            return known["crops"]
        try:
            pixels = load(image_names[image])
        except (InvalidInputError, NotFoundError) as error:
            return str(error)
        found = _clear_face(pixels, backbone, framing, cropped)
        if checkpoints:
            checkpoints.write(f"face-{image}", {"crops": found})
        return found

    crops, left_out = np.empty((len(rated.images), CROP_SIZE, CROP_SIZE, 3), np.uint8), []
    keep, unreadable = np.full(len(crops), False), []
    threads = ThreadPoolExecutor(usable_cores(), "rated photos")
    try:
        for row, found in enumerate(threads.map(crops_of, rated.images)):
            progress(row / len(crops), "Finding the faces")
            if isinstance(found, str):
                unreadable.append(found)
            elif len(found):
                crops[row], keep[row] = found[0], True
            else:
                left_out.append(quoted(image_names[rated.images[row]]))
    finally:
        threads.shutdown(cancel_futures=True)
    notes = []
    if unreadable:
        notes.append(f"{len(unreadable)} of {len(crops)} photos cannot be read. {' '.join(unreadable[:10])}")
    if left_out:
        notes.append(f"{len(left_out)} of {len(crops)} photos show no face, or several: {', '.join(left_out[:10])}.")
    if 2 * keep.sum() < len(crops):
        advice = " Crop each to its one face, and say that they are cropped." if left_out else ""
        raise InvalidInputError(" ".join(notes) + advice)
    if notes:
        rated = replace(rated.where(keep), notes=[*rated.notes, *(f"{note} They were left out." for note in notes)])
        crops, rated = crops[keep], rated.usable("The photos with one face")
    if not cropped:
        found_by = f'Faces were found by the detector "{configured_detector().name}".'
        rated = replace(rated, notes=[*rated.notes, found_by])
    return TrainingSet(crops, rated, _framing_of(crops) if cropped else framing)


def _clear_face(pixels: Pixels, backbone: Backbone, framing: Framing, cropped: bool) -> Pixels:
    """(1 or 0, CROP_SIZE, CROP_SIZE, 3)"""
    faces, _ = frame_largest(pixels, framing, MOST_CANDIDATES, cropped=cropped)
    if faces and not cropped:
        real = is_face(backbone(np.stack([one.crop for one in faces])))
        faces = [one for one, yes in zip(faces, real, strict=True) if yes]
    if faces and all(other.face.size < RIVAL_SIZE * faces[0].face.size for other in faces[1:]):
        return faces[0].crop[None]
    return np.empty((0, CROP_SIZE, CROP_SIZE, 3), np.uint8)


def _framing_of(crops: Pixels) -> Framing:
    """How ready-made crops frame their faces, so that new photos can be cropped alike."""
    found = []
    for crop in crops[:: max(1, len(crops) // FRAMING_SAMPLE)]:
        frame = whole_picture(crop)
        for framed in frame_faces(crop)[:1]:
            face = framed.face
            found.append(np.array([frame.x - face.x, frame.y - face.y, frame.size]) / face.size)
    right, down, ratio = np.median(found or [USUAL_FRAMING], axis=0).tolist()
    return right, down, ratio
