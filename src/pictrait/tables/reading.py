"""A user's CSV file or workbook to a `Table`: find the header, and collect the rows below it."""

import itertools
import statistics
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables import size_limits, survey_exports
from pictrait.tables.formats import Sheet, sheets_in
from pictrait.tables.summary_rows import footer_labels
from pictrait.tables.table import Table, guess_note, header_key, listed, quoted, words_of

_HEADER_WITHIN = 100  # rows
_HEAD_CELLS = 1_000_000
_CELLS_AT_ONCE = 1000


def read_table(
    data: bytes,
    name: str,
    *,
    expect: Sequence[str] = (),
    any_of: Sequence[str] = (),
    likely: Sequence[str] = (),
    sheet: str | None = None,
    max_bytes: int = MAX_TABLE_BYTES,
) -> Table:
    """Read a table, whatever its format. Errors call it `name`.

    The header is the first row that holds every name in `expect` and one in `any_of`, and is not a title. One that
    holds a name in `likely` is preferred. Without `sheet`, exactly one sheet of a workbook must have such a row.
    """
    found: list[tuple[Sheet, list[list[str]], int]] = []
    first_header: list[str] = []
    for candidate in sheets_in(data, name, sheet, max_bytes, [*expect, *any_of, *likely]):
        head = _head(candidate.rows)
        if (index := _header_index(head, expect, any_of, likely)) is not None:
            found.append((candidate, head, index))
        elif not first_header and (index := _header_index(head, (), (), ())) is not None:
            first_header = head[index]

    if len(found) > 1:
        titles = " and ".join(quoted(candidate.title) for candidate, _, _ in found)
        raise InvalidInputError(
            f"{name}: the table could be on the sheets {titles}. Save the right one as its own file."
        )
    if found:
        source, head, index = found[0]
        if _has_row_names(head[index], head[index + 1 :], source.delimiter):
            head[index].insert(0, "")
        table = _collect(name, itertools.chain(head[index:], source.rows), index + 1, source.delimiter)
        return _with_only_answers(_with_code_page(table, source.encoding))
    if first_header:
        needed = [*expect, *any_of[:1]]
        joined = len(first_header) == 1 and set(needed) <= set(words_of(first_header[0]).split())
        way_out = "Rename or add the columns." if expect else "Rename the column of ids, or name it (--id-column)."
        if joined:
            way_out = "Give each name a column of its own, with commas or tabs between them in a text file."
        raise InvalidInputError(
            f"{name}: the header needs {' and '.join(map(quoted, needed))}, but it has {listed(first_header)}."
            f" {way_out}"
        )
    raise InvalidInputError(f"{name}: the table is empty. Add a header and rows, or choose another file.")


def _with_code_page(table: Table, encoding: str) -> Table:
    if not encoding or encoding.startswith("utf"):
        return table
    return replace(table, code_page=encoding, notes=[f"{table.name}: {guess_note(encoding)}"])


def _with_only_answers(table: Table) -> Table:
    """Without what survey tools and spreadsheets add above, among and below the people's rows."""
    table = survey_exports.without_label_rows(table)
    notes = list(table.notes)
    if labels := footer_labels(table):
        table = table.where(np.arange(len(table)) < len(table) - len(labels))
        notes.append(f"{table.name}: these rows sum up the others, and were left out: {listed(labels)}.")
    keep = np.full(len(table), True)
    for kind, rows in survey_exports.rows_to_leave_out(table).items():
        notes.append(f"{table.name}: {kind} were left out ({np.count_nonzero(rows & keep):,} of the rows).")
        keep &= ~rows
    if not keep.any():
        problem = f"{table.name}: there are no rows below the header. Add rows, or choose another file."
        raise InvalidInputError(" ".join([problem, *notes]))
    if not keep.all():
        table = replace(table.where(keep), left_out=table.cells[~keep])
    return replace(survey_exports.without_expired_cells(table), notes=notes)


def _head(rows: Iterator[list[str]]) -> list[list[str]]:
    head, cells = [], 0
    for row in itertools.islice(rows, _HEADER_WITHIN):
        head.append(row)
        if (cells := cells + len(row)) > _HEAD_CELLS:
            break
    return head


def _header_index(
    head: list[list[str]], expect: Sequence[str], any_of: Sequence[str], likely: Sequence[str]
) -> int | None:
    wanted, choices, hints = (set(map(header_key, names)) for names in (expect, any_of, likely))
    filled = [[place for place, cell in enumerate(row) if cell.strip()] for row in head]
    keys = [set(map(header_key, set(row))) for row in head]
    matching = [index for index in range(len(head)) if filled[index] and wanted <= keys[index]]
    matching = [index for index in matching if not choices or choices & keys[index]]
    if not matching:
        return None
    # A title fills one cell or, where no names tell it from the header, ends before most rows do.
    usual_end = 0 if wanted or choices else statistics.median_high(places[-1] for places in filled if places)
    whole = [index for index in matching if len(filled[index]) > 1 and filled[index][-1] >= usual_end]
    return ([index for index in whole if hints & keys[index]] or whole or matching)[0]


def _has_row_names(header: list[str], rows: list[list[str]], delimiter: str) -> bool:
    """R's write.table numbers the rows, under no title. Between commas, a cell too many may be half of a decimal."""
    numbers = {row[0] for row in rows if len(row) == len(header) + 1 and row[0].isdecimal() and row[-1].strip()}
    return delimiter != "," and 0 < len(numbers) == sum(map(any, rows))


def _collect(name: str, records: Iterator[list[str]], header_row: int, delimiter: str) -> Table:
    """records: the header and all below it. They are taken in batches, so that no Python code runs for each."""
    header = next(records)
    width = len(header)
    code_of: dict[str, bytes] = defaultdict(map(struct.Struct("<i").pack, itertools.count()).__next__)
    codes, empty_rows, row, padding = bytearray(), array("i"), header_row, 0
    batch = [header]
    while batch:
        size = len(batch)
        if set(map(len, batch)) != {width}:
            empty_rows.extend(number for number, record in enumerate(batch, row) if not record)
            padding += sum(max(0, width - len(record)) if record else 1 for record in batch)
            batch = [_fitted(one, width, delimiter, f"{name}, row {at}") for at, one in enumerate(batch, row) if one]
        codes += b"".join(map(code_of.__getitem__, itertools.chain.from_iterable(batch)))
        size_limits.check_cells(len(codes) // 4, padding, name)
        row += size
        batch = list(itertools.islice(records, 1 + _CELLS_AT_ONCE // width))

    # Texts that differ only in padding become one, and the empty text is number 0.
    stripped = {"": 0}
    texts = (text.replace("\0", "").strip() for text in code_of)
    merged = np.array([stripped.setdefault(text, len(stripped)) for text in texts], dtype=np.int32)
    cells = merged[np.frombuffer(codes, "<i4")].reshape(-1, width)
    del codes
    rows = np.delete(np.arange(header_row, row, dtype=np.int32), np.asarray(empty_rows) - header_row)
    table = Table(
        name, [cell.replace("\0", "").strip() for cell in header], header_row, rows, cells, list(stripped), delimiter
    )
    # This also drops the header, and its repeats where files were joined.
    return table.where(_differs(cells, 0) & _differs(cells, cells[0]))


def _differs(cells: NDArray[np.int32], row: NDArray[np.int32] | int) -> NDArray[np.bool_]:
    # On short rows a product is several times as fast as any(axis=1).
    return np.asarray((cells != row) @ np.ones(cells.shape[1], dtype=bool))


def _fitted(record: list[str], width: int, delimiter: str, place: str) -> list[str]:
    if any(cell.strip() for cell in record[width:]):
        raise InvalidInputError(
            f"{place}: the row has {len(record)} cells, but the header has {width}."
            f" Name every column, and put quotation marks around a cell that holds {delimiter!r}."
        )
    return record[:width] + [""] * (width - len(record))
