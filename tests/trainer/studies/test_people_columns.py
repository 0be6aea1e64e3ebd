"""The roles of a table's columns, questionnaire items, and raw exports."""

import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.declarations import parse_declarations
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN
from pictrait.trainer.studies.readers.people import read_people
from pictrait.trainer.studies.readers.preferences import read_favorites
from pictrait.trainer.studies.readers.roles import ColumnChoices
from tests.tables.files import as_text

BFI, MINI_IPIP = BUILT_IN["bfi-10"].instrument, BUILT_IN["mini-ipip"].instrument
BFI_NAMES = [f"bfi{number}" for number in range(1, 11)]
ANSWERS = [1, 5, 2, 4, 3, 4, 1, 5, 2, 1]
# Items 1, 3, 4, 5 and 7 are reversed, and each trait has items n and n + 5.
SCORES = {"extraversion": 4.5, "agreeableness": 5, "conscientiousness": 4.5, "neuroticism": 2, "openness": 2}


def read(rows, *choices, **options):
    return read_people(as_text(rows).encode(), "t", *choices, **options)


def first_scores(people):
    return dict(zip(people.trait_names, people.traits[0].tolist(), strict=True))


@pytest.mark.parametrize(("age", "gender"), [("age", "gender"), ("Age (years)", "Sex"), ("Alter", "Geschlecht")])
def test_age_and_gender_are_covariates_unless_they_are_named(age, gender):
    rows = [["person", "grit", age, gender], ["a", 1, 30, 1], ["b", 2, 40, 2]]
    people = read(rows)
    assert (people.trait_names, people.covariates) == (["grit"], {age: [30, 40], gender: [1, 2]})
    people = read(rows, ColumnChoices(traits=["grit", age, gender]))
    assert (people.trait_names, people.covariates) == (["grit", age, gender], {})
    assert list(read(rows, ColumnChoices(ignored=[age])).covariates) == [gender]


def test_items_are_no_traits_unless_they_are_named():
    rows = [["person", *BFI_NAMES], ["a", *ANSWERS]]
    with pytest.raises(InvalidInputError, match=r'"bfi1".* look like the items .*--questionnaire'):
        read(rows)
    assert read(rows, ColumnChoices(traits=BFI_NAMES)).trait_names == BFI_NAMES
    assert read([[*rows[0], "grit"], [*rows[1], 2.5]]).trait_names == ["grit"]


@pytest.mark.parametrize("answers", [ANSWERS, [BFI.answers[answer - 1] for answer in ANSWERS]], ids=["codes", "labels"])
def test_items_are_scored_in_the_order_of_their_numbers(answers):
    names, cells = zip(*sorted(zip(BFI_NAMES, answers, strict=True)), strict=True)
    assert first_scores(read([["person", *names], ["a", *cells]], instrument=BFI)) == SCORES


def test_named_items_are_scored_in_the_order_given():
    rows = [["person", *"jihgfedcba"], ["p", *ANSWERS[::-1]]]
    assert first_scores(read(rows, ColumnChoices(items=list("abcdefghij")), instrument=BFI)) == SCORES


def test_items_may_be_numbered_by_scale():
    rows = [["person", *(f"{scale}{number}" for scale in "OCEAN" for number in range(1, 5))], ["a", *[5, 1, 5, 1] * 5]]
    # All but openness alternate, and openness has three reversed items.
    assert first_scores(read(rows, instrument=MINI_IPIP)) == {**dict.fromkeys(SCORES, 5), "openness": 4}


def test_a_missing_item_costs_a_short_scale_its_score():
    rows = [["person", *BFI_NAMES], ["a", 9, *ANSWERS[1:]]]
    with pytest.raises(InvalidInputError, match='column "bfi1": 9 is not an answer'):
        read(rows, instrument=BFI)
    people = read(rows, instrument=BFI, declared=parse_declarations(["9"], []))
    np.testing.assert_array_equal(people.traits[0], [np.nan, 5, 4.5, 2, 2])


@pytest.mark.parametrize(
    ("names", "instrument", "message"),
    [
        (BFI_NAMES, MINI_IPIP, "which columns are the 20 items"),
        (["bfi1r", *BFI_NAMES[1:]], BFI, "none yet reversed"),
        (BFI_NAMES, BUILT_IN["tipi"].instrument, "none is above 5"),
    ],
)
def test_items_that_do_not_fit_the_questionnaire_are_refused(names, instrument, message):
    with pytest.raises(InvalidInputError, match=message):
        read([["person", *names], *([f"p{at}", *ANSWERS] for at in range(20))], instrument=instrument)


@pytest.mark.parametrize(
    ("real", "preview", "yes", "no"), [(0, 1, 1, 0), ("IP Address", "Survey Preview", "True", "False")]
)
def test_a_qualtrics_export_loses_its_previews_and_unfinished_rows(real, preview, yes, no):
    rows = [
        ["StartDate", "Status", "Finished", "ResponseId", "pid", "grit"],
        ["Start Date", "Response Type", "Finished", "Response ID", "pid", "Grit"],
        ["", preview, yes, "R_1", "", 5],
        ["", real, no, "R_2", "ann", 4],
        ["", real, yes, "R_3", "ann", 3],
        ["", real, no, "R_4", "bo", 2],
        ["", real, yes, "R_5", "cy", 1],
    ]
    assert read(rows).ids == ["R_3", "R_5"]
    people = read(rows, id_column="PID")
    assert (people.ids, people.traits.tolist()) == (["ann", "cy"], [[3], [1]])
    assert "previews, tests and spam were left out (1" in people.notes[0]
    data = b"person,image\nann,a\nbo,a\ncy,b\n"
    favorites = read_favorites(data, "f", people.ids, ["a.jpg", "b.jpg"], left_out=people.left_out, id_column="PID")
    assert (favorites.person.tolist(), favorites.image.tolist()) == ([0, 1], [0, 1])


def test_a_prolific_export_loses_those_who_withdrew():
    rows = [
        ["Submission id", "Participant id", "Status", "Total approvals", "Age", "Sex", "grit"],
        ["s1", "ann", "APPROVED", 300, 31, "Female", 1],
        ["s2", "bo", "APPROVED", 20, "CONSENT_REVOKED", "CONSENT_REVOKED", 2],
        ["s3", "cy", "TIMED-OUT", 11, 25, "Male", 3],
        ["s4", "di", "AWAITING REVIEW", 9, "DATA_EXPIRED", "Male", 4],
    ]
    people = read(rows)
    assert (people.ids, people.trait_names, people.left_out) == (["ann", "di"], ["grit"], {"bo", "cy"})
    assert people.covariates == {"Age": [31, None], "Sex": ["Female", "Male"]}
    assert "cannot build a quiz" in read([row[:-1] for row in rows]).notes[-1]


def test_a_misspelled_id_column_is_refused_although_another_would_serve():
    with pytest.raises(InvalidInputError, match='no column is named "pdi"'):
        read([["person", "pid", "grit"], ["a", "b", 1]], id_column="pdi")


def test_traits_of_two_waves_on_different_scales_are_refused():
    random = np.random.default_rng(0)
    scores = np.vstack([random.uniform(1, 5, (30, 5)), random.permuted([np.linspace(0, 100, 30)] * 5, axis=1).T]).round(
        1
    )
    rows = [["person", *SCORES], *([f"p{at}", *row] for at, row in enumerate(scores.tolist()))]
    with pytest.raises(InvalidInputError, match=r'"openness" seem to be on two scales. 30 people \("p0".*30 people'):
        read(rows)
    assert read(rows, declared=parse_declarations([], ["0:100"])).traits.tolist() == scores.tolist()


def test_spellings_of_one_group_are_one():
    genders = ["Woman", "woman.", "\N{FULLWIDTH LATIN CAPITAL LETTER W}oman", "-9"]
    rows = [["person", "grit", "gender"], *([at, at, gender] for at, gender in enumerate(genders))]
    assert read(rows, declared=parse_declarations(["-9"], [])).covariates == {"gender": [*["Woman"] * 3, None]}
