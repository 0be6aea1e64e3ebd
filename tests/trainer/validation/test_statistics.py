from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy import stats

from pictrait.trainer.validation.algorithms.statistics import holm_corrected, measure_validity

RAW, NOISE = np.random.default_rng(0).normal(size=(2, 80))
TRUTH, MEAN = 0.5 * RAW + NOISE, np.zeros(80)


def test_the_figures_agree_with_scipy():
    validity = measure_validity("t", TRUTH, RAW, 0.4 * RAW, MEAN)
    errors, pearson = (TRUTH - 0.4 * RAW) ** 2, stats.pearsonr(RAW, TRUTH)
    assert (validity.r, validity.r_low, validity.r_high) == pytest.approx((pearson[0], *pearson.confidence_interval()))
    assert validity.p_value == pytest.approx(stats.ttest_rel(errors, TRUTH**2, alternative="less").pvalue)
    interval = np.sqrt(stats.ttest_1samp(errors, 0).confidence_interval())
    assert (validity.rmse_low, validity.rmse_high) == pytest.approx(interval)
    assert validity.baseline_rmse == pytest.approx(np.linalg.norm(TRUTH) / np.sqrt(80))


def test_a_quiz_that_is_reliably_worse_than_the_mean_is_not_validated():
    assert measure_validity("t", TRUTH, -RAW, -RAW, MEAN).p_value > 0.99


def test_scores_that_never_vary_give_numbers_and_no_validation():
    validity = measure_validity("t", TRUTH, MEAN, MEAN, MEAN)
    assert (validity.r, validity.p_value, validity.validated) == (0, 1, False)
    assert np.isfinite(astuple(validity)[1:]).all()


def test_holms_correction_stops_at_the_first_trait_that_fails():
    validity = measure_validity("t", TRUTH, RAW, RAW, MEAN)
    corrected = holm_corrected([replace(validity, p_value=p) for p in (0.04, 0.01, 0.03)])
    assert [trait.p_value for trait in corrected] == pytest.approx([0.06, 0.03, 0.06])
    assert [trait.validated for trait in corrected] == [False, True, False]
