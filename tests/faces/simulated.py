"""Simulated rated pictures, and a backbone that only averages pixels."""

import numpy as np

from pictrait.faces.ratings.rated import RatedFaces, SingleRatings
from pictrait.faces.scorer.backbone import EMBEDDING, FEATURES
from pictrait.faces.scorer.fitting import fit_head
from pictrait.faces.scorer.prior import text_prior
from pictrait.faces.scorer.texts import text_embeddings


def rated_faces(means, people=None):
    singles = [
        SingleRatings(np.arange(len(one)), np.full(len(one), -1), one).where(np.isfinite(one)) for one in means.T
    ]
    people = np.arange(len(means)) if people is None else people
    return RatedFaces(np.arange(len(means)), people, [f"a{at}" for at in range(means.shape[1])], singles, [])


def pictures(n, side=32):
    """The first rating is how light the top half is, and the second is how red the bottom half is against green."""
    rng = np.random.default_rng(0)
    means, crops = rng.uniform(-1, 1, (n, 2)), rng.normal(128, 8, (n, side, side, 3))
    crops[:, : side // 2] += 80 * means[:, 0, None, None, None]
    crops[:, side // 2 :] += 80 * means[:, 1, None, None, None] * np.array([1, -0.299 / 0.587, 0])
    return crops.clip(0, 255).astype(np.uint8), means


def averaging_backbone(crops):
    bands = crops.reshape(len(crops), 1, 4, -1, 3).mean(axis=3, dtype=np.float32)
    return outputs_of(bands)


def outputs_of(features):
    """A backbone's outputs with these features, for crops that all match the text of a face."""
    text = text_embeddings()["bare"][0]
    return {FEATURES: features, EMBEDDING: np.tile(text / np.linalg.norm(text), (len(features), 1))}


def fit_without_prior(features, ratings, scale, people):
    outputs = outputs_of(features)
    prior = text_prior(["unknown"] * ratings.shape[1], outputs[EMBEDDING].shape[1])
    return fit_head(outputs, outputs, ratings, scale, people, prior)
