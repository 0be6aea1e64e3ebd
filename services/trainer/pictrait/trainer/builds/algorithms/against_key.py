"""Which pictures people's answers set against the direction that their author gave them."""

from dataclasses import dataclass

import numpy as np

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.statistics import Correlation, correlation

_FEWEST_PEOPLE = 10


@dataclass(frozen=True)
class ContraryPicture:
    """picture: an index into the pool. trait: a column of the study's. found: of choosing or rating it with that."""

    picture: int
    trait: int
    found: Correlation


def against_key(study: Study, key: Floats) -> list[ContraryPicture]:
    """Those whose correlation with their trait has its whole 95% interval on the wrong side of 0, the worst first.

    key: (n_pictures, n_traits), 1 or -1 where a picture is keyed.
    """
    judged, _ = PreferenceTables(study).graded(with_picks=True)
    contrary = []
    for picture, trait in np.argwhere(key).tolist():
        rows = judged.rows((judged.image == picture) & ~np.isnan(study.traits[judged.person, trait]))
        if len(rows) < _FEWEST_PEOPLE:
            continue
        found = correlation(rows.value.astype(np.float64), study.traits[rows.person, trait])
        if found.high < 0 if key[picture, trait] > 0 else found.low > 0:
            contrary.append(ContraryPicture(picture, trait, found))
    return sorted(contrary, key=lambda one: -abs(one.found.r))
