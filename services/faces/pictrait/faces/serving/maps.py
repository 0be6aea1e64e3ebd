"""A face's maps as image files."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

import cv2
from PIL import Image

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.faces.finding.geometry import Pixels, crop
from pictrait.faces.model import Attribute, FaceModel
from pictrait.faces.network.pictures import tint
from pictrait.faces.serving.predictor import Seen
from pictrait.runtime.errors import InvalidInputError, TooLargeError

if TYPE_CHECKING:
    from pictrait.faces.explain import Explainer

EXPLAINS = "The maps explain a small network that was trained to follow the scores, not the scorer itself."
_FAIR_AGREEMENT = 0.5
_CROP_SIDE = 640
_LONGEST_JPEG = 65_500


def draw_maps(request: pb.ExplainPhotoRequest, seen: Seen) -> pb.Explanation:
    model, photo, count = seen.version.model, seen.photo, len(seen.impressions)
    attributes = [model.names[model.position(request.attribute)]] if request.attribute else None
    reply = pb.Explanation(prediction=seen.to_message(), explains=EXPLAINS)
    if not count:
        return reply
    if not 0 <= request.face < count:
        raise InvalidInputError(f"{photo.name}: there is no such face; the photo has {count}.")
    if request.overlay and max(photo.width, photo.height) > _LONGEST_JPEG:
        raise TooLargeError(f"{photo.name}: an overlay can be {_LONGEST_JPEG:,} pixels long at most. Crop the photo.")
    framed = seen.impressions[request.face].framed
    pixels, factor = photo.whole() if request.overlay else photo.around(framed.face)
    frame = framed.frame.scaled(factor)
    reply.crop = _jpeg(crop(pixels, frame, _CROP_SIDE))
    for explanation in _explainer(model).explain(framed.crop, attributes):
        attribute = model.attributes[model.position(explanation.attribute)]
        low, high = model.agreement_interval(attribute)
        for kind in ("all", "positive", "negative"):
            reply.maps.add(
                attribute=explanation.attribute,
                kind=kind,
                agreement=explanation.agreement,
                agreement_low=low,
                agreement_high=high,
                verdict=verdict(attribute, low, high),
                colors=_png(explanation.color_map(kind)),
                tint=_png(tint(explanation.heat(kind))),
                overlay=_jpeg(explanation.overlay(kind, pixels, frame)) if request.overlay else b"",
            )
    return reply


def verdict(attribute: Attribute, low: float, high: float) -> str:
    """How far to trust an attribute's maps. low and high: the interval of its agreement."""
    r = f"r = {attribute.agreement:.2f} (95% interval {low:.2f} to {high:.2f})"
    if attribute.agreement < _FAIR_AGREEMENT:
        agreement = f"On held-out faces their agreement is weak, {r}, so the maps say little about the score."
    elif low < _FAIR_AGREEMENT:
        agreement = f"On held-out faces their agreement is uncertain, {r}, so read the maps with caution."
    else:
        agreement = f"On held-out faces the two agree at {r}."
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
