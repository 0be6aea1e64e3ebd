"""A calibration that shows its participants their questionnaire scores."""

import pytest

from tests.trainer.service.calls import CAT, ESPRESSO, add, finish, uploaded

ITEMS = b"text,scale,reversed\nI finish things.,grit,no\nI give up.,grit,yes\n"
GRIT = {"scale": "grit", "mean": 3, "sd": 1, "reliability": 0.91}


@pytest.fixture(scope="module")
def calibrate(http):
    add(http, "shown", {"a.png": CAT, "b.png": ESPRESSO})
    http.post("/studies/shown/questions", json={"pictures": ["a", "b"]}).raise_for_status()
    return lambda quiz, **design: http.post(
        "/studies/shown/calibrations", json={"quiz": quiz, "publish": True, "design": design}
    )


@pytest.fixture(scope="module")
def own_scale(http):
    return {"items": uploaded(http, {"grit.csv": ITEMS})[0]}


def result_of(http, quiz, answers):
    """answers: by an item's text, counted from 1. Every other question gets its first option."""
    attempt = http.post(f"/quizzes/{quiz}/attempts", json={"consent": True}).json()
    token = {"Authorization": f"Bearer {attempt['token']}"}
    while question := attempt.get("question"):
        body = {"options": [question["options"][answers.get(question.get("text"), 1) - 1]["id"]]}
        attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).json()
    return attempt["result"]


def test_a_score_is_the_mean_of_the_keyed_items_within_its_standard_error_of_measurement(http, calibrate, own_scale):
    finish(http, calibrate("grit", questionnaire=own_scale, show_scores=True, norms=[GRIT]))
    result = result_of(http, "grit", {"I finish things.": 5, "I give up.": 3})
    grit = result["traits"]["grit"]
    # The standard error is 1 * sqrt(1 - 0.91) = 0.3, and the score is one SD above the mean.
    assert [grit["low"], grit["score"], grit["high"]] == pytest.approx([4 - 1.645 * 0.3, 4, 4 + 1.645 * 0.3], abs=1e-3)
    assert grit["percentile"] == pytest.approx(84, abs=1)
    assert "reliability" in result["notice"]


def test_scores_are_shown_only_if_asked_for_and_the_mini_ipip_needs_no_norms(http, calibrate):
    finish(http, calibrate("silent"))
    finish(http, calibrate("telling", show_scores=True))
    assert not result_of(http, "silent", {})["traits"]
    # Extraversion has two plain items and two reversed ones, and openness one and three.
    traits = result_of(http, "telling", {})["traits"]
    assert (len(traits), traits["extraversion"]["score"], traits["openness"]["score"]) == (5, 3, 4)


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ({"show_scores": True}, "give the norms of grit"),
        ({"norms": [GRIT]}, "used only to show"),
        ({"show_scores": True, "norms": [GRIT | {"scale": "pluck"}]}, "no scale"),
        ({"show_scores": True, "norms": [GRIT | {"reliability": 1}]}, "below 1"),
        ({"show_scores": True, "norms": [GRIT | {"mean": 6}]}, "not for their sum"),
    ],
)
def test_missing_or_impossible_norms_are_refused(calibrate, own_scale, design, cause):
    refusal = calibrate("refused", questionnaire=own_scale, **design)
    assert (refusal.status_code, cause in refusal.json()["detail"]) == (400, True)
