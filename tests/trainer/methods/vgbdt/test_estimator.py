import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from pictrait.trainer.vgbdt.estimator import ViewBoostingRegressor
from tests.trainer.methods.vgbdt.oracle import fit_tree_loop, table_with_signal


def test_it_passes_the_estimator_checks_of_scikit_learn():
    # It raises on a failure. The few that it skips need pandas or the array API.
    results = check_estimator(ViewBoostingRegressor(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("seed", range(3))
def test_at_the_papers_size_it_predicts_as_a_loop_of_scikit_learn_trees(seed):
    table, target = table_with_signal(104, 36, 82, seed)
    views, predict = fit_tree_loop(table, target, 36)
    model = ViewBoostingRegressor(36).fit(table, target)
    assert [tree.view for tree in model.trees_] == views
    np.testing.assert_allclose(model.predict(table), predict(table), atol=1e-9)


@pytest.mark.parametrize(("people", "decimals", "leaves"), [(256, 6, 5), (3000, 1, 2), (3000, 1, 9)])
def test_new_people_get_the_loops_predictions_when_binning_loses_nothing(people, decimals, leaves):
    # In a tiny leaf several features give the same split, and either side may take any of them.
    shape = {"max_leaf_nodes": leaves, "min_samples_leaf": 15}
    table, target = table_with_signal(people + 500, 6, 7)
    seen, new = table[:people].round(decimals), table[people:]
    _, predict = fit_tree_loop(seen, target[:people], 6, **shape)
    model = ViewBoostingRegressor(6, **shape).fit(seen, target[:people])
    np.testing.assert_allclose(model.predict(new), predict(new), atol=1e-9)


def test_quantile_bins_cost_little_accuracy():
    table, target = table_with_signal(8000, 4, 10)
    _, predict = fit_tree_loop(table[:4000], target[:4000], 4)
    model = ViewBoostingRegressor(4).fit(table[:4000], target[:4000])
    ours, exact = (np.std(guess(table[4000:]) - target[4000:]) for guess in (model.predict, predict))
    assert ours < 1.02 * exact


def test_people_who_each_lack_a_view_still_count_in_the_other():
    nan = np.nan
    table = np.array([[0, nan], [1, nan], [nan, 0], [nan, 1]])
    model = ViewBoostingRegressor(2, learning_rate=1).fit(table, [6, 14, 9, 11])
    np.testing.assert_allclose(model.predict(table), [6, 14, 9, 11])
    np.testing.assert_allclose(model.predict([[nan, nan], [1, 1]]), [10, 15])


def test_merely_having_a_view_does_not_move_a_prediction():
    table = np.array([[0], [1], [np.nan], [np.nan]])
    model = ViewBoostingRegressor(learning_rate=1).fit(table, [19, 21, 0, 0])
    np.testing.assert_allclose(model.predict(table), [9, 11, 10, 10])


def test_a_view_that_nobody_has_is_passed_over():
    table, target = table_with_signal(50, 3, 4)
    table[:, 4] = np.nan
    assert {tree.view for tree in ViewBoostingRegressor(3).fit(table, target).trees_} <= {0, 2}


def test_the_result_depends_on_neither_the_threads_nor_the_targets_units():
    table, target = table_with_signal(400, 9, 12)
    one, three = (ViewBoostingRegressor(9, n_jobs=jobs).fit(table, target).predict(table) for jobs in (1, 3))
    np.testing.assert_array_equal(one, three)
    np.testing.assert_allclose(ViewBoostingRegressor(9).fit(table, target * 1e-12).predict(table) * 1e12, one)


@pytest.mark.parametrize(
    ("table", "message"), [([[1, 2, 3]] * 2, "3 columns, which do not divide into 2"), ([[1, np.inf]] * 2, "infinity")]
)
def test_a_table_that_is_not_made_of_views_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        ViewBoostingRegressor(2).fit(table, [0, 1])
