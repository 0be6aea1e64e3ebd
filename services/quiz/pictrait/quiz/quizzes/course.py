"""The way through a form: its own questions, fixed or adaptive, and then its follow-up questions in order."""

from collections.abc import Sequence
from functools import lru_cache

from pictrait.scoring.adaptive import FINISHED, AdaptiveForm
from pictrait.scoring.formats import format_named
from pictrait.scoring.forms import Answer, FixedForm, Question

# Enough for the attempts under way, each of which asks three times an answer what comes next.
_REMEMBERED_CHOICES = 2048


class Course(FixedForm):
    """Positions count through the form's own questions and on through the follow-up."""

    def __init__(self, own: FixedForm, follow_up: Sequence[Question]) -> None:
        super().__init__([*own.questions, *follow_up])
        self.follow_up = range(len(own.questions), len(self.questions))
        self._own = own
        self._next_own = lru_cache(_REMEMBERED_CHOICES)(own.remaining)
        self.is_adaptive = own.is_adaptive
        self.length = own.length + len(follow_up)

    def remaining(self, answers: Sequence[Answer]) -> Sequence[int]:
        if not self.is_adaptive:
            return super().remaining(answers)
        if self._has_begun_follow_up(answers):
            return range(answers[-1][0] + 1, len(self.questions))
        return self._next_own(tuple(answers)) or self.follow_up

    def branches(self, answers: Sequence[Answer], current: int) -> dict[int, int]:
        """For each option of the current question, the question that would follow it, unless that ends the attempt.

        Empty unless the question is adaptive and its options are ordered answers, of which there are few.
        """
        question = self.questions[current]
        if not isinstance(self._own, AdaptiveForm) or current in self.follow_up:
            return {}
        if not format_named(question.format).has_ordered_options:
            return {}
        attempts = [[*answers, (current, (option,))] for option in range(len(question.options))]
        following = {}
        for option, position in enumerate(self._own.next_questions(attempts)):
            if position != FINISHED:
                following[option] = position
            elif self.follow_up:
                following[option] = self.follow_up[0]
        return following

    def with_answer(self, answers: Sequence[Answer], question_id: str, option_ids: Sequence[str]) -> list[Answer]:
        after = super().with_answer(answers, question_id, option_ids)
        # Nothing was chosen by a follow-up answer, so changing one discards nothing.
        return [*after, *answers[len(after) :]] if self._has_begun_follow_up(after) else after

    def stops(self, unfinished: Sequence[Sequence[Answer]]) -> list[int]:
        """The questions at which these attempts stand, in no order."""
        if not isinstance(self._own, AdaptiveForm):
            return list(map(len, unfinished))
        in_own = [answers for answers in unfinished if not self._has_begun_follow_up(answers)]
        stops = []
        for question in self._own.next_questions(in_own):
            if question != FINISHED:
                stops.append(question)
            elif self.follow_up:
                stops.append(self.follow_up[0])
        in_follow_up = filter(self._has_begun_follow_up, unfinished)
        return stops + [answers[-1][0] + 1 for answers in in_follow_up]

    def total(self, answers: Sequence[Answer], remaining: Sequence[int]) -> int:
        """The most questions that this attempt will have been asked."""
        return self.length if remaining and remaining[0] not in self.follow_up else len(answers) + len(remaining)

    def scored(self, answers: Sequence[Answer]) -> Sequence[Answer]:
        """Those that the scorer reads."""
        return [answer for answer in answers if answer[0] not in self.follow_up] if self.follow_up else answers

    def _has_begun_follow_up(self, answers: Sequence[Answer]) -> bool:
        return bool(answers) and answers[-1][0] in self.follow_up
