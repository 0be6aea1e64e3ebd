import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE
from pictrait.trainer.methods.preparation.preferences import like_threshold
from pictrait.trainer.validation.algorithms.stand_ins import Ratings
from pictrait.trainer.validation.replay import replay_form, scale_notes
from tests.scoring.samples import STARTS, stored_form


def replay(questions, rows, n_people, seed=0):
    person, image, rating = np.array(rows).T
    return (
        Ratings(person, image, rating.astype(float), n_people).answer(questions, PICK_ONE, 0, seed).chosen.astype(int)
    )


def test_people_pick_their_highest_rated_option_where_they_rated_at_least_two():
    rows = [(0, 7, -3), (0, 2, -1), (0, 5, 9), (0, 4, 2), (0, 1, 1), (1, 9, 7), (1, 1, 3), (1, 4, 2)]
    assert replay([[7, 2, 9], [4, 1]], rows, 3).tolist() == [[0, 1, 0, 1, 0], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0]]


def test_people_tap_what_they_rated_highly_and_do_not_see_what_they_did_not_rate():
    responses = Ratings(np.array([0, 0]), np.array([4, 2]), np.array([5.0, 4.0]), 1).answer([[2, 3, 4]], LIKE_ANY, 4.5)
    assert (responses.seen.tolist(), responses.chosen.tolist()) == ([[True, False, True]], [[False, False, True]])


def test_a_like_is_the_upper_half_of_any_scale():
    assert like_threshold(np.array([0, 0, 0, 0, 1.0])) == 0.5
    assert like_threshold(np.array([-3, -1, 2, 3.0])) == 0.5
    assert like_threshold(np.arange(100.0)) == 49.5


def test_ties_are_broken_evenly_and_by_the_seed():
    rows = [(person, image, rating) for person in range(1000) for image, rating in enumerate([5, 1, 5])]
    chosen = replay([[0, 1, 2]], rows, 1000)
    np.testing.assert_allclose(chosen.mean(axis=0), [0.5, 0, 0.5], atol=0.05)
    assert (chosen == replay([[0, 1, 2]], rows, 1000)).all()
    assert (chosen != replay([[0, 1, 2]], rows, 1000, seed=1)).any()


def test_ratings_on_another_scale_than_the_studys_are_refused():
    form, questions = stored_form(like_from=4.5, rating_range=(1, 7)), np.split(np.arange(18), STARTS[1:-1])
    (person, image), shares = np.indices((3, 18)).reshape(2, -1), np.linspace(0, 1, 54)
    assert replay_form(form, questions, person, image, 1 + 6 * shares, 3)[1].tolist() == [6, 6, 6]
    for low, high in [(0, 1), (0, 100), (1, 4)]:
        with pytest.raises(InvalidInputError, match=f"from {low} to {high}, but .* from 1 to 7"):
            replay_form(form, questions, person, image, low + (high - low) * shares, 3)


def test_many_peoples_ratings_that_stay_short_of_the_studys_scale_get_a_note_where_the_scale_matters():
    form, person, shares = stored_form(like_from=4.5, rating_range=(1, 7)), np.arange(20), np.linspace(0, 1, 20)
    for question in form.questions:
        question.format = "like-any"
    assert "from 1 to 5, but" in scale_notes(form, person, 1 + 4 * shares)[0]
    assert scale_notes(form, person, 1 + 6 * shares) == scale_notes(form, person % 2, 1 + 4 * shares) == []
    form.questions[0].format = "pick-one"
    assert scale_notes(form, person, 1 + 4 * shares) == []
