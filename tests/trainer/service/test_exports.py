"""The people behind a report and a study's tables: what they give, who may read them, and when they go."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.e2e.command import Command
from tests.trainer.service.calls import OTHERS, add, finish, uploaded

NAMES = [f"photo{number}.jpg" for number in range(6)]
ITEMS = b"text,scale,reversed\nI finish things.,grit,no\nI keep at it.,grit,no\n"
FORMULA = "=1+1"


def take(http, quiz, participant, level, rng):
    """Answers near `level`, from 0 to 1. Returns the attempt's id, and the first answer to each picture, from 1."""
    attempt = http.post(f"/quizzes/{quiz}/attempts", json={"consent": True, "participant_id": participant}).json()
    token, given = {"Authorization": f"Bearer {attempt['token']}"}, {}
    while question := attempt.get("question"):
        options = question["options"]
        position = round(np.clip(level + rng.normal(0, 0.15), 0, 1) * (len(options) - 1))
        if question["format"] == "rate":
            given.setdefault(question["text"], position + 1)
        body = {"options": [options[position]["id"]], "milliseconds": 3000}
        attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).json()
    return attempt["id"], given


def succeed(http, path, **request):
    job = finish(http, http.post(path, json=request))
    assert not job.get("error"), job
    return job["result"]


def import_people(http, study, count):
    rng = np.random.default_rng(count)
    grit = rng.uniform(1, 5, count).round(2)
    people = pd.DataFrame(
        {"person": [f"p{one}" for one in range(count)], "grit": grit, "side": [FORMULA, "b"] * (count // 2)}
    )
    ratings = [
        (one, name, np.clip(round(level + rng.normal()), 1, 5))
        for one, level in zip(people.person, grit, strict=True)
        for name in NAMES
    ]
    ratings = pd.DataFrame(ratings, columns=["person", "image", "rating"])
    files = uploaded(
        http, {"people.csv": people.to_csv(index=False).encode(), "ratings.csv": ratings.to_csv(index=False).encode()}
    )
    succeed(http, f"/studies/{study}:import", people=files[0], ratings=files[1], covariates=["side"], replace=True)
    return people.sort_values("person"), ratings.sort_values(["person", "image"], ignore_index=True)


def build(http, study):
    succeed(http, f"/studies/{study}:buildQuiz", format="rate", questions=3, seed=7)


def held_out(http, quiz, **query):
    return pd.read_csv(io.BytesIO(http.get(f"/quizzes/{quiz}/heldOut:export", params=query).raise_for_status().content))


def report(http, quiz, **query):
    return http.get(f"/quizzes/{quiz}/report.json", params=query).raise_for_status().json()


def assert_gives_the_reports_figures(table, found):
    (validity,) = found["forms"][0]["traits"]
    assert table.grit_true.count() == validity["people"]
    assert table.grit_raw.corr(table.grit_true) == pytest.approx(validity["r"], abs=1e-9)
    assert np.sqrt(((table.grit_score - table.grit_true) ** 2).mean()) == pytest.approx(validity["rmse"], abs=1e-9)


@pytest.fixture(scope="module")
def mixed(http):
    """A study of 70 imported people and 4 who took its calibration, and a quiz of the same name."""
    add(http, "mixed", dict(zip(NAMES, OTHERS, strict=False)))
    people, ratings = import_people(http, "mixed", 70)
    captions = "image,text\n" + "".join(f"{name},{name}\n" for name in NAMES)
    captions, items = uploaded(http, {"captions.csv": captions.encode(), "grit.csv": ITEMS})
    design = {"format": "rate", "rate": {"captions": captions}, "questionnaire": {"items": items}}
    succeed(http, "/studies/mixed/calibrations", publish=True, design=design)
    http.patch("/quizzes/mixed-calibration/fieldwork", json={"fieldwork": {"participant_ids": "required"}})
    rng = np.random.default_rng(0)
    taken = {f"taker{one}": take(http, "mixed-calibration", f"taker{one}", one / 3, rng) for one in range(4)}
    build(http, "mixed")
    return people, ratings, taken


def test_the_held_out_rows_give_the_reports_figures(http, mixed):
    (people, _, taken), table, found = mixed, held_out(http, "mixed"), report(http, "mixed")
    assert_gives_the_reports_figures(table, found)
    # Four people are too few to put their questionnaire on the imported scale, so they have no true value.
    tested = table.dropna(subset="grit_true")
    assert tested.grit_raw.corr(tested.grit_raw_B) == pytest.approx(found["reliability"][0]["parallel_forms"]["r"])
    assert list(table.person) == [*people.person, *taken]
    assert list(table.grit_true[:70]) == list(people.grit)
    assert set(table.fold) == {1, 2, 3, 4, 5}
    assert list(table.side[:2]) == [f"'{FORMULA}", "b"]


def test_the_report_records_how_it_was_made_and_the_same_data_gives_the_same_digest(http, mixed):
    build(http, "mixed")
    first, second = (report(http, "mixed", version=version) for version in (1, 2))
    record = first["provenance"]
    assert record == second["provenance"]
    assert (record["seed"], record["settings"]["questions"], record["people"]) == ("7", "3", 74)
    for words in ("74 people", f"Pictrait {record['software_version']}", record["data_digest"][:12], "by side"):
        assert words in first["methods_paragraph"]
    page = http.get("/quizzes/mixed/report.html").raise_for_status().text
    for words in ("Item analysis", "Retest needs 10", record["data_digest"]):
        assert words in page


def test_a_studys_tables_hold_what_was_imported_and_answered(http, mixed):
    people, ratings, taken = mixed
    with zipfile.ZipFile(io.BytesIO(http.get("/studies/mixed/tables:export").raise_for_status().content)) as archive:
        tables = {name: pd.read_csv(archive.open(name)) for name in archive.namelist()}
    assert list(tables["people.csv"].person) == [*people.person, *taken]
    assert list(tables["people.csv"].grit[:70]) == list(people.grit)
    assert list(tables["pictures.csv"].image) == NAMES
    assert tables["ratings.csv"].equals(ratings)
    given = {person: answers for person, (_, answers) in taken.items()}
    assert tables["answers-by-picture.csv"].set_index("person").to_dict("index") == given
    long = tables["answers.csv"].groupby(["person", "image"]).answer.first()
    assert long.unstack().to_dict("index") == given


def test_a_viewer_reads_the_report_but_no_row_and_a_packed_quiz_carries_none(http, mixed):
    key = http.post("/keys", json={"label": "viewer", "role": "viewer"}).json()["secret"]
    paths = ("/quizzes/mixed/report.json", "/quizzes/mixed/heldOut:export", "/studies/mixed/tables:export")
    assert [http.get(path, headers={"Authorization": f"Bearer {key}"}).status_code for path in paths] == [200, 403, 403]
    packed = http.get("/quizzes/mixed/versions/1:export").raise_for_status().content
    (file,) = http.post("/quiz/files", files=[("file", ("mixed.pictrait", packed))]).json()["files"]
    http.post("/quizzes/unpacked/versions:import", json={"file": file}).raise_for_status()
    assert "no held-out rows" in http.get("/quizzes/unpacked/heldOut:export").json()["detail"]
    assert report(http, "unpacked")["reliability"] == report(http, "mixed")["reliability"]


def test_retest_follows_the_retakes_and_their_erasure(http, mixed):
    http.post("/quizzes/mixed:publish", json={}).raise_for_status()
    http.patch("/quizzes/mixed/fieldwork", json={"fieldwork": {"participant_ids": "required", "retakes": True}})
    rng = np.random.default_rng(1)
    take(http, "mixed", "once", 0.5, rng)
    for name in ("again{}", "AGAIN{}"):
        for one in range(10):
            take(http, "mixed", name.format(one), one / 9, rng)
    wide = pd.read_csv(io.BytesIO(http.get("/quizzes/mixed/attempts:export").content))[1:]
    retest = report(http, "mixed")["retest"]
    assert retest["people"] == 10
    expected = np.corrcoef(wide.grit_score[:10], wide.grit_score[10:])[0, 1]
    assert retest["traits"][0]["correlation"]["r"] == pytest.approx(expected)
    assert "first two attempts of 10 participants" in http.get("/quizzes/mixed/report.html").text
    http.post("/quizzes/mixed/attempts:erase", json={"participant_id": "again0"}).raise_for_status()
    assert report(http, "mixed")["retest"]["traits"] == []


@pytest.fixture(scope="module")
def evaluation(http, mixed):
    (items,) = uploaded(http, {"grit.csv": ITEMS})
    ranges = [{"name": "grit", "lowest": 1, "highest": 5}]
    name = succeed(http, "/quizzes/mixed/evaluations", publish=True, questionnaires=[{"items": items}], ranges=ranges)[
        "quiz"
    ]
    rng = np.random.default_rng(2)
    for one in range(31):
        take(http, name, f"new{one}", one / 30, rng)
    return name


@pytest.mark.parametrize("recalibrate", [False, True])
def test_an_evaluations_version_has_its_own_people_and_statistics(http, evaluation, recalibrate):
    succeed(http, f"/evaluations/{evaluation}:analyze", recalibrate=recalibrate)
    table, found = held_out(http, "mixed"), report(http, "mixed")
    assert_gives_the_reports_figures(table, found)
    assert list(table.person) == [f"new{one}" for one in range(31)]
    assert {item["statistics"]["people"] for item in found["questions"]["items"]} == {31}
    assert found["provenance"]["settings"]["evaluation"] == evaluation


def test_a_row_goes_with_its_attempt_and_all_go_with_their_study(http, server, mixed, tmp_path):
    attempt, _ = mixed[2]["taker1"]
    http.post("/quizzes/mixed-calibration/attempts:erase", json={"attempt": attempt}).raise_for_status()
    for version in (1, 2):
        assert list(held_out(http, "mixed", version=version).person[70:]) == ["taker0", "taker2", "taker3"]
    pictrait, out = Command(server.settings.home, **server.environment), tmp_path / "x.csv"
    warned = pictrait("quiz", "export", "mixed", "--layout", "held-out", "--version", 1, "--out", out).stderr
    assert "People erased since the report was made: 1." in warned
    for path in server.settings.home.rglob("*.*"):
        assert not path.is_file() or b"taker1" not in path.read_bytes(), path

    earlier = report(http, "mixed", version=1)["provenance"]["data_digest"]
    import_people(http, "mixed", 40)
    assert http.get("/quizzes/mixed/heldOut:export", params={"version": 1}).status_code == 404
    build(http, "mixed")
    assert len(held_out(http, "mixed")) == 43
    assert report(http, "mixed")["provenance"]["data_digest"] != earlier
    http.delete("/studies/mixed").raise_for_status()
    assert http.get("/quizzes/mixed/heldOut:export").status_code == 404
