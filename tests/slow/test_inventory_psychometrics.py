"""Marginal reliability and differential item functioning, on real people's answers to an inventory."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest

from pictrait.scoring.forms import Responses
from pictrait.scoring.scorer import Scorer
from pictrait.trainer.deck.inventory import TRAITS, read_inventory
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.validation.algorithms.item_statistics import AnsweredForm
from pictrait.trainer.validation.algorithms.reliability import marginal_reliability

ANSWERS = np.arange(1, 7)
# McDonald's omega total: one less the share of the sum's variance that four common factors leave unexplained.
OMEGA = """
items <- read.table(file("stdin"))
unique <- psych::fa(items, 4, rotate = "none")$uniquenesses
cat(1 - sum(unique * apply(items, 2, var)) / var(rowSums(items)))
"""


@pytest.fixture(scope="module")
def inventory(test_data):
    return read_inventory(test_data / "spi")


def keyed_answers(inventory, trait):
    scale = inventory.scales[trait]
    return np.column_stack(
        [7 - inventory.answers[item] if reverse else inventory.answers[item] for item, reverse in scale]
    )


@pytest.mark.parametrize("trait", TRAITS)
def test_a_whole_scales_marginal_reliability_is_near_psychs_omega(inventory, trait):
    study = inventory.study([item for item, _ in inventory.scales[trait]])
    study = replace(study, trait_names=(trait,), traits=study.traits[:, [TRAITS.index(trait)]])
    (form,) = draft_quiz(study, BuildSettings(len(study.pool), format="rate"), lambda *_: None).forms
    (marginal,) = marginal_reliability(Scorer(form.scorer, [], []), seed=0)
    table = "\n".join(" ".join(map(str, row)) for row in keyed_answers(inventory, trait))
    omega = float(subprocess.check_output(["Rscript", "-e", OMEGA], input=table, text=True))
    print(f"{trait}: marginal {marginal:.3f}, omega {omega:.3f}")
    # The model weighs the answers and omega sums them, so marginal runs higher. Its simulation adds an SD of 0.004.
    assert marginal == pytest.approx(omega, abs=0.04)


@pytest.mark.parametrize(("people", "least_power"), [(300, 0.9), (1000, 0.99)])
def test_a_planted_bias_is_flagged_and_random_groups_seldom_are(inventory, people, least_power):
    """In one of a scale's 14 questions, four in five of a random half answer one step higher."""
    found, false_alarms = [], []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        answers = rng.permutation(keyed_answers(inventory, TRAITS[seed % 5]))[:people]
        truth, second = answers.mean(axis=1, keepdims=True), rng.random(people) < 0.5
        planted = rng.integers(answers.shape[1])
        answers[:, planted] = np.minimum(answers[:, planted] + (second & (rng.random(people) < 0.8)), 6)
        chosen = (answers[:, :, None] == ANSWERS).reshape(people, -1)
        weights = [ANSWERS[:, None]] * answers.shape[1]
        form = AnsweredForm(Responses(np.ones_like(chosen), chosen), weights, [0] * len(weights), is_rated=True)
        flags = [
            one.functioning[0].flagged for one in form.statistics(truth, {"half": second.astype(float)}, ["trait"])
        ]
        found.append(flags.pop(planted))
        false_alarms.append(any(flags))
    print(f"{people} people: found in {np.mean(found):.1%} of forms, with a false alarm in {np.mean(false_alarms):.1%}")
    assert np.mean(found) >= least_power
    assert np.mean(false_alarms) <= 0.08
