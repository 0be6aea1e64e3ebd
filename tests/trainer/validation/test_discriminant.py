from dataclasses import asdict

import numpy as np
import pytest

from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.trainer.validation.algorithms.discriminant import discriminant_matrix
from pictrait.trainer.validation.report.verdict import verdict

NAMES = ("mood", "zest", "gloom", "age", "height", "inches")


def planted():
    """One score stands for mood, zest and (reversed) gloom. Height and inches are alike in truth as well."""
    rng = np.random.default_rng(0)
    shared, age, height = rng.normal(size=(3, 2000))
    truth = np.column_stack([0.3 * shared, shared, -0.6 * shared, age, 4 * height, 4 * height])
    scores = np.column_stack([shared, shared, -shared, age, height, height])
    return scores + 0.2 * rng.normal(size=scores.shape), truth + rng.normal(size=truth.shape)


def groups(validated):
    return [same.traits for same in discriminant_matrix(NAMES, validated, *planted()).same_scores]


def test_each_cell_is_the_correlation_among_those_who_have_both_values():
    scores, truth = planted()
    truth[:700, 0] = truth[500:900, 1] = np.nan
    rows = discriminant_matrix(NAMES, [True] * 6, scores, truth).rows
    assert rows[3].score_with_traits[0].r == pytest.approx(np.corrcoef(scores[700:, 3], truth[700:, 0])[0, 1])
    assert rows[0].trait_with_traits[1].r == pytest.approx(np.corrcoef(truth[900:, :2].T)[0, 1])
    assert np.allclose([[cell.r for cell in row.score_with_scores] for row in rows], np.corrcoef(scores.T))


def test_traits_that_nobody_has_both_of_have_an_unknown_correlation():
    scores, truth = planted()
    truth[:1000, 0] = truth[1000:, 1] = np.nan
    cell = discriminant_matrix(NAMES, [True] * 6, scores, truth).rows[0].trait_with_traits[1]
    assert (cell.low, cell.high) == (-1, 1)


def test_scores_are_one_only_if_they_are_more_alike_than_their_traits():
    assert groups([True] * 6) == [["zest", "gloom", "mood"]]


def test_a_trait_that_is_not_shown_joins_no_group():
    assert groups([True, False, True, True, True, True]) == [["gloom", "mood"]]
    assert groups([True, False, False, True, True, True]) == []


@pytest.mark.parametrize(
    ("accuracies", "headline", "is_warned"),
    [
        ([0.9, 0.8, 0.75], "all 3 of its traits well", False),
        ([0.3, 0.8, 0.5, 0.9], "all 4 of its traits: 2 well, 1 moderately and 1 weakly", True),
        ([0.5, 0.6, 0], "2 of its 3 traits moderately", True),
        ([0.2, 0.3], "both of its traits weakly", True),
        ([0.8, 0], "trait0 well", False),
    ],
)
def test_the_headline_says_how_well_each_trait_is_predicted(accuracies, headline, is_warned):
    traits = [{"trait": f"trait{place}", "r": r, "validated": r > 0} for place, r in enumerate(accuracies)]
    lines = verdict(Report(forms=[{"traits": traits}]))
    assert lines[0] == f"This quiz predicts {headline}."
    assert any("to judge any one person by" in line for line in lines) == is_warned


def test_the_verdict_counts_distinct_scores_and_names_a_score_that_follows_another_trait():
    traits = [{"trait": name, "r": 0.5, "validated": True} for name in NAMES]
    matrix = asdict(discriminant_matrix(NAMES, [True] * 6, *planted()))
    headline, *findings = verdict(Report(forms=[{"traits": traits}], discriminant=matrix))
    assert "only 4 distinct scores for 6 traits" in headline
    assert any("cannot tell zest, gloom and mood apart" in line for line in findings)
    followed = [line.split(" (")[0] for line in findings if "follows" in line]
    assert followed == ["The score for mood follows zest", "The score for gloom follows zest"]
