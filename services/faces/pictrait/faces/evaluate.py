"""How well a model's scores follow the ratings of other faces."""

import numpy as np

from pictrait.faces.metrics import Floats, correlation, correlation_interval, coverage
from pictrait.faces.model import FaceModel
from pictrait.faces.ratings.rated import RatedFaces
from pictrait.runtime.inference.network import Outputs

# Two ranges of ratings count as one scale if they share this much of the span that they cover together.
# It tells 1 to 7 from 1 to 9, and 1 to 5 from 1 to 7.
SAME_SCALE = 0.8
# Means do not show a scale's ends, so their center and spread are compared: by standard errors, and with some slack
# for other faces and raters.
STANDARD_ERRORS, SLACK = 3, 0.25


def evaluate(model: FaceModel, outputs: Outputs, rated: RatedFaces) -> dict[str, dict[str, float]]:
    """By attribute: r with its 95% interval and, on the model's own scale, the errors and the intervals' coverage."""
    scores, results = model.head.predict(outputs), {}
    for name, means, scale in zip(rated.attributes, rated.means.T, rated.scale.T, strict=True):
        at, known = model.position(name), np.isfinite(means)
        score, low, high = (array[known, at] for array in (scores.score, scores.low, scores.high))
        r = float(correlation(score, means[known]))
        n_people = len(np.unique(rated.people[known]))
        r_low, r_high = correlation_interval(r, n_people)
        figures = {"faces": int(known.sum()), "r": r, "r_low": r_low, "r_high": r_high}
        if _on_scale_of(model, at, scale, means[known], n_people):
            figures |= {
                "rmse": float(np.sqrt(np.mean((score - means[known]) ** 2))),
                "baseline_rmse": float(np.sqrt(np.mean((model.head.intercept[at] - means[known]) ** 2))),
                "coverage": float(coverage(low, high, means[known])),
            }
        results[model.names[at]] = figures
    return results


def _on_scale_of(model: FaceModel, at: int, scale: Floats, means: Floats, n_people: int) -> bool:
    lows, highs = ends = np.transpose([scale, model.head.scale[:, at]])
    if np.isfinite(ends).all():
        return bool(highs.min() - lows.max() >= SAME_SCALE * (highs.max() - lows.min()))
    trained = model.attributes[at]
    error = np.sqrt(1 / n_people + 1 / trained.faces)
    shift = abs(means.mean() - model.head.intercept[at]) / trained.baseline_rmse
    stretch = abs(np.log(means.std() / trained.baseline_rmse))
    return bool(max(shift, stretch) <= STANDARD_ERRORS * error + SLACK)
