"""CSV exports that a spreadsheet opens as they are, and never runs."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real

# A spreadsheet set to split at semicolons or tabs starts cells within ours, and Excel also takes full-width signs.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the BOM that Excel needs. None and NaN are empty; pass numbers as numbers, or -1 becomes text."""
    return codecs.BOM_UTF8 + more_csv([header]) + more_csv(rows)


def more_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows to send after `write_csv`'s."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_safe, row) for row in rows)
    return text.getvalue().encode()


def distinct_titles(titles: Iterable[str]) -> list[str]:
    """A column whose title an earlier one has gets an underscore after it."""
    taken: dict[str, None] = {}
    for title in titles:
        while title in taken:
            title += "_"
        taken[title] = None
    return list(taken)


def _safe(cell: object) -> object:
    if isinstance(cell, str):
        return _FORMULA_START.sub("'", cell)
    return None if isinstance(cell, Real) and math.isnan(cell) else cell
