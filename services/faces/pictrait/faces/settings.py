"""The faces service's own settings."""

import threading
from functools import cache

from pydantic import PositiveFloat, PositiveInt

from pictrait.faces.finding.detection import Detector
from pictrait.faces.finding.loading import load_detector
from pictrait.faces.scorer.backbone import DEFAULT_GPU_PRECISION, DEFAULT_SOURCE, backbone_spec
from pictrait.runtime.inference.network import ModelSpec, Precision
from pictrait.runtime.photo_intake import IntakeSettings
from pictrait.runtime.settings import Folder, Settings

_loading = threading.Lock()


class FacesSettings(IntakeSettings):
    backbone: str = DEFAULT_SOURCE
    backbone_gpu_precision: Precision = DEFAULT_GPU_PRECISION
    detector: Folder | None = None
    preload_backbone: bool = False
    max_faces: PositiveInt = 50
    visitor_max_faces: PositiveInt = 12
    visitor_image_bytes: PositiveInt = 20_000_000
    visitor_image_pixels: PositiveInt = 65_000_000
    visitor_photos_per_minute: PositiveFloat = 30


def configured_spec() -> ModelSpec:
    settings = FacesSettings.load()
    return backbone_spec(settings.backbone, settings.backbone_gpu_precision)


def configured_detector() -> Detector:
    """The first call may download it. A process then keeps it, so that a photo always gets the same scores."""
    with _loading:
        return _load_detector_once()


@cache
def _load_detector_once() -> Detector:
    return load_detector(FacesSettings.load().detector, Settings.load().cache)
