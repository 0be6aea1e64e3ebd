import numpy as np
import pytest

from pictrait.trainer.experiments.paper.fold import Fold, single_concepts
from pictrait.trainer.experiments.paper.trees import FoldTrees
from pictrait.trainer.methods.vgbdt.estimator import ViewBoostingRegressor
from tests.trainer.experiments.oracle import plain_single_concepts

TRAINING = np.arange(200) < 170


def made_up(pictures):
    rng = np.random.default_rng(pictures)
    features = (rng.normal(size=(pictures, 12)) * rng.uniform(0.1, 50, 12)).astype(np.float32)
    features[:, 3] = 0.1
    picks = np.where(rng.random((3, 200)) < 0.9, rng.integers(pictures, size=(3, 200)), -1)
    traits = 20 + 3 * (features[picks, 0].T / features[:, 0].std() + rng.normal(size=(200, 3)))
    traits[rng.random(200) < 0.1, 1] = np.nan
    return features, traits, picks


def predict(features, traits, picks):
    trees = FoldTrees(features, picks, TRAINING)
    return single_concepts(features, traits, Fold(picks, TRAINING, 0), trees)[0]


@pytest.mark.parametrize("pictures", [15, 400])
def test_svr_lasso_and_cart_agree_with_a_plain_loop_over_concepts_and_traits(pictures):
    features, traits, picks = made_up(pictures)
    ours, theirs = predict(features, traits, picks), plain_single_concepts(features, traits, picks, TRAINING)
    assert (theirs.std(axis=(1, 2, 3)) > 1).all()
    np.testing.assert_allclose(ours[:2], theirs[:2], atol=0.03)
    # Two features can part the training pictures alike, and then either may be chosen.
    assert np.isclose(ours[2], theirs[2]).mean() > 0.97


def test_vgbdt_agrees_with_the_estimator_after_each_round():
    features, traits, picks = made_up(400)
    table = np.where(picks.T[..., None] >= 0, features[picks.T], np.nan).reshape(200, -1)
    ours = FoldTrees(features, picks, TRAINING).vgbdt(traits[:, 0], np.arange(3), trees=4, leaves=3)
    for rounds, predicted in enumerate(ours, start=1):
        model = ViewBoostingRegressor(3, rounds, 3).fit(table[TRAINING], traits[TRAINING, 0])
        np.testing.assert_allclose(predicted + model.intercept_, model.predict(table[~TRAINING]))


def test_held_out_people_change_no_model():
    features, traits, picks = made_up(400)
    before = predict(features, traits, picks)
    traits[~TRAINING], picks[:, 185:] = -50, 7
    np.testing.assert_allclose(predict(features, traits, picks)[..., :15], before[..., :15], atol=1e-6)
