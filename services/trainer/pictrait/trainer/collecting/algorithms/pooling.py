"""One table of traits from several sources of people, which may have measured a trait in different ways."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.table import header_key
from pictrait.trainer.studies.questionnaires.trait_names import trait_key

# With fewer, a mean and an SD say too little to line two scales up.
_LEAST_TO_EQUATE = 10


@dataclass(frozen=True)
class Source:
    """scores: (n_people, n_traits), NaN where missing. Sources with an equal `instrument` share their scales."""

    title: str
    instrument: Hashable
    trait_names: Sequence[str]
    scores: NDArray[np.float64]


@dataclass(frozen=True)
class Pooled:
    """traits: (n_people, n_traits), the sources' people in order."""

    trait_names: tuple[str, ...]
    traits: NDArray[np.float64]
    notes: list[str]


def pool_traits(sources: Sequence[Source]) -> Pooled:
    """A trait keeps the scale that most people were measured on; the others are given its mean and SD."""
    names: dict[str, str] = {}
    for source in sources:
        for key, name in zip(_keys(source), source.trait_names, strict=True):
            names.setdefault(key, name)
    column_of = {key: column for column, key in enumerate(names)}
    kinds = list({source.instrument: source.title for source in sources}.items())
    kind_of = {instrument: kind for kind, (instrument, _) in enumerate(kinds)}
    kind = np.repeat([kind_of[one.instrument] for one in sources], [len(one.scores) for one in sources]).astype(int)
    traits, start = np.full((len(kind), len(names)), np.nan), 0
    for source in sources:
        columns = [column_of[key] for key in _keys(source)]
        traits[start : start + len(source.scores), columns] = source.scores
        start += len(source.scores)

    changed: dict[str, list[str]] = {}
    for name, values in zip(names.values(), traits.T, strict=True):
        known = np.isfinite(values)
        counts = np.bincount(kind[known], minlength=1)
        main = int(counts.argmax())
        reference = values[known & (kind == main)]
        for other in set(np.flatnonzero(counts).tolist()) - {main}:
            theirs, title = known & (kind == other), kinds[other][1]
            if counts[other] >= _LEAST_TO_EQUATE and (sd := values[theirs].std()):
                values[theirs] = reference.mean() + (values[theirs] - values[theirs].mean()) * reference.std() / sd
                note = f"Scores from {title} were given the mean and SD of those from {kinds[main][1]}"
            else:
                values[theirs] = np.nan
                note = f"Scores from {title} were left out, as too few to line up with those from {kinds[main][1]}"
            changed.setdefault(note, []).append(name)
    return Pooled(tuple(names.values()), traits, [f"{note}: {', '.join(which)}." for note, which in changed.items()])


def _keys(source: Source) -> list[str]:
    """Two columns of one source, such as "A" and "agreeableness", stay two traits."""
    keys = list(map(trait_key, source.trait_names))
    return [
        key if keys.count(key) == 1 else header_key(name) for key, name in zip(keys, source.trait_names, strict=True)
    ]
