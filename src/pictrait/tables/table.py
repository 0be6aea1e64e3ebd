"""A table whose columns are read as text or as numbers, and whose errors name the file, row and column."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.numbers import MISSING, marks_shown, readings, rough_value, settle

Column = str | int  # a name in any case and spacing, or a position


def header_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form or what stands between their words."""
    return re.sub(r"[\s_\-\ufeff]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def words_of(name: str) -> str:
    """In lower case, with a space between them."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name).casefold().strip()


def quoted(text: str) -> str:
    """A user's text, short enough and plain enough for a message."""
    return '"' + "".join(char if char.isprintable() else " " for char in text[:80]) + ('..."' if text[80:] else '"')


def listed(texts: Sequence[str], most: int = 20) -> str:
    return ", ".join(map(quoted, texts[:most])) + (f" and {len(texts) - most:,} more" if texts[most:] else "")


def guess_note(code_page: str) -> str:
    return (
        f"The file is not UTF-8, so its encoding was guessed to be {code_page}. If letters look wrong, that is the "
        "cause: save it as CSV (UTF-8) or xlsx."
    )


@dataclass(frozen=True, eq=False)
class Table:
    """The rows below a header. Each distinct text is stored, and parsed, once.

    rows: (n_rows,), the numbers that a spreadsheet shows beside them. cells: (n_rows, n_columns), indexes into `texts`.
    delimiter: empty for a workbook. origins: each cell's own row number, in a table that was reshaped.
    code_page: the encoding that was guessed, if it is not Unicode. notes: for the user, on how the file was read.
    left_out: the cells of the rows that were taken out as no answers, such as previews.
    aliases: further names for columns, each with the column's own.
    """

    name: str
    header: list[str]
    header_row: int
    rows: NDArray[np.int32]
    cells: NDArray[np.int32]
    texts: list[str]
    delimiter: str
    origins: NDArray[np.int32] | None = None
    code_page: str = ""
    notes: Sequence[str] = ()
    left_out: NDArray[np.int32] = field(default_factory=lambda: np.empty((0, 0), np.int32))
    aliases: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, column: str) -> bool:
        return header_key(column) in self._positions

    def first_of(self, columns: Sequence[str]) -> str | None:
        return next(filter(self.has, columns), None)

    def position(self, column: Column) -> int:
        if isinstance(column, int):
            return column
        found = self._positions.get(header_key(column), [])
        if len(found) == 1:
            return found[0]
        problem = (
            f"{len(found)} columns are named {quoted(column)}. Rename or remove all but one."
            if found
            else f"no column is named {quoted(column)}. The header has {listed(self.header)}."
        )
        raise self._error(f"{self.name}, row {self.header_row}", problem)

    def where(self, keep: NDArray[np.bool_]) -> "Table":
        """Only the rows marked in `keep`, under their own row numbers."""
        origins = None if self.origins is None else self.origins[keep]
        return replace(self, rows=self.rows[keep], cells=self.cells.compress(keep, axis=0), origins=origins)

    def text(self, column: Column) -> list[str]:
        """Each row's cell, without surrounding spaces."""
        return [self.texts[code] for code in self.cells[:, self.position(column)].tolist()]

    def distinct(self, column: Column) -> tuple[list[str], NDArray[np.intp]]:
        """The column's texts in order of first appearance, and each row's index into them."""
        cells = np.ascontiguousarray(self.cells[:, self.position(column)])
        # Only the entries of this column's codes are ever touched, so a wide table's columns stay cheap.
        place = np.empty(len(self.texts), dtype=np.intp)
        place[cells], every = len(cells), np.arange(len(cells))
        np.minimum.at(place, cells, every)
        codes = cells[place[cells] == every]
        place[codes] = np.arange(len(codes))
        return [self.texts[code] for code in codes.tolist()], place[cells]

    def labels(self, column: Column) -> tuple[list[str], NDArray[np.intp]]:
        """Like `distinct`, for names: spellings that differ only in case or spacing are one, and none is empty."""
        texts, of_row = self.distinct(column)
        if "" in texts:
            problem = "the cell is empty. Fill it in, or remove the row."
            raise self.error(np.flatnonzero(of_row == texts.index("")), column, problem)
        found: dict[str, tuple[int, str]] = {}
        names = (" ".join(text.split()).rstrip(".") or text for text in texts)
        merged = [found.setdefault(header_key(name), (len(found), name))[0] for name in names]
        return [name for _, name in found.values()], np.array(merged, dtype=np.intp)[of_row]

    def is_numeric(self, column: Column) -> bool:
        """Whether the column is meant to hold numbers: at least half of its filled cells do."""
        texts, of_row = self.distinct(column)
        votes = np.array([0 if text.lower() in MISSING else 1 if readings(text) else -1 for text in texts])[of_row]
        return bool(votes.any() and votes.sum() >= 0)

    def numbers(self, column: Column) -> NDArray[np.float64]:
        """Each row's number; NaN for an empty cell or NA. Anything else is an error."""
        texts, of_row = self.distinct(column)
        cells = [readings(text) for text in texts]
        marks = marks_shown(cells) or self._decimal_marks
        values = np.array([settle(cell, marks) for cell in cells], dtype=np.float64)
        wrong = np.isnan(values) & ~np.array([text.lower() in MISSING for text in texts], dtype=bool)
        if len(rows := np.flatnonzero(wrong[of_row])):
            text, cell = texts[of_row[rows[0]]], cells[of_row[rows[0]]]
            problem = (
                f"could be {cell['.']:g} or {cell[',']:g}. Save the table as xlsx, or without thousands separators"
                " and with one decimal mark."
                if cell
                else "is not a number. Fix the cell or leave it empty."
            )
            raise self.error(rows, column, f"{quoted(text)} {problem}")
        return values[of_row]

    def rough_numbers(self, column: Column) -> NDArray[np.float64]:
        """Like `numbers`, with NaN in place of an error: for guessing what a column holds, which may never be used."""
        texts, of_row = self.distinct(column)
        return np.array(list(map(rough_value, texts)), dtype=np.float64)[of_row]

    def refuse_repeats(self, keys: NDArray[np.integer], column: Column, what: str) -> None:
        """keys: one for each row. what: that which they stand for."""
        if np.diff(np.sort(keys)).all():
            return
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        faulty = np.flatnonzero(first[inverse] != np.arange(len(keys)))
        cell, earlier = quoted(self.text(column)[faulty[0]]), self.rows[first[inverse[faulty[0]]]]
        raise self.error(faulty, column, f"{cell} repeats the {what} of row {earlier}. Remove one of the two rows.")

    def error(self, faulty: ArrayLike, column: Column, problem: str) -> InvalidInputError:
        """An error to raise. `faulty` indexes one row or several; `problem` is about the first, and gives a way out."""
        first, *others = np.atleast_1d(faulty).tolist()
        more = f" {len(others):,} more {'row is' if len(others) == 1 else 'rows are'} like it." if others else ""
        row = self.rows[first] if self.origins is None else self.origins[first, self.position(column)]
        return self._error(self._place(row, column), problem + more)

    def header_error(self, column: Column, problem: str) -> InvalidInputError:
        """An error to raise about a column's name."""
        return self._error(self._place(self.header_row, column), problem)

    def _error(self, place: str, problem: str) -> InvalidInputError:
        may_be_garbled = self.code_page and not problem.isascii()
        return InvalidInputError(f"{place}: {problem}" + (f" {guess_note(self.code_page)}" if may_be_garbled else ""))

    def _place(self, row: int, column: Column) -> str:
        position = self.position(column)
        label = quoted(self.header[position]) if self.header[position] else position + 1
        return f"{self.name}, row {row}, column {label}"

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            positions.setdefault(header_key(name), []).append(position)
        return positions | {alias: positions[header_key(name)] for alias, name in self.aliases.items()}

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """For a column that shows no mark of its own."""
        if self.delimiter in (",", ""):
            return {"."}
        shown = marks_shown(readings(text) for text in self.texts if "." in text or "," in text)
        return shown or {"," if self.delimiter == ";" else "."}
