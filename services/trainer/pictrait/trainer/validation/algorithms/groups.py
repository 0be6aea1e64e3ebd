"""Covariates: the groups that they divide people into, those groups' norms, and what to take out of a trait."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.study import Covariate, Study
from pictrait.trainer.validation.algorithms.score_lines import ValidatedLine, norms_of

# A smaller group's figures say little, and too much about its members.
MIN_GROUP = 10
MAX_GROUPS = 20
# A number with at most this many values is a code. Any other is cut into thirds.
MAX_CODES = 7


def groups_of(covariate: Covariate, people: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    """The members among `people` of each of the largest groups, by its name. A missing value is in no group."""
    values = np.asarray(covariate)
    if not _is_numeric(values):
        codes, counts = np.unique(values[people & (values != "")], return_counts=True)
        largest = np.sort(codes[np.argsort(-counts, kind="stable")[:MAX_GROUPS]])
        groups = {str(code): values == code for code in largest}
    elif len(codes := np.unique(known := values[people & np.isfinite(values)])) <= MAX_CODES:
        groups = {f"{code:g}": values == code for code in codes}
    else:
        cuts = [-np.inf, *np.unique(np.quantile(known, [1 / 3, 2 / 3], method="lower")), np.inf]
        thirds = [people & (values > low) & (values <= high) for low, high in pairwise(cuts)]
        groups = {f"{values[third].min():g} to {values[third].max():g}": third for third in thirds if third.any()}
    return {name: members & people for name, members in groups.items() if (members & people).sum() >= MIN_GROUP}


def group_norms(study: Study, covariate: str, results: list[ValidatedLine]) -> dict[str, list[Floats]]:
    """A group keeps the whole study's norms for the covariate itself, and for a trait that few of its people have."""
    people = study.with_preferences()
    norms: dict[str, list[Floats]] = {}
    for group, members in groups_of(study.covariates[covariate], people).items():
        norms[group] = []
        for name, values, result in zip(study.trait_names, study.traits.T, results, strict=True):
            measured = people & ~np.isnan(values)
            truth, estimated = values[measured & members], result.estimated[members[measured]]
            if len(truth) < MIN_GROUP or name == covariate:
                norms[group].append(result.line.norms)
            else:
                # Scores shrink to the whole study's mean, so a group's lie off its true values by its mean error.
                norms[group].append(norms_of(truth) + np.mean(estimated - truth))
    return norms


def covariate_columns(
    covariates: Mapping[str, Covariate], trait: str, people: NDArray[np.bool_]
) -> NDArray[np.float64] | None:
    """(people.sum(), d): every covariate but the trait itself, as its groups and, if it is a number, as that too."""
    columns: list[NDArray[np.generic]] = []
    for name, covariate in covariates.items():
        if name == trait:
            continue
        columns += [members[people] for members in groups_of(covariate, people).values()]
        if _is_numeric(values := np.asarray(covariate)[people]):
            columns += [np.where(np.isfinite(values), values, 0), np.isfinite(values)]
    return np.column_stack(columns).astype(np.float64) if columns else None


def _is_numeric(values: NDArray[np.generic]) -> bool:
    return values.dtype.kind in "fiu"
