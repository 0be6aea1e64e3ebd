"""A quiz is built from 3,000 people's answers to an inventory, and R recomputes its report from the exports."""

import json
import subprocess
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

from pictrait.trainer.deck.cards import FOLDER, read_cards
from pictrait.trainer.deck.inventory import read_inventory
from tests.e2e.command import Command
from tests.trainer.service.calls import finish, uploaded

RETAKERS, CALIBRATED = 30, 3
CARDS = read_cards()


def take(http, quiz, participant, answer_to):
    """answer_to: gives an answer from 1 for a card. Returns the first answer to each card, by its file's name."""
    attempt = http.post(f"/quizzes/{quiz}/attempts", json={"consent": True, "participant_id": participant}).json()
    token, given = {"Authorization": f"Bearer {attempt['token']}"}, {}
    while question := attempt.get("question"):
        answer = len(attempt["history"]) % 3 + 1
        if question["format"] == "rate":
            card = next(card for card in CARDS if card.text == question["text"])
            answer = given.setdefault(card.image, int(answer_to(card)))
        body = {"options": [question["options"][answer - 1]["id"]], "milliseconds": 3000}
        attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).json()
    return given


def write_tables(inventory, folder):
    study = inventory.study([card.item for card in CARDS])
    names = np.array([f"p{person}" for person in range(len(study.traits))])
    traits = dict(zip(study.trait_names, study.traits.T, strict=True))
    pd.DataFrame({"person": names, **traits, **study.covariates}).to_csv(folder / "people.csv", index=False)
    images = np.array([card.image for card in CARDS])
    ratings = pd.DataFrame({"person": names[study.person], "image": images[study.image], "rating": study.rating})
    ratings.to_csv(folder / "ratings.csv", index=False)


def write_questions(content, folder):
    """R is told which picture each question of the first form shows, and how it is keyed."""
    traits, rows = [trait["name"] for trait in content["traits"]], []
    for question, item in zip(content["forms"][0]["questions"], content["report"]["questions"]["items"], strict=False):
        lowest, *_, highest = (option["weights"][traits.index(item["trait"])] for option in item["options"])
        rows.append((item["id"], question["picture"]["image"], item["trait"], np.sign(highest - lowest)))
    pd.DataFrame(rows, columns=["id", "image", "trait", "direction"]).to_csv(folder / "questions.csv", index=False)


def run_study(pictrait, http, inventory, folder):
    """Returns the answers of those who took its calibration. They and the retakes are simulated."""
    write_tables(inventory, folder)
    tables = ("--people", folder / "people.csv", "--ratings", folder / "ratings.csv")
    pictrait("study", "import", "spi", "--images", FOLDER / "pictures", *tables, "--covariates", "sex")
    captions = pd.DataFrame([(card.image, card.text) for card in CARDS], columns=["image", "text"])
    items = b"text,scale,reversed\nI finish things.,grit,no\nI keep at it.,grit,no\n"
    captions, items = uploaded(http, {"captions.csv": captions.to_csv(index=False).encode(), "grit.csv": items})
    rate = {"captions": captions, "answers": list("123456")}
    built = finish(http, http.post("/studies/spi:buildQuiz", json={"format": "rate", "questions": 30, "rate": rate}))
    assert not built.get("error"), built
    write_questions(http.get("/quizzes/spi/versions/1").json()["content"], folder)

    pictrait("quiz", "publish", "spi")
    http.patch("/quizzes/spi/fieldwork", json={"fieldwork": {"participant_ids": "required", "retakes": True}})
    rng = np.random.default_rng(0)
    for person in list(range(RETAKERS)) * 2:
        own = {item: answers[person] + rng.integers(-1, 2) for item, answers in inventory.answers.items()}
        take(http, "spi", f"again{person}", lambda card, own=own: np.clip(own[card.item], 1, 6))

    design = {"format": "rate", "rate": rate, "questionnaire": {"items": items}}
    calibration = finish(http, http.post("/studies/spi/calibrations", json={"publish": True, "design": design}))
    assert not calibration.get("error"), calibration
    http.patch("/quizzes/spi-calibration/fieldwork", json={"fieldwork": {"participant_ids": "required"}})
    takers = [f"new{person}" for person in range(CALIBRATED)]
    return {name: take(http, "spi-calibration", name, lambda card: rng.integers(1, 7)) for name in takers}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory, test_data):
    """The report, R's figures by name, and the calibration's answers."""
    folder, pictrait = tmp_path_factory.mktemp("spi"), Command(tmp_path_factory.mktemp("home"))
    with pictrait.serving("serve", "quiz", "trainer", "concepts", "gateway") as (_, url):
        key = pictrait.json("key", "create", "analyst", "--role", "researcher")[0]["secret"]
        with httpx.Client(base_url=f"{url}/v1", headers={"Authorization": f"Bearer {key}"}, timeout=120) as http:
            given = run_study(pictrait, http, read_inventory(test_data / "spi"), folder)
            for name in ("report.json", "report.html"):
                (folder / name).write_bytes(http.get(f"/quizzes/spi/{name}").raise_for_status().content)
        pictrait("quiz", "export", "spi", "--layout", "held-out", "--out", folder / "held-out.csv")
        pictrait("quiz", "export", "spi", "--out", folder / "attempts.csv")
        pictrait("study", "export", "spi", "--out", folder / "study", "--keep-careless")
    done = subprocess.run(["Rscript", Path(__file__).with_name("reviewer.R"), folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    figures = {name: float(value) for name, value in (line.split(",") for line in done.stdout.splitlines())}
    return json.loads((folder / "report.json").read_text()), figures, given


def assert_agree(figures, prefix, expected):
    """expected: by what follows the prefix in R's names. A dict of fields stands for one figure for each."""
    flat = {}
    for name, value in expected.items():
        fields = {f"/{field}": one for field, one in value.items()} if isinstance(value, dict) else {"": value}
        flat |= {f"{prefix}/{name}{field}": float(one) for field, one in fields.items()}
    assert flat
    from_r = {name: value for name, value in figures.items() if name.startswith(f"{prefix}/")}
    assert from_r == pytest.approx(flat, rel=1e-6, abs=1e-12)


def first_form(report):
    return {item["id"]: item["statistics"] for item in report["questions"]["items"] if item["form"] == "A"}


def test_accuracy(outcome):
    report, figures, _ = outcome
    traits = report["forms"][0]["traits"]
    found = {
        one["trait"]: {"r": one["r"], "low": one["r_low"], "high": one["r_high"], "rmse": one["rmse"]} for one in traits
    }
    assert_agree(figures, "accuracy", found)


def test_alpha_and_parallel_forms(outcome):
    report, figures, _ = outcome
    assert_agree(figures, "alpha", {row["trait"]: row["alpha"] for row in report["reliability"]})
    assert_agree(figures, "parallel", {row["trait"]: row["parallel_forms"] for row in report["reliability"]})


def test_retest(outcome):
    report, figures, _ = outcome
    found = {row["trait"]: row["correlation"] | {"icc": row["icc"]} for row in report["retest"]["traits"]}
    assert_agree(figures, "retest", found)


def test_convergent_and_discriminant_validity(outcome):
    report, figures, _ = outcome
    rows = report["discriminant"]["rows"]
    matrix = {
        f"{row['trait']}/{other['trait']}": found
        for row in rows
        for other, found in zip(rows, row["score_with_traits"], strict=True)
    }
    assert_agree(figures, "matrix", matrix)
    for row in rows:
        p_value = student.sf(figures[f"lead/{row['trait']}"], report["people"] - 3)
        assert row["own_trait_p_value"] == pytest.approx(p_value, rel=1e-6, abs=1e-300)


def test_question_statistics(outcome):
    report, figures, _ = outcome
    questions = first_form(report).items()
    assert_agree(figures, "share", {name: dict(enumerate(one["shares"], 1)) for name, one in questions})
    assert_agree(figures, "rest", {name: one["item_rest"]["r"] for name, one in questions})
    assert_agree(figures, "item", {name: one["item_trait"] for name, one in questions})


def test_differential_item_functioning(outcome):
    report, figures, _ = outcome
    fields = ("p_value", "nonuniform_p_value", "r_squared_gain", "gap", "flagged")
    found = {
        f"{name}/{test['covariate']}": {field: test[field] for field in fields}
        for name, question in first_form(report).items()
        for test in question["functioning"]
    }
    assert_agree(figures, "dif", found)


def test_a_calibrations_answers_by_picture(outcome):
    _, figures, given = outcome
    assert_agree(figures, "by-picture", given)
    assert_agree(figures, "answer", given)
