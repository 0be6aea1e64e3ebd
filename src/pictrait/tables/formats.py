"""A file's bytes to rows of text: CSV in any dialect and encoding, gzip, workbooks, SPSS and Stata."""

import csv
import gzip
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from subprocess import CalledProcessError
from xml.parsers.expat import ExpatError

import clevercsv
import rs_chardet
import webencodings
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables import size_limits, statistics_files
from pictrait.tables.table import header_key, quoted

_ZIP, _XLS, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
_DELIMITERS = ",;\t|"
_FIRST_NAME_CHARACTERS = 12
_SNIFFED_CHARACTERS = 16_000
_TELLING_LINES = 100_000
# As write.table saves it by default.
_R_HEADER = re.compile(r'"[^"\r\n]+"( "[^"\r\n]+")+[\r\n]')
_FAULTS = (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, ExpatError)


@dataclass(frozen=True)
class Sheet:
    """Every row from row 1 on, empty ones included, read on demand. Only text has a delimiter and an encoding."""

    title: str
    rows: Iterator[list[str]]
    delimiter: str = ""
    encoding: str = ""


def sheets_in(data: bytes, name: str, title: str | None, max_bytes: int, columns: Sequence[str] = ()) -> list[Sheet]:
    """A workbook's visible sheets, or the one called `title`; a text file is one sheet, likely to have `columns`."""
    size_limits.check_bytes(len(data), name, max_bytes)
    with _explained(name):
        if data.startswith(_GZIP):
            size_limits.check_gzip(data, name, max_bytes)
            data = gzip.decompress(data)
        if data.startswith(_ZIP):
            size_limits.check_zipped_workbook(data, name, max_bytes)
        if data.startswith((_ZIP, _XLS)):
            return _workbook_sheets(data, name, title)
        if statistics_files.is_statistics_file(data):
            return [Sheet("", _statistics_rows(data, name, max_bytes))]
        return [_text_sheet(data, name, columns)]


def _workbook_sheets(data: bytes, name: str, title: str | None) -> list[Sheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if title is None:
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        titles = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
    elif not (titles := [other for other in book.sheet_names if other.casefold() == title.casefold()]):
        raise InvalidInputError(
            f"{name}: no sheet is named {quoted(title)}. It has {', '.join(map(quoted, book.sheet_names))}."
        )
    return [Sheet(found, _workbook_rows(book, found, name)) for found in titles]


def _workbook_rows(book: CalamineWorkbook, title: str, name: str) -> Iterator[list[str]]:
    with _explained(name):
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    if sheet.start:
        for row in sheet.iter_rows(preserve_errors=True):
            yield [cell if type(cell) is str else _cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)


def _statistics_rows(data: bytes, name: str, max_bytes: int) -> Iterator[list[str]]:
    with _explained(name):
        yield from statistics_files.statistics_rows(data, name, max_bytes)


def _text_sheet(data: bytes, name: str, columns: Sequence[str]) -> Sheet:
    size_limits.check_lines(data, name)
    # The detector reads 11 MB a second, and ASCII lines tell it nothing.
    not_ascii = (line for line in io.BytesIO(data) if not line.isascii())
    telling = b"".join(itertools.islice(not_ascii, _TELLING_LINES))
    text, encoding = webencodings.decode(data, rs_chardet.detect_rs_enc_name(telling or data), errors="strict")
    if "\0" in text[:_FIRST_NAME_CHARACTERS]:
        raise _unreadable(name)
    sample = text[:_SNIFFED_CHARACTERS].replace("\0", "")
    if _R_HEADER.match(sample):
        delimiter = " "
    else:
        dialect = clevercsv.Sniffer().sniff(*_header_line(sample, set(map(header_key, columns))))
        delimiter = (dialect and dialect.delimiter) or ","
        text = _with_quotations_escaped(text, delimiter)
    # io.StringIO would take four bytes a character.
    utf8 = text.encode()

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")

    return Sheet("", _records(lines, delimiter, name), delimiter, encoding.name)


def _with_quotations_escaped(text: str, delimiter: str) -> str:
    """The csv module drops the marks of a cell that only starts with a quotation, such as `"Dusk" by Ann`."""
    ends = re.escape(delimiter) + r"\r\n"
    # Most files have no such cell, and this search is far quicker than a visit to every quoted cell.
    if not re.search(rf'"(?<![^{ends} ]")[^"\r\n]*+(?:""[^"\r\n]*+)*" *+[^{ends}"]', text):
        return text

    def escaped(cell: re.Match[str]) -> str:
        if not cell["rest"].strip() or "\n" in cell[0] or "\r" in cell[0]:
            return cell[0]
        return '"' + cell[0].replace('"', '""') + '"'

    return re.sub(rf'(?<![^{ends}]) *+"[^"]*+(?:""[^"]*+)*"(?P<rest>[^{ends}]*)', escaped, text)


def _header_line(sample: str, wanted: set[str]) -> tuple[str, list[str]]:
    """With the marks that set a wanted name apart, since the commas of a credit can outnumber the semicolons."""
    for line in sample.replace('"', "").splitlines():
        if marks := [mark for mark in _DELIMITERS if wanted.intersection(map(header_key, line.split(mark)))]:
            return line, marks
    return sample, list(_DELIMITERS)


def _records(lines: Callable[[], Iterator[str]], delimiter: str, name: str) -> Iterator[list[str]]:
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    first, second, third = (itertools.chain(lines(), ["\n"]) for _ in range(3))
    records, row = read(first), itertools.count(1)
    try:
        with _explained(name):
            yield from itertools.compress(records, row)  # passes every record, and counts them at C's speed
        # A quote left open swallows the lines below it, so rows of several lines are read again, strictly.
        if records.line_num >= next(row):
            records, row, line = read(second), itertools.count(1), 0
            for _ in records:
                next(third if records.line_num == line + 1 else read(third, strict=True))
                line = records.line_num
                next(row)
    except csv.Error as error:
        raise InvalidInputError(
            f"{name}, row {next(row)}: a quotation mark is left open, or a cell is too long ({error}). Fix the row."
        ) from None


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InvalidInputError:
        raise
    except (*_FAULTS, CalledProcessError) as error:
        raise size_limits.too_sparse(name) if "Cell limit" in str(error) else _unreadable(name) from error


def _unreadable(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name}: the file is damaged, has a password or is not a table. Save it as CSV (UTF-8) or xlsx."
    )
