"""Classical item analysis of a form, on the answers that people really gave.

A question's value for a trait is what its answer counts toward that trait: the weights of the chosen pictures, or for
a `rate` question the position of the answer, reversed if higher answers lower the score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.trainer.study import Covariate
from pictrait.trainer.validation.algorithms.groups import MIN_GROUP, groups_of
from pictrait.trainer.validation.algorithms.item_functioning import NOTABLE_GAIN, ItemFunctioning, item_functioning
from pictrait.trainer.validation.algorithms.reliability import cronbach_alpha
from pictrait.trainer.validation.algorithms.statistics import SIGNIFICANCE, Correlation, correlation, holm

_FEWEST_FOR_ALPHA = 30
# Alpha takes its questions to count about equally, so those with next to no weight would drag it far down.
_LEAST_VARIANCE_SHARE = 0.1


@dataclass(frozen=True)
class ItemStatistics:
    """The fields of the message of the same name."""

    people: int
    shares: list[float]
    item_rest: Correlation | None
    item_trait: Correlation | None
    functioning: list[ItemFunctioning]


class AnsweredForm:
    """weights: for each question, (n_options, n_traits). main_traits: the column that each question moves most.

    is_rated: whether the options are ordered answers. Such a question then counts for its main trait alone, with
    unit weight, as in a questionnaire's scale.
    """

    def __init__(
        self, responses: Responses, weights: Sequence[Floats], main_traits: Sequence[int], is_rated: bool
    ) -> None:
        starts = np.cumsum([0, *map(len, weights)])
        self._questions = [slice(start, end) for start, end in pairwise(starts)]
        self._responses, self._main_traits = responses, main_traits
        self._is_rated = is_rated
        self._keys = list(map(_rating_key, weights, main_traits)) if is_rated else weights
        self._shares = responses.chosen.sum(axis=0) / np.maximum(responses.seen.sum(axis=0), 1)
        self._answered = np.logical_or.reduceat(responses.seen, starts[:-1], axis=1)

    def alpha(self, trait: int) -> Correlation | None:
        """Of the questions that count for the trait, among the people who saw all of their options."""
        values = self._values(trait)
        variances = values.var(axis=0)
        least = 0 if self._is_rated else _LEAST_VARIANCE_SHARE * variances.max()
        counted = [place for place, key in enumerate(self._keys) if key[:, trait].any() and variances[place] >= least]
        complete = np.ones(len(self._answered), bool)
        for place in counted:
            complete &= self._responses.seen[:, self._questions[place]].all(axis=1)
        if np.count_nonzero(complete) < _FEWEST_FOR_ALPHA:
            return None
        return cronbach_alpha(values[complete][:, counted])

    def statistics(
        self, truth: Floats, covariates: Mapping[str, Covariate], names: Sequence[str]
    ) -> list[ItemStatistics | None]:
        """For each question, on its main trait; None if too few answered it. truth: (n_people, n_traits)."""
        respondents = np.count_nonzero(self._answered, axis=1) > 0
        groups = {name: groups_of(values, respondents) for name, values in covariates.items()}
        found: list[ItemStatistics | None] = [None] * len(self._questions)
        for trait in set(self._main_traits):
            values = self._values(trait)
            total = values.sum(axis=1)
            others = {name: members for name, members in groups.items() if name != names[trait]}
            for place in np.flatnonzero(np.equal(self._main_traits, trait)).tolist():
                own = np.where(self._answered[:, place], values[:, place], np.nan)
                found[place] = self._of_question(place, own, total - values[:, place], truth[:, trait], others)
        return _with_flags(found)

    def _values(self, trait: int) -> Floats:
        """(n_people, n_questions), centered, so that an option which someone did not see counts as typical."""
        seen, chosen = self._responses.seen, self._responses.chosen
        columns = [
            (chosen[:, options] - seen[:, options] * self._shares[options]) @ key[:, trait]
            for options, key in zip(self._questions, self._keys, strict=True)
        ]
        return np.column_stack(columns)

    def _of_question(
        self,
        place: int,
        values: Floats,
        rest: Floats,
        trait: Floats,
        groups: Mapping[str, Mapping[str, NDArray[np.bool_]]],
    ) -> ItemStatistics | None:
        people = int(np.count_nonzero(self._answered[:, place]))
        if people < MIN_GROUP:
            return None
        tests = (item_functioning(name, members, values, trait) for name, members in groups.items())
        return ItemStatistics(
            people=people,
            shares=self._shares[self._questions[place]].tolist(),
            item_rest=_correlation_where_known(values, rest),
            item_trait=_correlation_where_known(values, trait),
            functioning=[test for test in tests if test],
        )


def _rating_key(weights: Floats, trait: int) -> Floats:
    key = np.zeros(weights.shape)
    key[:, trait] = np.arange(len(weights)) * (1 if weights[-1, trait] >= weights[0, trait] else -1)
    return key


def _correlation_where_known(one: Floats, other: Floats) -> Correlation | None:
    known = np.isfinite(one) & np.isfinite(other)
    if np.count_nonzero(known) < MIN_GROUP or not np.ptp(one[known]) or not np.ptp(other[known]):
        return None
    return correlation(one[known], other[known])


def _with_flags(questions: list[ItemStatistics | None]) -> list[ItemStatistics | None]:
    """DIF is flagged if it is significant after Holm's correction over the form's tests, and large enough to matter."""
    p_values = [test.p_value for question in questions if question for test in question.functioning]
    corrected = iter(holm(np.array(p_values)).tolist())

    def judged(test: ItemFunctioning) -> ItemFunctioning:
        return replace(test, flagged=next(corrected) < SIGNIFICANCE and test.r_squared_gain >= NOTABLE_GAIN)

    return [
        question and replace(question, functioning=list(map(judged, question.functioning))) for question in questions
    ]
