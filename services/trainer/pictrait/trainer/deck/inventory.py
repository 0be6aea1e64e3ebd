"""The SAPA Personality Inventory's data, as a study of the deck's cards."""

import csv
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pictrait.scoring.items import Floats
from pictrait.scoring.scales import ScaleKey
from pictrait.trainer.deck.cards import ANSWERS
from pictrait.trainer.study import Covariate, Pool, Study

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
_SEXES = {"1": "male", "2": "female", "": ""}

Scale = Sequence[tuple[str, bool]]
"""Each item's id, and whether it is reversed."""


@dataclass(frozen=True)
class Inventory:
    """answers: by item, (n_people,), from 1 to 6. scales: by trait, in the order of items.csv."""

    answers: dict[str, Floats]
    scales: dict[str, Scale]
    covariates: dict[str, Covariate]

    def study(self, items: Sequence[str]) -> Study:
        """With the answers to those items as ratings. The people saw no pictures, so the pool says nothing of any."""
        ratings = np.column_stack([self.answers[item] for item in items])
        person, image = np.indices(ratings.shape, np.int32)
        alike = np.ones((len(items), 1), np.float32)
        pool = Pool(alike, ("none",), alike, [()] * len(items), [""] * len(items), np.zeros(len(items), np.int32))
        return Study(
            pool,
            tuple(self.scales),
            np.column_stack([self._score(scale) for scale in self.scales.values()]),
            person.ravel(),
            image.ravel(),
            ratings.ravel().astype(np.float32),
            simulated=False,
            covariates=self.covariates,
            picture_groups={"deck": range(len(items))},
        )

    def _score(self, scale: Scale) -> Floats:
        key = ScaleKey([is_reversed for _, is_reversed in scale], 1, [len(ANSWERS)] * len(scale))
        return key.score(np.column_stack([self.answers[item] for item, _ in scale]))


def read_inventory(folder: Path) -> Inventory:
    """items.csv has `item`, `trait` and `reversed`. answers.csv.gz has `age`, `sex` and a column for each item."""
    with (folder / "items.csv").open(encoding="utf-8", newline="") as file:
        items = list(csv.DictReader(file))
    with gzip.open(folder / "answers.csv.gz", "rt", encoding="utf-8", newline="") as file:
        people = list(csv.DictReader(file))

    def numbers(column: str) -> Floats:
        return np.array([person[column] for person in people], np.float64)

    return Inventory(
        {item["item"]: numbers(item["item"]) for item in items},
        {
            trait: [(item["item"], item["reversed"] == "yes") for item in items if item["trait"] == trait]
            for trait in TRAITS
        },
        {"age": numbers("age"), "sex": [_SEXES[person["sex"]] for person in people]},
    )
