"""One table in the forms in which people save it."""

import csv
import gzip
import io

import openpyxl


def as_text(rows, delimiter=",", newline="\n", decimal=".", **options):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator=newline, **options)
    writer.writerows([str(c).replace(".", decimal) if isinstance(c, float) else c for c in row] for row in rows)
    return file.getvalue()


def as_workbook(*, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


TITLE = [["Study 1, wave 2"], ["Exported", "today"], []]

SAVED_AS = {
    "csv": lambda rows: as_text(rows).encode(),
    "bom": lambda rows: as_text(rows, newline="\r\n").encode("utf-8-sig"),
    "cr": lambda rows: as_text(rows, newline="\r").encode(),
    "quoted": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL).encode(),
    "european": lambda rows: as_text(rows, ";", "\r\n", ",").encode("cp1252"),
    "european-title": lambda rows: as_text(TITLE + rows, ";", "\r\n", ",").encode("cp1252"),
    "utf-16-tsv": lambda rows: as_text(rows, "\t", "\r\n").encode("utf-16"),
    "sep-line": lambda rows: ("sep=;\r\n" + as_text(rows, ";", "\r\n", ",")).encode("utf-8-sig"),
    "title": lambda rows: as_text(TITLE + rows).encode(),
    "empty-rows": lambda rows: as_text([new for row in rows for new in (row, [], [" "] * len(row))]).encode(),
    "loud-header": lambda rows: as_text([[f" {cell.upper()} " for cell in rows[0]], *rows[1:]]).encode(),
    "joined-files": lambda rows: as_text([*rows[:2], rows[0], *rows[2:]]).encode(),
    "gzip": lambda rows: gzip.compress(as_text(rows).encode()),
    "xlsx": lambda rows: as_workbook(Sheet1=rows, Sheet2=[]),
    "xlsx-title-margin": lambda rows: as_workbook(Sheet1=[[], *([None, *row] for row in TITLE + rows)]),
}
