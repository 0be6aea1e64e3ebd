"""Raw exports of Qualtrics and Prolific: their extra header rows, their own columns, and rows that are no answers."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.tables.table import Table, header_key

# Those that name the person, where no column is called "person".
ID_COLUMNS = ("Participant id", "ResponseId")

_QUALTRICS_LABELS = {"startdate": "start date", "recordeddate": "recorded date", "responseid": "response id"}
_QUALTRICS_RECORDS = re.compile(r"status|progress|finished|recordeddate|externalreference|q recaptcha.*|q relevant.*")
# An export has either the codes or their labels.
_QUALTRICS_TESTS = {"1", "2", "8", "9", "12", "17", "survey preview", "survey test", "spam", "offline survey preview"}
_PROLIFIC_RECORDS = re.compile(r"total (approvals|rejections)|approval rate|completion code|num (approvals|rejections)")
_PROLIFIC_UNFINISHED = {"returned", "timed-out", "timed out", "rejected", "screened out", "active"}
_REVOKED, _EXPIRED = "CONSENT_REVOKED", "DATA_EXPIRED"


def is_survey_record(table: Table, column: int) -> bool:
    key = header_key(table.header[column])
    if _is_qualtrics(table) and _QUALTRICS_RECORDS.fullmatch(key):
        return True
    return _is_prolific(table) and bool(_PROLIFIC_RECORDS.fullmatch(key))


def without_label_rows(table: Table) -> Table:
    """Below its header, Qualtrics has a row of the questions' texts and, in CSV, one of their import ids."""
    if not len(table):
        return table
    first, *second = ([table.texts[code] for code in row] for row in table.cells[:2].tolist())
    if second and any(cell.startswith('{"ImportId":') for cell in second[0]):
        return table.where(np.arange(len(table)) >= 2)
    labels = zip(table.header, first, strict=True)
    if any(_QUALTRICS_LABELS.get(name.lower()) == cell.lower() for name, cell in labels):
        return table.where(np.arange(len(table)) >= 1)
    return table


def rows_to_leave_out(table: Table) -> dict[str, NDArray[np.bool_]]:
    """The rows of each kind that is no finished answer of a consenting person."""
    kinds = {}
    if _REVOKED in table.texts:
        kinds["people who revoked their consent"] = (table.cells == table.texts.index(_REVOKED)).any(axis=1)
    if _is_qualtrics(table):
        kinds["previews, tests and spam"] = _holds(table, "Status", _QUALTRICS_TESTS)
        kinds["unfinished responses"] = _holds(table, "Finished", {"0", "false"})
    if _is_prolific(table):
        kinds["submissions that were rejected or not completed"] = _holds(table, "Status", _PROLIFIC_UNFINISHED)
    return {kind: rows for kind, rows in kinds.items() if rows.any()}


def without_expired_cells(table: Table) -> Table:
    """Prolific writes a word in place of an answer that is too old."""
    if _EXPIRED not in table.texts:
        return table
    return replace(table, cells=np.where(table.cells == table.texts.index(_EXPIRED), 0, table.cells))


def _is_qualtrics(table: Table) -> bool:
    """Other tables, too, can have a start date and a status."""
    return sum(map(table.has, (*_QUALTRICS_LABELS, "Progress", "DistributionChannel"))) >= 2


def _is_prolific(table: Table) -> bool:
    return table.has("Submission id") and table.has("Status")


def _holds(table: Table, column: str, words: set[str]) -> NDArray[np.bool_]:
    if not table.has(column):
        return np.full(len(table), False)
    texts, of_row = table.distinct(column)
    return np.array([text.lower() in words for text in texts], dtype=bool)[of_row]
