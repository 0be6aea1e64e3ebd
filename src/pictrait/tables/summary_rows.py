"""Rows of totals, means and the like, which spreadsheets have below the data."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.numbers import readings, rough_value
from pictrait.tables.table import Column, Table, quoted

_WORDS = re.compile(
    r"(grand |sub)?totals?|sum|mean|average|median|(st|std)[. ]*dev|standard deviation|minimum|maximum|count"
    r"|summe|gesamt|mittelwert|moyenne|promedio"
)
# These can also be a person's initials, so the row's numbers decide.
_ABBREVIATIONS: dict[str, Callable[[NDArray[np.float64]], Any]] = {
    **dict.fromkeys(("m", "mw", "avg"), np.mean),
    **dict.fromkeys(("md", "mdn"), np.median),
    **dict.fromkeys(("sd", "std"), partial(np.std, ddof=1)),
    **dict.fromkeys(("se", "sem"), lambda values: values.std(ddof=1) / np.sqrt(len(values))),
    "var": partial(np.var, ddof=1),
    "min": np.min,
    "max": np.max,
    "n": len,
}
_LEAST_AGREEMENT = 0.8


def is_abbreviated_summary(label: str) -> bool:
    return _key(label) in _ABBREVIATIONS


def refuse_summaries(table: Table, column: Column) -> None:
    """column: that of the people's ids."""
    cells, of_row = table.distinct(column)
    is_summary = np.array([bool(_WORDS.fullmatch(_key(cell))) for cell in cells])
    if len(faulty := np.flatnonzero(is_summary[of_row])):
        problem = f"{quoted(cells[of_row[faulty[0]]])} looks like a summary, not a person. Remove the row."
        raise table.error(faulty, column, problem)


def footer_labels(table: Table) -> list[str]:
    """Those of the table's last rows, such as M and SD, from the first that holds that statistic of the rows above."""
    labels: list[str] = []
    for row in table.cells[: -len(_ABBREVIATIONS) : -1]:
        label = table.texts[row[row != 0][0]]
        if not is_abbreviated_summary(label):
            break
        labels.insert(0, label)
    while labels and not _holds_statistic(table, len(table) - len(labels), labels[0]):
        del labels[0]
    return labels


def _holds_statistic(table: Table, row: int, label: str) -> bool:
    above = table.where(np.arange(len(table)) < row)
    agreements = []
    for column, code in enumerate(table.cells[row].tolist()):
        cell = table.texts[code]
        values = above.rough_numbers(column)
        values = values[np.isfinite(values)]
        if readings(cell) and len(values) > 1:
            decimals = len(re.sub(r"^[^.,]*[.,]?", "", cell))
            rounding = 0.5 * 10.0**-decimals + 1e-9
            agreements.append(abs(_ABBREVIATIONS[_key(label)](values) - rough_value(cell)) <= rounding)
    # In a single column, the score of a person called M can be the mean by chance.
    is_alone = len(agreements) == 1 and row == len(table) - 1
    return bool(agreements) and not is_alone and sum(agreements) >= _LEAST_AGREEMENT * len(agreements)


def _key(label: str) -> str:
    return label.casefold().rstrip(".:")
