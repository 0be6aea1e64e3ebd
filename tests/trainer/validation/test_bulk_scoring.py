import numpy as np
import pytest

from pictrait.runtime.progress import no_progress
from pictrait.trainer.building import BuildSettings
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms.bulk_scoring import measure_in_bulk
from pictrait.trainer.validation.algorithms.examination import cross_validation_of
from tests.trainer.pools import made_up_pool, with_ratings

STUDY = with_ratings(simulate(made_up_pool(6, 8), 400, 0.7))


@pytest.mark.parametrize("question_format", ["like-any", "pick-one", "rate"])
def test_validation_gives_the_scores_that_respondents_would_get(question_format):
    draft = draft_quiz(STUDY, BuildSettings(format=question_format), no_progress)
    model, questions = draft.forms[0].scorer, draft.forms[0].questions
    complete = cross_validation_of(draft).stand_ins.answer(questions)
    # From no answer to all of them, so that some people give the same answers and most do not.
    lengths = np.arange(len(STUDY.traits))[:, None] % (len(questions) + 1)
    for responses in (complete, complete.only(model.items.question_of < lengths)):
        raw, known = measure_in_bulk(model, responses)
        served_raw, served_known = model.measure(responses)
        assert np.abs((raw - served_raw) / served_raw.std(axis=0)).max() < 0.005
        np.testing.assert_allclose(known, served_known, atol=0.005)
