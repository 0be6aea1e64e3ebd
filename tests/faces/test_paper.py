import csv
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import stats

from pictrait.faces.paper import convnets, experiments, human_baseline, report, significance
from pictrait.faces.paper.balanced_classes import classes_of, median_split
from pictrait.faces.ratings.rated import SingleRatings
from tests.faces import simulated
from tests.faces.oracles import torch_network


@pytest.fixture(scope="module")
def results():
    crops, means = simulated.pictures(60)
    rated = simulated.rated_faces(means)
    rated = replace(rated, attributes=["<b>light", "=red"], singles=[panel(means[:, 0], 8, 3)[0], rated.singles[1]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiments, "FOLDS", 2)
        patch.setattr(convnets, "BATCH", 15)
        return experiments.run_paper(crops, rated, epochs=8)


def panel(truth, n_raters, noise):
    values = truth[:, None] + np.random.default_rng(0).normal(0, noise * truth.std(), (len(truth), n_raters))
    face, rater = np.indices(values.shape).reshape(2, -1)
    return SingleRatings(face, rater, values.ravel()), values


def test_a_signal_that_is_only_in_color_is_lost_in_gray(results):
    red = results.rows[1]
    assert min(red.cnn_r, red.svm_r, red.regression_r) > 0.7 > 0.4 > red.gray_r
    assert max(red.p_accuracy_by_chance, red.p_r_by_chance) < 0.001


def test_the_network_beats_a_noisy_rater_and_means_have_no_human_baseline(results):
    assert [row.human_baseline for row in results.rows] == ["leave-one-out", ""]
    assert results.rows[0].p_r_by_humans < 0.05


def test_the_report_has_both_tables_and_keeps_names_as_text(results):
    page = report.to_html(results, "<script>", ["A note."])
    assert page.count("data:image/png") == 2 * 6
    assert "&lt;b&gt;light" in page
    assert "<script>" not in page
    assert "A note." in page
    rows = list(csv.DictReader(report.to_csv(results).decode("utf-8-sig").splitlines()))
    assert (rows[1]["attribute"], rows[1]["human_r"]) == ("'=red", "")
    assert float(rows[1]["cnn_r"]) == results.rows[1].cnn_r


def test_classes_are_equal_for_ratings_and_for_binary_labels():
    classes = median_split(np.array([[1, 2, 2, 2, 9, 8, np.nan], [0, 1, 1, 1, 1, 1, 0]]).T)
    assert classes[[0, 4, 5], 0].tolist() == [0, 1, 1]
    assert classes[[0, 6], 1].tolist() == [0, 0]
    assert (classes == 0).sum(axis=0).tolist() == (classes == 1).sum(axis=0).tolist() == [3, 2]


def test_votes_between_two_answers_go_by_the_majority():
    votes = np.array([[0, 0, 1], [1, 1, 0], [1, 1, 1], [1, 1, 1.0]])
    singles = SingleRatings(*np.indices(votes.shape).reshape(2, -1), votes.ravel())
    classes = classes_of(replace(simulated.rated_faces(votes[:, :1]), singles=[singles]))[:, 0]
    assert np.flatnonzero(classes == 0).tolist() == [0]
    assert (classes == 1).sum() == 1


def test_networks_trained_side_by_side_equal_one_trained_alone():
    faces = torch.randn(convnets.BATCH, 3, 60, 60, generator=torch.Generator().manual_seed(0))
    classes = np.random.default_rng(0).integers(0, 2, (convnets.BATCH, 2)).astype(float)
    classes[:10, 1] = np.nan
    together, alone = (
        convnets.SideBySide(2, 2, 0),
        torch_network(convnets.SideBySide(2, 2, 0).single(1)).requires_grad_(),
    )
    convnets.fit(together, faces, classes, epochs=2)
    optimizer = torch.optim.SGD(alone.parameters(), lr=0.005, momentum=0.9, weight_decay=0.001)
    for _ in range(2):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(alone(faces[10:]), torch.tensor(classes[10:, 1]).long()).backward()
        optimizer.step()
    torch.testing.assert_close(together(faces)[1], alone(faces), atol=1e-4, rtol=0)


def test_each_rater_is_compared_with_the_mean_of_the_others():
    ratings, values = panel(np.linspace(0, 1, 50), 4, 1)
    others, cut = values[:, 1:].mean(axis=1), np.median(values.mean(axis=1))
    agreement = human_baseline.leave_one_out(ratings)
    assert agreement.r[0] == pytest.approx(np.corrcoef(values[:, 0], others)[0, 1])
    assert agreement.accuracy[0] == np.mean((values[:, 0] > cut) == (others > cut))


def test_split_halves_agree_as_theory_says():
    ratings, _ = panel(np.linspace(0, 1, 2000), 8, 2)
    assert human_baseline.split_half(ratings).r.mean() == pytest.approx(1 / (1 + 2**2 / 4), abs=0.03)


def test_the_simulated_tests_match_their_closed_forms():
    ratings = np.random.default_rng(0).normal(size=(100, 1))
    by_t = stats.t.sf(0.2 * np.sqrt(98 / (1 - 0.2**2)), 98)
    assert significance.chance_of_correlation(np.array([0.2]), ratings) == pytest.approx([by_t], abs=0.003)
    assert significance.chance_of_accuracy(np.array([0.8]), np.array([5])) == pytest.approx([6 / 32])
    assert significance.chance_for_raters(1, np.array([0.0, 1.0])) == pytest.approx(0.25, abs=0.005)
