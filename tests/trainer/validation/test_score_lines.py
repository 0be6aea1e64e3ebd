import numpy as np
import pytest

from pictrait.trainer.validation.algorithms.score_lines import Measured, fit_line, with_interval

TRUTH = np.array([1.0, 2.0, 3.0, 6.0])


def test_the_typical_raw_score_maps_to_the_mean_along_the_least_squares_slope():
    line = fit_line(TRUTH, Measured.complete((TRUTH - 3) / 2), typical_raw=10)
    assert line.estimate(np.array([10, 10.5])).score == pytest.approx([3, 4])


def test_a_quiz_that_points_the_wrong_way_gives_everyone_the_mean():
    assert fit_line(TRUTH, Measured.complete(3 - TRUTH), 0).estimate(np.array([-5.0, 5.0])).score.tolist() == [
        3,
        3,
    ]


def test_intervals_from_few_people_still_cover_nine_in_ten_new_ones():
    line = fit_line(TRUTH, Measured.complete(TRUTH), 0)
    samples = np.random.default_rng(0).random((500, 30))
    intervals = [with_interval(line, truth, 0 * truth, np.ones(30)) for truth in samples]
    assert np.mean([one.error_high - one.error_low for one in intervals]) == pytest.approx(0.9, abs=0.01)
