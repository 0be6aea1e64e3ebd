"""Which person a table's row is about."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.reading import read_table
from pictrait.tables.summary_rows import refuse_summaries
from pictrait.tables.survey_exports import ID_COLUMNS
from pictrait.tables.table import Table, quoted


@dataclass(frozen=True)
class Persons:
    """of_row: each row's index into `ids`."""

    ids: list[str]
    of_row: NDArray[np.int32]
    notes: list[str]


def read_person_table(data: bytes, name: str, id_column: str, max_bytes: int) -> Table:
    """A table whose column of ids answers to "person", whatever its title."""
    return with_person_column(read_table(data, name, any_of=id_titles(id_column), max_bytes=max_bytes), id_column)


def id_titles(id_column: str) -> list[str]:
    """The first of these that a table has names its people."""
    return [title for title in (id_column, "person", *ID_COLUMNS) if title]


def with_person_column(table: Table, id_column: str) -> Table:
    title = table.first_of(id_titles(id_column))
    return replace(table, aliases={"person": title}) if title else table


def left_out_ids(table: Table) -> set[str]:
    """Those who have only rows that are no answers, such as previews."""
    column = table.position("person")
    return {table.texts[row[column]] for row in table.left_out}.difference(table.text(column), [""])


def without_people(table: Table, ids: Collection[str]) -> Table:
    cells, of_row = table.distinct("person")
    if not (theirs := np.array([cell in ids for cell in cells])[of_row]).any():
        return table
    note = f"{table.name}: the people who were left out lost their rows here too ({theirs.sum():,} of them)."
    return replace(table.where(~theirs), notes=[*table.notes, note])


def persons_in(table: Table, known: Sequence[str] | None = None) -> Persons:
    """The ids are those `known`, or else the table's own."""
    refuse_summaries(table, "person")
    cells, of_row = table.distinct("person")
    cells = [unicodedata.normalize("NFC", cell) for cell in cells]
    ids = list(dict.fromkeys(filter(None, cells)) if known is None else known)
    index_of = {unicodedata.normalize("NFC", person): index for index, person in enumerate(ids)}
    notes = []
    if any(cell not in index_of for cell in cells) and (same := _respelled(cells, list(index_of))):
        cell, person = next(iter(same.items()))
        notes.append(f"{table.name}: ids were matched as numbers, such as {quoted(cell)} to {quoted(person)}.")
        index_of |= {cell: index_of[person] for cell, person in same.items()}
    found = np.array([index_of.get(cell, -1) for cell in cells], dtype=np.int32)[of_row]
    if len(faulty := np.flatnonzero(found < 0)):
        raise table.error(faulty, "person", _why_unknown(cells[of_row[faulty[0]]], ids))
    return Persons(ids, found, notes)


def _respelled(cells: list[str], ids: list[str]) -> dict[str, str]:
    """The id of each cell that differs only as a spreadsheet makes 7 of 007.

    That befalls a whole column. Where both tables keep zeros, or one has both spellings, they are different people.
    """
    bare_cells, bare_ids = list(map(_bare, cells)), list(map(_bare, ids))
    id_of = dict(zip(bare_ids, ids, strict=True))
    if (bare_cells != cells and bare_ids != ids) or len(id_of) < len(ids) or len(set(bare_cells)) < len(cells):
        return {}
    return {cell: id_of[bare] for cell, bare in zip(cells, bare_cells, strict=True) if id_of.get(bare, cell) != cell}


def _bare(person: str) -> str:
    number = re.fullmatch(r"([0-9]+)(\.0)?", person)
    return number[1].lstrip("0") or "0" if number else person


def _why_unknown(cell: str, ids: list[str]) -> str:
    if not cell:
        return "the cell is empty. Name a person, or remove the row."
    way_out = "Fix the id, add the person, or remove the row."
    if alike := next((person for person in ids if _bare(person.casefold()) == _bare(cell.casefold())), None):
        way_out = f"It has {quoted(alike)}: write the id the same way in both."
    return f"{quoted(cell)} is not in the table of people. {way_out}"
