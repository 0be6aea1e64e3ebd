"""A study's picture, small enough for a gallery."""

import io

from PIL import Image

from pictrait.api.files.v1.files_pb2 import File
from pictrait.imaging.decode import decode
from pictrait.trainer.studies.workbench import Workbench

_SIDE = 320


def thumbnail(bench: Workbench, study: str, picture: str) -> bytes:
    found = bench.pictures.get(study, picture)
    data, limits = bench.image(File(name=found.name, sha256=found.id)), bench.settings
    decoded = decode(
        data, found.name, short_side=_SIDE, max_bytes=limits.max_image_bytes, max_pixels=limits.max_image_pixels
    )
    image, webp = Image.fromarray(decoded.pixels), io.BytesIO()
    image.thumbnail((_SIDE, _SIDE))
    image.save(webp, "WEBP", method=0)
    return webp.getvalue()
