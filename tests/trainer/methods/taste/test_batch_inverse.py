import numpy as np
import pytest

from pictrait.trainer.methods.taste.batch_inverse import invert_each


@pytest.mark.parametrize(("n", "k"), [(1, 1), (16, 3), (37, 20)])
def test_inverses_are_those_of_lapack(n, k):
    loadings = np.random.default_rng(0).normal(size=(n, k, 30)) * np.geomspace(30, 0.01, k)[:, None]
    matrices = loadings @ loadings.transpose(0, 2, 1) + np.eye(k)
    expected = np.linalg.inv(matrices)
    invert_each(matrices)
    np.testing.assert_allclose(matrices, expected, atol=1e-12)
