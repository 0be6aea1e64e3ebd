"""Scores as a respondent reads them: each trait's side of the middle, and a headline from the clearest."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.api.quiz.v1.report_pb2 import SameScore
from pictrait.quiz.attempts.trait_words import NEAR_MIDDLE, words_for
from pictrait.scoring.score_line import median_score, percentiles

NO_HEADLINE = "No clear lean either way"
_MOST_IN_HEADLINE = 3


def trait_result(
    trait: Trait, position: int, estimate: Sequence[float], scale: NDArray[np.float64], norms: NDArray[np.float64]
) -> pb.TraitResult:
    """estimate: the score, and the low and high ends of its interval.

    scale, norms: evenly spaced quantiles of the trait among everyone, and among those whom the score is compared with.
    """
    score, low, high = estimate
    percentile, percentile_low, percentile_high = percentiles(np.array(estimate), norms)
    median = median_score(norms)
    is_clear = not low <= median <= high
    words = words_for(trait)
    result = pb.TraitResult(
        score=score,
        low=low,
        high=high,
        percentile=percentile,
        percentile_low=percentile_low,
        percentile_high=percentile_high,
        text=words.about(percentile, is_clear),
        label=words.label,
        scale=trait.scale,
        scale_low=scale[0],
        scale_median=min(max(median, scale[0]), scale[-1]),
        scale_high=scale[-1],
        position=position,
        low_pole=words.low_pole,
        high_pole=words.high_pole,
    )
    if is_clear and abs(percentile - 50) > NEAR_MIDDLE:
        result.side = "high" if percentile > 50 else "low"
        result.summary = words.summary(result.side)
        if portrait := words.portrait(result.side):
            result.portrait.CopyFrom(portrait)
    return result


def mark_same_scores(result: pb.Result, groups: Iterable[SameScore]) -> None:
    """Of traits that are one score, the best predicted stands for the others."""
    for group in groups:
        shown = [name for name in group.traits if name in result.traits]
        for name in shown[1:]:
            result.traits[name].same_score_as = shown[0]


def add_headline(result: pb.Result) -> None:
    """It names the traits that lie furthest from the middle, of those whose whole interval is on one side of it."""
    if not result.traits:
        return
    traits = result.traits
    clear = [name for name in traits if traits[name].side and not traits[name].same_score_as]
    clear.sort(key=lambda name: (-abs(traits[name].percentile - 50), traits[name].position))
    names, result.headline = headline_of({name: traits[name].summary for name in clear})
    result.headline_traits[:] = names


def headline_of(summaries: Mapping[str, str]) -> tuple[list[str], str]:
    """The traits that a headline names, and its words. summaries: by trait, the most distinctive first."""
    names = list(summaries)[:_MOST_IN_HEADLINE]
    return names, _listed([summaries[name] for name in names]) or NO_HEADLINE


def _listed(summaries: list[str]) -> str:
    """Such as "Curious, warm and steady"."""
    if len(summaries) < 2:
        return "".join(summaries)
    first, *others, last = summaries[0], *map(_within_sentence, summaries[1:])
    return f"{', '.join([first, *others])} and {last}"


def _within_sentence(summary: str) -> str:
    first_word = summary.split()[0]
    keeps_capital = len(first_word) < 2 or not first_word[1:].islower()
    return summary if keeps_capital else summary[0].lower() + summary[1:]
