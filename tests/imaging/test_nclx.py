"""display-p3.heic is one flat color, COLOR, saved with pillow-heif."""

import struct
from pathlib import Path

import pytest
from PIL import Image

from pictrait.imaging.decode import decode
from pictrait.runtime.errors import InvalidInputError
from tests.imaging.photos import saved

# sRGB's red as Display P3 gives it, and as BT.2020 does under sRGB's curve (linear 0.6274, 0.0691, 0.0164; BT.2087).
RED_IN = {12: (234, 51, 35), 9: (208, 74, 34)}
COLOR = (200, 80, 60)


def with_codes(data, primaries, transfer):
    start = data.index(b"colrnclx") + 8
    return data[:start] + struct.pack(">HH", primaries, transfer) + data[start + 4 :]


def flat(file_format, color=COLOR):
    if file_format == "HEIC":
        return Path(__file__).with_name("display-p3.heic").read_bytes()
    return saved(Image.new("RGB", (64, 64), color), "AVIF", quality=100, subsampling="4:4:4")


def color_of(data):
    return decode(data, "photo").pixels[9, 9].tolist()


@pytest.mark.parametrize("primaries", RED_IN)
def test_a_wide_gamut_is_converted_to_srgb(primaries):
    assert color_of(with_codes(flat("AVIF", RED_IN[primaries]), primaries, 13)) == pytest.approx([255, 0, 0], abs=4)


@pytest.mark.parametrize("file_format", ["AVIF", "HEIC"])
def test_the_codes_decide_the_color(file_format):
    assert color_of(with_codes(flat(file_format), 1, 13)) == pytest.approx(COLOR, abs=2)
    # In linear light, R = 1.2249 r - 0.2249 g, G = 1.0421 g - 0.0421 r and B = 1.0983 b - 0.0196 r - 0.0786 g.
    assert color_of(with_codes(flat(file_format), 12, 13)) == pytest.approx([216, 69, 50], abs=2)


@pytest.mark.parametrize("file_format", ["AVIF", "HEIC"])
@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_is_refused(file_format, transfer):
    with pytest.raises(InvalidInputError, match=r"photo: its color is HDR.*Export it as a JPEG"):
        color_of(with_codes(flat(file_format), 9, transfer))
