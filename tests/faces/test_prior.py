"""Heads that start from a text direction or from another head, on simulated faces."""

import numpy as np
import pytest

from pictrait.faces.metrics import correlation
from pictrait.faces.scorer.backbone import EMBEDDING, FEATURES
from pictrait.faces.scorer.fitting import fit_head
from pictrait.faces.scorer.prior import model_prior, text_prior
from pictrait.faces.scorer.texts import SYNONYMS, text_direction

WIDTH = 768


def faces(n, seed):
    """Their outputs, a trait that the text direction shows, and one that many features show together."""
    rng = np.random.default_rng(seed)
    outputs = {FEATURES: rng.normal(size=(n, 1, 1, 100)), EMBEDDING: rng.normal(size=(n, WIDTH))}
    by_text = outputs[EMBEDDING] @ text_direction("happy") / np.linalg.norm(text_direction("happy"))
    by_features = outputs[FEATURES].reshape(n, -1).sum(axis=1) / 10
    return {name: array.astype(np.float32) for name, array in outputs.items()}, by_text, by_features


def fitted(outputs, ratings, prior):
    scale = np.tile([[-np.inf], [np.inf]], ratings.shape[1])
    return fit_head(outputs, outputs, ratings, scale, np.arange(len(ratings)), prior)[0]


def test_the_text_direction_adds_four_tenths_of_a_deviation_whichever_way_the_scale_runs():
    (outputs, trait, _), (new, new_trait, _) = faces(200, 0), faces(1000, 1)
    ratings = 50 + 10 * np.column_stack([trait, -trait, trait])
    head = fitted(outputs, ratings, text_prior(["Happiness", "happy", "no such word"], WIDTH))
    slopes, means = np.polyfit(new_trait, head.predict(new).score, 1)
    assert slopes == pytest.approx([4, -4, 0], abs=0.3)
    assert means == pytest.approx(head.intercept, abs=1)
    assert head.intercept == pytest.approx(ratings.mean(axis=0))


def test_a_few_faces_on_another_scale_give_a_head_as_good_as_the_one_it_starts_from():
    (many, by_text, by_features), (few, *few_traits), (new, *new_traits) = faces(400, 0), faces(40, 1), faces(1000, 2)
    known = ["age", "happy"]
    start = fitted(many, 50 + 10 * np.column_stack([-by_features, by_text + 2 * by_features]), text_prior(known, WIDTH))
    ratings, truth = (4 + (text + 2 * features)[:, None] / 3 for text, features in (few_traits, new_traits))
    built = fitted(few, ratings, model_prior(["happiness"], start, known)).predict(new).score
    alone = fitted(few, ratings, text_prior(["happiness"], WIDTH)).predict(new).score
    assert correlation(built, truth) > correlation(start.predict(new).score[:, 1:], truth) - 0.02
    assert correlation(built, truth) > correlation(alone, truth) + 0.15
    assert built.mean() == pytest.approx(truth.mean(), abs=0.15)


def test_every_synonym_has_a_direction():
    assert [name for name in SYNONYMS if text_direction(name) is None] == []
