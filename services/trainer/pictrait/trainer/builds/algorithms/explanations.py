"""What each picture weighs, and in words which visual qualities set a question's pictures apart."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.forms import Responses
from pictrait.scoring.graded import GradedScorer
from pictrait.scoring.items import Floats
from pictrait.scoring.scorer import Scorer
from pictrait.trainer.builds.algorithms.built_quiz import BuiltQuestion, Explanation
from pictrait.trainer.study import Pool, Study, plain

_COLORS = ("black", "blue", "brown", "gray", "green", "orange", "pink", "purple", "red", "white", "yellow")
_QUALITIES = {
    "brightness": ("darker", "brighter"),
    "saturation": ("more muted", "more vivid"),
    "brightness_sd": ("lower in contrast", "higher in contrast"),
    "hue_variance": ("narrower in hue", "more varied in hue"),
    "edge_share": ("smoother", "more detailed"),
    "region_count": ("simpler in layout", "busier in layout"),
    "depth_of_field_v": ("sharper at the edges", "sharper at the center"),
    "tamura_coarseness": ("finer in texture", "coarser in texture"),
    "face_count": ("emptier of faces", "fuller of faces"),
    **{f"share_{color}": (f"less {color}", f"more {color}") for color in _COLORS},
}
# Among a few pictures some quality always correlates by chance, so only a close and visible match is named.
_CLOSE_R, _VISIBLE_SDS, _VISIBLE_COLOR_SHARE = 0.7, 1.0, 0.15


def explain(study: Study, questions: list[BuiltQuestion], scorer: Scorer) -> list[Explanation]:
    wording, names, explanations = _Wording(study.pool), study.trait_names, []
    # A trait that is not validated has weights too, but they may be noise.
    scale = (np.array(scorer.validated) | (not any(scorer.validated))) / np.nanstd(study.traits, axis=0)
    blocks = np.split(_option_weights(scorer) * [line.slope for line in scorer.lines], scorer.model.option_starts[1:-1])
    for question, weights in zip(questions, blocks, strict=True):
        trait = (
            names.index(question.trait) if question.trait else int(np.argmax(np.linalg.norm(weights, axis=0) * scale))
        )
        if isinstance(scorer.model, GradedScorer):
            direction = "higher" if weights[-1, trait] >= weights[0, trait] else "lower"
            words = f"Higher answers point to {direction} {plain(names[trait])}."
        else:
            words = wording.words(question.pictures, weights[:, trait], plain(names[trait]))
        explanations.append(Explanation(names[trait], words, weights))
    return explanations


def _option_weights(scorer: Scorer) -> Floats:
    """(n_options, n_traits): how far choosing each option moves a typical respondent's raw scores."""
    model = scorer.model
    if isinstance(model, AdditiveScorer):
        return model.weights
    if isinstance(model, GradedScorer):
        # As the only answer. Later ones move a score less.
        chosen = np.eye(len(model.offsets), dtype=np.bool_)
        seen = model.items.question_of[:, None] == model.items.question_of
        return model.measure(Responses(seen, chosen))[0] - model.intercepts
    asked = model.items.question_of[None] < (scorer.order.length if scorer.order else len(model.option_starts))
    typical = np.zeros((1, len(model.weights)))
    information = model.format.information(model.items, model.chances(typical, asked))[0]
    covariance = np.linalg.inv(information + np.eye(len(model.weights)))
    _, directions = model.format.information_terms(model.items, model.chances(typical, np.ones_like(asked)))
    return np.asarray(directions[0] @ covariance @ model.weights)


class _Wording:
    def __init__(self, pool: Pool) -> None:
        self._names = [name for name in _QUALITIES if name in pool.feature_names]
        self._features = pool.features[:, [pool.feature_names.index(name) for name in self._names]]
        colors = np.array([name.startswith("share_") for name in self._names], bool)
        self._visible = np.maximum(_VISIBLE_SDS * self._features.std(axis=0), _VISIBLE_COLOR_SHARE * colors)

    def words(self, pictures: list[int], weights: NDArray[np.float64], trait: str) -> str:
        """weights: (n_pictures,), on that trait."""
        if not np.ptp(weights):
            return f"Every picture counts the same for {trait}."
        same_way = ""
        if weights.min() > 0 or weights.max() < 0:
            same_way = f"Every picture here {'raises' if weights.min() > 0 else 'lowers'} {trait}. "
        if len(pictures) == 2:
            # Every quality in which two pictures differ correlates perfectly with their weights.
            return f"{same_way}The {'first' if weights[0] > weights[1] else 'second'} picture points to higher {trait}."
        features = self._features[pictures] - self._features[pictures].mean(axis=0)
        sizes = np.linalg.norm(features, axis=0) * np.linalg.norm(weights - weights.mean())
        r = weights @ features / np.where(sizes > 0, sizes, np.inf) * (np.ptp(features, axis=0) > self._visible)
        close = [column for column in np.argsort(-np.abs(r))[:2].tolist() if abs(r[column]) >= _CLOSE_R]
        if not close:
            return f"{same_way}No simple visual quality orders these pictures by {trait}; their content may."
        qualities = " and ".join(_QUALITIES[self._names[column]][int(r[column] > 0)] for column in close)
        return f"{same_way}The pictures that point to higher {trait} are {qualities}."
