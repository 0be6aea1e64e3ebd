"""Which of a table's rows or cells are marked as favorites."""

import re

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.bookkeeping import bookkeeping_by_name
from pictrait.tables.long_tables import texts_per_key
from pictrait.tables.numbers import MISSING
from pictrait.tables.table import Table, quoted, words_of
from pictrait.tables.yes_no import read_marks

_WORDS = {"like": 1, "dislike": 0, **dict.fromkeys(MISSING, 0)}
# Where, when or how fast a favorite was chosen.
_CIRCUMSTANCES = re.compile(r"\b(rank|order|position|slot|page|screen|round|set|question|day|year|time|ms|seconds)\b")
_MOST_WORDS, _MOST_STEPS = 3, 101


def marks_in(table: Table, column: int) -> NDArray[np.bool_]:
    marks = read_marks(table, column, _WORDS)
    if len(faulty := np.flatnonzero(marks < 0)):
        cell = quoted(table.text(column)[faulty[0]])
        problem = f"{cell} is not 1 (a favorite), 0 or empty. Fix it, or give the table as ratings."
        raise table.error(faulty, column, problem)
    return np.asarray(marks == 1)


def refuse_unnamed_marks(table: Table, person: NDArray[np.int32], image: NDArray[np.int32]) -> None:
    """For a list of favorites. Under a name such as "clicked", marks would be passed over and every row taken."""
    for column in set(range(len(table.header))) - {table.position("person"), table.position("image")}:
        marks = read_marks(table, column, _WORDS)
        mostly_marks = 3 * np.count_nonzero(marks < 0) < np.count_nonzero(table.cells[:, column])
        splits = mostly_marks and np.isin(person[marks == 0], person[marks == 1]).any()
        if not bookkeeping_by_name(table, column) and (splits or _may_judge(table, column, person, image)):
            problem = (
                'this may mark the favorites among the rows. If it does, name it "favorite", with 1 for a favorite and'
                ' 0 for the rest. If it rates them, name it "rating" and give the table as ratings. Else remove it.'
            )
            raise table.header_error(column, problem)
    people, images = np.count_nonzero(np.bincount(person)), np.count_nonzero(np.bincount(image))
    if min(people, images) > 1 and people * images == len(table):
        raise InvalidInputError(
            f"{table.name}: every person has the same {images:,} images, so the rows cannot all be favorites."
            ' Keep only the favorites, or mark them with 1 in a column named "favorite".'
        )


def _may_judge(table: Table, column: int, person: NDArray[np.int32], image: NDArray[np.int32]) -> bool:
    """Whether a column has the steps of a scale, and is no fact about the person or the image, nor a ranking."""
    if not table.header[column] or _CIRCUMSTANCES.search(words_of(table.header[column])):
        return False
    if len(table.distinct(column)[0]) > (_MOST_STEPS if table.is_numeric(column) else _MOST_WORDS):
        return False
    filled = table.cells[:, column] != 0
    if not filled.any():
        return False
    table, person, image = table.where(filled), person[filled], image[filled]
    ranking = len(table) / len(np.unique(person))
    return 1 < texts_per_key(table, column, person) < ranking and texts_per_key(table, column, image) > 1
