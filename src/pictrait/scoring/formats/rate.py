"""Rate one picture on ordered answers."""

from collections.abc import Sequence

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Flags, Floats, ItemBank, logistic

MAX_ANSWERS = 11


class Rate(PictureFormat):
    """Samejima's graded response model: P(answer >= c) = F_c = logistic(offset_c + loadings . z).

    The options are the answers, from lowest to highest. They share their picture's loadings, and their offsets fall.
    The lowest answer's offset is not used, since its F is 1. Answer c has the probability p_c = F_c - F_(c+1).
    """

    name = "rate"
    has_ordered_options = True
    has_one_picture = True
    column_meaning = "The answer given, counted from 1 for the lowest."
    seconds_per_picture = 3.0

    def chances(self, items: ItemBank, taste: Floats, seen: Flags) -> Floats:
        at_least, above = logistic(taste @ items.loadings.T + items.answer_bounds[:, None])
        return np.asarray((at_least - above) * seen)

    def derivatives(self, items: ItemBank, taste: Floats, seen: Flags, chosen: Flags) -> tuple[Floats, Floats]:
        """In the appeal, log p_c has the slope 1 - F_c - F_(c+1), and each of the two F bends it by -F (1 - F)."""
        at_least, above = _around_answers(items, taste, chosen)
        curvatures = at_least * (1 - at_least) + above * (1 - above)
        return (1 - at_least - above) @ items.question_loadings, items.questions.weighted_squares(curvatures)

    def gradient(self, items: ItemBank, taste: Floats, seen: Flags, chosen: Flags) -> Floats:
        at_least, above = _around_answers(items, taste, chosen)
        return np.asarray((1 - at_least - above) @ items.question_loadings)

    def information(self, items: ItemBank, chances: Floats) -> Floats:
        return items.weighted_squares(chances * _slopes(items, chances) ** 2)

    def information_terms(self, items: ItemBank, chances: Floats) -> tuple[Floats, Floats]:
        """A question's answers all inform in one direction, so its first option stands for them together."""
        amounts = np.zeros_like(chances)
        amounts[:, items.is_first] = items.sum_by_question(chances * _slopes(items, chances) ** 2)
        return amounts, items.loadings[None]

    def picture_information(self, offsets: Floats, loadings: Floats, n_options: int) -> Floats:
        """With n equally likely answers it is (1 - 1 / n^2) / 3, which is near 1/3, that of the appeal itself."""
        return np.full(offsets.shape, (1 - 1 / n_options**2) / 3)

    def simulate(self, appeal: Floats, rng: np.random.Generator) -> Flags:
        passed = appeal[:, 1:] + rng.logistic(size=(len(appeal), 1)) > 0
        return np.asarray(passed.sum(axis=1, keepdims=True) == np.arange(appeal.shape[1]))

    def replay(
        self, ratings: Floats, option_starts: Sequence[int], like_from: float, rng: np.random.Generator
    ) -> tuple[Flags, Flags]:
        """Every option holds its picture's rating, as the position of the answer that it stands for."""
        positions = np.arange(option_starts[-1]) - np.repeat(option_starts[:-1], np.diff(option_starts))
        return np.isfinite(ratings), ratings == positions


def _around_answers(items: ItemBank, taste: Floats, chosen: Flags) -> Floats:
    """F_c and F_(c+1) for each answer c, (2, n_people, n_questions). They are 1 and 0 where there is no answer."""
    numbers = (chosen.astype(np.float32) @ items.option_numbers).astype(np.intp)
    # No answer has the number 0, and is as if the whole scale had been chosen.
    bounds = np.column_stack([(np.inf, -np.inf), items.answer_bounds])
    return logistic(items.questions.appeal(taste) + bounds.take(numbers, axis=1))


def _slopes(items: ItemBank, chances: Floats) -> Floats:
    """d log p_c / d appeal = 1 - F_c - F_(c+1) = P(answer < c) - P(answer > c)."""
    below = np.cumsum(chances, axis=1) - chances
    below -= below[:, items.is_first][:, items.question_of]
    return 2 * below + chances - 1
