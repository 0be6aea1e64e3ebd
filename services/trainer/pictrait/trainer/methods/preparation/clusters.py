"""Groups of pictures that look related, in time and memory that grow only in step with their number."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from pictrait.trainer.study import Embeddings

# Ward's method compares every pair, so it sees a sample of at most this size; the rest join the nearest cluster.
WARD_SAMPLE = 1500
_CHUNK = 1024


def directions(embeddings: Embeddings) -> NDArray[np.float32]:
    """Embeddings of length 1, whose dot products are cosines."""
    scaled = embeddings.astype(np.float32)
    lengths = np.sqrt(np.einsum("nd,nd->n", scaled, scaled))
    scaled /= np.where(lengths > 0, lengths, 1)[:, None]
    return scaled


def similarities(
    embeddings: Embeddings, pictures: NDArray[np.intp], centers: NDArray[np.float32]
) -> NDArray[np.float32]:
    """(n_pictures, n_centers) cosines, without a copy of every embedding."""
    chunks = (pictures[start : start + _CHUNK] for start in range(0, len(pictures), _CHUNK))
    return np.concatenate([directions(embeddings[chunk]) @ centers.T for chunk in chunks])


def embedding_clusters(embeddings: Embeddings, sources: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Each picture's cluster among at most `count`. Restyles stay with their source."""
    photos, photo_of = np.unique(sources, return_inverse=True)
    if count < 2 or len(photos) < 2:
        return np.zeros(len(sources), np.intp)
    sample = directions(embeddings[at_most(photos, WARD_SAMPLE)])
    distances = np.sqrt(np.maximum(2 - 2 * (sample @ sample.T), 0))
    labels = fcluster(ward(squareform(distances, checks=False)), count, "maxclust")
    if len(sample) < len(photos):
        centers = directions(np.stack([sample[labels == label].mean(axis=0) for label in np.unique(labels)]))
        labels = similarities(embeddings, photos, centers).argmax(axis=1)
    return np.asarray(labels[photo_of], np.intp)


def at_most(pictures: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    return pictures if len(pictures) <= size else np.random.default_rng(0).choice(pictures, size, replace=False)
