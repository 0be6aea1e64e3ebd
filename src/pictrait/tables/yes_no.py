"""Yes and no as people write them: 1 and 0, TRUE and FALSE, a word, or a cross."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.numbers import rough_value
from pictrait.tables.table import Column, Table

_YES = ("true", "yes", "y", "x", "\N{CHECK MARK}", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si")
_NO = ("", "false", "no", "n", "falsch", "nein", "faux", "non", "falso")


def read_marks(table: Table, column: Column, own_words: Mapping[str, int]) -> NDArray[np.int8]:
    """1 or 0 for each row, and -1 for what is no mark. own_words: further marks of this column, in lower case."""
    words = {**dict.fromkeys(_YES, 1), **dict.fromkeys(_NO, 0), **own_words}
    texts, of_row = table.distinct(column)
    marks = (words.get(text.lower(), rough_value(text)) for text in texts)
    return np.array([mark if mark in (0, 1) else -1 for mark in marks], dtype=np.int8)[of_row]
