"""A researcher's table of items: a scale of their own, or the wording for a built-in key."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.tables.reading import read_table
from pictrait.tables.table import Table, quoted
from pictrait.tables.yes_no import read_marks
from pictrait.trainer.studies.questionnaires.built_in import AGREEMENT, AGREEMENT_INSTRUCTION
from pictrait.trainer.studies.questionnaires.instrument import Instrument, Item

MAX_ITEMS = 300
MAX_BYTES = 5_000_000
_MAX_ANSWERS = 11
_MAX_CHARACTERS = 1000


def read_scale(data: bytes, name: str) -> Instrument:
    """Read `text`, `scale` and `reversed`, with an optional `instruction` and `answers`."""
    # The column `reversed` is required: under another title it would be passed over, and every score would be wrong.
    table = _table(data, name, ["text", "scale", "reversed"])
    _filled(table, "scale")
    scales, of_row = table.labels("scale")
    items = map(Item, _filled(table, "text"), (scales[at] for at in of_row), _reversed(table))
    title = re.sub(r"[^a-z0-9]+", "-", PurePosixPath(name).stem.lower())[:30].strip("-")
    return _with_frame(Instrument(f"own-{title}".strip("-"), AGREEMENT_INSTRUCTION, AGREEMENT, tuple(items)), table)


def read_wording(data: bytes, name: str, key: Instrument) -> Instrument:
    """Read a `text` for each of the key's items: in its order, or in that of a column `item` of their numbers."""
    table = _table(data, name, ["text"])
    if len(table) != len(key.items):
        raise InvalidInputError(f"{name}: {key.name} has {len(key.items)} items, not {len(table)}. Give a row to each.")
    texts, order = _filled(table, "text"), np.arange(len(table))
    if table.has("item"):
        numbers = table.numbers("item")
        if len(missing := np.setdiff1d(order + 1, numbers)):
            raise table.header_error("item", f"no row has the number {missing[0]}. Number the items as published.")
        order = numbers.argsort()
    items = tuple(replace(item, text=texts[row]) for item, row in zip(key.items, order, strict=True))
    worded = _with_frame(replace(key, items=items), table)
    if worded.highest != key.highest:
        raise table.header_error("answers", f"{key.name} has {len(key.answers)} answers. Give that many labels.")
    return worded


def _table(data: bytes, name: str, columns: list[str]) -> Table:
    table = read_table(data, name, expect=columns, max_bytes=MAX_BYTES)
    if len(table) > MAX_ITEMS:
        raise TooLargeError(f"{name}: there are {len(table):,} items. A questionnaire can have {MAX_ITEMS}.")
    return table


def _cells(table: Table, column: str) -> list[str]:
    cells = [" ".join(cell.split()) for cell in table.text(column)]
    if faulty := [row for row, cell in enumerate(cells) if len(cell) > _MAX_CHARACTERS]:
        raise table.error(faulty, column, f"the text is longer than {_MAX_CHARACTERS:,} characters. Shorten it.")
    return cells


def _filled(table: Table, column: str) -> list[str]:
    cells = _cells(table, column)
    if faulty := [row for row, cell in enumerate(cells) if not cell]:
        raise table.error(faulty, column, "the cell is empty. Fill it in, or remove the row.")
    return cells


def _reversed(table: Table) -> list[bool]:
    marks = read_marks(table, "reversed", {"r": 1, "reversed": 1})
    if len(faulty := np.flatnonzero(marks < 0)):
        cell = quoted(table.text("reversed")[faulty[0]])
        raise table.error(faulty, "reversed", f"{cell} is not yes or no. Write one of those.")
    return list(map(bool, marks))


def _with_frame(instrument: Instrument, table: Table) -> Instrument:
    """With the table's own instruction and answers, where it has them."""
    labels = _shared(table, "answers")
    answers = tuple(map(str.strip, labels.split("|"))) if labels else instrument.answers
    if not (2 <= len(set(answers)) == len(answers) <= _MAX_ANSWERS and all(answers)):
        problem = f'give 2 to {_MAX_ANSWERS} different labels with "|" between them, as in Never|Sometimes|Often.'
        raise table.header_error("answers", problem)
    return replace(instrument, instruction=_shared(table, "instruction") or instrument.instruction, answers=answers)


def _shared(table: Table, column: str) -> str:
    """The one text that a column holds for all items, in any of its rows."""
    cells = _cells(table, column) if table.has(column) else []
    first = next(filter(None, cells), "")
    if faulty := [row for row, cell in enumerate(cells) if cell not in ("", first)]:
        raise table.error(faulty, column, "all items share this text. Give it once, and leave the other cells empty.")
    return first
