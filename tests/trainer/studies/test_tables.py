import csv

import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.trainer.studies.readers.captions import read_captions
from pictrait.trainer.studies.readers.people import read_people, study_people
from pictrait.trainer.studies.readers.preferences import read_favorites, read_ratings
from pictrait.trainer.studies.readers.roles import ColumnChoices
from pictrait.trainer.studies.tables import Caption
from tests.tables.files import SAVED_AS, as_text, as_workbook

IDS = ["007", "José", "7"]
IMAGES = ["cat.jpg", "trips/café.png", "dog.jpg"]
PEOPLE = [
    ["person", "Openness", "country", "age"],
    ["007", 2.5, "Perú", 31],
    ["José", None, "UK", 45],
    [7, 4, "NA", 28],
]
LONG = [
    ["person", "image", "rating"],
    ["007", "cat.jpg", 4.5],
    ["007", "café", 0],
    ["José", "dog", None],
    [7, "dog", 2],
]
WIDE = [["person", "cat.jpg", "café", "dog", "notes"], ["007", 4.5, 0, None, "ok"], ["José"], [7, None, "NA", 2]]


def listed(preferences):
    columns = [preferences.person, preferences.image, preferences.rating]
    return list(zip(*(column.tolist() for column in columns if column is not None), strict=True))


@pytest.mark.parametrize("form", SAVED_AS)
def test_numeric_columns_are_traits_and_a_missing_score_costs_only_itself(form):
    people = read_people(SAVED_AS[form](PEOPLE), "t")
    assert people.ids == IDS
    assert [name.lower() for name in people.trait_names] == ["openness"]
    assert '"country" (no numbers)' in people.notes[-1].lower()
    np.testing.assert_array_equal(people.traits, [[2.5], [np.nan], [4]])
    assert list(people.covariates.values()) == [[31, 45, 28]]


def test_named_traits_keep_the_headers_spelling():
    people = read_people(SAVED_AS["csv"](PEOPLE), "t", ColumnChoices(["openness"]))
    assert (people.trait_names, people.notes) == (["Openness"], [])


def test_the_row_numbers_that_r_and_pandas_write_are_no_trait():
    assert read_people(b'"","person","x"\n"1","a",2\n"2","b",3\n', "t").trait_names == ["x"]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("rows", [LONG, WIDE], ids=["long", "wide"])
def test_ratings_are_the_same_long_or_wide_in_every_form(rows, form):
    ratings = read_ratings(SAVED_AS[form](rows), "t", IDS, IMAGES)
    assert listed(ratings) == [(0, 0, 4.5), (0, 1, 0), (2, 2, 2)]
    assert (ratings.person.dtype, ratings.image.dtype, ratings.rating.dtype) == (np.int32, np.int32, np.float32)


def test_among_other_images_a_name_is_the_same_in_either_unicode_form():
    data = "person,image,rating\na,trips/caf\u00e9.png,1\nb,trips/cafe\u0301.png,2\nb,caf\u00e9.png,3\n".encode()
    assert read_ratings(data, "t", None, IMAGES, allow_other_images=True).image.tolist() == [1, 1, 3]


def test_new_people_are_numbered_as_they_appear():
    ratings = read_ratings(b"person,image,rating\nz,cat,1\na,cat,2\nz,dog,3\n", "t", None, IMAGES)
    assert (ratings.people_ids, listed(ratings)) == (["z", "a"], [(0, 0, 1), (1, 0, 2), (0, 2, 3)])


@pytest.mark.parametrize(
    "text",
    [
        "person,image\n007,cat\nJose\u0301,dog\n",
        "person,image,favorite\n007,cat,1\n007,dog,0\nJosé,dog,1\n",
        "person,image,favourite\n007,cat,ja\n007,dog,nein\nJosé,dog,like\n",
        "person,cat,dog\n007,1,0\nJosé,,1\n",
        "person,cat,dog\n007,TRUE,FALSE\nJosé,no,x\n",
        "Unnamed: 0,person,Duration (in seconds),cat,dog\n0,007,95,1.0,0.0\n1,José,130,,1.0\n",
    ],
)
def test_favorites_are_the_same_listed_marked_or_wide(text):
    assert listed(read_favorites(text.encode(), "t", IDS, IMAGES)) == [(0, 0), (1, 2)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", [17, 4, 9]),
        ("ProlificPID", [17, 4, 9]),
        ("Participant no.", [17, 4, 9]),
        ("Unnamed: 0", [0, 2, 5]),
        ("ZIP code", [90210, 10001, 60601]),
        ("Timestamp", [1.5, 2.5, 4.0]),
        ("seen", [45352, 45360.5, 45400]),
        ("seen", [1709251200, 1709291900, 1709351200]),
        ("area", ["02134", "90210", "10001"]),
        ("X", [1, 2, 3]),
        ("X", [2, 5, 9]),
        ("filter_$", [1, 0, 1]),
        ("Q1_First Click", [1.2, 0.4, 3.1]),
        ("Q1_Click.Count", [2, 1, 2]),
    ],
)
def test_bookkeeping_is_no_trait_unless_it_is_named(name, values):
    data = as_text([[name, "person", "grit"], *zip(values, "abc", [2.5, 1, 4], strict=True)]).encode()
    people = read_people(data, "t")
    assert people.trait_names == ["grit"]
    assert f'Taken as traits: "grit". Not taken: "{name}"' in people.notes[0]
    assert read_people(data, "t", ColumnChoices([name])).trait_names == [name]


def test_measurements_that_resemble_bookkeeping_stay_traits():
    names = ["N", "gender roles", "status", "order", "paranoid", "future time", "wellbeing index", "income"]
    rows = [["person", *names], ["a", 1, 0, *[3] * 5, 41000], ["b", 2, 1, *[4] * 5, 52000]]
    assert read_people(as_text(rows).encode(), "t").trait_names == names


def test_a_qualtrics_export_reads_as_csv_and_as_xlsx():
    names = ["StartDate", "Status", "Progress", "Duration (in seconds)", "LocationLatitude", "person", "Q1"]
    labels = ["Start Date", "Response Type", "Progress", "Duration (in seconds)", "Location Latitude", "person", "Grit"]
    import_ids = [f'{{"ImportId":"{name}"}}' for name in names]
    rows = [["2024-03-01 10:00:00", 0, 100, 95, 51.5, "a", 2], ["2024-03-02 11:00:00", 0, 80, 130, 48.1, "b", 5]]
    for data in (as_text([names, labels, import_ids, *rows]).encode(), as_workbook(a=[names, labels, *rows])):
        people = read_people(data, "t")
        assert (people.ids, people.trait_names, people.traits.tolist()) == (["a", "b"], ["Q1"], [[2], [5]])


@pytest.mark.parametrize("columns", ["trait,score", "variable,value", "name,value", "question,response"])
def test_people_are_the_same_long_or_wide(columns):
    data = f"person,sex,{columns}\na,f,grit,2\nb,m,Grit,3\nc,m,grit,4\na,f,calm,1\nc,m,calm,5\n".encode()
    people = read_people(data, "t", ColumnChoices(covariates=["sex"]))
    assert (people.trait_names, people.covariates) == (["grit", "calm"], {"sex": ["f", "m", "m"]})
    np.testing.assert_array_equal(people.traits, [[2, 1], [3, np.nan], [4, 5]])


def test_a_footnote_is_nobody_but_a_person_without_scores_is_somebody():
    people = read_people(
        b"person,grit,sex\na,1,f\nWave 2\nb,,m\nc,3,f\nSource: our panel\n", "t", ColumnChoices([], ["sex"])
    )
    people, favorites = study_people(people, read_favorites(b"person,image\na,cat\nb,dog\n", "t", people.ids, IMAGES))
    assert people.ids == favorites.people_ids == ["a", "b", "c"]
    assert (listed(favorites), people.covariates) == ([(0, 0), (1, 2)], {"sex": ["f", "m", "f"]})
    assert people.notes[0].endswith('left out: "Wave 2", "Source: our panel".')
    assert people.notes[1].endswith('no preference: "c".')


@pytest.mark.parametrize(("ids", "cells"), [(["007", "120"], [120, 7]), (["7", "120"], ["120", "007"])])
def test_ids_match_where_a_spreadsheet_dropped_one_tables_zeros(ids, cells):
    favorites = read_favorites(as_workbook(a=[["person", "image"], *([c, "cat"] for c in cells)]), "t", ids, IMAGES)
    assert (favorites.people_ids, listed(favorites)) == (ids, [(1, 0), (0, 0)])
    assert "matched as numbers" in favorites.notes[0]


def test_captions_join_author_and_license():
    data = b"image,credit,author,license,alt\ncat,,Ann,CC0,A cat\ndog,Bo (CC0),Bo,CC0,\n"
    assert read_captions(data, "t", IMAGES) == ({0: Caption("Ann, CC0", "A cat"), 2: Caption("Bo (CC0)", "")}, [])


def test_captions_take_alt_text_and_name_unused_columns_and_a_guessed_encoding():
    data = "image,credit,Alt text,copyright\ncat,Иванов Сергей,Серая кошка на окне,2024\n".encode("cp1251")
    captions, (encoding, unused) = read_captions(data, "t", IMAGES)
    assert captions == {0: Caption("Иванов Сергей", "Серая кошка на окне")}
    assert "windows-1251" in encoding
    assert 'not used: "copyright"' in unused


READERS = {
    "people": lambda data, **limit: read_people(data, "t", **limit),
    "trait x": lambda data, **limit: read_people(data, "t", ColumnChoices(["x"]), **limit),
    "favorites": lambda data, **limit: read_favorites(data, "t", IDS[:2], IMAGES, **limit),
    "ratings": lambda data, **limit: read_ratings(data, "t", IDS, IMAGES, **limit),
    "captions": lambda data, **limit: read_captions(data, "t", IMAGES, **limit),
}


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        ("people", "person,x|a,1|b,high|c,2", 'row 3, column "x": "high" is not a number'),
        ("people", "person,x|a,1|b,2|a,3", 'row 4, column "person": "a" repeats the person of row 2'),
        ("people", "person,x|a,1|,2", 'row 3, column "person": the cell is empty'),
        ("people", "person,x|a,1|b,2|Total,3", 'row 4, column "person": "Total" looks like a summary'),
        ("people", "person,x|1,2,5|2,3,5", "the row has 3 cells"),
        ("people", "person x|a 1", "Give each name a column of its own"),
        ("people", "person,x|a,b", "no column holds scores"),
        ("people", "person,x,X|a,1,2", '2 columns are named "x"'),
        ("trait x", "person,y|a,1", 'no column is named "x". The header has "person", "y"'),
        ("trait x", "person,x,y|a,,1", 'row 1, column "x": nobody has a score'),
        ("favorites", "person,image|007,cat|bo,cat|cy,cat", 'row 3, column "person": "bo" is not in the table'),
        ("favorites", "person,image|007,dog|7,cat", 'It has "007"'),
        ("favorites", "person,image|07,cat", 'It has "007"'),
        ("favorites", "person,image,clicked|007,cat,1|007,dog,0", 'column "clicked": this may mark the favorites'),
        ("favorites", "person,image,liked|007,cat,1|007,dog,0|007,café,?|José,cat,1", "this may mark the favorites"),
        ("favorites", "person,image,liked|007,cat,ja|007,dog,nein", "this may mark the favorites"),
        ("favorites", "person,image|007,cat|007,dog|José,cat|José,dog", "has the same 2 images"),
        ("favorites", "person,cat,emu.jpg|007,TRUE,TRUE", 'no image is named "emu.jpg"'),
        ("people", "person,x|a,1|b,-99|c,5", 'row 3, column "x": -99 is cut off'),
        ("people", "person,trait,score|a,x,1|b,x,2|a,y,1|b,y,high", 'row 5, column "y": "high" is not a number'),
        ("people", "person,trait,score|a,x,1|a,X,2", 'row 3, column "trait": "X" repeats the person and trait'),
        ("ratings", "person,cat,dog|007,1,7|7,3,999", 'row 3, column "dog": 999 is cut off'),
        ("favorites", "person,image|007,emu|José,emu", 'row 2, column "image": no image is named "emu"'),
        ("favorites", "person,image|007,emu|José,emu", "1 more row is like it."),
        ("favorites", "person,image|007,cat|007,cat.jpg", "repeats the person and image of row 2"),
        ("favorites", "person,image,rating|007,cat,5", 'row 2, column "rating": "5" is not 1'),
        ("favorites", "person,photo|007,cat", 'no column is named "image"'),
        ("favorites", "person,cat|007,0", "no preference"),
        ("ratings", "person,image|007,cat", 'no column is named "rating"'),
        ("ratings", "person,image,rating|007,cat,1e39", 'row 2, column "rating": the number is too large'),
        ("ratings", "person,cat,dog|007,1,good", 'row 2, column "dog": "good" is not a number'),
        ("ratings", "person,cat,emu|007,1,2", 'row 1, column "emu": no image is named "emu"'),
        ("ratings", "person,cat,cat.jpg|007,1,2", "column 2 has the same image"),
        ("ratings", "person,cat|007,1|007,2", "repeats the person of row 2"),
        ("captions", "image,theme|cat,pets", 'no column is named "credit"'),
        ("captions", "image,alt|cat,a|cat,b", "repeats the image of row 2"),
    ],
)
def test_a_fault_is_named_with_its_place(reader, text, message):
    with pytest.raises(InvalidInputError, match=r"^t[,:] ") as caught:
        READERS[reader](text.replace("|", "\n").encode())
    assert message in str(caught.value)


@pytest.mark.parametrize("reader", READERS)
def test_every_reader_keeps_to_its_limit(reader):
    with pytest.raises(TooLargeError):
        READERS[reader](b"person,image\n007,cat\n", max_bytes=10)


def test_the_oasis_study_reads(test_data):
    folder = test_data / "oasis"
    images = [path.name for path in (folder / "images").iterdir()]
    people = read_people((folder / "people.csv").read_bytes(), "people.csv")
    ratings = read_ratings((folder / "ratings.csv").read_bytes(), "ratings.csv", people.ids, images)
    _, *rows = csv.reader((folder / "ratings.csv").read_text().splitlines())
    assert people.traits.shape == (366, 3)
    assert [[people.ids[p], images[i], f"{rating:g}"] for p, i, rating in listed(ratings)] == rows


def test_covariates_may_be_text_and_are_traits_only_when_named_as_both():
    table = b"person,grit,age,gender\na,1,30,Woman\nb,2,,woman \nc,3,41,\n"
    people = read_people(table, "people.csv", ColumnChoices(covariates=["age", "Gender"]))
    assert people.trait_names == ["grit"]
    assert people.covariates == {"age": [30, None, 41], "gender": ["Woman", "Woman", None]}
    assert read_people(table, "people.csv", ColumnChoices(["grit", "age"], ["age"])).trait_names == ["grit", "age"]


def test_a_score_too_large_to_compute_with_is_refused_with_its_cell():
    with pytest.raises(InvalidInputError, match='row 3, column "grit": the number is too large'):
        read_people(b"person,grit\na,1\nb,1e200\n", "people.csv")


def test_bookkeeping_of_zeros_and_ones_marks_no_favorites():
    assert listed(read_favorites(b"person,image,block\n007,cat,0\n007,dog,1\n", "t", IDS, IMAGES)) == [(0, 0), (0, 2)]


def test_among_new_people_a_footer_is_nobody():
    ratings = read_ratings(b"person,cat\nAnn Lee,1\nbo,\nSource: our panel\n", "t", None, IMAGES)
    assert ratings.people_ids == ["Ann Lee", "bo"]
    assert ratings.notes[0].endswith('left out: "Source: our panel".')


def favorites_with(title, cells):
    """Three people who saw different pictures."""
    pairs = ["a,1", "a,2", "a,3", "b,1", "b,2", "b,4", "c,3"]
    data = "".join(f"{pair},{cell}\n" for pair, cell in zip(["person,image", *pairs], [title, *cells], strict=True))
    return read_favorites(data.encode(), "t", list("abc"), [f"{image}.jpg" for image in "1234"])


@pytest.mark.parametrize("cells", ["1212211", [1, -1, 1, -1, -1, 1, 1], "3661752", "abaabbb"])
def test_a_column_that_may_judge_the_listed_pictures_is_refused(cells):
    with pytest.raises(InvalidInputError, match='column "said": this may mark the favorites'):
        favorites_with("said", cells)


@pytest.mark.parametrize(
    ("title", "cells"), [("choice", "2343422"), ("theme", "2232233"), ("age", "4445556"), ("page", "2233222")]
)
def test_rankings_and_facts_about_pictures_people_or_pages_mark_no_favorites(title, cells):
    assert len(favorites_with(title, cells).person) == 7


def test_people_are_the_same_in_any_order_and_a_summary_is_nobody():
    for rows in (["c,3,m", "N,2,f", "a,1,f", "M,2,", "SD,1,"], ["a,1,f", "c,3,m", "N,2,f"]):
        people = read_people("\n".join(["person,grit,sex", *rows]).encode(), "t", ColumnChoices([], ["sex"]))
        favorites = read_favorites(b"person,image\na,cat\nc,dog\nN,dog\n", "t", people.ids, IMAGES)
        people, favorites = study_people(people, favorites)
        assert (people.ids, people.traits.tolist()) == (["N", "a", "c"], [[2], [1], [3]])
        assert (people.covariates, listed(favorites)) == ({"sex": ["f", "f", "m"]}, [(1, 0), (2, 2), (0, 2)])
        assert any('"M", "SD"' in note for note in people.notes) == (len(rows) == 5)


def one_trait(values):
    return read_people(as_text([["person", "x"], *([f"p{at}", v] for at, v in enumerate(values))]).encode(), "t")


@pytest.mark.parametrize("values", [[3125, 4, 2.75, 1875, 1.5], [3125, 4, 2, 1875, 5]])
def test_scores_that_lost_their_decimal_mark_are_refused(values):
    with pytest.raises(InvalidInputError, match=r'row 2, column "x": 3125 is about .* may be 3\.125'):
        one_trait(values)


@pytest.mark.parametrize("values", [[0, 0, 2500, 3100], [3, 40, 450, 1200, 9000]])
def test_scores_that_truly_span_thousands_are_kept(values):
    assert one_trait(values).traits[:, 0].tolist() == values


def test_a_column_with_few_numbers_is_left_out_with_their_count_and_another_cell():
    (note,) = read_people(b"person;x;y\na;2,9;1\nb;03. Mai;2\nc;04. Mai;4\n", "t").notes
    assert '"x" (numbers in only 1 of 3 cells, beside such cells as "03. Mai")' in note


@pytest.mark.parametrize(
    "text",
    [
        "person;x\na;2,5\nb;#NV\n",
        "person,x\na,2.5\nb,#NULL!\n",
        '"person"\t"x"\n"1"\t"a"\t2.5\n"3"\t"b"\tNA\n',
        '"person" "x"\n"1" "a" 2.5\n"2" "b" NA\n',
        '"person" "x"\n"a" 2.5\n"b" NA\n',
    ],
)
def test_exports_of_r_spss_and_german_excel_read(text):
    people = read_people(text.encode(), "t")
    assert (people.ids, people.trait_names) == (["a", "b"], ["x"])
    np.testing.assert_array_equal(people.traits, [[2.5], [np.nan]])
