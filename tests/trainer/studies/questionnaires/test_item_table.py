import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN
from pictrait.trainer.studies.questionnaires.item_table import read_scale, read_wording

GRIT = (
    "text,scale,reversed,answers\n"
    '"I finish, always.",grit,no,Never|Sometimes|Often\n'
    "I give up.,Grit,yes,\n"
    "I smile.,cheer,,\n"
)
BFI_10 = BUILT_IN["bfi-10"].instrument


def test_a_scale_of_ones_own_is_scored_by_its_key_on_its_own_answers():
    scale = read_scale(GRIT.encode(), "My Grit.csv")
    assert (scale.name, scale.scales, scale.highest) == ("own-my-grit", ["grit", "cheer"], 3)
    assert scale.score(np.array([[3, 1, 2], [1, 2, 3]])).tolist() == [[3, 2], [1.5, 3]]


def test_a_scale_saved_by_a_spreadsheet_reads_the_same():
    saved = (
        "Items;;;\r\nText;Scale;Reversed;Answers\r\nI finish, always.;grit;FALSCH;Never | Sometimes | Often\r\n"
        "I give up. ;Grit.;TRUE;\r\n;;;\r\nI smile.;cheer;0;\r\n"
    )
    assert read_scale(saved.encode("utf-8-sig"), "grit.csv") == read_scale(GRIT.encode(), "grit.csv")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("reversed", "flip", 'needs "text" and "scale" and "reversed"'),
        ("yes", "-1", 'row 3, column "reversed"'),
        ("cheer", "", 'row 4, column "scale"'),
        ("yes,", "yes,No|Yes", 'row 3, column "answers"'),
        ("Never|Sometimes|Often", "1 to 5", "different labels"),
    ],
)
def test_a_faulty_scale_is_refused_with_its_place(old, new, words):
    with pytest.raises(InvalidInputError, match=words):
        read_scale(GRIT.replace(old, new).encode(), "grit.csv")


def test_wording_joins_a_key_by_its_item_numbers():
    rows = "".join(f"{number},Item {number}\n" for number in range(10, 0, -1))
    worded = read_wording(f"item,text\n{rows}".encode(), "bfi.csv", BFI_10)
    assert [(item.text, item.reversed) for item in worded.items[:2]] == [("Item 1", True), ("Item 2", False)]
    with pytest.raises(InvalidInputError, match="no row has the number 3"):
        read_wording(f"item,text\n{rows}".replace("3,", "4,").encode(), "bfi.csv", BFI_10)
    with pytest.raises(InvalidInputError, match="10 items, not 1"):
        read_wording(b"text\nOnly one\n", "bfi.csv", BFI_10)
