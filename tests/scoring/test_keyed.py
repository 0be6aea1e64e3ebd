"""The expected leans are worked out by hand."""

import numpy as np
import pytest

from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, RATE
from pictrait.scoring.keyed import KeyedSum

HIGH, LOW, OTHER = [1, 0], [-1, 0], [0, 1]


def leans(question_format, questions, *chosen):
    key = KeyedSum.of([(question_format, np.array(directions)) for directions in questions])
    return key.leans(np.isin(np.arange(len(key.weights)), chosen)[None])[0].tolist()


def test_picks_between_poles_lean_by_their_majority():
    pairs = [[HIGH, LOW]] * 4
    assert leans(PICK_ONE, pairs, 0, 2, 4, 7) == [0.5, 0]
    assert leans(PICK_ONE, pairs, 1, 3, 5, 7) == [-1, 0]
    assert leans(PICK_ONE, pairs, 0, 2, 5, 7) == [0, 0]


def test_a_pick_among_traits_leans_only_if_it_is_made_more_often_than_chance():
    triples = [[HIGH, OTHER, OTHER]] * 3
    assert leans(PICK_ONE, triples, 0, 4, 7) == [0, 0]
    assert leans(PICK_ONE, triples, 0, 3, 6) == [1, -1]
    assert leans(PICK_ONE, triples, 0, 3, 7) == [0.5, -0.5]


def test_a_picture_that_is_passed_over_counts_against_its_end():
    question = [[HIGH, LOW, HIGH, LOW, OTHER]]
    assert leans(LIKE_ANY, question, 0, 1, 2, 3, 4) == [0, 1]
    assert leans(LIKE_ANY, question, 0) == [0.5, -1]


def test_a_rating_counts_from_the_middle_and_is_reversed_for_a_low_picture():
    cards = [[HIGH] * 5, [LOW] * 5]
    assert leans(RATE, cards, 4, 5 + 1) == pytest.approx([0.75, 0])
    assert leans(RATE, cards, 2, 5 + 2) == [0, 0]
