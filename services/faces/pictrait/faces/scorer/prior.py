"""A guess at each attribute that is made before any rating is seen. The ridge regression then learns its errors.

Far from the training faces a ridge regression knows little, and there the guess carries the score.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.metrics import Floats, correlation
from pictrait.faces.scorer.backbone import EMBEDDING
from pictrait.faces.scorer.head import Head
from pictrait.faces.scorer.texts import text_direction, usual_name
from pictrait.runtime.inference.network import Outputs

# In standard deviations of the ratings, for one of the guess.
TEXT_WEIGHT = 0.4


@dataclass(frozen=True)
class Prior:
    """text: (width, n_attributes), SigLIP's direction for each attribute, or zeros.

    start: another model's head, with a column for each attribute; zeros for one that it does not know.
    most_weight: (n_attributes,), the largest weight that each guess may get.
    """

    text: NDArray[np.float32]
    most_weight: Floats
    start: Head | None = None

    def guess(self, outputs: Outputs) -> Floats:
        from_text = np.asarray(outputs[EMBEDDING] @ self.text, np.float64)
        return from_text + self.start.deviations(outputs) if self.start else from_text

    def slopes(self, guess: Floats, ratings: Floats) -> Floats:
        """Rating points for a unit of each guess: the least-squares slope, up to `most_weight`.

        So a guess that does not fit the ratings counts for little, and one for a reversed scale is reversed.
        """
        weight = np.clip(correlation(guess, ratings), -self.most_weight, self.most_weight)
        spread = np.nanstd(np.where(np.isfinite(ratings), guess, np.nan), axis=0)
        return np.asarray(weight * np.nanstd(ratings, axis=0) / (spread + 1e-12))


def text_prior(attributes: list[str], width: int) -> Prior:
    text = np.zeros((width, len(attributes)), np.float32)
    for column, attribute in enumerate(attributes):
        if (direction := text_direction(attribute)) is not None:
            text[:, column] = direction
    return Prior(text, np.full(len(attributes), TEXT_WEIGHT))


def match_attributes(attributes: list[str], known: list[str]) -> NDArray[np.bool_]:
    """(n_known, n_attributes): which of the known attributes each one is, if any."""
    return np.equal.outer([usual_name(name) for name in known], [usual_name(name) for name in attributes])


def model_prior(attributes: list[str], head: Head, known: list[str]) -> Prior:
    """The scores of a head, whose own attributes are `known`. Any other attribute gets its text direction."""
    matches = match_attributes(attributes, known)
    choose = matches.astype(np.float32)
    start = replace(head, linear=head.linear @ choose, dual=head.dual @ choose, text=head.text @ choose)
    is_known, by_text = matches.any(axis=0), text_prior(attributes, len(head.text))
    return Prior(by_text.text * ~is_known, np.where(is_known, 1, by_text.most_weight), start)
