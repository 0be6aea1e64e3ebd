"""From rated crops to a face model."""

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.checkpoints import Checkpoints
from pictrait.faces.folds import assign_folds
from pictrait.faces.metrics import correlation, r_squared
from pictrait.faces.model import Attribute, FaceModel
from pictrait.faces.network import layers
from pictrait.faces.network.training import BATCH, fit_network
from pictrait.faces.scorer.backbone import EMBEDDING, Backbone, in_batches
from pictrait.faces.scorer.fitting import fit_head
from pictrait.faces.scorer.head import Head
from pictrait.faces.scorer.prior import model_prior, text_prior
from pictrait.faces.training_set import TrainingSet
from pictrait.runtime.inference.network import Outputs
from pictrait.runtime.progress import Progress, no_progress, part_of

EPOCHS = 250
FEWEST_STEPS, MOST_STEPS = 300, 8000


def train(
    faces: TrainingSet,
    backbone: Backbone,
    backbone_weights: str,
    *,
    terms: str = "",
    start: FaceModel | None = None,
    steps: int | None = None,
    checkpoints: Checkpoints | None = None,
    progress: Progress = no_progress,
) -> FaceModel:
    """Fit the scorer on every face, then the small network on most of them; the rest measure its agreement.

    backbone_weights: the backbone's digest. steps: of the small network's training; by default they grow with the data.
    start: a model whose scores to build on, for the attributes that it knows. Its terms are inherited.
    checkpoints: from which a repeated call resumes that training. See also `scorer.remembering`.
    """
    crops, rated, means = faces.crops, faces.rated, faces.rated.means
    outputs = in_batches(backbone, crops, progress=part_of(progress, 0, 0.15))
    mirrored = in_batches(backbone, crops[:, :, ::-1], progress=part_of(progress, 0.15, 0.3))
    if start:
        start.require_backbone(backbone_weights)
        prior = model_prior(rated.attributes, start.head, start.names)
        terms = f"{terms} Built on another model, whose terms also apply: {start.terms}".strip()
    else:
        prior = text_prior(rated.attributes, outputs[EMBEDDING].shape[1])
    head, held_out = fit_head(outputs, mirrored, means, rated.scale, rated.people, prior, part_of(progress, 0.3, 0.35))

    targets = teacher_targets(head, outputs)
    unseen = assign_folds(rated.people, 10 if len(np.unique(rated.people)) >= 200 else 4) == 0
    network = fit_network(
        crops[~unseen],
        targets[~unseen],
        steps or steps_for(int((~unseen).sum())),
        checkpoints,
        part_of(progress, 0.35, 1),
    )
    followed = layers.predict(layers.from_weights(network), crops[unseen])
    known = np.isfinite(means)
    figures = np.column_stack([
        correlation(held_out, means),
        r_squared(held_out, means),
        np.sqrt(np.nanmean((held_out - means) ** 2, axis=0)),
        np.nanstd(means, axis=0),
        correlation(followed.astype(np.float64), targets[unseen].astype(np.float64)),
        known.sum(axis=0) / [len(np.unique(rated.people[rows])) for rows in known.T],
    ])  # fmt: skip
    counts = known.sum(axis=0).tolist()
    attributes = [
        Attribute(name, n, *row) for name, n, row in zip(rated.attributes, counts, figures.tolist(), strict=True)
    ]
    return FaceModel(attributes, backbone_weights, faces.framing, int(unseen.sum()), terms, head, network)


def teacher_targets(head: Head, outputs: Outputs) -> NDArray[np.float32]:
    """The scorer's scores of these faces, as standard scores."""
    scores = head.predict(outputs).score
    return np.asarray((scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-12), np.float32)


def steps_for(n_faces: int) -> int:
    return min(max(EPOCHS * n_faces // BATCH, FEWEST_STEPS), MOST_STEPS)
