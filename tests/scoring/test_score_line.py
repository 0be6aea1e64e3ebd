import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pictrait.scoring.score_line import ScoreLine, median_score, percentiles

ONE_TO_FIVE = np.linspace(1, 5, 201)


def test_an_estimate_follows_the_line_and_carries_the_held_out_errors():
    estimates = ScoreLine(1.0, 0.5, -0.5, 0.75, ONE_TO_FIVE).estimate(np.array([6.0]))
    assert (estimates.score[0], estimates.low[0], estimates.high[0]) == (4.0, 3.5, 4.75)
    assert estimates.percentile[0] == pytest.approx(75, abs=0.5)


@given(st.floats(-100, 100), st.floats(-3, 3), st.floats(0, 3))
def test_the_interval_holds_the_score_and_stays_on_the_traits_scale(raw, error_low, width):
    estimates = ScoreLine(0.0, 1.0, error_low, error_low + width, ONE_TO_FIVE).estimate(np.array([raw]))
    assert 1 <= estimates.low[0] <= estimates.score[0] <= estimates.high[0] <= 5
    assert 0 < estimates.percentile[0] < 100


def test_tied_values_get_their_middle_rank():
    norms = np.repeat([1.0, 2.0, 3.0], [20, 60, 20])
    assert ScoreLine(0.0, 1.0, 0.0, 0.0, norms).estimate(np.array([1.0, 2.0])).percentile.tolist() == [10, 50]


def test_scores_between_the_two_values_of_a_trait_get_different_percentiles():
    norms = np.repeat([0.0, 1.0], [60, 40])
    assert percentiles(np.array([0, 0.2, 0.8, 1]), norms) == pytest.approx([30, 40, 70, 80])
    assert median_score(norms) == pytest.approx(0.4)
