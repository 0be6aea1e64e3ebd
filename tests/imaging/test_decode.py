import contextlib
import struct
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from PIL.ExifTags import Base as Tag

from pictrait.imaging import decode as decoding
from pictrait.imaging.decode import decode
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from tests.imaging.photos import difference, exif, saved, scene

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP"]


def png_that_claims(width, height):
    """A header with no pixels behind it."""
    data = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:45]


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_exactly_once(file_format, orientation):
    stored = scene()
    data = saved(stored, file_format, exif=exif({Tag.Orientation: orientation}))
    stored.getexif()[Tag.Orientation] = orientation
    upright = ImageOps.exif_transpose(stored)
    picture = decode(data, "a")
    assert (picture.width, picture.height) == upright.size
    assert difference(picture.pixels, upright) < 4


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("size", "shape"), [((1, 1), (1, 1)), ((9000, 1), (1, 9000)), ((3, 9000), (9000, 3)), ((1024, 512), (64, 128))]
)
def test_reduction_stops_at_the_short_side_and_never_enlarges(file_format, size, shape):
    picture = decode(saved(scene(*size), file_format), "a", short_side=64)
    assert picture.pixels.shape == (*shape, 3)
    assert (picture.width, picture.height) == size


def test_color_hidden_by_transparency_does_not_bleed_into_a_reduction():
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[:, ::2] = 255, 255, 255, 255
    pixels[:, 1::2] = 255, 0, 0, 0
    assert decode(saved(Image.fromarray(pixels)), "a", short_side=8).pixels.min() >= 254


@pytest.mark.parametrize("profile", [b"junk", ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()])
def test_an_unusable_profile_is_passed_over(profile):
    assert difference(decode(saved(scene(), icc_profile=profile), "a").pixels, scene()) == 0


def test_damaged_exif_does_not_cost_the_photo():
    assert difference(decode(saved(scene(), exif=b"Exif\0\0junk"), "a").pixels, scene()) == 0


@pytest.mark.parametrize(
    ("tags", "credit"),
    [
        ({}, ""),
        ({Tag.Artist: "   "}, ""),
        ({Tag.Artist: "Zoë 李".encode()}, "Zoë 李"),
        ({Tag.Artist: "Zoë".encode("latin-1"), Tag.Copyright: "CC0"}, "Zoë, CC0"),
        ({Tag.Artist: "Ann", Tag.Copyright: "(c) Ann 2020"}, "(c) Ann 2020"),
    ],
)
def test_credit_comes_from_exif(tags, credit):
    picture = decode(saved(scene(), "JPEG", exif=exif(tags)), "a")
    assert (picture.credit, picture.restyle) == (credit, None)


def test_a_credit_too_long_for_exif_shows_where_it_was_cut():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("Author", "😀" * 20_000)
    assert decode(saved(scene(), pnginfo=text), "a").credit == "😀" * 15_999 + "…"


def test_credit_comes_from_png_text():
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Zoë")
    text.add_text("Copyright", "CC BY 4.0")
    assert decode(saved(scene(), pnginfo=text), "a").credit == "Zoë, CC BY 4.0"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b"<html>", "not a photo"), (saved(scene(), "EPS"), "not a photo")],
    ids=["empty", "html", "eps"],
)
def test_what_is_no_photo_is_refused_by_name(data, cause):
    with pytest.raises(InvalidInputError, match=rf"^trip/a\.jpg: .*{cause}"):
        decode(data, "trip/a.jpg")


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("short_side", [None, 16])
def test_a_file_cut_short_is_refused(file_format, short_side):
    data = saved(scene(), file_format)
    with pytest.raises(InvalidInputError, match=r"^a: .*damaged"):
        decode(data[: len(data) * 3 // 4], "a", short_side=short_side)


def test_a_phone_heic_that_lacks_tiles_is_refused(test_data):
    data = (test_data / "image-files/arrow.heic").read_bytes()
    with pytest.raises(InvalidInputError, match="cut short"):
        decode(data[: len(data) * 9 // 10], "a")


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(FORMATS), st.dictionaries(st.integers(0, 300), st.integers(0, 255), min_size=1))
def test_any_damage_gives_pixels_or_a_users_error(file_format, changes):
    data = bytearray(saved(scene(), file_format))
    for place, value in changes.items():
        data[place] = value
    with contextlib.suppress(InvalidInputError):
        assert decode(bytes(data), "a", max_pixels=1_000_000).pixels.shape[2] == 3


def test_limits_hold_to_the_byte_and_the_pixel():
    data = saved(scene(10, 10))
    assert decode(data, "a", max_bytes=len(data), max_pixels=100).width == 10
    with pytest.raises(TooLargeError, match=r"^a: .* MB"):
        decode(data, "a", max_bytes=len(data) - 1)
    with pytest.raises(TooLargeError, match=r"^a: .* megapixels"):
        decode(data, "a", max_pixels=99)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [15_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(TooLargeError, match="200 megapixels"):
        decode(png_that_claims(side, side), "a")


def test_pillows_own_limit_does_not_refuse_below_ours(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert decode(saved(scene()), "a").width == 120


def test_only_a_picture_that_is_loaded_large_waits_for_a_turn(monkeypatch):
    turns, photo = threading.Semaphore(0), Image.new("RGB", (400, 400))
    monkeypatch.setattr(decoding, "LARGE_PIXELS", 100_000)
    monkeypatch.setattr(decoding, "_large_turns", turns)
    with ThreadPoolExecutor(2) as threads:
        png, jpeg = (threads.submit(decode, saved(photo, kind), "p", short_side=100) for kind in ("PNG", "JPEG"))
        try:
            assert jpeg.result(timeout=60).width == 400
            with pytest.raises(TimeoutError):
                png.result(timeout=0.2)
        finally:
            turns.release()
        assert png.result().pixels.shape == (100, 100, 3)
