"""A long table, with a row for each measurement, as a wide one."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.table import Column, Table

# A long table's two columns, as people, pandas and R name them.
NAME_COLUMNS = ("attribute", "trait", "scale", "variable", "dimension", "question", "name")
VALUE_COLUMNS = ("rating", "score", "value", "response")
_MAX_NEW_COLUMNS = 500


def name_column(table: Table, keys: NDArray[np.integer]) -> str | None:
    """The column that says what each row measures. keys: equal for the rows that a wide table would have as one."""
    for column in filter(table.has, NAME_COLUMNS):
        # A wide table, too, can have a person's name, or scores under a title such as "scale".
        is_plain = column == "attribute" or (column != "name" and not table.is_numeric(column))
        if is_plain or texts_per_key(table, column, keys) >= 4 / 3:
            return column
    return None


def texts_per_key(table: Table, column: Column, keys: NDArray[np.integer]) -> float:
    """How many different cells the rows of one key have in the column, on average."""
    texts, of_row = table.distinct(column)
    return len(np.unique(keys.astype(np.int64) * len(texts) + of_row)) / len(np.unique(keys))


def widened(table: Table, key: str, name: str, value: str) -> Table:
    """A row for each `key`, and a column of `value` for each `name`. Other columns stay if a key's rows agree."""
    keys, row = table.distinct(key)
    names, column = table.labels(name)
    if len(names) > _MAX_NEW_COLUMNS:
        raise table.header_error(name, f"there are {len(names):,} different names. Keep {_MAX_NEW_COLUMNS} at most.")
    table.refuse_repeats(row * len(names) + column, name, f"{key} and {name}")
    first = np.unique(row, return_index=True)[1]
    agree = (table.cells == table.cells[first][row]).all(axis=0)
    agree[[table.position(name), table.position(value)]] = False
    kept = np.flatnonzero(agree)

    cells = np.zeros((len(keys), len(kept) + len(names)), dtype=np.int32)
    cells[:, : len(kept)] = table.cells[first][:, kept]
    cells[row, len(kept) + column] = table.cells[:, table.position(value)]
    origins = np.repeat(table.rows[first, None], cells.shape[1], axis=1)
    origins[row, len(kept) + column] = table.rows
    header = [table.header[position] for position in kept] + names
    return replace(table, header=header, rows=table.rows[first], cells=cells, origins=origins)
