"""What a study's tables hold: its people, their favorites or ratings, and the images' captions."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Cell = float | str | None


@dataclass(frozen=True)
class PersonId:
    """name: the id in an imported table, or the participant id, if any. attempt: the id of their attempt, if any."""

    name: str
    attempt: str = ""


@dataclass(frozen=True)
class People:
    """traits: (n_people, n_traits), NaN where missing. notes: what was left out, for the user.

    left_out: the ids of previews, unfinished responses and the like. columns: the titles of those that were read.
    """

    ids: list[str]
    trait_names: list[str]
    traits: NDArray[np.float64]
    covariates: dict[str, list[Cell]]
    notes: list[str]
    left_out: set[str]
    columns: list[str]


@dataclass(frozen=True)
class Preferences:
    """One entry a preference. `person` indexes `people_ids`, `image` the image names; favorites have no `rating`.

    other_images: where a table may name further images, those that `image` counts on into.
    """

    person: NDArray[np.int32]
    image: NDArray[np.int32]
    rating: NDArray[np.float32] | None
    people_ids: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    other_images: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Caption:
    credit: str
    alt: str
