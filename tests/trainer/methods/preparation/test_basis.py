import numpy as np

from pictrait.trainer.methods.preparation.basis import picture_basis


def test_weak_components_of_the_features_do_not_depend_on_rounding():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 3)) @ rng.normal(size=(3, 81)) + rng.normal(size=(300, 81)) * np.geomspace(
        1, 0.01, 81
    )
    looks = ((features.argsort(axis=0).argsort(axis=0) + 1) / 300).astype(np.float32)
    embeddings = rng.normal(size=(300, 64)).astype(np.float32)
    # The two layouts add up in different orders.
    one, other = (picture_basis(np.asarray(looks, order=order), embeddings) for order in "CF")
    np.testing.assert_allclose(one, other, atol=1e-3)
