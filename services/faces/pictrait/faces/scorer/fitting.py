"""Fitting a head. Inner folds choose its settings. Outer folds repeat the whole fit, to measure and calibrate it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from pictrait.faces.folds import assign_folds
from pictrait.faces.metrics import Floats
from pictrait.faces.scorer.backbone import FEATURES, select
from pictrait.faces.scorer.head import LEVEL, Head, similarity, summarize
from pictrait.faces.scorer.prior import Prior
from pictrait.runtime.inference.network import Outputs
from pictrait.runtime.progress import Progress, no_progress, part_of

INNER_FOLDS = 20
OUTER_FOLDS = 10
# With this many people, a fit on fewer of them is nearly as good, and far quicker.
MANY_PEOPLE, FEWER_OUTER_FOLDS = 2000, 4
PENALTIES = np.logspace(-1.5, 2, 15)
GAUSSIAN_WEIGHTS = (0.3, 1.0, 3.0)


@dataclass(frozen=True)
class _Fit:
    dual: Floats
    held_out: Floats


def fit_head(
    outputs: Outputs,
    mirrored: Outputs,
    ratings: Floats,
    scale: Floats,
    people: NDArray[np.int64],
    prior: Prior,
    progress: Progress = no_progress,
) -> tuple[Head, Floats]:
    """The head, and each face's score by a head that was tuned and fitted without any photo of that person.

    outputs, mirrored: the backbone's, for each crop and for its mirror image.
    ratings: (n_faces, n_attributes) means, NaN where there is none.
    """
    n_people = len(np.unique(people))
    n_folds = min(n_people, OUTER_FOLDS if n_people < MANY_PEOPLE else FEWER_OUTER_FOLDS)
    folds, held_out = assign_folds(people, n_folds), np.empty_like(ratings)
    for fold in range(n_folds):
        seen, share = folds != fold, part_of(progress, fold / (n_folds + 1), (fold + 1) / (n_folds + 1))
        plain, flipped = select(outputs, seen), select(mirrored, seen)
        head = _uncalibrated(plain, flipped, ratings[seen], scale, people[seen], prior, share)
        held_out[~seen] = head.scores_together(select(outputs, ~seen))
    held_out[np.isnan(ratings)] = np.nan
    share = part_of(progress, n_folds / (n_folds + 1), 1)
    head = _uncalibrated(outputs, mirrored, ratings, scale, people, prior, share)
    margin = np.nanquantile(np.abs(held_out - ratings), LEVEL, axis=0, method="weibull")
    return replace(head, margin=margin, quantiles=np.nanquantile(held_out, np.linspace(0, 1, 101), axis=0)), held_out


def _uncalibrated(
    outputs: Outputs,
    mirrored: Outputs,
    ratings: Floats,
    scale: Floats,
    people: NDArray[np.int64],
    prior: Prior,
    progress: Progress,
) -> Head:
    # A mirror image makes the same impression, so the mean of the two is a less noisy picture of the face.
    features = outputs[FEATURES]
    both = (features + mirrored[FEATURES]) / 2
    center, spread = both.mean(axis=0), both.std(axis=0) + np.float32(1e-4)
    if prior.start:
        center, spread = prior.start.center, prior.start.spread  # Then the two heads add up to one.
    both, single = (both - center) / spread, (features - center) / spread
    support = np.clip(np.rint(summarize(both)), -127, 127).astype(np.int8)
    flat = both.reshape(len(both), -1)
    # Index 0 is for fitting. Index 1 is for held-out faces, which are seen once, as they are when served.
    linear = np.stack([flat @ flat.T, single.reshape(flat.shape) @ flat.T]) / flat.shape[1]
    gaussian = np.stack([similarity(support, support), similarity(summarize(single), support)])

    guess = (prior.guess(outputs) + prior.guess(mirrored)) / 2
    slopes = prior.slopes(guess, ratings)
    residuals = ratings - slopes * guess
    mean, deviation = np.nanmean(residuals, axis=0), np.nanstd(residuals, axis=0) + 1e-12
    targets = (residuals - mean) / deviation
    dual, weight = np.zeros_like(targets), np.zeros_like(mean)
    patterns, pattern_of = np.unique(np.isfinite(targets), axis=1, return_inverse=True)
    for index, rated in enumerate(patterns.T):
        columns = pattern_of.ravel() == index
        cells, pairs = np.ix_(rated, columns), np.ix_(range(2), rated, rated)
        fits = []
        for candidate in GAUSSIAN_WEIGHTS:
            progress(index / patterns.shape[1], "Fitting the scorer")
            kernels = (linear + candidate * gaussian)[pairs]
            fits.append(_fit_together(_Ridge(kernels, assign_folds(people[rated], INNER_FOLDS)), targets[cells]))
        best = int(np.argmin([((fit.held_out - targets[cells]) ** 2).sum() for fit in fits]))
        dual[cells], weight[columns] = fits[best].dual, GAUSSIAN_WEIGHTS[best]

    dual *= deviation
    mean_rating = np.nanmean(ratings, axis=0)
    head = Head(
        center,
        spread,
        linear=flat.T @ (dual / flat.shape[1]).astype(np.float32),
        support=support,
        dual=(dual * weight).astype(np.float32),
        text=(prior.text * slopes).astype(np.float32),
        offset=mean - mean_rating,
        intercept=mean_rating,
        margin=np.full_like(mean, np.nan),
        scale=scale,
        quantiles=np.empty((0, len(mean))),
    )
    return _with_start(head, prior.start, slopes.astype(np.float32)) if prior.start else head


def _with_start(head: Head, start: Head, slopes: NDArray[np.float32]) -> Head:
    """One head that scores head + slopes * start, so that the model does not depend on the one it started from."""
    return replace(
        head,
        linear=head.linear + slopes * start.linear,
        support=np.concatenate([head.support, start.support]),
        dual=np.concatenate([head.dual, slopes * start.dual]),
        text=head.text + slopes * start.text,
    )


class _Ridge:
    """Kernel ridge regression for every penalty and every fold from one eigendecomposition."""

    def __init__(self, kernels: Floats, folds: NDArray[np.int64]) -> None:
        values, self._vectors = np.linalg.eigh(kernels[0])
        self._inverses = 1 / (np.maximum(values, 0) + PENALTIES[:, None])
        self._served = kernels[1] @ self._vectors
        self._folds = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]

    def fit(self, targets: Floats) -> _Fit:
        """Each column gets the penalty with the least held-out error."""
        solved = self._inverses[:, :, None] * (self._vectors.T @ targets)
        held_out = np.empty((len(PENALTIES), *targets.shape))
        for rows in self._folds:
            vectors = self._vectors[rows]
            scaled = self._inverses[:, :, None] * vectors.T
            # Leaving a fold out is the same as correcting its targets until its dual coefficients are zero.
            correction = np.linalg.solve(vectors @ scaled, vectors @ solved)
            held_out[:, rows] = self._served[rows] @ (solved - scaled @ correction)
        best, columns = ((held_out - targets) ** 2).sum(axis=1).argmin(axis=0), np.arange(targets.shape[1])
        return _Fit(self._vectors @ solved[best, :, columns].T, held_out[best, :, columns].T)


def _fit_together(ridge: _Ridge, targets: Floats) -> _Fit:
    """Attributes overlap, so shrink each of their combinations by how predictable it is, and average both fits."""
    apart = ridge.fit(targets)
    errors = targets - apart.held_out
    noise = errors.T @ errors + 0.01 * len(errors) * np.eye(errors.shape[1])
    _, mix = linalg.eigh(apart.held_out.T @ apart.held_out, noise)
    mixed, unmix = ridge.fit(targets @ mix), np.linalg.inv(mix)
    return _Fit((apart.dual + mixed.dual @ unmix) / 2, (apart.held_out + mixed.held_out @ unmix) / 2)
