"""A photo's bytes to the impressions of its faces. Nothing here writes a file or a line of the log."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.faces.model import NOTICE, FaceModel
from pictrait.faces.predict import Framed, Impression, judge
from pictrait.faces.serving.allowances import Allowance
from pictrait.faces.serving.backbone import SharedBackbone
from pictrait.faces.serving.photo import Photo, search
from pictrait.faces.serving.wording import scale_ends, summary
from pictrait.faces.storage.models import ModelStore, Version
from pictrait.imaging.decode import LARGE_AT_ONCE, LARGE_PIXELS

Request = pb.PredictPhotoRequest | pb.PredictPhotosRequest | pb.ExplainPhotoRequest
Outcome = TypeVar("Outcome")

_CAUTIONS = {
    "too_small": "This face is too small in the photo for its scores to be trusted.",
    "covered": "Part of this face seems to be covered, so its scores can be off by far more than their intervals.",
    "cut_out": "This face seems to be cut out. Unless the model was trained on such pictures, its scores can be off by "
    "far more than their intervals.",
}


@dataclass(frozen=True)
class Seen:
    version: Version
    photo: Photo
    impressions: list[Impression]
    truncated: bool

    def to_message(self) -> pb.Prediction:
        model = self.version.model
        # Where the scale is not known, a face can pass what the training faces span.
        intervals = [
            np.transpose([(one.low, one.high) for one in face.perceived.values()]) for face in self.impressions
        ]
        ends = np.concatenate([model.head.range_to_show(), *intervals])
        scales = zip(model.names, ends.min(axis=0).tolist(), ends.max(axis=0).tolist(), strict=True)
        return pb.Prediction(
            faces=map(self._face, self.impressions),
            truncated=self.truncated,
            width=self.photo.width,
            height=self.photo.height,
            model=self.version.name,
            version=self.version.number,
            scales=[self._scale(*scale) for scale in scales],
            notice=NOTICE,
            terms=model.terms,
            detector=self.photo.detector,
        )

    def _scale(self, name: str, lowest: float, highest: float) -> pb.Scale:
        low_end, high_end = scale_ends(self.version, name)
        return pb.Scale(attribute=name, lowest=lowest, highest=highest, lowest_label=low_end, highest_label=high_end)

    def _face(self, impression: Impression) -> pb.Face:
        face = impression.framed.face.scaled(self.photo.scale)
        message = pb.Face(
            box=face.box(self.photo.width, self.photo.height),
            perceived={
                each.name: pb.Perceived(**vars(impression.perceived[each.name]), unlearned=each.unlearned)
                for each in self.version.model.attributes
            },
            summary=summary(self.version, impression),
            too_small=face.too_small,
            covered=impression.covered,
            cut_out=impression.cut_out,
            tilt=math.remainder(face.tilt, 360),
        )
        message.cautions.extend(caution for flag, caution in _CAUTIONS.items() if getattr(message, flag))
        return message


class Predictor:
    """Works on as many photos at once as their allowance has turns; further ones wait."""

    def __init__(self, models: ModelStore, backbone: SharedBackbone, cores: int) -> None:
        self._models = models
        self._backbone = backbone
        self._threads = ThreadPoolExecutor(cores, "photos")
        self._large_threads = ThreadPoolExecutor(min(cores, LARGE_AT_ONCE), "large photos")

    async def see(self, request: Request, name: str, allowance: Allowance) -> Seen:
        """Raises `InvalidInputError`, with `name` in its message, for a photo that cannot be read."""
        async with allowance.turns:
            version = await asyncio.to_thread(self._models.load, request.model, request.version)
            self._backbone.load()  # If this is its first use, it loads during the search.
            photo, candidates, truncated = await asyncio.wrap_future(
                self._threads.submit(
                    search, request.image, name, allowance, version.model.framing, cropped=request.cropped
                )
            )
            impressions = await self._judge(version.model, candidates)
            # Only now, since most small candidates are no faces, and decoding again is slow.
            if blurred := [each.framed for each in impressions if photo.was_blurred(each.framed)]:
                impressions = [each for each in impressions if not photo.was_blurred(each.framed)]
                sharp = await self.decoding_again(photo, partial(photo.sharpened, blurred))
                impressions += await self._judge(version.model, sharp)
        return Seen(version, photo, impressions, truncated)

    async def decoding_again(self, photo: Photo, work: Callable[[], Outcome]) -> Outcome:
        """For work that may hold the whole photo, as an overlay does, for longer than `decode` bounds large ones."""
        threads = self._large_threads if photo.width * photo.height > LARGE_PIXELS else self._threads
        return await asyncio.wrap_future(threads.submit(work))

    async def _judge(self, model: FaceModel, candidates: list[Framed]) -> list[Impression]:
        if not candidates:
            return []
        model.require_backbone(await self._backbone.weights())
        outputs = await self._backbone.run(candidate.crop for candidate in candidates)
        return await asyncio.to_thread(judge, model, candidates, outputs)
