"""Which faces a model was trained on, going by the summary of each training face that it holds."""

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.scorer.backbone import Features
from pictrait.faces.scorer.head import Head, similarity, summarize

# Distances are mean squared differences of summaries. Those between the starter's 1,004 faces are all 0.15 or more,
# and a photo that is saved again as a JPEG of quality 75 moves by 0.08 at most.
SAME_PHOTO = 0.1
# A photo that was also shrunk or cropped moves further, but stays far nearer to its original than to any other face.
MUCH_NEARER = 1 / 3


def was_trained_on(head: Head, features: Features, mirrored: Features) -> NDArray[np.bool_]:
    """(n_faces,). mirrored: the features of each crop's mirror image, since a stored summary is the mean of both."""
    summaries = summarize(((features + mirrored) / 2 - head.center) / head.spread)
    closeness = np.sort(similarity(summaries, head.support), axis=1)
    # Closeness is exp(-distance).
    nearest = closeness[:, -1]
    runner_up = closeness[:, -2]
    return np.asarray((nearest > np.exp(-SAME_PHOTO)) | (nearest > runner_up**MUCH_NEARER))
