"""Symmetric matrices as their upper triangles, row after row. The rest would only repeat them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats

triangle = cache(np.triu_indices)


def outer_triangles(vectors: Floats) -> NDArray[np.float32]:
    """The triangle of each vector's outer product with itself."""
    singles = vectors.astype(np.float32)
    rows, columns = triangle(vectors.shape[1])
    return singles.take(rows, axis=1) * singles.take(columns, axis=1)


def symmetric(triangles: Floats, size: int) -> Floats:
    """(n, size, size), from their triangles."""
    rows, columns = triangle(size)
    places = np.empty((size, size), np.intp)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return triangles.take(places, axis=1)
