from itertools import product

import numpy as np

from pictrait.trainer.methods.vgbdt.shares import choice_shares


def test_a_persons_favorites_share_equally():
    np.testing.assert_allclose(choice_shares(np.array([3, 0, 3, 3]), np.ones(4, int), 5), [1 / 3, 1, 1 / 3, 1 / 3])


def test_a_rating_gets_its_chance_of_winning_a_random_question():
    levels = np.array([2, 7, 2, 4])
    wins = np.zeros(4)
    for drawn in map(np.array, product(range(4), repeat=3)):
        winners = drawn[levels[drawn] == levels[drawn].max()]
        np.add.at(wins, winners, 1 / len(winners) / 4**3)
    shares = choice_shares(np.array([0, 1, 1, 1, 1]), np.array([7, *levels]), 3)
    np.testing.assert_allclose(shares, [1, *wins])
