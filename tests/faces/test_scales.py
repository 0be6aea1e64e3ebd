from dataclasses import replace

import numpy as np
import pytest

from pictrait.faces.evaluate import evaluate
from pictrait.faces.model import Attribute, FaceModel
from pictrait.faces.ratings.rated import SingleRatings
from tests.faces.simulated import fit_without_prior, outputs_of, rated_faces


def sample(n, seed):
    """Simulated means near 4, as from a scale of 1 to 7."""
    features = np.random.default_rng(seed).normal(size=(n, 1, 1, 2)).astype(np.float32)
    return features, 4 + 0.8 * features[:, 0, 0, :1].astype(float)


@pytest.fixture(scope="module")
def model():
    features, means = sample(60, 0)
    rated = rated_faces(means)
    head, _ = fit_without_prior(features, means, rated.scale, rated.people)
    return FaceModel([Attribute("a0", 60, 1, 1, 0, means.std(), 1)], "", (0, 0, 1), 0, "", head, {})


def test_scores_can_pass_the_range_of_a_table_of_means(model):
    assert model.head.predict(outputs_of(np.float32([[[[5, 0]]]]))).score > sample(60, 0)[1].max() + 0.5
    assert np.isfinite(model.head.range_to_show()).all()


def test_single_ratings_and_two_classes_keep_their_scale():
    faces = np.repeat(np.arange(7), 2)
    assert SingleRatings(faces, faces, faces + 1.0).scale == (1, 7)
    assert rated_faces(np.array([[0.0], [1], [1]])).scale.ravel().tolist() == [0, 1]


def test_means_from_the_same_population_are_on_the_models_scale(model):
    for seed in range(1, 51):
        features, means = sample(30, seed)
        assert "rmse" in evaluate(model, outputs_of(features), rated_faces(means))["a0"]


@pytest.mark.parametrize(("lowest", "highest"), [(1, 5), (1, 9), (0, 100), (-3, 3)])
def test_means_from_another_scale_get_only_a_correlation(model, lowest, highest):
    features, means = sample(200, 1)
    assert (
        "rmse"
        not in evaluate(model, outputs_of(features), rated_faces(lowest + (means - 1) / 6 * (highest - lowest)))["a0"]
    )


@pytest.mark.parametrize("highest", [7, 9])
def test_two_known_scales_are_compared_by_their_ends(model, highest):
    bounded = replace(model, head=replace(model.head, scale=np.array([[1.0], [7]])))
    features, means = sample(30, 1)
    faces = np.repeat(np.arange(30), 2)
    rated = replace(rated_faces(means), singles=[SingleRatings(faces, faces, 1.0 + np.arange(60) % highest)])
    assert ("rmse" in evaluate(bounded, outputs_of(features), rated)["a0"]) == (highest == 7)
