"""A form's questions, and what an ordered list of answers to them implies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError, NotFoundError, PreconditionError
from pictrait.scoring.formats import format_named

Answer = tuple[int, tuple[int, ...]]
"""The position of a question in its form, and the positions in that question of the chosen options."""


@dataclass(frozen=True)
class Question:
    id: str
    format: str
    options: tuple[str, ...]

    def positions(self, option_ids: Sequence[str]) -> tuple[int, ...]:
        for option_id in option_ids:
            if option_id not in self.options:
                raise InvalidInputError(f'"{option_id[:80]}" is not an option of question "{self.id}".')
        if len(set(option_ids)) < len(option_ids):
            raise InvalidInputError(f'The answer to question "{self.id}" names an option twice.')
        format_named(self.format).check_answer(self.id, len(option_ids))
        return tuple(sorted(map(self.options.index, option_ids)))


@dataclass(frozen=True)
class Responses:
    """Many people's answers. Both are (n_people, n_options), numbered through a form's questions in order.

    A respondent sees whole questions; someone whose ratings are replayed may have seen a part of one.
    """

    seen: NDArray[np.bool_]
    chosen: NDArray[np.bool_]

    def only(self, options: NDArray[np.bool_]) -> "Responses":
        """As if no other option had been shown. options: (n_options,) or (n_people, n_options)."""
        return Responses(self.seen & options, self.chosen & options)

    def of(self, people: NDArray[np.bool_] | NDArray[np.intp] | slice) -> "Responses":
        return Responses(self.seen[people], self.chosen[people])


def responses_of(attempts: Sequence[Sequence[Answer]], option_starts: Sequence[int]) -> Responses:
    seen, chosen = np.zeros((2, len(attempts), option_starts[-1]), np.bool_)
    for person, answers in enumerate(attempts):
        for question, options in answers:
            start = option_starts[question]
            seen[person, start : option_starts[question + 1]] = True
            for option in options:
                chosen[person, start + option] = True
    return Responses(seen, chosen)


class FixedForm:
    """Asks its questions in order. length: the most questions that will be asked."""

    is_adaptive = False

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = tuple(questions)
        self.length = len(questions)
        self.option_starts = (0, *accumulate(len(question.options) for question in questions))
        self._positions = {question.id: position for position, question in enumerate(questions)}

    def remaining(self, answers: Sequence[Answer]) -> Sequence[int]:
        """The positions of the questions known to come, the current one first. Empty once the form is finished."""
        return range(len(answers), len(self.questions))

    def with_answer(self, answers: Sequence[Answer], question_id: str, option_ids: Sequence[str]) -> list[Answer]:
        """`answers` after the current question is answered, or an earlier answer is repeated or changed."""
        position = self._positions.get(question_id)
        if position is None:
            raise NotFoundError(f'This attempt has no question "{question_id[:80]}".')
        answer = (position, self.questions[position].positions(option_ids))
        for turn, (asked, options) in enumerate(answers):
            if asked == position:
                # An adaptive form chose the later questions by the old answer.
                stale = self.is_adaptive and tuple(options) != answer[1]
                return [*answers[:turn], answer, *(() if stale else answers[turn + 1 :])]
        remaining = self.remaining(answers)
        if not remaining:
            raise NotFoundError(f'This attempt has no question "{question_id[:80]}".')
        if position != remaining[0]:
            raise PreconditionError(f'Answer question "{self.questions[remaining[0]].id}" first.')
        return [*answers, answer]
