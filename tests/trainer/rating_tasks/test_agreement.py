import numpy as np
import pytest
from scipy import stats

from pictrait.trainer.rating_tasks.algorithms.agreement import intraclass_correlation, more_raters, reliability_of_mean
from pictrait.trainer.rating_tasks.algorithms.shares import MAX_JUDGMENTS, deal_shares


def icc_of(groups):
    faces = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return intraclass_correlation(faces, np.concatenate(groups).astype(float))


def test_unequal_groups_match_values_worked_by_hand():
    # Means 2, 5 and 8 around 5: MSB = (18 + 0 + 18) / 2 = 18. MSW = 6 / 4 = 1.5. k0 = (7 - 17/7) / 2 = 16/7.
    assert icc_of([[1, 3], [4, 5, 6], [7, 9]]).value == pytest.approx((18 - 1.5) / (18 + 9 / 7 * 1.5))


def test_the_reliability_of_means_follows_from_scipys_anova():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(30, 1)) + rng.normal(size=(30, 5)) * 2
    assert reliability_of_mean(icc_of(table).value, 5) == pytest.approx(1 - 1 / stats.f_oneway(*table).statistic)


def test_the_interval_covers_the_simulated_truth():
    rng = np.random.default_rng(0)
    found = [icc_of([rng.normal() + 2 * rng.normal(size=rng.integers(2, 8)) for _ in range(40)]) for _ in range(400)]
    assert np.mean([icc.low < 0.2 < icc.high for icc in found]) == pytest.approx(0.95, abs=0.03)


def test_nothing_is_claimed_without_repeated_or_varied_ratings():
    assert icc_of([[1], [2], [5]]) is None
    assert icc_of([[4, 4], [4, 4]]) is None
    assert icc_of([[1, 1], [4, 4]]).value == 1


def test_more_raters_bring_every_face_to_the_needed_count():
    # At r = 0.2, a reliability of 0.8 takes 16 ratings: 12 more of each of 100 faces, at 50 a rater.
    assert more_raters(0.2, np.full(100, 4), 50, 0.8) == 24
    assert more_raters(0.2, np.full(100, 16), 50, 0.8) == 0
    assert more_raters(0.2, np.repeat([16, 0], 50), 50, 0.8) == 16


@pytest.mark.parametrize(("n_faces", "n_attributes", "per_rater"), [(10, 1, 100), (103, 3, 50), (3000, 4, 10)])
def test_shares_are_small_shuffled_and_balanced_at_every_turn(n_faces, n_attributes, per_rater):
    shares = deal_shares(n_faces, n_attributes, per_rater, np.random.default_rng(0))
    counts = np.zeros((n_attributes, n_faces), int)
    for share in shares:
        counts[share.attribute, share.faces] += 1
        assert len(set(share.faces)) == len(share.faces) <= per_rater
        assert np.ptp(counts) <= 1
    assert np.ptp(counts) == 0
    assert counts.sum() <= MAX_JUDGMENTS
    assert len({tuple(share.faces) for share in shares}) == len(shares)
