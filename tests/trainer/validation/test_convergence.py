"""Whether a score follows its own trait most closely, against planted effects."""

import numpy as np
import pytest

from pictrait.trainer.validation.algorithms.convergence import p_of_no_lead


def test_a_score_that_follows_two_traits_equally_leads_at_the_nominal_rate():
    rng = np.random.default_rng(0)
    samples = (rng.normal(size=(3, 100)) for _ in range(1000))
    p_values = [p_of_no_lead(own + other + noise, own, other[:, None]) for own, other, noise in samples]
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.02)


def test_a_score_must_lead_every_other_trait_whichever_its_sign():
    own, other, unrelated, noise = np.random.default_rng(0).normal(size=(4, 500))
    others = np.column_stack([unrelated, other])
    assert p_of_no_lead(own - other / 2 + noise, own, others) < 0.001
    assert p_of_no_lead(own / 2 - other + noise, own, others) > 0.999
    assert p_of_no_lead(own, own, np.full((500, 1), np.nan)) is None
