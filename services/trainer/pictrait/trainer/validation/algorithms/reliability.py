"""How far a score would repeat: by the scoring model, among a form's questions, and on a second occasion."""

import numpy as np
from scipy.special import fdtri

from pictrait.scoring import scales
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.scoring.scorer import Scorer, as_asked
from pictrait.scoring.taste import TasteScorer
from pictrait.trainer.validation.algorithms.statistics import CONFIDENCE, Correlation, correlations

# The standard error of the simulation is (1 - reliability^2) / sqrt(this): at most 0.022, and 0.008 at 0.8.
_MODEL_PEOPLE = 2000


def marginal_reliability(scorer: Scorer, seed: int) -> Floats | None:
    """Var(E[score | taste]) / Var(score) over the model's population, (n_traits,). None if there is no model.

    That ratio is the correlation between two attempts by one taste, so the model's own people take the form twice.
    One less the share of posterior variance would be quicker, but it counts a rating that enters a score directly as
    free of error.
    """
    model = scorer.model
    if not isinstance(model, TasteScorer):
        return None
    rng = np.random.default_rng([seed, 3])
    tastes = rng.standard_normal((_MODEL_PEOPLE, len(model.weights)))
    first, second = (model.measure(model_attempts(model, scorer.order, tastes, rng))[0] for _ in range(2))
    return np.maximum(correlations(first, second), 0)


def model_attempts(
    model: TasteScorer, order: AdaptiveOrder | None, tastes: Floats, rng: np.random.Generator
) -> Responses:
    """Finished attempts, drawn from the model's likelihood. tastes: (n_people, k)."""
    appeals = np.split(model.items.appeal(tastes), model.option_starts[1:-1], axis=1)
    chosen = np.hstack([model.format.simulate(of_question, rng) for of_question in appeals])
    (asked,) = as_asked(model, order, Responses(np.ones_like(chosen), chosen), [len(appeals)])
    return asked


def cronbach_alpha(values: Floats) -> Correlation | None:
    """With Feldt's interval, which takes (1 - true alpha) / (1 - alpha) to follow F(n - 1, (n - 1)(k - 1)).

    values: (n_people, k questions). None where alpha is not defined.
    """
    alpha = scales.cronbach_alpha(values)
    if alpha is None:
        return None
    n, k = values.shape
    low, high = 1 - (1 - alpha) * fdtri(n - 1, (n - 1) * (k - 1), [(1 + CONFIDENCE) / 2, (1 - CONFIDENCE) / 2])
    return Correlation(alpha, float(low), float(high))


def absolute_agreement(first: Floats, second: Floats) -> float:
    """The intraclass correlation ICC(2,1) of two occasions. Unlike Pearson's r, it falls if the scores shift.

    ICC = (MS_people - MS_error) / (MS_people + MS_error + 2 (MS_occasions - MS_error) / n). Both are (n,).
    """
    n = len(first)
    of_people = (first + second).var(ddof=1) / 2
    of_error = (first - second).var(ddof=1) / 2
    of_occasions = n * (first - second).mean() ** 2 / 2
    total = of_people + of_error + 2 * (of_occasions - of_error) / n
    return float((of_people - of_error) / total) if np.ptp([first, second]) else 0.0
