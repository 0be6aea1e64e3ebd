"""Refuses a table that is too large, before its reader takes the memory."""

import gzip
import io
import re
import zipfile

from pictrait.runtime.errors import TooLargeError
from pictrait.tables.sparse_workbooks import is_sparse

_BLOCK_BYTES = 4_000_000
_MAX_CELLS, _MAX_PADDING = 250_000_000, 10_000_000
_LINE_END = re.compile(rb"[\r\n]")


def check_bytes(size: int, name: str, max_bytes: int) -> None:
    if size > max_bytes:
        raise too_large(name, max_bytes)


def check_gzip(data: bytes, name: str, max_bytes: int) -> None:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(data))
    while unpacked.read(_BLOCK_BYTES):
        check_bytes(unpacked.tell(), name, max_bytes)


def check_lines(data: bytes, name: str) -> None:
    starts = range(0, len(data) - _BLOCK_BYTES, _BLOCK_BYTES)
    if not all(_LINE_END.search(data, start, start + _BLOCK_BYTES + 1) for start in starts):
        raise TooLargeError(
            f"{name}: a line is longer than {_BLOCK_BYTES / 1e6:g} MB. Save the table with one value a row."
        )


def check_cells(cells: int, padding: int, name: str) -> None:
    """padding: the cells that short rows lack, which cost memory but no bytes."""
    if cells > _MAX_CELLS:
        raise TooLargeError(f"{name}: the table has more than {_MAX_CELLS:,} cells. Remove what is not needed.")
    if padding > _MAX_PADDING:
        raise TooLargeError(f"{name}: the table has too many empty cells. Save it with one value a row.")


def check_zipped_workbook(data: bytes, name: str, max_bytes: int) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        check_bytes(sum(part.file_size for part in parts.infolist()), name, max_bytes)
        if is_sparse(parts):
            raise too_sparse(name)


def too_large(name: str, max_bytes: int) -> TooLargeError:
    return TooLargeError(
        f"{name}: the table, unpacked, is larger than the limit of {max_bytes / 1e6:,g} MB."
        " Remove rows or columns that are not needed."
    )


def too_sparse(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name}: a sheet spans too many empty cells. Delete any cells far from the table, or save it as CSV."
    )
