"""A study's picture, reduced for a gallery."""

import io

from PIL import Image

from pictrait.api.files.v1.files_pb2 import File
from pictrait.imaging.decode import decode
from pictrait.trainer.studies.workbench import Workbench

_SIDE = 320
_LARGE_SIDE = 1280


def thumbnail(bench: Workbench, study: str, picture: str, large: bool) -> bytes:
    side = _LARGE_SIDE if large else _SIDE
    found = bench.pictures.get(study, picture)
    data, limits = bench.image(File(name=found.name, sha256=found.id)), bench.settings
    decoded = decode(
        data, found.name, short_side=side, max_bytes=limits.max_image_bytes, max_pixels=limits.max_image_pixels
    )
    image, webp = Image.fromarray(decoded.pixels), io.BytesIO()
    image.thumbnail((side, side))
    image.save(webp, "WEBP", method=0)
    return webp.getvalue()
