"""What a method of designing quizzes has to deliver. Building and validation know no more of it than this."""

from collections import Counter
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


def varied_order(questions: list[Question]) -> list[int]:
    """An order in which neighbors differ in trait, and close ones in concept, as far as a greedy choice manages."""
    waiting, order = list(range(len(questions))), list[int]()
    traits, concepts = Counter(one.trait for one in questions), Counter(one.concept for one in questions)

    def cost(index: int) -> tuple[bool, list[bool], int]:
        question, recent = questions[index], [questions[earlier] for earlier in order[:-4:-1]]
        return (
            any(other.trait == question.trait for other in recent[:1]),
            [other.concept == question.concept for other in recent],
            # The commonest go first, or they would be left to bunch up at the end.
            -traits[question.trait] - concepts[question.concept],
        )

    while waiting:
        order.append(min(waiting, key=cost))
        waiting.remove(order[-1])
        traits[questions[order[-1]].trait] -= 1
        concepts[questions[order[-1]].concept] -= 1
    return order


class Method(Protocol):
    def allows_two_forms(self) -> bool:
        """Whether to try for a form B."""

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        """Forms of equal length that share no picture, learned from these people alone.

        They fall short of the catalog's number of questions, even to none, where the pictures run out.
        Several threads call this at once.
        """
