"""Getting a detector: YuNet from a folder or the hub, or else the cascade."""

import time
from contextlib import suppress
from pathlib import Path

from pictrait.faces.finding.cascade import Cascade
from pictrait.faces.finding.detection import Detector
from pictrait.faces.finding.yunet import YuNet
from pictrait.faces.finding.yunet_network import NotYuNetError
from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.logs import log

HUB_NAME = "opencv/face_detection_yunet"
FILE_NAME = "face_detection_yunet_2023mar.onnx"
HUB_PATIENCE_SECONDS = 3
# A failed download leaves this file in the cache, and the hub is not asked again until the file is this old.
FAILURE_FILE, RETRY_SECONDS = "detector-download-failed", 24 * 3600


def load_detector(folder: Path | None, cache: Path) -> Detector:
    """A folder that the user names must hold YuNet. The cascade stands in only for the hub."""
    if folder is None:
        return _from_hub(cache / FAILURE_FILE)
    try:
        return YuNet(folder / FILE_NAME)
    except NotYuNetError:
        raise InvalidInputError(
            f"PICTRAIT_DETECTOR: {folder / FILE_NAME} is missing or damaged. "
            f"Copy it from {HUB_NAME} on the Hugging Face hub, or unset the variable."
        ) from None


def _from_hub(failure: Path) -> Detector:
    from pictrait.runtime.inference import hub  # Its client is slow to import.

    if file := hub.cached_file(HUB_NAME, FILE_NAME):
        with suppress(NotYuNetError):
            return YuNet(file)
    if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS:
        return Cascade()
    try:
        return YuNet(hub.download_small_file(HUB_NAME, FILE_NAME, HUB_PATIENCE_SECONDS))
    except (UnavailableError, NotYuNetError) as error:
        log.info("YuNet could not be downloaded, so the cascade finds faces", cause=str(error))
        with suppress(OSError):  # The cache may be read-only.
            failure.parent.mkdir(parents=True, exist_ok=True)
            failure.touch()
        return Cascade()
