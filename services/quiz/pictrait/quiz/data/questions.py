"""A version's questions as arrays, so that attempts at all of its forms can be handled together."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.scoring.formats import TEXT, format_named

Numbers = NDArray[np.int64]


class Questions:
    """Forms are numbered in order, questions through the forms, and options through the questions.

    first_question: (n_forms + 1,). first_option: (n_questions + 1,). The other arrays are (n_questions,).
    option_start: the position of a question's first option among those of its own form.
    repeats: the position in its form of the question that it asks again, or -1.
    """

    def __init__(self, version: ServedVersion) -> None:
        self.forms = list(version.forms.values())
        self.form_numbers = {form.id: number for number, form in enumerate(self.forms)}
        self.stored = [question for form in self.forms for question in form.questions]
        self.size = np.array([len(question.options) for question in self.stored])
        self.first_question = starts_of(np.array([len(form.questions) for form in self.forms]))
        self.first_option = starts_of(self.size)
        self.option_start = np.concatenate([form.rules.option_starts[:-1] for form in self.forms])
        formats = [format_named(question.format) for question in self.stored]
        self.is_text = np.array([one == TEXT for one in formats])
        self.has_ordered_options = np.array([one.has_ordered_options for one in formats])
        self.has_taps = np.array([one.has_taps for one in formats])
        self.is_covariate = np.array([bool(question.covariate) for question in self.stored])
        places = [(form, position) for form in self.forms for position in range(len(form.questions))]
        self.is_follow_up = np.array([position in form.rules.follow_up for form, position in places])
        self.repeats = np.array([form.repeats.get(position, -1) for form, position in places])
        self.most_questions = max(len(form.questions) for form in self.forms)
        self.most_options = max(form.rules.option_starts[-1] for form in self.forms)


questions_in = lru_cache(16)(Questions)


def starts_of(sizes: Numbers) -> Numbers:
    """Where each of consecutive runs of these sizes starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes)])
