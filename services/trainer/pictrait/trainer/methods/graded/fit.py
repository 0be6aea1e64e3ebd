"""A graded response model, fitted through the normal variable that underlies each picture's answers.

    y_ij = l_j . z_i + noise      y_ij is standard normal, and the answer is the number of thresholds t_jc below it

1. The thresholds are the normal quantiles of the picture's cumulative shares of answers.
2. Each answer is replaced by its normal score, E[y | answer], and the taste model is fitted to those.
3. Scores vary less than y does, by their reliability, so dividing their loadings by it gives l_j.
4. The logistic model has loadings 1.7 l_j / s_j and offsets -1.7 t_jc / s_j, where s_j^2 = 1 - |l_j|^2.

No trait has a say in it.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm

from pictrait.scoring.formats import RATE
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceRows, PreferenceTables
from pictrait.trainer.methods.taste.factors import Factors, fit_factors
from pictrait.trainer.methods.taste.likelihoods import LOGISTIC_SD
from pictrait.trainer.study import Choices, Study

# Every picture's answers are counted with this many more, which are spread as those to all pictures are.
_PRIOR_ANSWERS = 10
# No answer is taken to be free of noise: taste explains at most this share of y's variance.
_MOST_COMMUNALITY = 0.85


@dataclass(frozen=True)
class GradedModel:
    """factors: with the logistic model's loadings. offsets: (n_pictures, n_answers), the first of each unused."""

    factors: Factors
    offsets: Floats


def fit_graded(
    study: Study, answers: PreferenceRows, n_answers: int, basis: NDArray[np.float32], people: NDArray[np.bool_]
) -> GradedModel:
    """answers: everyone's, with an answer's position as the value. people: (n_people,), whom to learn from."""
    shares = _answer_shares(answers.rows(people[answers.person]), len(basis), n_answers)
    thresholds = norm.ppf(shares.cumsum(axis=1)[:, :-1])
    scores = _normal_scores(shares, thresholds)
    reliabilities = (shares * scores**2).sum(axis=1, keepdims=True)

    # The taste model gives every picture the same noise, which suits scores of the same variance.
    standardized = (scores / np.sqrt(reliabilities))[answers.image, answers.value.astype(np.intp)].astype(np.float32)
    scored = replace(study, person=answers.person, image=answers.image, rating=standardized, choices=Choices())
    factors = fit_factors(PreferenceTables(scored), basis, people, RATE)

    loadings = factors.loadings / factors.rating_scale / np.sqrt(reliabilities)
    loadings, offsets = _to_logistic(loadings, thresholds)
    return GradedModel(replace(factors, loadings=loadings), offsets)


def _normal_scores(shares: Floats, thresholds: Floats) -> Floats:
    """Step 2: E[y | answer] = (density at its lower threshold - density at its upper one) / its share.

    shares: (n_pictures, n_answers). thresholds: (n_pictures, n_answers - 1).
    """
    densities = np.pad(norm.pdf(thresholds), [(0, 0), (1, 1)])
    return np.asarray(-np.diff(densities, axis=1) / shares)


def _to_logistic(loadings: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """Step 4: the logistic model's loadings, (n_pictures, k), and its offsets, (n_pictures, n_answers)."""
    communalities = (loadings**2).sum(axis=1, keepdims=True)
    capped = loadings * np.sqrt(_MOST_COMMUNALITY / np.maximum(communalities, _MOST_COMMUNALITY))
    noise_sds = np.sqrt(1 - np.minimum(communalities, _MOST_COMMUNALITY))
    scale = LOGISTIC_SD / noise_sds
    return capped * scale, np.pad(-thresholds * scale, [(0, 0), (1, 0)])


def _answer_shares(answers: PreferenceRows, n_pictures: int, n_answers: int) -> Floats:
    """(n_pictures, n_answers), none of them 0."""
    cells = answers.image.astype(np.intp) * n_answers + answers.value.astype(np.intp)
    counts = np.bincount(cells, minlength=n_pictures * n_answers).reshape(n_pictures, n_answers)
    overall = (counts.sum(axis=0) + 1) / (counts.sum() + n_answers)
    return np.asarray((counts + _PRIOR_ANSWERS * overall) / (counts.sum(axis=1, keepdims=True) + _PRIOR_ANSWERS))
