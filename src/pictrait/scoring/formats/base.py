"""What a question format has to define."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.items import Flags, Floats, ItemBank


# A dataclass, so that a copy of a format equals the original.
@dataclass(frozen=True)
class QuestionFormat:
    """How a question is asked, answered and exported. By default an answer is one option, and fills one column."""

    name: ClassVar[str]
    """The name in messages, files and commands."""
    has_ordered_options: ClassVar[bool] = False
    """The options are the words of a scale, so they have no pictures and are never shuffled."""
    has_one_picture: ClassVar[bool] = False
    """The question itself has a picture, which the options are answers about."""
    has_taps: ClassVar[bool] = False
    """Each option is tapped or not by itself, so it is a judgment of its own and counts toward the tap rate."""
    column_meaning: ClassVar[str] = "The value of the option chosen."
    """What the codebook says of its columns."""

    def check_answer(self, question_id: str, n_chosen: int) -> None:
        """Raise InvalidInputError unless an answer may have that many options."""
        if n_chosen != 1:
            raise InvalidInputError(f'Question "{question_id}" takes exactly one option, not {n_chosen}.')

    def column_endings(self, n_options: int) -> list[str]:
        """What follows the question's id in the name of each of its columns in the wide export."""
        return [""]


class PictureFormat(QuestionFormat, ABC):
    """A format that the taste model scores, designs and simulates.

    `chances`, `seen` and `chosen` are (n_people, n_options), and taste has k dimensions.
    """

    is_comparison: ClassVar[bool] = False
    """An answer only compares a question's pictures, and says nothing of how much any of them is liked."""
    seconds_per_picture: ClassVar[float]
    """Assumed, to plan how long a quiz takes."""

    # Scoring.

    @abstractmethod
    def chances(self, items: ItemBank, taste: Floats, seen: Flags) -> Floats:
        """The likelihood: each option's probability of being chosen, or 0 if it is not seen. taste: (n_people, k)."""

    def derivatives(self, items: ItemBank, taste: Floats, seen: Flags, chosen: Flags) -> tuple[Floats, Floats]:
        """The gradient of the answers' log-likelihood in taste, (n_people, k), and minus its Hessian, (n_people, k, k).

        By default those of a logit, whose Hessian does not depend on the answers.
        """
        chances = self.chances(items, taste, seen)
        return (chosen - chances) @ items.loadings, self.information(items, chances)

    def gradient(self, items: ItemBank, taste: Floats, seen: Flags, chosen: Flags) -> Floats:
        """The first of the `derivatives` alone, which costs far less."""
        return (chosen - self.chances(items, taste, seen)) @ items.loadings

    @abstractmethod
    def information(self, items: ItemBank, chances: Floats) -> Floats:
        """The Fisher information about taste, (n_people, k, k)."""

    @abstractmethod
    def information_terms(self, items: ItemBank, chances: Floats) -> tuple[Floats, Floats]:
        """The same information as a sum over the options of amount * direction direction'.

        Returns the amounts, (n_people, n_options), and the directions, (n_people or 1, n_options, k).
        """

    def posterior_mean(self, items: ItemBank, mode: Floats, covariance: Floats, seen: Flags) -> Floats:
        """Laplace's approximation takes the mode for the mean, unless a format knows a correction."""
        return mode

    # Choosing a form's questions, before anyone has answered.

    @abstractmethod
    def picture_information(self, offsets: Floats, loadings: Floats, n_options: int) -> Floats:
        """Roughly what an answer tells about each picture's appeal, on average over tastes.

        offsets and the result: (..., n_pictures). loadings: (..., n_pictures, k).
        """

    def question_information(self, offsets: Floats, loadings: Floats, tastes: Floats) -> Floats:
        """The expected Fisher information about the appeals of each question's pictures, (n_questions, n, n).

        offsets: (n_questions, n). loadings: (n_questions, n, k). tastes: (n_samples, k), a sample to average over.
        By default the pictures are judged independently.
        """
        n_options = offsets.shape[1]
        return self.picture_information(offsets, loadings, n_options)[:, :, None] * np.eye(n_options)

    # Answers of people who never took the quiz.

    @abstractmethod
    def simulate(self, appeal: Floats, rng: np.random.Generator) -> Flags:
        """Answers to one question, drawn from the likelihood. appeal: (n_people, its n_options)."""

    @abstractmethod
    def replay(
        self, ratings: Floats, option_starts: Sequence[int], like_from: float, rng: np.random.Generator
    ) -> tuple[Flags, Flags]:
        """The options seen and chosen, as ratings imply them.

        ratings: (n_people, n_options), minus infinity where there is none. like_from: the least rating that is a like.
        """

    def replayable_share(self, seen: float, n_options: int) -> float:
        """The expected share of a quiz that `replay` answers, for someone who judged that share of all pictures."""
        return seen
