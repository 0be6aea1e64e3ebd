"""A photo's bytes to upright sRGB pixels."""

import io
import struct
import threading
import warnings
from contextlib import closing, nullcontext
from dataclasses import dataclass

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import AvifImagePlugin, Image, TiffImagePlugin, UnidentifiedImageError, WebPImagePlugin  # noqa: F401
from PIL.ExifTags import Base as Tag

from pictrait.imaging.color import to_eight_bits, to_srgb
from pictrait.imaging.metadata import Restyle, read_credit, read_exif, read_mark
from pictrait.imaging.nclx import nclx_primaries, with_srgb_primaries
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.runtime.limits import MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS

__all__ = ["LARGE_AT_ONCE", "LARGE_PIXELS", "Picture", "Restyle", "decode"]

# Pillow opens dozens more, some by running other programs. Importing these plugins spares it loading the rest.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
_TURNS: dict[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Decoding takes about ten bytes a pixel, so more threads must not mean more large pictures at once.
LARGE_PIXELS, LARGE_AT_ONCE = 25_000_000, 2
_large_turns = threading.Semaphore(LARGE_AT_ONCE)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # such a picture is refused here


@dataclass(frozen=True)
class Picture:
    """pixels: (h, w, 3), upright sRGB, perhaps reduced. width and height: the upright size at full resolution."""

    pixels: NDArray[np.uint8]
    width: int
    height: int
    credit: str = ""
    restyle: Restyle | None = None


def decode(
    data: bytes,
    name: str,
    *,
    short_side: int | None = None,
    max_bytes: int = MAX_IMAGE_BYTES,
    max_pixels: int = MAX_IMAGE_PIXELS,
) -> Picture:
    """Decode the first frame of a photo. Errors call it `name`.

    With `short_side`, the pixels are reduced by a whole factor that leaves their shorter side at least that long.
    """
    if not data:
        raise InvalidInputError(f"{name}: the file is empty. Copy or export the photo again.")
    if len(data) > max_bytes:
        raise TooLargeError(
            f"{name}: the file is larger than the limit of {max_bytes / 1e6:g} MB. Save a smaller copy."
        )
    # Pillow's own limit stays on, since some formats allocate as they open, but never below ours.
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS or 0, max_pixels)
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > max_pixels:
            raise Image.DecompressionBombError
        if image.format == "HEIF" and _ends_within_pixels(data):
            raise EOFError
        primaries = nclx_primaries(image, data, name)
        width, height = image.size
        # Inks do not average as light does, so CMYK is converted at full size.
        if short_side and image.format in ("JPEG", "MPO") and image.mode != "CMYK":
            image.draft(None, (short_side, short_side))
        with _large_turns if image.width * image.height > LARGE_PIXELS else nullcontext(), closing(image):
            return _picture(image, width, height, short_side, primaries)
    except Image.DecompressionBombError:
        raise TooLargeError(
            f"{name}: the picture has more than the limit of {max_pixels / 1e6:g} megapixels. Save a smaller copy."
        ) from None
    except UnidentifiedImageError:
        raise InvalidInputError(
            f"{name}: the file is damaged or is not a photo. Save it as JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP."
        ) from None
    except (MemoryError, InvalidInputError):
        raise
    except Exception as error:  # on bad bytes, the decoders raise almost any type
        raise InvalidInputError(f"{name}: the file is damaged or cut short. Copy or export the photo again.") from error


def _ends_within_pixels(heif: bytes) -> bool:
    """libheif fills in the missing tiles of a file that was cut short, and says nothing."""
    end = 0
    while end + 8 <= len(heif):
        size, kind = struct.unpack_from(">I4s", heif, end)
        if size == 1:
            size = int.from_bytes(heif[end + 8 : end + 16])
        if size < 8:  # 0 stands for the rest of the file
            break
        end += size
        if kind == b"mdat" and end > len(heif):
            return True
    return False


def _picture(source: Image.Image, width: int, height: int, short_side: int | None, primaries: int | None) -> Picture:
    source.load()
    # Read only now: the TIFF and HEIF decoders turn the picture themselves, and then clear the tag.
    exif = read_exif(source)

    image, profile = to_eight_bits(source), source.info.get("icc_profile")
    if image.mode == "CMYK":
        image, profile = to_srgb(image, profile), None
    if short_side and (factor := min(image.size) // short_side) > 1:
        image = image.reduce(factor)
    image = to_srgb(image, profile)
    if primaries:
        image = with_srgb_primaries(image, primaries)
    orientation = exif.get(Tag.Orientation)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    if orientation in (5, 6, 7, 8):
        width, height = height, width
    return Picture(np.array(image), width, height, read_credit(source, exif), read_mark(exif))
