"""A study that is calibrated with `rate` questions, and the quiz that is built from it."""

import csv
import io

import numpy as np
import pytest

from tests.trainer.service.calls import OTHERS, add, finish, uploaded

ANSWERS = ["Not me", "Hardly", "Somewhat", "Just me"]
NAMES = [f"photo{number}.jpg" for number in range(6)]
CAPTIONS = "image,text\n" + "".join(f"{name},I am like {name}\n" for name in NAMES)
ITEMS = b"text,scale,reversed\nI finish things.,grit,no\nI keep at it.,grit,no\n"


def take(http, quiz, level, rng):
    """Every answer lies near `level`, from 0 for the lowest to 1 for the highest."""
    attempt = http.post(f"/quizzes/{quiz}/attempts", json={"consent": True}).json()
    token = {"Authorization": f"Bearer {attempt['token']}"}
    while question := attempt.get("question"):
        options = question["options"]
        position = round(np.clip(level + rng.normal(0, 0.1), 0, 1) * (len(options) - 1))
        body = {"options": [options[position]["id"]], "milliseconds": 3000}
        attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).json()
    return attempt


@pytest.fixture(scope="module")
def quiz(http):
    add(http, "rated", dict(zip(NAMES, OTHERS, strict=False)))
    captions, items = uploaded(http, {"captions.csv": CAPTIONS.encode(), "grit.csv": ITEMS})
    rate = {"answers": ANSWERS, "prompt": "Is this you?", "captions": captions}
    design = {"format": "rate", "rate": rate, "questionnaire": {"items": items}}
    job = finish(http, http.post("/studies/rated/calibrations", json={"publish": True, "design": design}))
    assert not job.get("error"), job
    rng = np.random.default_rng(0)
    for level in np.linspace(0, 1, 36):
        take(http, "rated-calibration", level, rng)
    job = finish(http, http.post("/studies/rated:buildQuiz", json={"format": "rate", "questions": 4, "adaptive": True}))
    assert not job.get("error"), job
    http.post("/quizzes/rated:publish", json={}).raise_for_status()
    return "rated"


def test_the_quiz_asks_in_its_calibrations_words_and_scores_the_trait(http, quiz):
    rng = np.random.default_rng(1)
    low, high = take(http, quiz, 0.1, rng), take(http, quiz, 0.9, rng)
    assert low["result"]["traits"]["grit"]["score"] < 2.2
    assert high["result"]["traits"]["grit"]["score"] > 3.8
    assert len(low["history"]) == 4
    for card in low["history"]:
        assert [option["text"] for option in card["options"]] == ANSWERS
        assert card["prompt"] == "Is this you?"
        assert card["text"].startswith("I am like photo")
        assert http.get(http.base_url.join(card["picture"]["image_url"])).is_success


def test_ratings_are_replayed_as_answers(http, quiz):
    rows = [f"{person},{name},{rating}\n" for person, rating in (("low", 1), ("high", 4)) for name in NAMES]
    (ratings,) = uploaded(http, {"ratings.csv": "".join(["person,image,rating\n", *rows]).encode()})
    people = http.post(f"/quizzes/{quiz}:replay", json={"ratings": ratings}).raise_for_status().json()["people"]
    scores = {one["person"]: one["scores"]["grit"] for one in people}
    assert scores["low"] < 2 < 4 < scores["high"]


def test_the_long_export_has_one_row_for_each_rating(http, quiz):
    export = http.get("/quizzes/rated-calibration/attempts:export", params={"layout": "long"}).raise_for_status()
    rows = [row for row in csv.DictReader(io.StringIO(export.text)) if row["format"] == "rate"]
    assert len(rows) == 36 * (len(NAMES) + 1)
    assert all(row["label"] == ANSWERS[int(row["value"]) - 1] for row in rows)


def test_the_report_shows_each_caption_and_its_answers(http, quiz):
    page = http.get(f"/quizzes/{quiz}/report.html").raise_for_status().text
    assert "I am like photo0.jpg" in page
    assert "Just me" in page


@pytest.mark.parametrize(
    ("request_body", "words"),
    [
        ({"rate": {"answers": ANSWERS}}, "for the format rate"),
        ({"format": "rate", "rate": {"answers": ["Yes"]}}, "Give 2 to 11"),
        ({"format": "rate", "rate": {"answers": ["Yes", "Yes"]}}, "given twice"),
    ],
)
def test_faulty_words_are_refused(http, quiz, request_body, words):
    assert words in http.post("/studies/rated:buildQuiz", json=request_body).json()["detail"]
