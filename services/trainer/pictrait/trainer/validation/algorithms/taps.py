"""How many pictures people tap: the usual range, and what the choice of pictures adds to the count."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.validation.algorithms.score_lines import Measured, validate_line
from pictrait.trainer.validation.algorithms.statistics import Correlation, TraitValidity, correlation


def tap_figures(
    name: str, truth: Floats, raw: Floats, folds: NDArray[np.intp], rates: Floats
) -> tuple[TraitValidity, Correlation]:
    """What taps alone tell, and the raw scores beyond them. Each array is (n_people,); a rate may be NaN."""
    taps = _filled(rates)
    # The square too, since a score is a curved function of the count even if nothing else matters.
    return _taps_alone(name, truth, folds, taps), correlation(raw, truth, np.column_stack([taps, taps**2]))


def usual_range(rates: Floats | None) -> tuple[float, float] | None:
    if rates is None or np.isnan(rates).all():
        return None
    low, high = np.nanquantile(rates, [0.025, 0.975]).tolist()
    return low, high


def expected_rates(preferences: PreferenceTables, on_quiz: Floats, pictures: int) -> Floats:
    """Tap rates on a whole quiz of that many pictures, for people who judged few of them but many others.

    on_quiz: (n_people,), their rates on those few, which give the level. All of their likes give the spread.
    """
    table, like_from = preferences.graded(with_picks=False)
    judged = np.bincount(table.person, minlength=len(on_quiz))
    counts, on_quiz = judged[judged > 0], on_quiz[judged > 0]
    rates = np.bincount(table.person, table.value >= like_from, len(judged))[judged > 0] / counts
    level = np.nanmean(on_quiz) if np.isfinite(on_quiz).any() else rates.mean()
    # Chance has more say in a quiz that is shorter than what they judged.
    chance = np.mean(rates * (1 - rates) * np.maximum(1 / pictures - 1 / counts, 0))
    return np.asarray(np.clip(level + (rates - rates.mean()) * np.sqrt(1 + chance / (rates.var() or np.inf)), 0, 1))


def _filled(taps: Floats) -> Floats:
    return np.where(np.isnan(taps), np.nanmean(taps) if np.isfinite(taps).any() else 0, taps)


def _taps_alone(name: str, truth: Floats, folds: NDArray[np.intp], taps: Floats) -> TraitValidity:
    """Whether more taps mean more or less of the trait is learned from the other folds."""
    signed = np.empty(len(taps))
    for fold in np.unique(folds):
        others = folds != fold
        direction = np.sign(taps[others] @ (truth[others] - truth[others].mean()))
        signed[~others] = direction * (taps[~others] - taps[others].mean())
    return validate_line(name, truth, folds, Measured.complete(signed)).validity
