import numpy as np
import pytest
from scipy.stats import rankdata

from pictrait.trainer.methods.vgbdt.binning import bin_features


def binned(features):
    bins = np.empty(features.shape, np.uint8)
    bin_features(features.astype(np.float32), bins)
    return bins


@pytest.mark.parametrize("distinct", [1, 2, 3, 128, 129, 256])
def test_few_distinct_values_get_their_rank(distinct):
    values = np.random.default_rng(0).permuted(np.tile(np.arange(-5, distinct - 5), (4, 3)).T, axis=0)
    np.testing.assert_array_equal(binned(values), rankdata(values, "dense", axis=0) - 1)


def test_many_values_fill_the_bins_evenly_and_in_order():
    values = np.random.default_rng(0).permutation(2560)[:, None] ** 2
    np.testing.assert_array_equal(binned(values)[values[:, 0].argsort(), 0], np.repeat(np.arange(256), 10))
