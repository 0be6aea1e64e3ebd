"""What each region of a face adds to its scores, as messages."""

import asyncio
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.faces import occlusion
from pictrait.faces.finding.geometry import Pixels
from pictrait.faces.metrics import Floats
from pictrait.faces.model import FaceModel
from pictrait.faces.predict import Framed, Impression
from pictrait.faces.regions import REGIONS, Masks, face_in_crop, region_masks
from pictrait.faces.serving.backbone import SharedBackbone
from pictrait.faces.settings import configured_detector

METHOD = (
    "A region's points are how far the score falls when that region is blurred. Regions interact, so their points do "
    "not add up to the score. They describe the model, and have not been checked against raters."
)


@dataclass(frozen=True)
class RegionEffects:
    """points: (n_attributes, n_regions)."""

    model: FaceModel
    masks: Masks
    points: Floats

    def to_message(self, position: int) -> pb.Regions:
        return pb.Regions(
            attribute=self.model.names[position],
            points=[
                pb.RegionPoints(region=region, points=points)
                for region, points in zip(REGIONS, self.points[position].tolist(), strict=True)
            ],
            full_color=self._full_color(position),
        )

    def heat(self, position: int) -> NDArray[np.float32]:
        return occlusion.heat(self.points[position], self.masks, self._full_color(position))

    def _full_color(self, position: int) -> float:
        """Never under half the score's interval, so that effects too small to matter stay faint."""
        return float(max(np.abs(self.points[position]).max(), self.model.head.margin[position]))


async def measure_regions(model: FaceModel, impression: Impression, backbone: SharedBackbone) -> RegionEffects:
    masks, crops = await asyncio.to_thread(_occlude, model, impression.framed)
    without = await asyncio.to_thread(model.head.predict, await backbone.run(crops))
    scores = np.array([impression.perceived[name].score for name in model.names])
    return RegionEffects(model, masks, (scores - without.score).T)


def _occlude(model: FaceModel, framed: Framed) -> tuple[Masks, Pixels]:
    face = face_in_crop(framed.crop, model.framing, configured_detector() if framed.vouched else None)
    masks = region_masks(face)
    return masks, occlusion.occluded(framed.crop, face, masks)
