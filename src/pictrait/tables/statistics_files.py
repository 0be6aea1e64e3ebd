"""SPSS and Stata files as rows of text. Values that the file declares missing become empty cells."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyreadstat

from pictrait.tables import size_limits

FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError)

_SPSS = re.compile(rb"\$FL[23]")
# Before Stata 13, a file starts with its format's number, its byte order and a 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_BYTES_A_CELL = 8


def is_statistics_file(data: bytes) -> bool:
    return bool(_SPSS.match(data) or _STATA.match(data))


def statistics_rows(data: bytes, name: str, max_bytes: int) -> Iterator[list[str]]:
    """The variables' names, then a row for each case."""
    read: Callable[..., Any] = pyreadstat.read_sav if _SPSS.match(data) else pyreadstat.read_dta
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    row_bytes = sum(max(_BYTES_A_CELL, width) for width in about.variable_storage_width.values()) or 1
    size_limits.check_bytes((about.number_rows or 0) * row_bytes, name, max_bytes)
    # A compressed file need not say how many rows it has.
    columns, about = read(io.BytesIO(data), output_format="dict", row_limit=max_bytes // row_bytes + 1)
    size_limits.check_bytes(about.number_rows * row_bytes, name, max_bytes)
    is_single = [about.readstat_variable_types[variable] == "float" for variable in columns]
    yield list(columns)
    for row in zip(*columns.values(), strict=True):
        yield list(map(_cell_text, row, is_single))


def _cell_text(cell: object, is_single_precision: bool) -> str:
    if isinstance(cell, float):
        # In single precision, Stata's default, 2.9 would otherwise read as 2.9000000953674316.
        return str(np.float32(cell) if is_single_precision else cell).removesuffix(".0")
    return "" if cell is None else str(cell)
