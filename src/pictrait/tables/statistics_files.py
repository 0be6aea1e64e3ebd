"""SPSS and Stata files as rows of text. Values that the file declares missing become empty cells.

ReadStat can crash on a damaged file, so it runs in a process of its own: this module, which turns the file on its
standard input into a line of JSON for each row.
"""

import io
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pictrait.tables import size_limits

_SPSS = re.compile(rb"\$FL[23]")
# Before Stata 13, a file starts with its format's number, its byte order and a 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_BYTES_A_CELL = 8
_TOO_LARGE_STATUS = 3


def is_statistics_file(data: bytes) -> bool:
    return bool(_SPSS.match(data) or _STATA.match(data))


def statistics_rows(data: bytes, name: str, max_bytes: int) -> Iterator[list[str]]:
    """The variables' names, then a row for each case. A damaged file raises CalledProcessError."""
    done = subprocess.run([sys.executable, "-P", "-m", __name__, str(max_bytes)], input=data, capture_output=True)
    if done.returncode == _TOO_LARGE_STATUS:
        raise size_limits.too_large(name, max_bytes)
    done.check_returncode()
    return map(json.loads, io.BytesIO(done.stdout))


def _print_rows(data: bytes, max_bytes: int) -> None:
    import pyreadstat

    read: Callable[..., Any] = pyreadstat.read_sav if _SPSS.match(data) else pyreadstat.read_dta
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    row_bytes = sum(max(_BYTES_A_CELL, width) for width in about.variable_storage_width.values())
    most_rows = max_bytes // row_bytes
    # A compressed file need not say how many rows it has.
    columns, about = read(io.BytesIO(data), output_format="dict", row_limit=most_rows + 1)
    if about.number_rows > most_rows:
        sys.exit(_TOO_LARGE_STATUS)
    is_single_precision = [about.readstat_variable_types[variable] == "float" for variable in columns]
    print(json.dumps([variable or "" for variable in columns]))
    for row in zip(*columns.values(), strict=True):
        print(json.dumps(list(map(_cell_text, row, is_single_precision))))


def _cell_text(cell: object, is_single_precision: bool) -> str:
    if isinstance(cell, float):
        # In single precision, Stata's default, 2.9 would otherwise read as 2.9000000953674316.
        return str(np.float32(cell) if is_single_precision else cell).removesuffix(".0")
    return "" if cell is None else str(cell)


if __name__ == "__main__":
    _print_rows(sys.stdin.buffer.read(), int(sys.argv[1]))
