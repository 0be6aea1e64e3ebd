"""Differential item functioning, against planted effects."""

import numpy as np
import pytest

from pictrait.trainer.validation.algorithms.item_functioning import item_functioning


def halves(people):
    second = np.arange(people) % 2 == 1
    return {"first": ~second, "second": second}, second


def test_a_planted_gap_is_found_with_its_size_and_direction():
    (groups, second), (trait, noise) = halves(4000), np.random.default_rng(0).normal(size=(2, 4000))
    values = trait + noise + 0.6 * second
    found = item_functioning("half", groups, values, trait)
    assert (found.higher_group, found.lower_group) == ("second", "first")
    assert found.gap == pytest.approx(0.6 / values.std(), abs=0.05)
    assert found.r_squared_gain == pytest.approx(0.6**2 / 4 / values.var(), abs=0.01)
    assert found.p_value < 1e-9 < 0.01 < found.nonuniform_p_value


def test_a_question_that_works_in_one_group_only_is_nonuniform():
    (groups, second), (trait, noise) = halves(1000), np.random.default_rng(0).normal(size=(2, 1000))
    found = item_functioning("half", groups, trait * second + noise, trait)
    assert found.nonuniform_p_value < 1e-9
    assert found.gap < 0.15


def test_groups_that_differ_only_on_the_trait_raise_alarms_at_the_nominal_rate():
    rng, (groups, second) = np.random.default_rng(0), halves(400)
    p_values = []
    for _ in range(600):
        trait = rng.normal(size=400) + 0.8 * second
        rating = np.clip(np.rint(3.5 + trait + rng.normal(size=400)), 1, 5)
        p_values.append(item_functioning("half", groups, rating, trait).p_value)
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.025)


def test_people_without_an_answer_do_not_make_a_group_large_enough():
    (groups, _), (trait, values) = halves(60), np.random.default_rng(0).normal(size=(2, 60))
    assert item_functioning("half", groups, values, trait).people == 60
    values[0] = np.nan
    assert item_functioning("half", groups, values, trait) is None
