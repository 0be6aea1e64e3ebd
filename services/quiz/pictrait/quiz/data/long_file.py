"""The long layout: a row for each picture shown, and for each answer in words."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.cells import attempt_cells, written
from pictrait.quiz.data.columns import OF_LONG_ROW, Layout
from pictrait.quiz.data.questions import questions_in
from pictrait.quiz.quizzes.content import MAX_OPTIONS
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.tables.writing import write_csv

_ROWS_AT_ONCE = 4000
_TURNS = np.array([b",%d" % (turn + 1) for turn in range(MAX_QUESTIONS)], object)
_PLACES = np.array([[b",%d,%d," % (place + 1, chosen) for chosen in (0, 1)] for place in range(MAX_OPTIONS)], object)


def long_file(layout: Layout, batches: Iterable[Batch]) -> Iterator[bytes]:
    yield write_csv([*layout.of_attempt, *OF_LONG_ROW], [])
    options_of = cache(partial(_option_cells, layout))
    for batch in batches:
        shown = batch.shown
        beginnings = attempt_cells(batch, layout.link_parameters)
        attempts = np.array([f"{cells},".encode() for cells in beginnings], object)[batch.attempt]
        turns = _TURNS[np.arange(len(batch.attempt)) - batch.starts[batch.attempt]]
        times = np.array([b"%d\r\n" % time for time in batch.milliseconds.tolist()], object)
        with_a_row = np.flatnonzero(
            shown.is_chosen | ~batch.questions.has_ordered_options[batch.question][shown.answer]
        )
        for start in range(0, len(with_a_row), _ROWS_AT_ONCE):
            rows = with_a_row[start : start + _ROWS_AT_ONCE]
            answers, places = shown.answer[rows], _PLACES[shown.place[rows], shown.is_chosen[rows].astype(int)]
            options = options_of(batch.version)[batch.shown_options[rows]]
            parts = np.column_stack([attempts[answers], options, turns[answers], places, times[answers]])
            yield b"".join(parts.ravel().tolist())


def _option_cells(layout: Layout, version: ServedVersion) -> NDArray[np.object_]:
    cells = [
        written([question.id, question.format, option.id, option.image or option.text, value]).encode()
        for question, place in zip(questions_in(version).stored, layout.of_version[version.id], strict=True)
        for value, option in enumerate(question.options, place.first_value)
    ]
    return np.array(cells, object)
