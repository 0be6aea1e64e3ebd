"""The scorer that serving, validation and replay share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.forms import Answer, Responses, responses_of
from pictrait.scoring.items import Floats
from pictrait.scoring.score_line import ScoreLine, percentiles
from pictrait.scoring.taste import TasteScorer

Model = AdditiveScorer | TasteScorer


@dataclass(frozen=True)
class Scores:
    """Each is (n_people, n_traits). low and high bound the 90% interval."""

    raw: Floats
    score: Floats
    standard_error: Floats
    low: Floats
    high: Floats
    percentile: Floats


@dataclass(frozen=True)
class Scorer:
    """One form's scorer. `lines`, `validated` and each group's norms have an entry for each trait.

    order: None on a fixed form. like_from: the least rating that counts as a like, if the study had ratings.
    rating_range: the least and the greatest of those ratings.
    rating_cuts: for `rate` questions, the least rating that stands for each answer but the lowest.
    norms_by: the covariate whose groups are the keys of `group_norms`. Those are shifted by the group's mean error, so
    that scores can be ranked among them as they are.
    """

    model: Model
    lines: Sequence[ScoreLine]
    validated: Sequence[bool]
    order: AdaptiveOrder | None = None
    like_from: float | None = None
    norms_by: str = ""
    group_norms: Mapping[str, Sequence[Floats]] = field(default_factory=dict)
    rating_range: Sequence[float] = ()
    rating_cuts: Sequence[float] = ()

    @property
    def norms(self) -> list[Floats]:
        """For each trait, evenly spaced quantiles of the whole study, from its least value to its greatest."""
        return [line.norms for line in self.lines]

    def score(self, attempts: Sequence[Sequence[Answer]], group: str | None = None) -> Scores:
        """Finished or not. Percentiles are within `group` if it has norms of its own, else within the whole study."""
        return self.score_responses(self.responses(attempts), group)

    def responses(self, attempts: Sequence[Sequence[Answer]]) -> Responses:
        return responses_of(attempts, self.model.option_starts)

    def score_responses(self, responses: Responses, group: str | None = None) -> Scores:
        raw, known = self.model.measure(responses)
        scores = Scores(raw, *np.empty((5, *raw.shape)))
        for trait, line in enumerate(self.lines):
            for name, values in vars(line.estimate(raw[:, trait], known[:, trait])).items():
                getattr(scores, name)[:, trait] = values
        for trait, norms in enumerate(self.group_norms.get(group or "", ())):
            scores.percentile[:, trait] = percentiles(scores.score[:, trait], norms)
        return scores


def as_asked(model: Model, order: AdaptiveOrder | None, responses: Responses, counts: Sequence[int]) -> list[Responses]:
    """For each count: of people's answers to all of a form, those that they would give in that many first turns."""
    question_of = np.repeat(np.arange(len(model.option_starts) - 1), np.diff(model.option_starts))
    if order is None or not isinstance(model, TasteScorer):
        return [responses.only(question_of < count) for count in counts]
    turns = order.turns(model, responses)[:, question_of]
    return [responses.only(turns < min(count, order.length)) for count in counts]
