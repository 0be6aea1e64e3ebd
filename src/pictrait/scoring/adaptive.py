"""Asking next whatever is expected to tell most about the traits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.forms import Answer, FixedForm, Question, Responses, responses_of
from pictrait.scoring.taste import TasteScorer

FINISHED = -1


@dataclass(frozen=True)
class AdaptiveOrder:
    """Asks the first `pinned` questions, then the best, until `length` are answered or `precision` is reached.

    precision: the share of the raw scores' prior variance that is gone, over all traits; 0 never stops early.
    """

    length: int
    precision: float = 0.0
    pinned: int = 0

    def next_questions(self, scorer: TasteScorer, so_far: Responses, possible: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Each person's next question, or FINISHED. possible: (n_people, n_questions), those that they can answer."""
        asked = np.logical_or.reduceat(so_far.seen, scorer.option_starts[:-1], axis=1)
        waiting, posterior = possible & ~asked, scorer.posterior(so_far)
        gains = scorer.gains(posterior, so_far)
        gains[:, : self.pinned] = np.inf
        finished = (asked.sum(axis=1) >= self.length) | ~waiting.any(axis=1)
        if self.precision:
            left = scorer.variances(posterior, so_far).sum(axis=1)
            precise = left < (1 - self.precision) * scorer.prior_variances.sum()
            finished |= precise & ~waiting[:, : self.pinned].any(axis=1)
        return np.where(finished, FINISHED, np.where(waiting, gains, -np.inf).argmax(axis=1))

    def turns(self, scorer: TasteScorer, responses: Responses) -> NDArray[np.intp]:
        """For people whose answer to every question is known: when each would be asked, from 0; `length` for never."""
        possible = np.logical_or.reduceat(responses.seen, scorer.option_starts[:-1], axis=1)
        turns = np.full(possible.shape, self.length)
        for batch in scorer.batches(len(turns)):
            people = np.arange(len(turns))[batch]
            for turn in range(self.length):
                so_far = responses.of(people).only(turns[people][:, scorer.items.question_of] < turn)
                questions = self.next_questions(scorer, so_far, possible[people])
                people, questions = people[questions != FINISHED], questions[questions != FINISHED]
                if not len(people):
                    break
                turns[people, questions] = turn
        return turns


class AdaptiveForm(FixedForm):
    """Only the current question is known, and changing an answer discards the later ones."""

    is_adaptive = True

    def __init__(self, questions: Sequence[Question], scorer: TasteScorer, order: AdaptiveOrder) -> None:
        super().__init__(questions)
        self.length, self._scorer, self._order = order.length, scorer, order

    def remaining(self, answers: Sequence[Answer]) -> Sequence[int]:
        if len(answers) >= self.length:
            return ()
        (question,) = self.next_questions([answers])
        return () if question == FINISHED else (question,)

    def next_questions(self, attempts: Sequence[Sequence[Answer]]) -> list[int]:
        """Each attempt's next question, or FINISHED."""
        questions: list[int] = []
        for batch in self._scorer.batches(len(attempts)):
            so_far = responses_of(attempts[batch], self.option_starts)
            possible = np.ones((len(so_far.seen), len(self.questions)), np.bool_)
            questions += self._order.next_questions(self._scorer, so_far, possible).tolist()
        return questions
