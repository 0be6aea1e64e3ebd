import pytest
from scipy.stats import pearsonr

from pictrait.faces.metrics import correlation_interval
from pictrait.faces.model import Attribute, starter_model
from pictrait.faces.serving.maps import verdict
from tests.faces.simulated import pictures


def test_the_interval_of_r_equals_scipys():
    found = pearsonr(*pictures(40)[1].T)
    assert correlation_interval(found.statistic, 40) == pytest.approx(tuple(found.confidence_interval()), abs=1e-4)


@pytest.mark.parametrize(
    ("r", "rmse", "faces_per_person", "unlearned"),
    [(0.3, 0.95, 1, False), (0.3, 1.01, 1, True), (0.1, 0.99, 1, True), (0.3, 0.95, 4, True)],
)
def test_an_attribute_is_learned_only_if_it_beats_the_mean_beyond_chance(r, rmse, faces_per_person, unlearned):
    attribute = Attribute("warm", 120, r, 1 - rmse**2, rmse, 1, 0.9, faces_per_person)
    assert attribute.unlearned == unlearned == ("did not learn" in verdict(attribute, 0.8, 0.95))


def test_the_starter_model_learned_every_attribute():
    assert not any(attribute.unlearned for attribute in starter_model().attributes)


@pytest.mark.parametrize(
    ("r", "low", "words"), [(-0.08, -0.5, "is weak"), (0.7, 0.1, "is uncertain"), (0.9, 0.8, "scores agree")]
)
def test_agreement_is_worded_by_its_strength(r, low, words):
    assert words in verdict(Attribute("warm", 120, 0.8, 0.64, 0.6, 1, r), low, 0.95)
