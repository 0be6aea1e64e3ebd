"""What a picture's appeal may be a function of: the main components of its features and of its embedding."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from sklearn.utils.extmath import randomized_svd

from pictrait.trainer.methods.preparation.clusters import directions
from pictrait.trainer.study import Embeddings

FEATURE_COMPONENTS, CURVE_COMPONENTS, EMBEDDING_COMPONENTS = 60, 40, 60
_SAMPLE, _CHUNK = 4000, 4096


def picture_basis(looks: NDArray[np.float32], embeddings: Embeddings) -> NDArray[np.float32]:
    """(n_pictures, d), centered. looks: the features' ranks, up to 1. No person has a say in it."""
    scores = ndtri(looks - np.float32(0.5 / len(looks)))
    scores -= scores.mean(axis=0)
    return np.column_stack(
        [
            _components(scores, FEATURE_COMPONENTS),
            # For tastes that peak at a middling amount of some quality.
            _components(np.abs(scores), CURVE_COMPONENTS),
            _components(embeddings, EMBEDDING_COMPONENTS, by_direction=True),
        ]
    )


def _components(rows: Embeddings, count: int, by_direction: bool = False) -> NDArray[np.float32]:
    """Half whitened, so that a ridge trusts the strong components more without ignoring the weak. Total variance 1."""
    prepare = directions if by_direction else np.asarray
    sample = prepare(rows[:: -(-len(rows) // _SAMPLE)])
    mean = sample.mean(axis=0)
    # So few iterations are not normalized by default, and in single precision the weak components would be rounding.
    _, sizes, axes = randomized_svd(
        sample - mean, min(count, *sample.shape), n_iter=2, power_iteration_normalizer="LU", random_state=0
    )
    real = sizes > 1e-4 * np.sqrt(len(sample))
    projection = axes[real].T / np.sqrt(sizes[real] * sizes[real].sum() / len(sample))
    chunks = (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))
    return np.concatenate([(prepare(chunk) - mean) @ projection for chunk in chunks]).astype(np.float32)
