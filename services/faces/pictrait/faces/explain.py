"""The paper's maps of a face: the patterns that a model's small network looks for. See `occlusion` for its scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.finding.geometry import Pixels
from pictrait.faces.model import FaceModel
from pictrait.faces.network import pictures, stored
from pictrait.faces.network.deconvolution import Deconvolver, Maps

Kind = Literal["all", "positive", "negative"]


@dataclass(frozen=True)
class Explanation:
    """One face's maps for one attribute, each (side, side, 3) like `face`, the crop as the network saw it.

    They explain the small network, not the scorer. `agreement` is the correlation of the two on held-out faces.
    """

    attribute: str
    agreement: float
    maps: Maps
    face: pictures.Map

    def color_map(self, kind: Kind) -> Pixels:
        return pictures.in_color(getattr(self.maps, kind))

    def heat(self, kind: Kind) -> NDArray[np.float32]:
        """(side, side): up to 1 where the face shows the positive features, and down to -1 for the negative ones."""
        if kind == "all":
            return pictures.relative(self._presences[0] - self._presences[1])
        up, down = pictures.relative(self._presences)  # On one scale, so that the two can be compared.
        return np.asarray(up if kind == "positive" else -down)

    @cached_property
    def _presences(self) -> NDArray[np.float32]:
        return np.stack([pictures.presence(raw, self.face) for raw in (self.maps.positive, self.maps.negative)]).clip(0)


class Explainer:
    """Make one for each model, and share it between threads."""

    def __init__(self, model: FaceModel) -> None:
        self._model = model
        self._deconvolver = Deconvolver(stored.to_layers(model.network))

    def explain(self, crop: Pixels, attributes: list[str] | None = None) -> list[Explanation]:
        """For the named attributes, or for all of the model's."""
        positions = [self._model.position(name) for name in attributes or self._model.names]
        face = stored.to_input(crop)
        maps = self._deconvolver.maps(face, positions)
        described = [self._model.attributes[position] for position in positions]
        return [
            Explanation(attribute.name, attribute.agreement, Maps(positive, negative), face)
            for attribute, positive, negative in zip(described, maps.positive, maps.negative, strict=True)
        ]
