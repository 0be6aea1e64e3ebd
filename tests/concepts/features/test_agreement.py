"""The fast features against the plain oracle, on photos that no setting was tuned on."""

import numpy as np
import pytest
from scipy import stats
from skimage import color, data

from pictrait.concepts.features.extract import aesthetic_features
from tests.concepts.features.agreement import EXACT, columns, features_of, held_out_photos
from tests.concepts.features.oracle import face_count, oracle_features


def sample_photos():
    """Scikit-image's photos and their quarters, in color and in gray."""
    photos = [data.astronaut(), data.chelsea(), data.coffee(), data.rocket(), color.gray2rgb(data.camera())]
    quarters = [part for photo in photos for half in np.array_split(photo, 2) for part in np.array_split(half, 2, 1)]
    return photos + quarters


@pytest.fixture(scope="module", params=["samples", "flickr"])
def ours_and_oracle(request):
    if request.param == "samples":
        photos = sample_photos()
    else:
        photos = held_out_photos(request.getfixturevalue("test_data"), "flickr", 40)
    return features_of(aesthetic_features, photos), features_of(oracle_features, photos)


def test_exact_features_differ_only_by_rounding(ours_and_oracle):
    ours, oracle = ours_and_oracle
    assert len(EXACT) == 52
    np.testing.assert_allclose(ours[:, EXACT], oracle[:, EXACT], rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("prefix", "rtol", "atol"),
    [("tamura_directionality", 0, 5e-4), ("tamura_coarseness", 0.03, 0), ("entropy", 0, 0.05), ("gist", 0.05, 3e-4)],
)
def test_estimates_stay_close_on_every_photo(ours_and_oracle, prefix, rtol, atol):
    ours, oracle = (features[:, columns(prefix)] for features in ours_and_oracle)
    np.testing.assert_allclose(ours, oracle, rtol=rtol, atol=atol)


@pytest.mark.parametrize(
    ("prefix", "floor"),
    [("tamura_coarseness", 0.99), ("entropy", 0.99), ("gist", 0.99), ("region_count", 0.8), ("region_size", 0.9)],
)
def test_estimates_rank_photos_as_the_oracle_does(ours_and_oracle, prefix, floor):
    ours, oracle = ours_and_oracle
    assert min(stats.spearmanr(ours[:, i], oracle[:, i]).statistic for i in columns(prefix)) >= floor


def face_counts(photos):
    """Ours and the oracle's."""
    ours = features_of(aesthetic_features, photos)[:, columns("face_count")]
    return ours.ravel(), np.array([face_count(photo) for photo in photos])


def test_few_faces_are_found_where_the_oracle_finds_none(ours_and_oracle):
    ours, oracle = (features[:, columns("face_count")] for features in ours_and_oracle)
    assert np.mean(ours[oracle == 0] == 0) >= 0.9


def test_face_counts_equal_the_oracles_on_grids_of_one_portrait():
    portrait = data.astronaut()[:256, 100:356]
    grids = [np.tile(portrait, (rows, across, 1)) for rows, across in [(1, 1), (1, 2), (3, 1), (2, 2)]]
    ours, oracle = face_counts(grids)
    assert ours.tolist() == oracle.tolist() == [1, 2, 3, 4]


def test_face_counts_mostly_equal_the_oracles_on_held_out_portraits(test_data):
    ours, oracle = face_counts(held_out_photos(test_data, "omi", 30))
    assert np.mean(oracle > 0) >= 0.9
    assert np.mean(ours == oracle) >= 0.9


def test_colors_on_the_edge_of_a_level_fall_on_the_oracles_side():
    noise = [np.random.default_rng(top).integers(0, top, (256, 256, 3), np.uint8) for top in (4, 33, 256)]
    ours, oracle = features_of(aesthetic_features, noise), features_of(oracle_features, noise)
    np.testing.assert_allclose(ours[:, EXACT], oracle[:, EXACT], rtol=1e-5, atol=1e-6)
