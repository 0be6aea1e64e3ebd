"""The faces service's own settings."""

import threading
from functools import cache

from pydantic import Field, PositiveFloat, PositiveInt

from pictrait.faces.finding.detection import Detector
from pictrait.faces.finding.loading import load_detector
from pictrait.faces.scorer.backbone import DEFAULT_GPU_PRECISION, DEFAULT_SOURCE, backbone_spec
from pictrait.runtime.inference.network import ModelSpec, Precision
from pictrait.runtime.photo_intake import IntakeSettings
from pictrait.runtime.settings import Folder, Settings

_loading = threading.Lock()


class FacesSettings(IntakeSettings):
    backbone: str = Field(
        default=DEFAULT_SOURCE,
        description="The face backbone's name on the Hugging Face hub, or a folder with `config.json` and "
        "`model.safetensors`.",
    )
    backbone_gpu_precision: Precision = Field(
        default=DEFAULT_GPU_PRECISION,
        description="The backbone's precision on a GPU, in process and in Triton. Its scores in `fp16` have not been "
        "checked, so first run `tests/faces/test_gpu.py` on your GPU.",
    )
    detector: Folder | None = Field(
        default=None,
        description="A folder that holds `face_detection_yunet_2023mar.onnx`. By default that file is fetched from "
        "the hub. Set this for replicas that must all find faces alike.",
    )
    preload_backbone: bool = Field(
        default=False,
        description="Makes the service load the backbone before it reports that it is healthy. With PostgreSQL or "
        "Triton it always does.",
    )
    max_faces: PositiveInt = Field(
        default=50, description="How many faces are scored in one photo. The largest are chosen."
    )
    visitor_max_faces: PositiveInt = Field(
        default=12, description="How many faces are scored in a photo that is sent with a visitor's token."
    )
    visitor_image_bytes: PositiveInt = Field(
        default=20_000_000, description="The largest photo that a visitor's token may send."
    )
    visitor_image_pixels: PositiveInt = Field(
        default=65_000_000, description="The most pixels in a photo that a visitor's token may send."
    )
    visitor_photos_per_minute: PositiveFloat = Field(
        default=30, description="The rate at which one visitor's token may send photos."
    )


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
