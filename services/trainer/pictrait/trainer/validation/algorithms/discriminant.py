"""Whether each score follows its own trait and not the others: the multitrait matrix of Campbell and Fiske (1959)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.statistics import Correlation, correlation

# Two scores are one if they correlate above the first, and by the second more than their traits do.
SAME_SCORE_R = 0.85
SAME_SCORE_EXCESS = 0.2
# Fisher's interval needs this many people.
_FEWEST_PEOPLE = 4
_UNKNOWN = Correlation(0.0, -1.0, 1.0)


@dataclass(frozen=True)
class DiscriminantRow:
    """Each list has an entry for each row's trait, in the rows' order."""

    trait: str
    score_with_traits: list[Correlation]
    score_with_scores: list[Correlation]
    trait_with_traits: list[Correlation]


@dataclass(frozen=True)
class SameScore:
    """traits: the best predicted first."""

    traits: list[str]


@dataclass(frozen=True)
class Discriminant:
    """The fields of the message of the same name."""

    rows: list[DiscriminantRow]
    same_scores: list[SameScore]


def discriminant_matrix(names: Sequence[str], validated: Sequence[bool], scores: Floats, truth: Floats) -> Discriminant:
    """scores, truth: (n_people, n_traits), of held-out people. NaN is a missing value."""
    rows = [
        DiscriminantRow(
            trait=name,
            score_with_traits=_with_each(scores[:, column], truth),
            score_with_scores=_with_each(scores[:, column], scores),
            trait_with_traits=_with_each(truth[:, column], truth),
        )
        for column, name in enumerate(names)
    ]
    return Discriminant(rows, _same_scores(rows, validated))


def _with_each(values: Floats, columns: Floats) -> list[Correlation]:
    """Each correlation is among the people who have both values."""
    found = []
    for column in columns.T:
        both = np.isfinite(values) & np.isfinite(column)
        found.append(correlation(values[both], column[both]) if both.sum() >= _FEWEST_PEOPLE else _UNKNOWN)
    return found


def _same_scores(rows: Sequence[DiscriminantRow], validated: Sequence[bool]) -> list[SameScore]:
    """The groups of validated traits that are linked, pair by pair, by having one score."""
    of_scores = np.array([[one.r for one in row.score_with_scores] for row in rows])
    of_traits = np.array([[one.r for one in row.trait_with_traits] for row in rows])
    # A score and its mirror image are one score too.
    excess = np.sign(of_scores) * (of_scores - of_traits)
    linked = (np.abs(of_scores) > SAME_SCORE_R) & (excess > SAME_SCORE_EXCESS) & np.outer(validated, validated)
    count, labels = connected_components(linked, directed=False)
    best_first = sorted(range(len(rows)), key=lambda column: -rows[column].score_with_traits[column].r)
    groups = ([rows[column].trait for column in best_first if labels[column] == label] for label in range(count))
    return [SameScore(traits) for traits in groups if len(traits) > 1]
