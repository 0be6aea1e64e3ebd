import numpy as np

from pictrait.trainer.validation.algorithms.overlap import RatingTable, copied_people

EARLIER = np.random.default_rng(0).integers(1, 8, (500, 60)).astype(float)
EARLIER[0] = 4


def table(ratings):
    """In no particular order of rows."""
    person, image = np.random.default_rng(1).permutation(np.argwhere(np.isfinite(ratings))).T
    return RatingTable(person, image, ratings[person, image], len(ratings))


def test_a_copy_is_found_among_strangers_even_on_half_of_the_pictures():
    strangers = np.random.default_rng(2).integers(1, 8, (500, 60))
    new = np.vstack([strangers, EARLIER[[7, 3]]])[:, :30]
    assert np.flatnonzero(copied_people(table(new), table(EARLIER))).tolist() == [500, 501]


def test_few_ratings_or_the_same_rating_throughout_identify_nobody():
    assert not copied_people(table(EARLIER[:, :5]), table(EARLIER)).any()
    assert copied_people(table(EARLIER[:2]), table(EARLIER)).tolist() == [False, True]
