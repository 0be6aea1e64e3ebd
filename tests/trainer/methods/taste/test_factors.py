from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import BayesianRidge

from pictrait.scoring.formats import LIKE_ANY, PICK_ONE
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.taste import blocks, cohorts
from pictrait.trainer.methods.taste.factors import MAX_ROUNDS, fit_factors, should_stop
from pictrait.trainer.methods.taste.ridge import Ridge
from pictrait.trainer.study import Study
from tests.trainer.pools import choices_of, made_up_pool

RNG = np.random.default_rng(0)
BASIS = RNG.normal(size=(100, 6)).astype(np.float32) / 6**0.5
OFFSETS, TASTES = RNG.normal(size=100) / 2, RNG.normal(size=(400, 2))
# A part that the basis explains, and a part that it cannot.
LOADINGS = BASIS @ RNG.normal(size=(6, 2)) * 0.6 + 0.5 * RNG.normal(size=(100, 2))
NOBODY = np.zeros(0, np.int32)
EMPTY = Study(made_up_pool(4, 25), ("t",), np.zeros((400, 1)), NOBODY, NOBODY, None, simulated=True)


def study_of(kind):
    rng, appeal = np.random.default_rng(1), OFFSETS + TASTES @ LOADINGS.T
    if kind == "ratings":
        person, image = np.nonzero(rng.random(appeal.shape) < 0.6)
        noisy = appeal + 1.7 * rng.normal(size=appeal.shape)
        return replace(EMPTY, person=person, image=image, rating=50 + 10 * noisy[person, image])
    if kind == "favorites":
        # The 25 pictures with the most appeal, after Gumbel noise, are 25 draws from the softmax over the pool.
        image = np.argsort(-(appeal + rng.gumbel(size=appeal.shape)), axis=1)[:, :25]
        return replace(EMPTY, person=np.repeat(np.arange(400), 25), image=image.ravel())
    choices = []
    for person, row in enumerate(appeal):
        for shown in rng.permutation(100).reshape(-1, 5)[: 12 if kind == "like-any" else 20]:
            liked = rng.random(5) < expit(row[shown])
            chosen = shown[liked] if kind == "like-any" else shown[[np.argmax(row[shown] + rng.gumbel(size=5))]]
            choices.append((person, shown, chosen))
    return replace(EMPTY, choices=choices_of(kind, choices))


@pytest.mark.parametrize("kind", ["ratings", "like-any", "pick-one", "favorites"])
def test_planted_loadings_are_recovered_and_never_overstated(kind):
    factors = fit_factors(
        PreferenceTables(study_of(kind)),
        BASIS,
        np.ones(400, bool),
        LIKE_ANY if kind in ("ratings", "like-any") else PICK_ONE,
    )
    # Loadings are known only up to a rotation, and their products are not.
    centered = [loadings - loadings.mean(axis=0) for loadings in (factors.loadings, LOADINGS)]
    found, true = ((loadings @ loadings.T)[np.triu_indices(100, 1)] for loadings in centered)
    assert np.corrcoef(found, true)[0, 1] > 0.9
    assert 0.75 < np.sqrt(np.polyfit(true, found, 1)[0] / np.corrcoef(found, true)[0, 1] ** 2) < 1.05
    assert np.corrcoef(factors.offsets, OFFSETS)[0, 1] > 0.85


@pytest.mark.parametrize(("kind", "dense_share"), [("ratings", 0), ("like-any", 1), ("pick-one", 0), ("pick-one", 1)])
def test_the_fit_does_not_depend_on_how_people_are_cut_into_blocks(kind, dense_share, monkeypatch):
    preferences, people = PreferenceTables(study_of(kind)), np.arange(400) % 5 > 0
    whole = fit_factors(preferences, BASIS, people, LIKE_ANY)
    monkeypatch.setattr(blocks, "_ROWS_A_BLOCK", 3000)
    monkeypatch.setattr(blocks, "_DENSE_SHARE", dense_share)
    cut = fit_factors(preferences, BASIS, people, LIKE_ANY)
    np.testing.assert_allclose(*(one.offsets + one.tastes @ one.loadings.T for one in (cut, whole)), atol=1e-3)


@pytest.mark.parametrize("dense_share", [0, 1])
def test_people_who_rated_the_same_pictures_share_a_covariance_and_the_fit_is_the_same(dense_share, monkeypatch):
    rng = np.random.default_rng(2)
    # Two forms of 30 pictures. Some people skip a picture, and the first 50 also answer like-any questions.
    is_rated = np.arange(100) // 30 == rng.integers(2, size=(400, 1))
    is_rated &= rng.random(is_rated.shape) > 0.005
    person, image = rng.permutation(np.argwhere(is_rated)).T
    rating = (TASTES @ LOADINGS.T)[person, image] + rng.normal(size=len(person))
    likes = choices_of("like-any", [(one, range(90, 95), [90 + one % 5]) for one in range(50)])
    preferences = PreferenceTables(replace(EMPTY, person=person, image=image, rating=rating, choices=likes))
    people = np.arange(400) % 5 > 0
    monkeypatch.setattr(blocks, "_ROWS_A_BLOCK", 3000)
    monkeypatch.setattr(blocks, "_DENSE_SHARE", dense_share)
    shared = fit_factors(preferences, BASIS, people, LIKE_ANY)
    monkeypatch.setattr(cohorts, "_FEWEST_SHARING", 1000)
    apart = fit_factors(preferences, BASIS, people, LIKE_ANY)

    is_alone = (is_rated.sum(axis=1) < 30) | (np.arange(400) < 50)
    assert len(shared.covariances) == 2 + np.count_nonzero(is_alone & people)
    np.testing.assert_allclose(*(one.offsets + one.tastes @ one.loadings.T for one in (shared, apart)), atol=1e-3)
    variances = [np.trace(one.covariances, axis1=1, axis2=2)[one.cohorts.of_person] for one in (shared, apart)]
    np.testing.assert_allclose(*variances, rtol=1e-3)


def rounds_run(changes):
    return next(rounds for rounds in range(len(changes) + 1) if should_stop(changes[:rounds]))


def test_a_fit_stops_when_it_has_converged_or_starts_to_drift():
    assert rounds_run([1, 0.1, 0.005, 0.001]) == 3
    assert rounds_run([0.8**power for power in range(40)]) == 22
    assert rounds_run([1, 0.2, 0.3, 0.1, 0.08, 0.07, 0.09, 0.1]) == 7
    assert rounds_run([1 / (1 + number / 100) for number in range(100)]) == MAX_ROUNDS


def test_the_ridge_finds_the_penalty_that_scikit_learn_does():
    inputs, weights = RNG.normal(size=(300, 40)), RNG.uniform(0.5, 1.5, 300)
    target = 5 + inputs @ RNG.normal(size=40) * 0.15 + RNG.normal(size=300) / np.sqrt(weights)
    expected = BayesianRidge().fit(inputs, target, sample_weight=weights).predict(inputs)
    np.testing.assert_allclose(Ridge(inputs, weights).fit(target[:, None])[0][:, 0], expected, atol=0.05)


def test_ratings_without_noise_leave_the_loadings_bounded():
    ratings = np.outer(TASTES[:, 0], LOADINGS[:, 0])
    person, image = np.indices(ratings.shape, np.int32).reshape(2, -1)
    study = replace(EMPTY, person=person, image=image, rating=ratings.ravel().astype(np.float32))
    loadings = fit_factors(PreferenceTables(study), BASIS, np.ones(400, bool), LIKE_ANY).loadings
    assert np.abs(loadings).max() < 100
    assert abs(np.corrcoef(loadings[:, 0], LOADINGS[:, 0])[0, 1]) > 0.99
