from dataclasses import replace

import numpy as np
import pytest

from pictrait.runtime.progress import no_progress
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, picture_format_named
from pictrait.trainer.builds.algorithms.against_key import against_key
from pictrait.trainer.builds.algorithms.authored_questions import confined_to
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.imported_answers import favorites_as_answers
from pictrait.trainer.methods.preparation.settings import BuildSettings
from tests.trainer.authoring.respondents import answering


@pytest.mark.parametrize(("format_name", "planted"), [("pick-one", 4), ("like-any", 4), ("rate", 2)])
def test_the_pictures_that_were_keyed_the_wrong_way_are_named_and_no_others(format_name, planted):
    right, wrong = answering(format_name, 600, 0), answering(format_name, 600, 0, wrong=2)
    found = against_key(wrong.study, wrong.key)
    assert len(found) == planted
    assert {(one.picture, one.trait) for one in found} == set(zip(*np.nonzero(wrong.key != right.key), strict=True))
    assert against_key(right.study, right.key) == []


@pytest.mark.parametrize("question_format", [PICK_ONE, LIKE_ANY])
def test_a_table_of_the_chosen_pictures_gives_the_answers_back(question_format):
    people = answering(question_format.name, 30, 0)
    study = favorites_as_answers(people.questions, question_format, people.as_favorites())
    assert not len(study.image)
    np.testing.assert_equal(vars(study.choices), vars(people.study.choices))


def test_favorites_that_cannot_be_picks_stay_favorites():
    people = answering("like-any", 30, 0)
    study = people.as_favorites()
    assert favorites_as_answers(people.questions, PICK_ONE, study) is study
    assert favorites_as_answers(people.questions[1:], LIKE_ANY, study) is study


@pytest.mark.parametrize("format_name", ["pick-one", "rate"])
@pytest.mark.parametrize("length", [None, 6])
def test_a_build_asks_only_whole_authored_questions(format_name, length):
    people = answering(format_name, 60, 0)
    written = people.questions[:12]
    settings = BuildSettings(questions=length)
    study, settings = confined_to(written, picture_format_named(format_name), people.study, settings)
    asked = [sorted(one.pictures) for one in draft_quiz(study, settings, no_progress).forms[0].questions]
    assert len(asked) == (length or len(written))
    assert all(pictures in written for pictures in asked)


@pytest.mark.parametrize("format_name", ["pick-one", "like-any", "rate"])
def test_a_key_makes_up_for_few_people(format_name):
    few, fresh = answering(format_name, 30, 0), answering(format_name, 2000, 99)
    study, settings = confined_to(few.questions, picture_format_named(format_name), few.study, BuildSettings())
    keyed, unkeyed = (
        fresh.r(draft_quiz(replace(study, key=key), settings, no_progress).forms[0]).mean() for key in (few.key, None)
    )
    assert keyed > fresh.keyed_sum().mean() - 0.03
    assert keyed > unkeyed + 0.05
