import io

import numpy as np
import openpyxl
import pytest

from pictrait.faces.folds import assign_folds
from pictrait.faces.ratings.reading import read_rated_faces
from pictrait.faces.ratings.us_adult_faces import PSYCHOLOGICAL
from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.sensitive import sensitive_topic
from tests.tables.files import as_text

NAMES = [f"{number}.jpg" for number in range(1, 41)]
VALUES = np.random.default_rng(0).integers(1, 10, (40, 3, 2))  # face, rater, attribute
SCORES = VALUES[:, 0, 0]
CELLS = [(face, rater) for face in range(40) for rater in range(3)]
BOTH = list(enumerate(["happy", "kind"]))
LAYOUTS = {
    "long": [
        ["image", "rater", "attribute", "rating"],
        *([NAMES[f], f"r{r}", name, VALUES[f, r, a]] for f, r in CELLS for a, name in BOTH),
    ],
    "wide": [["person", "File", "happy", "kind"], *([r, f + 1, *VALUES[f, r]] for f, r in CELLS)],
    "by rater": [
        ["rater", "attribute", *(f"X{number}" for number in range(1, 41))],
        *([r, name, *VALUES[:, r, a]] for r in range(3) for a, name in BOTH),
    ],
    "means": [["which", "happy", "kind"], *([NAMES[f], *VALUES[f].mean(axis=0)] for f in range(40))],
}


def read(rows, *chosen):
    return read_rated_faces({"ratings.csv": as_text(rows).encode()}, NAMES, chosen)


def with_column(name, values):
    return [[*row, cell] for row, cell in zip(LAYOUTS["means"], [name, *values], strict=True)]


def workbook(sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_means(layout):
    rated = read(LAYOUTS[layout])
    assert rated.attributes == ["happy", "kind"]
    assert rated.means == pytest.approx(VALUES.mean(axis=1))
    assert set(rated.singles[0].rater) == ({-1} if layout == "means" else {0, 1, 2})
    assert len(set(rated.people)) == 40


def test_photos_of_one_person_share_a_fold():
    people = read(with_column("person", [f"p{face % 32}" for face in range(40)])).people
    folds = assign_folds(people, 11)
    assert folds[:8].tolist() == folds[32:].tolist()
    assert len(set(folds)) == 11


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("looksGay", SCORES, "sexual orientation"),
        ("fold", SCORES, "not a rating"),
        ("stimulus_id", SCORES, "not a rating"),
        ("collected", range(45352, 45392), "not a rating"),
        ("Unnamed: 0", SCORES, "not a rating"),
        ("photoID", SCORES, "not a rating"),
        ("attractive_sd", SCORES, "not a rating"),
        ("happySE", SCORES, "not a rating"),
        ("n_raters", SCORES, "not a rating"),
        *((name, SCORES, "not a rating") for name in ("trial_index", "trial_number", "time_elapsed", "response_time")),
        *((name, SCORES, "not a rating") for name in ("RT (ms)", "RT_ms", "key_resp.rt")),
        ("nonwhite", [99, *[0, 1, 2] * 13], "race"),
        ("left-right", SCORES, "politics"),
        ("votes Trump", SCORES, "politics"),
        ("smart", [1, 2] + [""] * 38, "2 people's faces"),
        ("smart", [5] * 40, "same rating"),
    ],
)
def test_a_column_that_is_left_out_is_named_with_the_reason(name, values, why):
    rated = read(with_column(name, values))
    assert rated.attributes == ["happy", "kind"]
    assert any(name in note and why in note for note in rated.notes)


@pytest.mark.parametrize("name", ["kindness", "would date"])
def test_the_same_scores_are_an_attribute_under_another_name(name):
    assert read(with_column(name, SCORES)).attributes == ["happy", "kind", name]


def test_chosen_attributes_are_read_whatever_they_look_like_and_no_others_are():
    rows = with_column("block", SCORES)
    rows[3][1] = -99
    assert read(rows, "Block").means[:, 0].tolist() == SCORES.tolist()
    assert read(with_column("race", SCORES), "race", "kind").attributes == ["kind"]


def melted(name, value):
    rows = ([*row[:2], row[2].replace("kind", "asian"), row[3]] for row in LAYOUTS["long"][1:])
    return [["image", "rater", name, value], *rows]


@pytest.mark.parametrize("columns", ["variable value", "name value", "dimension rating", "question response"])
def test_a_long_table_keeps_its_attributes_apart_under_other_titles(columns):
    rated = read(melted(*columns.split()))
    assert rated.attributes == ["happy"]
    assert rated.means[:, 0] == pytest.approx(VALUES[:, :, 0].mean(axis=1))


@pytest.mark.parametrize(
    "rows", [melted("judged", "value"), [["rater", "judged", *LAYOUTS["by rater"][0][2:]], *LAYOUTS["by rater"][1:]]]
)
def test_attributes_under_an_unknown_title_are_never_pooled(rows):
    with pytest.raises(InvalidInputError, match=r'column "judged": this differs.*name it "attribute"'):
        read(rows)


def test_the_pictured_persons_name_and_a_workers_id_name_no_attribute():
    rows = ([NAMES[f], f"Ann {f}", f"w{r}", VALUES[f, r, 0]] for f, r in CELLS)
    assert read([["image", "name", "WorkerId", "rating"], *rows]).attributes == ["rating"]


def test_sensitive_topics_are_known_by_whole_words():
    assert all(map(sensitive_topic, ["Race", "middle-eastern", "AsianProb", "skin_colour", "liberal", "Religiosity"]))
    assert not any(map(sensitive_topic, ["graceful", "straightforward", "imaginative", "gender", "attractive"]))


def test_sensitive_topics_are_known_in_their_other_forms():
    names = "races whiteness Asianness latinos muslims Islamic faith chinese indian party_affiliation MultiProb"
    assert [name for name in names.split() if not sensitive_topic(name)] == []
    assert not any(
        map(sensitive_topic, ["faithful", "faithfulness", "party animal", "devoted", "upright", "multitalented"])
    )


def three_rows_each(first_person):
    rows = [["image", "person", "warm"], *([NAMES[f], f"p{f % 32}", VALUES[f, r, 0]] for f, r in CELLS)]
    rows[1][1] = first_person
    return rows


def test_a_persons_name_may_differ_in_case():
    rated = read(three_rows_each("P0"))
    assert (len(set(rated.people)), set(rated.singles[0].rater)) == (32, {-1})


def test_a_slip_in_a_persons_name_is_refused_by_its_row():
    with pytest.raises(InvalidInputError, match=r'row 2, column "person": this image shows "po" here and "p0"'):
        read(three_rows_each("po"))


@pytest.mark.parametrize("name", ["face_id", "identity_id"])
def test_a_numeric_id_names_the_person_and_is_no_attribute(name):
    rated = read(with_column(name, [face % 32 for face in range(40)]))
    assert (rated.attributes, len(set(rated.people))) == (["happy", "kind"], 32)


def test_identical_files_join_their_people():
    rated = read(with_column("person", [f"p{face % 32}" for face in range(40)]))
    people = rated.joining_copies([str(0 if face == 33 else face) for face in range(40)]).people
    assert np.flatnonzero(people == people[0]).tolist() == [0, 1, 32, 33]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*LAYOUTS["means"], ["lost.jpg", 1, 2]], 'row 42, column "which": no image is named "lost.jpg"'),
        ([*LAYOUTS["means"], ["1.jpg", "high", 2]], 'row 42, column "happy": "high" is not a number'),
        ([*LAYOUTS["by rater"], ["Mean", "kind", *[5] * 40]], 'row 8, column "rater": "Mean" looks like a summary'),
        (LAYOUTS["means"][:10], "no attribute to learn.*at least 30 people"),
        ([["a", "b"], ["c", 1]], 'Call the column of file names "image"'),
    ],
)
def test_a_faulty_table_is_refused_with_the_place_and_the_way_out(rows, message):
    with pytest.raises(InvalidInputError, match=message):
        read(rows)


@pytest.mark.parametrize("stray", [-99, -9, 99, 999, 66, -70])
@pytest.mark.parametrize(
    ("layout", "column"), [("long", "rating"), ("wide", "kind"), ("by rater", "X40"), ("means", "kind")]
)
def test_a_missing_value_code_or_a_gross_slip_is_refused_by_its_row(layout, column, stray):
    rows = [list(row) for row in LAYOUTS[layout]]
    rows[4][-1] = stray
    with pytest.raises(InvalidInputError, match=f'row 5, column "{column}": {stray} is cut off from the other values'):
        read(rows)


@pytest.mark.parametrize(
    "values",
    [
        [0] * 39 + [1],
        [*range(20, 59), 90],
        [*range(-9, 31)],
        [*range(10), *range(60, 70)] * 2,
        [1.3**n for n in range(40)],
    ],
    ids=["a rare class", "an old face", "negative", "two groups", "skewed"],
)
def test_uneven_but_honest_ratings_are_kept(values):
    assert read(with_column("other", values)).means[:, 2] == pytest.approx(values)


def test_the_10k_workbooks_give_22_attributes_without_failed_catch_trials():
    block, blank = ["catch", "catchAns", "subID"], ["NaN"] * 13
    rows = [["Filename", "Image #", *PSYCHOLOGICAL[:10], *block, *PSYCHOLOGICAL[10:], *block]]
    for face, rater in CELLS:
        key, (first, second), catch = [f"Name_{face}_oval.jpg", face + 1], VALUES[face, rater].tolist(), [4, 4, rater]
        rows += [key + [first] * 10 + catch + blank, key + blank + [second] * 10 + catch]
        rows += [key + blank + [9] * 10 + [4, 5, 99]]
    people = [["Filename", "Image #", "Age", "Gender", "Race", "Happy"]]
    people += [[f"Name_{face}_oval.jpg", face + 1, face % 5 + 1, face % 2, 1, 3] for face in range(40)]
    files = {
        "psychology-attributes.xlsx": workbook({"All Data": rows, "Final Values": rows[:2], "StDev Values": rows[:2]}),
        "demographic-others-labels.xlsx": workbook({"Final Values": people}),
    }
    rated = read_rated_faces(files, NAMES)
    assert rated.attributes == [*PSYCHOLOGICAL, "age", "gender"]
    assert rated.means[:, [0, 19]] == pytest.approx(VALUES.mean(axis=1))
    assert rated.means[:, 21].tolist() == [0, 1] * 20
    assert len(set(rated.singles[19].rater)) == 3


def test_the_london_table_is_read_as_published(test_data):
    names = sorted(path.name for path in (test_data / "london" / "images").iterdir())
    table = test_data / "london" / "london_faces_ratings.csv"
    rated = read_rated_faces({table.name: table.read_bytes()}, names, ["attractive"])
    assert (rated.attributes, len(rated.images), len(set(rated.singles[0].rater))) == (["attractive"], 102, 2513)
    first = [int(line.split(",")[3]) for line in table.read_text().splitlines()[1:]]
    assert rated.means[0, 0] == pytest.approx(np.mean(first))


def test_a_table_by_rater_is_read_for_the_photos_that_there_are():
    header = ["age", *(f"X{number}" for number in range(1, 101))]
    rated = read([header, *([20 + r, *VALUES[:, r, 0], *[1] * 60] for r in range(3))])
    assert rated.means[:, 0] == pytest.approx(VALUES[:, :, 0].mean(axis=1))
    assert 'no photo in the folder and were left out: "age", "X41"' in rated.notes[0]
    assert "51 more" in rated.notes[0]


@pytest.mark.parametrize("has_raters", [True, False])
@pytest.mark.parametrize("labels", [["froh", "nett"], [1, 2]], ids=["words", "codes"])
@pytest.mark.parametrize("value", ["rating", "Antwort"])
def test_attributes_are_never_pooled_whatever_the_titles(value, labels, has_raters):
    rows = [["rater", "image", "Merkmal", value]]
    rows += ([r, NAMES[f], label, VALUES[f, r, a]] for f, r in CELLS for a, label in enumerate(labels))
    with pytest.raises(InvalidInputError, match='column "Merkmal": this differs'):
        read(rows if has_raters else [row[1:] for row in rows])


def test_faces_listed_twice_are_refused_with_both_columns():
    rows = [["rater", *NAMES, *NAMES], *([r, *VALUES[:, r, 0], *VALUES[:, r, 1]] for r in range(3))]
    with pytest.raises(InvalidInputError, match=r'column "1\.jpg": columns 2 and 42 are for the same image'):
        read(rows)


def test_a_footer_of_means_and_sds_is_no_rater():
    values = VALUES[:, :, 0].T
    footer = [["M", *values.mean(axis=0).round(2)], ["SD", *values.std(axis=0, ddof=1).round(2)]]
    rated = read([["rater", *NAMES], *([r, *values[r]] for r in range(3)), *footer])
    assert rated.means[:, 0] == pytest.approx(values.mean(axis=0))


def test_declared_codes_are_missing_ratings():
    rows = [list(row) for row in LAYOUTS["wide"]]
    rows[1][2] = 99
    files = {"ratings.csv": as_text(rows).encode()}
    rated = read_rated_faces(files, NAMES, declared=parse_declarations(["happy=99"], []))
    assert rated.means[0, 0] == pytest.approx(VALUES[0, 1:, 0].mean())
    with pytest.raises(InvalidInputError, match='names "hapy"'):
        read_rated_faces(files, NAMES, declared=parse_declarations(["99", "hapy=1"], []))
