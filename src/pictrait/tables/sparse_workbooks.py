"""How far a workbook's cells lie apart.

The workbook reader takes 32 bytes for each cell between a sheet's first and last, filled or not, and aborts the
process if it cannot have them. It has no way to ask first.
"""

import re
import zipfile
from functools import partial, reduce
from typing import IO
from xml.parsers import expat

_FREE_SPAN, _SPAN_PER_VALUE = 10_000_000, 4
_DECLARED_END = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def is_sparse(book: zipfile.ZipFile) -> bool:
    return any(_xlsx_is_sparse(book.open(part)) for part in book.namelist() if part.startswith("xl/worksheets/")) or (
        "content.xml" in book.namelist() and _OdsSheets(book.open("content.xml")).is_sparse
    )


def _too_far(height: int, width: int, values: int) -> bool:
    return height * width > max(_FREE_SPAN, _SPAN_PER_VALUE * values)


def _xlsx_is_sparse(sheet: IO[bytes]) -> bool:
    values = height = width = 0
    for block in iter(partial(sheet.read, 4_000_000), b""):
        # A large declared span proves nothing, since it includes cells that are merely formatted.
        if (end := _DECLARED_END.search(block, 0, 4096)) and not _too_far(int(end[2]), _column_number(end[1]), 0):
            return False
        if cells := _FILLED_CELL.findall(block):
            values, height = values + len(cells), max(height, int(cells[-1][1]))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
    return _too_far(height, width, values)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


class _OdsSheets:
    """An ods file gives no places, only runs of equal rows and cells."""

    def __init__(self, content: IO[bytes]) -> None:
        self._row = self._column = self._height = self._width = self._values = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(content)
        self.is_sparse = _too_far(self._height, self._width, self._values)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._height, self._width = max(self._height, self._row), max(self._width, self._column)
                self._values += 1
        elif tag == "table:table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            self._row = 0
