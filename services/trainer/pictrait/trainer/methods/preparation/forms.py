"""What a method of designing quizzes has to deliver. Building and validation know no more of it than this."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.progress import Progress
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.scorer import Model

# A pinned question has no concept, and a question of the taste model tells of every trait.
NO_CONCEPT = NO_TRAIT = -1


@dataclass(frozen=True)
class Question:
    """concept: an index into the catalog's concepts. trait: the column that it measures. pictures: its options."""

    concept: int
    trait: int
    pictures: list[int]


@dataclass(frozen=True)
class Form:
    questions: list[Question]
    scorer: Model
    order: AdaptiveOrder | None = None

    @property
    def length(self) -> int:
        """The most questions that a respondent is asked."""
        return self.order.length if self.order else len(self.questions)


class Method(Protocol):
    def allows_two_forms(self) -> bool:
        """Whether to try for a form B."""

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        """Forms of equal length that share no picture, learned from these people alone.

        They fall short of the catalog's number of questions, even to none, where the pictures run out.
        Several threads call this at once.
        """
