"""A face's regions and the paper's maps, as image files."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.faces.finding.geometry import Pixels, crop, shrink
from pictrait.faces.model import Attribute, FaceModel
from pictrait.faces.network.pictures import overlay, tint
from pictrait.faces.serving.predictor import Seen
from pictrait.faces.serving.regions import METHOD, RegionEffects
from pictrait.runtime.errors import InvalidInputError, TooLargeError

if TYPE_CHECKING:
    from pictrait.faces.explain import Explainer

EXPLAINS = (
    "The paper's maps show the patterns that a small network looks for, which was trained to follow the scores. "
    "They do not show which way a region moves the score."
)
_FAIR_AGREEMENT = 0.5
_CROP_SIDE = 640
_PREVIEW_SIDE = 1024
_LONGEST_JPEG = 65_500


def check_request(request: pb.ExplainPhotoRequest, seen: Seen) -> None:
    """Before the backbone spends its time on the regions."""
    photo, count = seen.photo, len(seen.impressions)
    if request.attribute:
        seen.version.model.position(request.attribute)
    if count and not 0 <= request.face < count:
        raise InvalidInputError(f"{photo.name}: there is no such face; the photo has {count}.")
    if count and request.overlay and max(photo.width, photo.height) > _LONGEST_JPEG:
        raise TooLargeError(f"{photo.name}: an overlay can be {_LONGEST_JPEG:,} pixels long at most. Crop the photo.")


def draw_explanation(request: pb.ExplainPhotoRequest, seen: Seen, effects: RegionEffects) -> pb.Explanation:
    model, framed = seen.version.model, seen.impressions[request.face].framed
    pixels, factor = seen.photo.whole() if request.overlay else seen.photo.around(framed.face)
    frame = framed.frame.scaled(factor)

    def paint(message: pb.Regions | pb.FaceMap, heat: NDArray[np.float32]) -> None:
        message.tint = _png(tint(heat))
        if request.overlay:
            message.overlay = _jpeg(overlay(pixels, frame, heat, in_gray=isinstance(message, pb.Regions)))

    reply = pb.Explanation(
        prediction=seen.to_message(),
        crop=_jpeg(crop(pixels, frame, _CROP_SIDE)),
        regions=map(effects.to_message, range(len(model.names))),
        method=METHOD,
        explains=EXPLAINS,
        preview=_jpeg(shrink(pixels, _PREVIEW_SIDE)[0]) if request.preview else b"",
    )
    drawn = [request.attribute] if request.attribute else model.names
    for explanation in _explainer(model).explain(framed.crop, drawn):
        position = model.position(explanation.attribute)
        paint(reply.regions[position], effects.heat(position))
        for kind in ("all", "positive", "negative"):
            paper_map = reply.maps.add(kind=kind, **_agreement(model, model.attributes[position]))
            if request.map_values:
                paper_map.values.extend(getattr(explanation.maps, kind).ravel().tolist())
            else:
                paper_map.colors = _png(explanation.color_map(kind))
                paint(paper_map, explanation.heat(kind))
    return reply


def _agreement(model: FaceModel, attribute: Attribute) -> dict[str, Any]:
    low, high = model.agreement_interval(attribute)
    return {
        "attribute": attribute.name,
        "agreement": attribute.agreement,
        "agreement_low": low,
        "agreement_high": high,
        "verdict": verdict(attribute, low, high),
    }


def verdict(attribute: Attribute, low: float, high: float) -> str:
    """How closely the small network follows an attribute's scores. low and high: the interval of its agreement."""
    r = f"r = {attribute.agreement:.2f} (95% interval {low:.2f} to {high:.2f})"
    if attribute.agreement < _FAIR_AGREEMENT:
        agreement = f"On held-out faces the two scores' agreement is weak, {r}, so the maps say little."
    elif low < _FAIR_AGREEMENT:
        agreement = f"On held-out faces the two scores' agreement is uncertain, {r}, so read the maps with caution."
    else:
        agreement = f"On held-out faces the two scores agree at {r}, which is no test of the maps."
    if attribute.unlearned:
        return f"{agreement} The model did not learn this attribute, so do not rely on its score or its maps."
    return agreement


@lru_cache(8)
def _explainer(model: FaceModel) -> "Explainer":
    from pictrait.faces.explain import Explainer  # It imports numba, which a prediction does without.

    return Explainer(model)


def _jpeg(pixels: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=90)
    return file.getvalue()


def _png(pixels: Pixels) -> bytes:
    """A reply has about a hundred, and OpenCV writes them several times faster than Pillow."""
    order = cv2.COLOR_RGBA2BGRA if pixels.shape[2] == 4 else cv2.COLOR_RGB2BGR
    return cv2.imencode(".png", cv2.cvtColor(pixels, order))[1].tobytes()
