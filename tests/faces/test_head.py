import numpy as np
import pytest

from pictrait.faces.folds import assign_folds
from pictrait.faces.metrics import correlation, coverage, r_squared
from pictrait.faces.scorer.fitting import INNER_FOLDS, PENALTIES, _Ridge
from tests.faces.simulated import fit_without_prior, outputs_of

WIDE = np.array([[-99.0] * 3, [99.0] * 3])


def simulate(n):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(n, 1, 2, 8)).astype(np.float32)
    flat = features.reshape(n, -1)
    return features, np.column_stack([flat[:, 0], flat[:, 1] - flat[:, 9], np.zeros(n)]) + rng.normal(0, 0.4, (n, 3))


@pytest.fixture(scope="module")
def new_faces():
    features, ratings = simulate(2400)
    known = ratings[:400].copy()
    known[:100, 1] = np.nan
    head, _ = fit_without_prior(features[:400], known, WIDE, np.arange(400))
    return head.predict(outputs_of(features[400:])), ratings[400:]


def test_a_signal_is_learned_even_with_missing_ratings_and_noise_is_not(new_faces):
    scores, ratings = new_faces
    assert r_squared(scores.score, ratings) == pytest.approx([1 / 1.16, 2 / 2.16, 0], abs=0.04)


def test_intervals_cover_nine_in_ten_new_faces(new_faces):
    scores, ratings = new_faces
    assert coverage(scores.low, scores.high, ratings).mean() == pytest.approx(0.9, abs=0.025)


def test_percentiles_of_new_faces_are_evenly_spread(new_faces):
    assert np.quantile(new_faces[0].percentile[:, 0], [0.1, 0.5, 0.9]) == pytest.approx([10, 50, 90], abs=5)


def test_photos_of_one_person_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    people = np.repeat(np.arange(60), 3)
    features, ratings = rng.normal(size=(60, 1, 1, 200)).astype(np.float32)[people], rng.normal(size=(60, 3))[people]
    grouped = fit_without_prior(features, ratings, WIDE, people)[1]
    leaky = fit_without_prior(features, ratings, WIDE, np.arange(180))[1]
    assert r_squared(grouped, ratings).max() < 0.15
    assert r_squared(leaky, ratings).min() > 0.8


def test_the_shortcut_for_held_out_scores_equals_refitting():
    features, ratings = simulate(60)
    flat, folds = features.reshape(60, -1).astype(float), assign_folds(np.arange(60), INNER_FOLDS)
    kernel, served = flat @ flat.T, (flat + 0.1) @ flat.T
    refitted = np.empty((len(PENALTIES), 60))
    for at, penalty in enumerate(PENALTIES):
        for test in folds == np.unique(folds)[:, None]:
            dual = np.linalg.solve(kernel[~test][:, ~test] + penalty * np.eye((~test).sum()), ratings[~test, 0])
            refitted[at, test] = served[test][:, ~test] @ dual
    best = refitted[((refitted - ratings[:, 0]) ** 2).sum(axis=1).argmin()]
    assert _Ridge(np.stack([kernel, served]), folds).fit(ratings[:, :1]).held_out[:, 0] == pytest.approx(best)


def test_correlation_passes_over_missing_values_and_is_zero_for_a_constant():
    one, other = np.array([[1, 2], [2, 2], [np.nan, 2], [5, 2]]), np.array([[2, 1], [1, 2], [9, 3], [7, 4.0]])
    assert correlation(one, other) == pytest.approx([np.corrcoef([1, 2, 5], [2, 1, 7])[0, 1], 0])


def test_pure_noise_is_not_reported_as_accuracy_and_its_intervals_still_cover():
    rng, figures = np.random.default_rng(0), []
    for _ in range(4):
        features, ratings = rng.normal(size=(330, 1, 2, 100)).astype(np.float32), rng.normal(size=(330, 16))
        head, held_out = fit_without_prior(features[:30], ratings[:30], WIDE[:, [0] * 16], np.arange(30))
        new = head.predict(outputs_of(features[30:]))
        covered = coverage(new.low, new.high, ratings[30:])
        figures.append([correlation(held_out, ratings[:30]), r_squared(held_out, ratings[:30]), covered])
    r, explained, covered = np.mean(figures, axis=(0, 2))
    assert r < 0.05
    assert explained < 0
    assert covered == pytest.approx(0.9, abs=0.03)
