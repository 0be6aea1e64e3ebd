import contextlib
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.tables.reading import read_table
from tests.tables.files import SAVED_AS, TITLE, as_text, as_workbook

ROWS = [
    ["person", "open mind", "age", "note"],
    ["007", 2.5, 31, 'said "hi"; left, early'],
    ["José", None, 45, "€5"],
    [7, -3.125, "NA", None],
]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("expect", [["person"], []])
def test_every_form_gives_the_same_table(form, expect):
    table = read_table(SAVED_AS[form](ROWS), "t", expect=expect)
    assert table.text("person") == ["007", "José", "7"]
    assert table.text("note") == ['said "hi"; left, early', "€5", ""]
    np.testing.assert_array_equal(table.numbers("Open_Mind"), [2.5, np.nan, -3.125])
    np.testing.assert_array_equal(table.numbers("age"), [31, 45, np.nan])


@pytest.mark.parametrize("save", [lambda rows: as_text(rows).encode(), lambda rows: as_workbook(a=rows)])
def test_an_error_gives_the_row_that_a_spreadsheet_shows(save):
    rows = [[], *TITLE, ["Person", "Openness"], ["two\nlines", 1], [], ["b", "high"], ["c", "low"], ["d", "inf"]]
    with pytest.raises(InvalidInputError) as caught:
        read_table(save(rows), "people.csv", expect=["person"]).numbers("openness")
    assert str(caught.value) == (
        'people.csv, row 8, column "Openness": "high" is not a number. Fix the cell or leave it empty.'
        " 2 more rows are like it."
    )


def test_chosen_rows_keep_their_numbers():
    table = read_table(b"keep,x\n0,a\n1,2\n1,b\n", "t")
    with pytest.raises(InvalidInputError, match=r'row 4, column "x": "b"'):
        table.where(table.numbers("keep") == 1).numbers("x")


def test_the_padding_of_fixed_width_exports_is_dropped():
    assert read_table(b"a,b\n" + b"one,two\n" * 100 + b"x\0,y\n", "t").text("a")[-1] == "x"


def test_short_rows_and_trailing_delimiters_are_empty_cells():
    assert read_table(b"a,b,c\n1,2\n4,5,6,,\n", "t").text("c") == ["", "6"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "t: the table is empty"),
        (b"person,a\n\n", "t: there are no rows"),
        (b"id,a\n1,2\n", 't: the header needs "person", but it has "id", "a"'),
        (b"person,a\np,1\nq,2,5\n", "t, row 3: the row has 3 cells, but the header has 2"),
        (b'person,a\np,1\nq,"2\nr,3\n', "t, row 3: a quotation mark"),
        (b'person,a\np,"1\n"\nq,"2\nr,"3"\n', "t, row 3: a quotation mark is left open"),
        (b'person,a\np,1\nq,"2', "t, row 3: a quotation mark is left open"),
        (b"person,a,A\np,1,2\n", 't, row 1: 2 columns are named "a"'),
        (b"person,b\np,1\n", 't, row 1: no column is named "a"'),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a table"),
        (b"\xd0\xcf\x11\xe0 not a workbook", "not a table"),
        (as_workbook(a=ROWS)[:900], "damaged"),
        (gzip.compress(b"person,a\np,1\n")[:-6], "damaged"),
        (as_workbook(a=[["person", "a"], ["p", "#DIV/0!"]]), '"#DIV/0!" is not a number'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_gets_its_cause(data, message):
    with pytest.raises(InvalidInputError) as caught:
        read_table(data, "t", expect=["person"]).numbers("a")
    assert message in str(caught.value)


def test_the_one_visible_sheet_with_the_header_is_read():
    book = as_workbook(about=[["Read me"]], old=ROWS[:2], data=ROWS, hidden=["old"])
    assert len(read_table(book, "t", expect=["person"])) == 3


def test_among_several_sheets_one_must_be_named():
    book = as_workbook(first=ROWS[:2], second=ROWS)
    assert len(read_table(book, "t", sheet="Second")) == 3
    with pytest.raises(InvalidInputError, match='sheets "first" and "second"'):
        read_table(book, "t", expect=["person"])
    with pytest.raises(InvalidInputError, match='no sheet is named "third"'):
        read_table(book, "t", sheet="third")


def as_ods(gap):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="2.5"/>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        ods.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>')
        ods.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0"'
            f' xmlns:text="{space}:text:1.0"><office:body><office:spreadsheet><table:table table:name="a">'
            f"<table:table-row>{cell('person')}{cell('x')}</table:table-row>"
            f"<table:table-row>{cell('007')}{number}</table:table-row>"
            f'<table:table-row table:number-rows-repeated="{gap}"><table:table-cell/></table:table-row>'
            f'<table:table-row><table:table-cell table:number-columns-repeated="80"/>{number}</table:table-row>'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def test_an_opendocument_spreadsheet_reads_unless_it_is_mostly_gaps():
    table = read_table(as_ods(gap=2), "t", expect=["person"])
    assert (table.text("person"), table.numbers("x")[0], table.rows.tolist()) == (["007", ""], 2.5, [2, 5])
    with pytest.raises(TooLargeError, match="far from the table"):
        read_table(as_ods(gap=1_000_000), "t")


@pytest.mark.parametrize("form", ["csv", "gzip", "xlsx"])
def test_the_limit_is_on_the_unpacked_size(form):
    data = SAVED_AS[form]([["a", "b"]] + [["x" * 100, 1]] * 500)
    assert len(read_table(data, "t", max_bytes=200_000)) == 500
    with pytest.raises(TooLargeError, match=r"0\.02 MB"):
        read_table(data, "t", max_bytes=20_000)


def test_short_rows_below_a_long_header_cannot_exhaust_memory():
    data = as_text([["person", *range(20_000)]] + [["p", 1]] * 100_000).encode()
    with pytest.raises(TooLargeError, match="empty cells"):
        read_table(data, "t", expect=["person"])


def test_an_endless_line_is_refused():
    with pytest.raises(TooLargeError, match="a line is longer"):
        read_table(b"person,a\n" + b"," * 9_000_000, "t")


@pytest.mark.parametrize("far", ["XFD1048576", "CA1000000", "XFD6000"])
def test_a_stray_cell_far_from_the_table_is_refused_but_a_formatted_one_is_not(far):
    book, empty, filled = openpyxl.load_workbook(io.BytesIO(as_workbook(a=ROWS))), io.BytesIO(), io.BytesIO()
    book["a"][far].number_format = "0.0"
    book.save(empty)
    book["a"][far] = "note"
    book.save(filled)
    assert len(read_table(empty.getvalue(), "t")) == 3
    with pytest.raises(TooLargeError, match="far from the table"):
        read_table(filled.getvalue(), "t")


def test_row_numbers_hold_far_down_a_file_with_gaps():
    data = b"a,b\n" + b"1,2\n\n3\n" * 1000
    with pytest.raises(InvalidInputError, match='row 3002, column "b"'):
        read_table(data + b"1,x\n", "t").numbers("b")
    with pytest.raises(InvalidInputError, match="row 3002: a quotation mark"):
        read_table(data + b'1,"x\n', "t")


@pytest.mark.parametrize("delimiter", [";", "\t", " ; "])
@pytest.mark.parametrize("cell", ["Smith, J., 2020, CC BY", "Never|Sometimes|Often|Always"])
def test_the_marks_within_cells_are_not_taken_for_the_delimiter(cell, delimiter):
    data = (f"image{delimiter}credit\n" + f"a.jpg{delimiter}{cell}\n" * 30).encode()
    assert read_table(data, "t", expect=["image"]).text("credit") == [cell] * 30


@pytest.mark.parametrize("delimiter", ";\t")
@pytest.mark.parametrize("names", [["Age (years, full)"], ["Reserved, quiet", "Kind, warm"], ["a, b, c"], ["a|b|c"]])
def test_nor_are_those_in_a_title_or_a_columns_name(names, delimiter):
    data = as_text([["Scores by person, wave 2"], ["person", *names], ["p", 1]], delimiter).encode()
    assert read_table(data, "t", expect=["person"]).header == ["person", *names]


def test_a_cell_or_a_title_may_start_with_a_quotation():
    data = b'"Big Five" study 2024\nimage\talt\na\t"Mona Lisa" by Leonardo\nb\t"two\nlines"\n'
    assert read_table(data, "t", expect=["image"]).text("alt") == ['"Mona Lisa" by Leonardo', "two\nlines"]


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_quotation_keeps_its_marks_beside_cells_that_are_quoted(delimiter):
    read_as = {
        '"Dusk" by Ann': '"Dusk" by Ann',
        ' "Dusk, late" and "Dawn"': '"Dusk, late" and "Dawn"',
        '"""Dusk"" by Ann"': '"Dusk" by Ann',
        f'"one{delimiter}""two"" three"': f'one{delimiter}"two" three',
        '"padded" ': "padded",
        'a 5" print': 'a 5" print',
    }
    rows = [["image", "credit", "alt"], *(["a", cell, cell] for cell in read_as)]
    table = read_table("\r\n".join(map(delimiter.join, rows)).encode(), "t", expect=["image"])
    assert table.text("credit") == table.text("alt") == list(read_as.values())


def test_a_likely_name_tells_the_header_from_a_row_of_groups_above_it():
    table = read_table(b"Details,,Values\nimage,rater,happy\na,b,1\n", "t", likely=["image"])
    assert table.header == ["image", "rater", "happy"]


@given(st.lists(st.sampled_from(["person", *"\",;\t\r\n '\\1é"])))
def test_any_text_gives_a_table_or_a_users_error(pieces):
    with contextlib.suppress(InvalidInputError):
        table = read_table("".join(pieces).encode(), "t", expect=["person"])
        assert len(table.text("person")) == len(table) > 0


def test_the_london_ratings_read(test_data):
    data = (test_data / "london/london_faces_ratings.csv").read_bytes()
    table = read_table(data, "london")
    assert (len(table), len(table.header)) == (2513, 105)
    assert table.numbers("X001").tolist() == [float(line.split(b",")[3]) for line in data.splitlines()[1:]]
