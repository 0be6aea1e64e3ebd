"""The faces service's own settings."""

from pydantic import PositiveFloat, PositiveInt

from pictrait.faces.scorer.backbone import DEFAULT_SOURCE, backbone_spec
from pictrait.runtime.inference.network import ModelSpec
from pictrait.runtime.photo_intake import IntakeSettings


class FacesSettings(IntakeSettings):
    backbone: str = DEFAULT_SOURCE
    preload_backbone: bool = False
    max_faces: PositiveInt = 50
    visitor_max_faces: PositiveInt = 12
    visitor_image_bytes: PositiveInt = 20_000_000
    visitor_image_pixels: PositiveInt = 65_000_000
    visitor_photos_per_minute: PositiveFloat = 30


def configured_spec() -> ModelSpec:
    return backbone_spec(FacesSettings.load().backbone)
