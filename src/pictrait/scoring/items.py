"""The parameters of a form's options in the taste model, which item response theory calls an item bank."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def logistic(appeal: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(appeal / 2)


def logistic_flattening(variance: Floats) -> Floats:
    """For normal appeal, E[logistic(appeal)] is about logistic(flattening * mean). See Bishop 2006, section 4.5.2."""
    return np.asarray(1 / np.sqrt(1 + np.pi / 8 * variance))


@dataclass(frozen=True)
class ItemBank:
    """An option's appeal to someone with the taste z is offset + loadings . z.

    Options are numbered through the questions in order.
    option_starts: (n_questions + 1,). offsets: (n_options,). loadings: (n_options, k).
    """

    option_starts: tuple[int, ...]
    offsets: Floats
    loadings: Floats

    @cached_property
    def question_of(self) -> NDArray[np.intp]:
        """Each option's question."""
        return np.repeat(np.arange(len(self.option_starts) - 1), np.diff(self.option_starts))

    @cached_property
    def is_first(self) -> Flags:
        """Whether each option is the first of its question."""
        return np.isin(np.arange(len(self.offsets)), self.option_starts)

    @cached_property
    def positions(self) -> Floats:
        """Each option's place in its question, from 0."""
        starts: Floats = np.array(self.option_starts, np.float64)[self.question_of]
        return np.arange(len(self.offsets)) - starts

    @cached_property
    def question_loadings(self) -> Floats:
        """(n_questions, k), for a format in which a question's options share their loadings."""
        return self.loadings[self.is_first]

    @cached_property
    def questions(self) -> "ItemBank":
        """For such a format, a bank with one item for each question, whose offset is 0."""
        count = len(self.question_loadings)
        return ItemBank(tuple(range(count + 1)), np.zeros(count), self.question_loadings)

    @cached_property
    def option_numbers(self) -> NDArray[np.float32]:
        """(n_options, n_questions): each option's number, from 1, in its question's column, and otherwise 0."""
        numbers = np.zeros((len(self.offsets), len(self.option_starts) - 1), np.float32)
        numbers[np.arange(len(numbers)), self.question_of] = 1 + np.arange(len(numbers))
        return numbers

    @cached_property
    def answer_bounds(self) -> Floats:
        """(2, n_options), for ordered answers: each one's offset and the next one's, infinite past a scale's ends."""
        own = np.where(self.is_first, np.inf, self.offsets)
        following = np.roll(np.where(self.is_first, -np.inf, self.offsets), -1)
        return np.stack([own, following])

    def appeal(self, taste: Floats) -> Floats:
        """taste: (n_people, k). Returns (n_people, n_options)."""
        return self.offsets + taste @ self.loadings.T

    def sum_by_question(self, values: Floats) -> Floats:
        """From (n_people, n_options) to (n_people, n_questions)."""
        return np.add.reduceat(values, self.option_starts[:-1], axis=1)

    def loadings_by_question(self, weights: Floats) -> Floats:
        """Each question's weighted sum of loadings, (n_people, n_questions, k). weights: (n_people, n_options)."""
        return (weights @ self._blocks).reshape(len(weights), -1, self.loadings.shape[1])

    def weighted_squares(self, weights: Floats) -> Floats:
        """W' diag(weights) W for the loadings W, (n_people, k, k). weights: (n_people, n_options)."""
        k = self.loadings.shape[1]
        return (weights @ self._squares).reshape(len(weights), k, k)

    def appeal_variances(self, covariance: Floats) -> Floats:
        """(n_people, n_options), if taste has this covariance, (n_people, k, k)."""
        return covariance.reshape(len(covariance), -1) @ self._squares.T

    @cached_property
    def _blocks(self) -> Floats:
        blocks = np.zeros((len(self.offsets), len(self.option_starts) - 1, self.loadings.shape[1]))
        blocks[np.arange(len(blocks)), self.question_of] = self.loadings
        return blocks.reshape(len(blocks), -1)

    @cached_property
    def _squares(self) -> Floats:
        return (self.loadings[:, :, None] * self.loadings[:, None]).reshape(len(self.loadings), -1)
