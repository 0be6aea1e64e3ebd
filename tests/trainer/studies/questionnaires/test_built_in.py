import csv
import gzip

import numpy as np
import pytest

from pictrait.scoring.scales import cronbach_alpha
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN, NORMS

# Each scale's item numbers as the instruments' authors list them; negative if reversed. Order: E, A, C, N, O.
PUBLISHED_KEYS = {
    "tipi": ([1, -6], [7, -2], [3, -8], [4, -9], [5, -10]),
    "bfi-10": ([-1, 6], [2, -7], [-3, 8], [-4, 9], [-5, 10]),
    "bfi-44": (
        [1, -6, 11, 16, -21, 26, -31, 36],
        [-2, 7, -12, 17, 22, -27, 32, -37, 42],
        [3, -8, 13, -18, -23, 28, 33, 38, -43],
        [4, -9, 14, 19, -24, 29, -34, 39],
        [5, 10, 15, 20, 25, 30, -35, 40, -41, 44],
    ),
    "mini-ipip": ([1, -6, 11, -16], [2, -7, 12, -17], [3, -8, 13, -18], [4, -9, 14, -19], [5, -10, -15, -20]),
}
SCALES = ["extraversion", "agreeableness", "conscientiousness", "neuroticism", "openness"]


@pytest.mark.parametrize("name", PUBLISHED_KEYS)
def test_a_built_in_questionnaire_scores_by_its_published_key(name):
    instrument = BUILT_IN[name].instrument
    top = 7 if name == "tipi" else 5
    responses = np.random.default_rng(0).integers(1, top + 1, (20, len(instrument.items)))
    expected = [
        np.mean([responses[:, item - 1] if item > 0 else top + 1 - responses[:, -item - 1] for item in key], axis=0)
        for key in PUBLISHED_KEYS[name]
    ]
    assert instrument.scales == SCALES
    np.testing.assert_allclose(instrument.score(responses), np.transpose(expected))


def test_the_mini_ipip_keys_its_items_as_the_ipip_50_does_and_only_the_bfi_lacks_wording():
    assert set(BUILT_IN["mini-ipip"].instrument.items) < set(BUILT_IN["ipip-50"].instrument.items)
    assert [name for name, one in BUILT_IN.items() if one.needs_wording] == ["bfi-10", "bfi-44"]


@pytest.mark.parametrize("name", NORMS)
def test_the_built_in_norms_are_the_means_sds_and_alphas_of_the_open_data(test_data, name):
    with (test_data / "ipip" / "items.tsv").open() as opened:
        column_of = {row["text"]: row["item"] for row in csv.DictReader(opened, delimiter="\t")}
    instrument = BUILT_IN[name].instrument
    with gzip.open(test_data / "ipip" / "answers.tsv.gz", "rt") as opened:
        rows = csv.DictReader(opened, delimiter="\t")
        responses = np.array([[int(row[column_of[item.text]]) for item in instrument.items] for row in rows])
    responses = responses[responses.all(axis=1)]
    found = {
        scale: [
            round(float(x), 3) for x in (s.mean(), s.std(ddof=1), cronbach_alpha(instrument.keyed(responses, scale)))
        ]
        for scale, s in zip(instrument.scales, instrument.score(responses).T, strict=True)
    }
    assert len(responses) == 19_718
    assert found == {scale: list(norms) for scale, norms in NORMS[name].items()}


def test_alpha_is_one_for_identical_items_and_undefined_for_one_item_or_no_variance():
    assert cronbach_alpha(np.array([[1.0, 1], [2, 2], [5, 5]])) == pytest.approx(1)
    assert cronbach_alpha(np.array([[1.0], [2]])) is None
    assert cronbach_alpha(np.ones((5, 3))) is None
