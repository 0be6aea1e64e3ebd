import json
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.scale_studies import store, workbench
from pictrait.api.trainer.v1.experiments_pb2 import PlanStudyRequest
from pictrait.api.trainer.v1.trainer_pb2 import ListStudiesRequest
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.progress import no_progress
from pictrait.trainer.experiments import jobs
from pictrait.trainer.experiments.planning.plan import Plan, make_plan
from pictrait.trainer.experiments.planning.trials import Population, Trial
from tests.trainer.pools import made_up_pool

POOL = made_up_pool(subjects=4, each=15)


@pytest.mark.parametrize("collection", ["favorites", "like-any"])
def test_a_simulated_study_validates_the_linked_traits_and_no_others(collection):
    trial = Trial(collection, 300, 5, np.array([0.9, 0.9, 0, 0, 0]), seed=1)
    outcome = Population(POOL, 0).run(trial, no_progress)
    assert outcome.validated == 2
    assert outcome.reach[:2].min() > 0.5 > outcome.reach[2:].mean()


def test_a_plan_needs_more_people_than_the_textbook_and_more_still_when_the_effect_is_weaker(monkeypatch):
    monkeypatch.setattr("pictrait.trainer.experiments.planning.plan.REFERENCE_PEOPLE", 250)
    plan = make_plan(POOL, [0.2, 0.4, 0.999], rounds=1)
    assert plan.evidence == "simulated"
    for collection in plan.collections:
        needs = {(need.effect, need.questions): need for need in collection.needs}
        longest = max(length for _, length in needs)
        # 60 pictures fill at most 12 questions, and no quiz of them is perfect.
        assert longest <= 12
        assert {effect for effect, _ in needs} == {0.2, 0.4}
        weak, strong, short = needs[0.2, longest], needs[0.4, longest], needs[0.2, 5]
        assert short.people.value > weak.people.value > 3 * strong.people.value
        # One round is four studies, so the interval is wide.
        assert weak.textbook_people < weak.people.low < min(weak.people.value, 2500) <= weak.people.high
        assert 0.13 < weak.reached_r < 0.22
        assert weak.power[200].value < 0.2 < strong.power[2000].value


def test_too_few_photos_are_refused():
    with pytest.raises(PreconditionError, match="at least 25 different photos, and got 12"):
        make_plan(made_up_pool(subjects=2, each=6), [0.3])


def test_a_plan_spreads_its_people_over_the_whole_of_a_large_pool(tmp_path, monkeypatch):
    store(bench := workbench(tmp_path), people=40, pictures=1200)
    # The simulation itself takes minutes.
    monkeypatch.setattr(jobs, "make_plan", lambda pool, *_: Plan("simulated", "", len(pool), 5, 0.8, [], []))
    request = PlanStudyRequest(study=bench.studies.page(ListStudiesRequest())[0][0].name)
    assert json.loads(jobs.plan_study(bench, request, SimpleNamespace(progress=no_progress))["plan"])["photos"] == 1200
