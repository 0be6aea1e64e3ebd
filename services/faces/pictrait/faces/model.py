"""A trained face model, and its file: safetensors, one of whose arrays is a description in JSON."""

import json
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from pictrait.faces.finding.geometry import Framing
from pictrait.faces.metrics import correlation_interval
from pictrait.faces.scorer.head import Head
from pictrait.runtime.errors import InvalidInputError, NotFoundError, PreconditionError

FORMAT = 2
STARTER_FILE = Path(__file__).with_name("starter") / "starter.safetensors"
NOTICE = (
    "These scores predict raters' snap judgments of a photo, stereotypes included. They say nothing about the person."
)


@dataclass(frozen=True)
class Attribute:
    """Figures are for held-out faces. `agreement` is the correlation of the small network with the scorer."""

    name: str
    faces: int
    r: float
    r_squared: float
    rmse: float
    baseline_rmse: float
    agreement: float
    faces_per_person: float = 1

    @property
    def r_interval(self) -> tuple[float, float]:
        return correlation_interval(self.r, self.faces / self.faces_per_person)

    @property
    def unlearned(self) -> bool:
        """The scores did not beat the mean rating, or by no more than chance might."""
        return self.rmse >= self.baseline_rmse or self.r_interval[0] <= 0


@dataclass(frozen=True, eq=False)
class FaceModel:
    """backbone: the digest of the weights that gave the head its features. terms: the data's credit and license."""

    attributes: list[Attribute]
    backbone: str
    framing: Framing
    agreement_faces: int
    terms: str
    head: Head
    network: dict[str, NDArray[np.float16]]

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def position(self, name: str) -> int:
        for position, known in enumerate(self.names):
            if known.casefold() == name.casefold():
                return position
        raise NotFoundError(f'The model has no attribute "{name}". Choose one of: {", ".join(self.names)}.')

    def agreement_interval(self, attribute: Attribute) -> tuple[float, float]:
        return correlation_interval(attribute.agreement, self.agreement_faces / attribute.faces_per_person)

    def require_backbone(self, weights: str) -> None:
        if weights != self.backbone:
            raise PreconditionError(
                f"The face model was trained on the backbone {self.backbone}, but {weights} is loaded."
                " Load that backbone, or train the model again."
            )

    def to_bytes(self) -> bytes:
        description = {
            "format": FORMAT,
            "attributes": [asdict(attribute) for attribute in self.attributes],
            **{name: getattr(self, name) for name in ("backbone", "framing", "agreement_faces", "terms")},
        }
        arrays = {f"head/{part.name}": getattr(self.head, part.name) for part in fields(Head)}
        arrays |= {f"network/{name}": array for name, array in self.network.items()}
        arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
        return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "FaceModel":
        try:
            arrays = safetensors.numpy.load(data)
            description = json.loads(arrays["description"].tobytes())
            if (found := description.pop("format")) not in range(1, FORMAT + 1):
                raise PreconditionError(
                    f"{name}: the model has format {found}, and this Pictrait reads up to format {FORMAT}."
                    " Use the version that made it, or train it again."
                )
            if found == 1:  # It had no prior.
                arrays["head/offset"] = np.zeros_like(arrays["head/intercept"])
                shape = arrays["head/center"].shape[-1], len(arrays["head/intercept"])
                arrays["head/text"] = np.zeros(shape, np.float32)
            return cls(
                attributes=[Attribute(**attribute) for attribute in description.pop("attributes")],
                framing=tuple(description.pop("framing")),
                head=Head(**{part.name: arrays[f"head/{part.name}"] for part in fields(Head)}),
                network={key.removeprefix("network/"): arrays[key] for key in arrays if key.startswith("network/")},
                **description,
            )
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InvalidInputError(f"{name}: the file is damaged or is no face model. Train it again.") from error


@cache
def starter_model() -> FaceModel:
    return FaceModel.from_bytes(STARTER_FILE.read_bytes(), "the starter model")
