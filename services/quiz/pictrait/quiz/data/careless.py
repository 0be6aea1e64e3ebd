"""Signs that an attempt was answered without looking. docs/fieldwork.md gives the reasons for the thresholds."""

import math

import numpy as np

from pictrait.quiz.data.batch import Batch, Flags
from pictrait.quiz.data.questions import Numbers

FLAGS = ("too-fast", "same-position", "failed-repeat")

_LEAST_MILLISECONDS = 1000
_LEAST_TIMED_ANSWERS = 5
# Someone who chose by taste would keep to one place less often than once in this many.
_ODDS = 10_000
_LEAST_ITEMS = 10


def flags_of(batch: Batch) -> Flags:
    """(n_attempts, n_flags)."""
    keeps_position = _keeps_to_one_place(batch) | _keeps_to_one_answer(batch)
    return np.column_stack([_is_too_fast(batch), keeps_position, _fails_repeats(batch)])


def _is_too_fast(batch: Batch) -> Flags:
    fast = batch.sums(batch.milliseconds < _LEAST_MILLISECONDS)
    return (batch.answered >= _LEAST_TIMED_ANSWERS) & (2 * fast >= batch.answered)


def _keeps_to_one_place(batch: Batch) -> Flags:
    sizes, shown = batch.questions.size[batch.question], batch.shown
    # Liking all or none is the same in any order, and says nothing about position.
    is_shuffled = ~batch.questions.has_ordered_options[batch.question]
    telling = is_shuffled & (batch.bits != 0) & (batch.bits != (1 << sizes) - 1)
    places = np.add.reduceat(shown.is_chosen << shown.place, shown.starts[:-1])
    later, never_differs = _after_the_first(batch, telling, places)
    # The half keeps rounding from deciding odds of exactly that many.
    return never_differs & (batch.sums(later * np.log(sizes)) > math.log(_ODDS + 0.5))


def _keeps_to_one_answer(batch: Batch) -> Flags:
    """In the text items, or in the `rate` questions."""

    def among(questions: Flags) -> Flags:
        counted = questions[batch.question]
        return _after_the_first(batch, counted, batch.bits)[1] & (batch.sums(counted) >= _LEAST_ITEMS)

    questions = batch.questions
    is_rated = questions.has_ordered_options & ~questions.is_text
    return among(questions.is_text & ~questions.is_covariate) | among(is_rated)


def _after_the_first(batch: Batch, counted: Flags, values: Numbers) -> tuple[Flags, Flags]:
    """Which counted answers follow another of their attempt's, and whether each attempt gave all of them one value."""
    answers = np.flatnonzero(counted)
    later, differs = np.zeros((2, len(counted)), np.bool_)
    later[answers[1:]] = np.diff(batch.attempt[answers]) == 0
    differs[answers[1:]] = np.diff(values[answers]) != 0
    return later, batch.sums(later & differs) == 0


def _fails_repeats(batch: Batch) -> Flags:
    """Whether most of the repeated judgments changed: a picture's in `like-any`, else a whole question's."""
    repeats = np.flatnonzero(batch.questions.repeats[batch.question] >= 0)
    originals = batch.answer_at[batch.attempt[repeats], batch.questions.repeats[batch.question[repeats]]]
    repeats, originals = repeats[originals >= 0], originals[originals >= 0]
    questions, difference = batch.question[repeats], batch.bits[repeats] ^ batch.bits[originals]
    by_picture, attempts = batch.questions.has_taps[questions], batch.attempt[repeats]
    changed = np.bincount(attempts, np.where(by_picture, np.bitwise_count(difference), difference != 0), len(batch))
    judged = np.bincount(attempts, np.where(by_picture, batch.questions.size[questions], 1), len(batch))
    # Honest people often change a single pick.
    return (judged > 1) & (2 * changed > judged)
