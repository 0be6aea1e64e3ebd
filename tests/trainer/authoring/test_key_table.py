import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.authoring.key_table import read_key
from pictrait.trainer.studies.storage.pictures import StudyImage

IMAGES = [StudyImage(f"{name}.jpg", name) for name in "abcde"] + [StudyImage("copy.jpg", "a")]
HEADER = "image,question,caption,trait,direction\n"
PAIR = "a.jpg,1,,grit,high\nb.jpg,1,,grit,low\n"


def read(text, format_name=""):
    return read_key(text.encode(), "key.csv", IMAGES, format_name)


def test_rows_are_grouped_into_questions_however_they_are_spelled():
    table = read(
        "Picture;Question;Caption;Trait;Direction;Pole;Credit;Remarks\n"
        "a;Q1;At a party;E;+;;Ann;\n"
        "c.jpg;Your ideal desk?;;Grit;1;Dogged;;\n"
        "B.JPG;q1;At home;Extroversion;\N{MINUS SIGN}1;;;\n"
        "d.jpg;Your ideal desk?;;grit;Low;;;\n"
        "e.jpg;Your ideal desk?;NA;NA;NA;;;filler\n"
    )
    key = table.key
    assert [[(one.name, one.caption, one.trait, one.direction) for one in each.pictures] for each in key.questions] == [
        [("a.jpg", "At a party", "extraversion", 1), ("b.jpg", "At home", "extraversion", -1)],
        [("c.jpg", "", "Grit", 1), ("d.jpg", "", "Grit", -1), ("e.jpg", "", "", 0)],
    ]
    assert (key.format, [question.prompt for question in key.questions]) == ("pick-one", ["", "Your ideal desk?"])
    assert [(trait.name, trait.high_pole) for trait in key.traits] == [("extraversion", ""), ("Grit", "Dogged")]
    assert table.pictures[0].credit == "Ann"
    assert table.notes == ['key.csv: these columns were not used: "Remarks".']


def test_lone_pictures_are_rated():
    key = read("image,trait,direction\na.jpg,grit,+\nb.jpg,grit,-\n").key
    assert (key.format, [question.pictures[0].direction for question in key.questions]) == ("rate", [1, -1])


def test_a_label_that_names_the_trait_is_not_shown():
    assert read(HEADER + PAIR.replace(",1,", ",grit pair 1,")).key.questions[0].prompt == ""


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (PAIR + "x.jpg,1,,grit,low", 'row 4, column "image": no image is named "x.jpg"'),
        (PAIR + "copy.jpg,1,,grit,low", 'row 4, column "image": "copy.jpg" repeats the picture of row 2'),
        (PAIR + "c.jpg,1,,grit,0", 'row 4, column "direction": "0" is not a direction'),
        (PAIR + "c.jpg,1,,grit,", 'row 4, column "direction": the cell is empty'),
        (PAIR + "c.jpg,1,,,high", 'row 4, column "trait": the picture has a direction but no trait'),
        (PAIR + "c.jpg,2,,grit,low", 'row 4, column "question": a pick-one question has 2 to 12 pictures'),
        (PAIR + "c.jpg,,,grit,low", 'row 4, column "question": the cell is empty'),
        (PAIR + f"c.jpg,1,{'x' * 201},grit,low", 'row 4, column "caption": the text is longer than 200'),
        (PAIR.replace("low", "high"), 'every pick counts the same for "grit"'),
        ("a.jpg,1,,,\nb.jpg,1,,,", "no picture has a trait"),
    ],
)
def test_a_fault_is_named_with_its_place(rows, message):
    with pytest.raises(InvalidInputError, match=message):
        read(HEADER + rows)
