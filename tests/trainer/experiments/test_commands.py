"""The commands and their HTTP calls, against real services."""

import csv
import json

import httpx
import numpy as np
import pytest

from pictrait.imaging.restyle import restyle
from pictrait.imaging.samples import sample_photos
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.settings import Settings
from tests.e2e.command import Command

TRAIT = "=<b>warmth"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Thirty photos, and the ratings of 60 people, some of whom lack a trait."""
    folder, rng = tmp_path_factory.mktemp("files"), np.random.default_rng(0)
    (folder / "photos").mkdir()
    for sample in list(sample_photos())[:2]:
        for number, data in enumerate(restyle(sample.data, sample.name, 15, 0)):
            (folder / "photos" / f"{sample.name}-{number}.jpg").write_bytes(data)
    people = [f"p{n},{rng.normal():.2f},{n if n % 9 else ''}" for n in range(60)]
    ratings = [f"p{n},{photo.name},{rng.integers(1, 8)}" for n in range(60) for photo in (folder / "photos").iterdir()]
    (folder / "people.csv").write_text("\n".join([f"person,{TRAIT},vigor", *people]))
    (folder / "ratings.csv").write_text("\n".join(["person,image,rating", *ratings]))
    return folder


@pytest.fixture(scope="module")
def served(folder, tmp_path_factory):
    pictrait = Command(tmp_path_factory.mktemp("home"))
    with pictrait.serving("serve", "gateway", "trainer", "concepts", "quiz") as (_, url):
        tables = ("--people", folder / "people.csv", "--ratings", folder / "ratings.csv")
        pictrait("study", "import", "mine", "--images", folder / "photos", *tables)
        key = home_key(Settings(home=pictrait.home), "admin")
        with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=60) as http:
            yield pictrait, http


def test_the_report_the_tables_and_the_json_agree_and_keep_names_as_text(served, tmp_path):
    [printed] = served[0].json("experiment", "paper", "mine", "--out", tmp_path, "--repeats", 2)
    assert printed == json.loads((tmp_path / "results.json").read_bytes())
    assert (printed["people"], printed["repeats"], printed["traits"]) == (60, 2, [TRAIT, "vigor"])
    with (tmp_path / "methods.csv").open(encoding="utf-8-sig") as opened:
        rows = list(csv.DictReader(opened))
    assert [float(row["rmse"]) for row in rows] == [row["rmse"] for row in printed["methods"]]
    assert {(row["trait"], row["people"]) for row in rows} == {(f"'{TRAIT}", "60"), ("vigor", "53")}
    page = (tmp_path / "report.html").read_text()
    assert f"{printed['methods'][0]['rmse']:.3f}" in page
    assert "flatters" in page
    assert "&lt;b&gt;warmth" in page
    assert TRAIT not in page


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/nobody:runPaperExperiments", {}, 404, "nobody"),
        ("/mine:runPaperExperiments", {"repeats": 0}, 400, "1 to 10"),
        (":plan", {}, 400, "either images or a study"),
        (":plan", {"study": "mine", "effects": [0.9]}, 400, "from 0.1 to 0.6"),
    ],
)
def test_a_bad_request_is_refused_before_it_becomes_a_job(served, path, body, status, words):
    response = served[1].post(f"/v1/studies{path}", json=body)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_a_plan_of_a_stored_study_can_be_cancelled(served):
    job = served[1].post("/v1/studies:plan", json={"study": "mine"}).json()
    with served[1].stream("GET", f"/v1/jobs/{job['id']}:watch") as states:
        assert any("can reach" in state for state in states.iter_lines())
    assert served[1].post(f"/v1/jobs/{job['id']}:cancel", json={}).json()["state"] == "cancelled"


def test_a_plan_of_unreadable_photos_says_so(served, tmp_path):
    (tmp_path / "broken.jpg").write_bytes(b"not a photo")
    assert "broken.jpg" in served[0]("experiment", "plan", "--images", tmp_path, status=1).stderr
