import numpy as np
from sklearn.tree import DecisionTreeRegressor

from pictrait.trainer.methods.vgbdt.boosting import Booster, TreeShape
from pictrait.trainer.methods.vgbdt.views import Picks, Views


def test_several_favorites_give_the_tree_of_a_weighted_row_for_each():
    rng = np.random.default_rng(0)
    features, target = rng.standard_normal((60, 8), np.float32), rng.normal(size=200)
    picture, person = np.nonzero(rng.random((60, 200)) < 0.15)
    shares = 1 / np.bincount(person)[person]
    picks = Picks(np.searchsorted(picture, np.arange(61)), person.astype(np.int32), shares)
    views = Views.binned(features, np.arange(60), np.array([0, 60]), picks)
    target[:40] = np.nan
    tree = next(Booster(views, target, TreeShape(5, 1.0, 1, 0.1)).best_trees(np.array([0])))

    known = person >= 40
    expected = DecisionTreeRegressor(max_leaf_nodes=5, min_weight_fraction_leaf=0.1)
    expected.fit(features[picture[known]], target[person[known]], shares[known])
    mean = np.average(target[person[known]], weights=shares[known])
    np.testing.assert_allclose(tree.values[tree.leaves(features)], expected.predict(features) - mean, atol=1e-12)
