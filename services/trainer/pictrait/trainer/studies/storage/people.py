"""A study's people: a row for each, with that person's scores and preferences as packed arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from pictrait.trainer.studies.storage.schema import people
from pictrait.trainer.studies.tables import Cell, Preferences


def replace_people(
    connection: sa.Connection,
    study: str,
    traits: NDArray[np.float64],
    preferences: Preferences,
    covariates: list[list[Cell]],
) -> None:
    """preferences: sorted by person."""
    starts = np.searchsorted(preferences.person, np.arange(len(traits) + 1)).tolist()
    scores, images = traits.astype("<f8"), preferences.image.astype("<i4")
    ratings = None if preferences.rating is None else preferences.rating.astype("<f4")
    rows = [
        {
            "study": study,
            "position": position,
            "person": preferences.people_ids[position],
            "traits": scores[position].tobytes(),
            "images": images[own].tobytes(),
            "ratings": None if ratings is None else ratings[own].tobytes(),
            "covariates": covariates[position],
        }
        for position, own in enumerate(map(slice, starts, starts[1:]))
    ]
    connection.execute(people.delete().where(people.c.study == study))
    connection.execute(people.insert(), rows)


def load_people(
    connection: sa.Connection, study: str, trait_count: int
) -> tuple[NDArray[np.float64], Preferences, list[list[Cell]]]:
    """What `replace_people` was given."""
    rows = connection.execute(people.select().where(people.c.study == study).order_by(people.c.position)).all()
    preferences = Preferences(
        np.repeat(np.arange(len(rows), dtype=np.int32), [len(row.images) // 4 for row in rows]),
        _joined([row.images for row in rows], "<i4"),
        None if not rows or rows[0].ratings is None else _joined([row.ratings for row in rows], "<f4"),
        [row.person for row in rows],
    )
    traits = _joined([row.traits for row in rows], "<f8").reshape(len(rows), trait_count)
    return traits, preferences, [row.covariates for row in rows]


def _joined(parts: Sequence[bytes], dtype: str) -> NDArray[Any]:
    return np.frombuffer(bytearray().join(parts), dtype)
