"""From a face's features to its scores, their 90% intervals and their percentiles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.metrics import Floats
from pictrait.faces.scorer.backbone import EMBEDDING, FEATURES, Features, select
from pictrait.runtime.inference.network import Outputs

LEVEL = 0.9
SUMMARY_STEPS = 32  # to a standard deviation, so that a summary fits in 8 bits


@dataclass(frozen=True)
class Scores:
    """Each is (n_faces, n_attributes). The interval is for the mean rating that the face would get."""

    score: Floats
    low: Floats
    high: Floats
    percentile: Floats


@dataclass(frozen=True)
class Head:
    """Kernel ridge regression on top of a `prior`: linear on all features, and Gaussian on their summaries."""

    center: NDArray[np.float32]  # (layers, regions, width)
    spread: NDArray[np.float32]
    linear: NDArray[np.float32]  # (n_features, n_attributes)
    support: NDArray[np.int8]  # (n_training_faces, width)
    dual: NDArray[np.float32]  # (n_training_faces, n_attributes)
    text: NDArray[np.float32]  # (width, n_attributes): weights on the embedding
    offset: Floats  # centers the prior on the training faces
    intercept: Floats  # the mean rating
    margin: Floats  # half the interval
    scale: Floats  # (2, n_attributes): the lowest and highest possible rating, infinite if they are not known
    quantiles: Floats  # (101, n_attributes): of the training faces' held-out scores

    def predict(self, outputs: Outputs) -> Scores:
        """outputs: the backbone's, with a row for each face."""
        # Face by face, because a matrix product rounds differently for each size of batch.
        faces = (select(outputs, slice(row, row + 1)) for row in range(len(outputs[FEATURES])))
        score = np.reshape([self.scores_together(face) for face in faces], (-1, len(self.intercept)))
        ranks = np.linspace(0, 100, len(self.quantiles))
        percentile = [
            np.interp(mine, ranks_at, ranks) for mine, ranks_at in zip(score.T, self.quantiles.T, strict=True)
        ]
        low, high = np.clip([score - self.margin, score + self.margin], *self.scale)
        return Scores(score, low, high, np.transpose(percentile))

    def range_to_show(self) -> Floats:
        """(2, n_attributes): the scale or, where that is not known, what the training faces' intervals span."""
        spanned = np.stack([self.quantiles[0] - self.margin, self.quantiles[-1] + self.margin])
        return np.where(np.isfinite(self.scale), self.scale, spanned)

    def scores_together(self, outputs: Outputs) -> Floats:
        return np.asarray(np.clip(self.deviations(outputs) + self.offset + self.intercept, *self.scale))

    def deviations(self, outputs: Outputs) -> Floats:
        """(n_faces, n_attributes): the scores less their constant part, before they are clipped to the scale."""
        standard = (outputs[FEATURES] - self.center) / self.spread
        linear = standard.reshape(len(standard), -1) @ self.linear
        gaussian = similarity(summarize(standard), self.support) @ self.dual
        return np.asarray(linear + gaussian + outputs[EMBEDDING] @ self.text)


def summarize(standard: Features) -> NDArray[np.float32]:
    """(n, width): the last layer over all regions, in SUMMARY_STEPS."""
    return np.asarray(standard[:, -1].mean(axis=1) * SUMMARY_STEPS, np.float32)


def similarity(summaries: NDArray[np.float32] | NDArray[np.int8], support: NDArray[np.int8]) -> Floats:
    one, other = (np.asarray(side, np.float64) / SUMMARY_STEPS for side in (summaries, support))
    squared = np.einsum("ij,ij->i", one, one)[:, None] + np.einsum("ij,ij->i", other, other) - 2 * one @ other.T
    return np.asarray(np.exp(-squared / one.shape[1]))
