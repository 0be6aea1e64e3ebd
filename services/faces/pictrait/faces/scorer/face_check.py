"""Whether a crop shows a human face, and whether it is covered, by the groups of texts that it matches best."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.scorer.backbone import EMBEDDING
from pictrait.faces.scorer.texts import text_embeddings
from pictrait.runtime.inference.network import Outputs

# Log odds.
LEAST_FACE, LEAST_COVERED = 1.0, 0.5


def is_face(outputs: Outputs, vouched: Sequence[bool] | bool = False) -> NDArray[np.bool_]:
    """vouched: the caller says that a crop is a face, so only what is nothing like one counts against it."""
    other = np.where(vouched, _match(outputs, "unlike"), _match(outputs, "unlike", "near"))
    return _match(outputs, "bare", "covered") - other > LEAST_FACE


def is_covered(outputs: Outputs) -> NDArray[np.bool_]:
    return _match(outputs, "covered") - _match(outputs, "bare") > LEAST_COVERED


def _match(outputs: Outputs, *groups: str) -> NDArray[np.float32]:
    """(n,): the log of the summed exponentials of the logits, so that a difference of two is their log odds."""
    texts = np.concatenate([text_embeddings()[group] for group in groups])
    return np.asarray(np.logaddexp.reduce(outputs[EMBEDDING] @ texts.T, axis=1))
