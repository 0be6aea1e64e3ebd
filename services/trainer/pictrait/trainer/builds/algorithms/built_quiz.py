"""What a build delivers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.scorer import Scorer
from pictrait.trainer.validation.algorithms.discriminant import Discriminant
from pictrait.trainer.validation.algorithms.statistics import TraitValidity
from pictrait.trainer.validation.algorithms.tested_people import TestedPeople
from pictrait.trainer.validation.algorithms.trait_reports import TraitReport


@dataclass(frozen=True)
class BuiltQuestion:
    """pictures: indices into the pool, in an order that says nothing of their weights.

    concept: "" for a pinned question. trait: the one that it was chosen for; "" if it was chosen for them all.
    """

    concept: str
    trait: str
    pictures: list[int]


@dataclass(frozen=True)
class Explanation:
    """trait: the one that a question moves most. weights: (n_options, n_traits), in the traits' units."""

    trait: str
    words: str
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class BuiltForm:
    """validity: in the order of the study's traits. explanations: in the order of the questions."""

    id: str
    format: str
    questions: list[BuiltQuestion]
    scorer: Scorer
    validity: list[TraitValidity]
    explanations: list[Explanation]

    @property
    def length(self) -> int:
        """The most questions that a respondent is asked."""
        return self.scorer.order.length if self.scorer.order else len(self.questions)


@dataclass(frozen=True)
class BuiltQuiz:
    """Beside the forms and the people who were tested, the fields of the Report message that have the same names."""

    forms: list[BuiltForm]
    method: str
    format: str
    evidence: str
    notes: list[str]
    folds: int
    candidate_concepts: int
    answered_share: float
    answered_as_asked: bool
    details: list[TraitReport]
    covariates: list[str]
    tap_rates: tuple[float, float] | None
    vgbdt_length: int
    discriminant: Discriminant
    tested: TestedPeople
