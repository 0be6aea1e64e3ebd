import hashlib
import itertools

import numpy as np
import pytest
from PIL.ExifTags import Base as Tag
from skimage.color import deltaE_cie76, rgb2lab

from pictrait.imaging.decode import decode
from pictrait.imaging.metadata import Restyle
from pictrait.imaging.restyle import restyle
from pictrait.imaging.samples import sample_photos
from pictrait.imaging.styles import MAX_STYLES, Style, Styler, spread_styles
from pictrait.runtime.errors import InvalidInputError
from tests.imaging.photos import difference, exif, saved, scene


@pytest.fixture(scope="module")
def samples():
    return {sample.name: sample for sample in sample_photos()}


def test_the_first_variant_is_the_center_unstyled():
    first = next(restyle(saved(scene(300, 200)), "a", 3, 0))
    assert difference(decode(first, "a").pixels, scene(300, 200).crop((50, 0, 250, 200))) < 2


@pytest.mark.parametrize(("size", "side"), [((1500, 1000), 640), ((90, 200), 90), ((1, 1), 1)])
def test_variants_are_squares_of_one_size(size, side):
    shapes = {decode(data, "a").pixels.shape for data in restyle(saved(scene(*size), "JPEG"), "a", 6, 0)}
    assert shapes == {(side, side, 3)}


@pytest.mark.parametrize("credit", ["Zoë 李, CC0", "Ann", "Ann, " * 900 + "CC BY 4.0"], ids=len)
def test_each_variant_carries_its_mark_and_credit(credit):
    source = saved(scene(), exif=exif({Tag.Artist: credit.encode()}))
    family = hashlib.sha256(source).hexdigest()[:32]
    pictures = [decode(data, "renamed") for data in restyle(source, "a", 3, 0)]
    assert [(p.restyle, p.credit) for p in pictures] == [(Restyle(family, style), credit) for style in range(3)]


def test_a_mark_of_an_unknown_version_is_not_trusted():
    data = next(restyle(saved(scene()), "a", 1, 0))
    assert decode(data.replace(b"restyle v1", b"restyle v9"), "a").restyle is None


def test_a_seed_fixes_the_variants_and_a_larger_count_only_adds():
    source = saved(scene())
    assert list(restyle(source, "a", 6, 1))[:4] == list(restyle(source, "a", 4, 1))
    assert list(restyle(source, "a", 4, 1))[1] != list(restyle(source, "a", 4, -2))[1]


@pytest.mark.parametrize(
    ("data", "count"),
    [(b"", 3), (saved(scene()), 0), (saved(scene()), MAX_STYLES + 1)],
    ids=["empty", "none", "too many"],
)
def test_bad_input_is_refused_before_the_first_variant(data, count):
    with pytest.raises(InvalidInputError, match=r"^a\.jpg: "):
        restyle(data, "a.jpg", count, 0)


def test_no_style_is_repeated():
    assert len(set(spread_styles(MAX_STYLES, 0))) == MAX_STYLES


@pytest.mark.parametrize(
    ("quality", "measure"),
    [
        ("warmth", lambda lab: lab[..., 2].mean()),
        ("saturation", lambda lab: np.hypot(lab[..., 1], lab[..., 2]).mean()),
        ("light", lambda lab: lab[..., 0].mean()),
        ("contrast", lambda lab: lab[..., 0].std()),
        ("blur", lambda lab: -np.abs(np.diff(lab[..., 0])).mean()),
    ],
)
def test_each_quality_moves_what_it_names(samples, quality, measure):
    styler = Styler(decode(samples["pagoda"].data, "a").pixels, 200)
    plain, half, full = (measure(rgb2lab(styler.apply(Style(**{quality: amount})))) for amount in (0, 0.5, 1))
    assert plain < half < full


def test_any_two_variants_of_a_sample_differ_noticeably(samples):
    for sample in samples.values():
        variants = restyle(sample.data, sample.name, 20, 0)
        small = [rgb2lab(decode(data, "a", short_side=48).pixels) for data in variants]
        closest = min(deltaE_cie76(*pair).mean() for pair in itertools.combinations(small, 2))
        assert closest > 2.3, sample.name  # the usual just-noticeable difference


def test_samples_are_whole_squares_that_carry_their_credit(samples):
    assert len(samples) == 12
    for sample in samples.values():
        picture = decode(sample.data, sample.name)
        assert picture.width == picture.height >= 270
        assert picture.credit == sample.credit != ""
        # A crop that ran off its photo would be padded with black.
        assert picture.pixels[-1].any(), sample.name
        assert picture.pixels[:, -1].any(), sample.name
