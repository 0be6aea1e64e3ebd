"""A build that has the key as its prior, beside the keyed sum and a build that ignores the key.

The people are simulated. Each figure is r on fresh people, as a mean over five traits and ten seeds.
"""

from dataclasses import replace

import numpy as np
import pytest

from pictrait.runtime.progress import no_progress
from pictrait.scoring.formats import picture_format_named
from pictrait.trainer.builds.algorithms.authored_questions import confined_to
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.settings import BuildSettings
from tests.trainer.authoring.respondents import answering

SEEDS = range(10)


def designed(people, format_name, key):
    study = replace(people.study, key=key)
    settings = BuildSettings(format=format_name, answers=5 if format_name == "rate" else None)
    study, settings = confined_to(people.questions, picture_format_named(format_name), study, settings)
    return draft_quiz(study, settings, no_progress).forms[0]


@pytest.mark.parametrize("n_people", [40, 400])
@pytest.mark.parametrize("wrong", [0, 1, 4])
@pytest.mark.parametrize("format_name", ["pick-one", "like-any", "rate"])
def test_a_keyed_build_is_within_two_hundredths_of_the_better_baseline(format_name, wrong, n_people):
    fresh = answering(format_name, 2000, 99, wrong)
    samples = [answering(format_name, n_people, seed, wrong) for seed in SEEDS]
    keyed = np.mean([fresh.r(designed(people, format_name, people.key)) for people in samples])
    ignoring = np.mean([fresh.r(designed(people, format_name, None)) for people in samples])
    keyed_sum = fresh.keyed_sum().mean()
    print(f"\n{format_name}, {wrong} wrong, {n_people} people: {keyed=:.3f} {keyed_sum=:.3f} {ignoring=:.3f}")
    assert keyed >= max(keyed_sum, ignoring) - 0.02
