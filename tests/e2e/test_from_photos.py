"""From photos alone to an evaluated quiz. Every respondent is simulated, though some pose as real to test the marks."""

import json
import shutil

import httpx
import numpy as np
import pytest

from pictrait.api.quiz.v1.fieldwork_pb2 import GetFieldworkRequest, UpdateFieldworkRequest
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.trainer.studies.quiz_client import get_version
from tests.e2e.command import Command
from tests.e2e.crowd import Crowd
from tests.server import running

LINKED = {"extraversion", "neuroticism"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "quiz", "trainer", "concepts", "gateway") as server:
        yield server


@pytest.fixture(scope="module")
def pictrait(server):
    return Command(server.settings.home)


@pytest.fixture(scope="module")
def crowd(server, pictrait, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    pictrait("images", "restyle", "--out", folder / "photos", "--styles", 7)
    archive = shutil.make_archive(folder / "photos", "zip", folder / "photos")
    assert pictrait.json("study", "add", "mine", archive)[0]["added"] == 84
    pictrait("study", "picture", "mine", "cat-01.jpg", "--exclude")
    return Crowd(server.connect("quiz"), folder / "photos")


@pytest.fixture(scope="module")
def collected(pictrait, crowd):
    """The plan, and the text answers of 60 careful people. Three hurried, and two are marked as simulated."""
    (plan,) = pictrait.json("study", "calibrate", "mine", "--questionnaire", "tipi", "--people", 60)
    pictrait("quiz", "fieldwork", plan["quiz"], "--participant-ids", "optional")
    pictrait("quiz", "publish", plan["quiz"])
    texts = [texts for _, texts in crowd.take(plan["quiz"], range(60))]
    crowd.take(plan["quiz"], range(60, 63), milliseconds=100)
    crowd.take(plan["quiz"], range(63, 65), participant="simulated-")
    return plan, texts


@pytest.fixture(scope="module")
def built(pictrait, collected):
    (quiz,) = pictrait.json("quiz", "build", "mine", "--questions", 4)
    pictrait("quiz", "publish", "mine", "--listed")
    return quiz


@pytest.fixture(scope="module")
def evaluated(pictrait, crowd, built):
    """The 40 who answer both questionnaires honestly. Four more contradict themselves."""
    two = ("--questionnaire", "tipi", "--questionnaire", "mini-ipip")
    name = pictrait.json("quiz", "evaluate", "mine", "--both-forms", *two)[0]["name"]
    pictrait("quiz", "publish", name)
    crowd.take(name, range(200, 204), lies_on="mini-ipip", fit=1)
    return name, crowd.take(name, range(100, 140), fit=6)


def refusal_of(pictrait, *arguments):
    return " ".join(pictrait(*arguments, status=1).stderr.split())


def extraversion(texts):
    return (texts["tipi.1"] + 8 - texts["tipi.6"]) / 2


def test_the_plan_foretells_the_views_and_progress_counts_only_careful_real_people(pictrait, collected):
    plan, texts = collected
    (progress,) = pictrait.json("study", "progress", "mine")
    assert (plan["pictures"], plan["text_items"]) == (83, 10)
    assert (progress["people"], progress["careless"], progress["simulated"]) == (60, 3, False)
    assert progress["views_per_picture"] == pytest.approx(plan["views_per_picture"], rel=0.05)
    assert progress["scales"][0]["mean"] == pytest.approx(np.mean([extraversion(one) for one in texts]))


def test_a_preview_never_counts_and_an_erased_attempt_stops_counting(pictrait, crowd, collected):
    quiz = collected[0]["quiz"]
    crowd.take(quiz, [70], preview=True)
    ((attempt, _),) = crowd.take(quiz, [71])
    assert pictrait.json("study", "progress", "mine")[0]["people"] == 61
    crowd.erase(quiz, attempt)
    assert pictrait.json("study", "progress", "mine")[0]["people"] == 60


def test_the_quiz_finds_the_planted_traits_and_says_who_was_left_out(built):
    assert {name for name, trait in built["traits"].items() if trait["validated"]} == LINKED
    assert (built["evidence"], built["people"], built["questions"][0]["format"]) == ("replayed", 60, "like-any")
    assert "cat-01.jpg" not in json.dumps(built["questions"])
    assert built["questions"][0]["options"][0].endswith(".jpg")
    assert "careless, and left out: 3" in str(built["notes"])
    assert "2 simulated people" in str(built["notes"])


def test_a_rebuild_keeps_a_pinned_question_and_drops_an_excluded_picture(pictrait, built):
    pinned, dropped = built["questions"][1]["options"], built["questions"][0]["options"][0]
    changes = ("--pin", ",".join(pinned), "--exclude", dropped, "--adaptive", "--keep-careless")
    (again,) = pictrait.json("quiz", "build", "mine", "--name", "again", "--questions", 4, *changes)
    assert set(again["questions"][0]["options"]) == set(pinned)
    assert all(dropped not in question["options"] for question in again["questions"])
    assert (again["adaptive"], again["people"]) == (True, 63)
    assert "an earlier build chose" not in str(again["notes"])
    for pin in (",".join(again["questions"][1]["options"]), "a1"):
        (third,) = pictrait.json("quiz", "build", "mine", "--name", "again", "--questions", 2, "--pin", pin)
        assert "an earlier build chose: 1" in str(third["notes"])
    assert third["questions"][0]["concept"] == again["questions"][1]["concept"] != ""
    (fourth,) = pictrait.json("quiz", "build", "mine", "--name", "again", "--questions", 2)
    assert [one["options"] for one in fourth["questions"][:2]] == [one["options"] for one in third["questions"][:2]]
    assert "Still pinned from the version before" in str(fourth["notes"])
    picture = fourth["questions"][1]["options"][0]
    refusal = refusal_of(pictrait, "quiz", "build", "mine", "--name", "again", "--pin", "a2", "--exclude", picture)
    assert f"a2 shows {picture}, which is excluded" in refusal


def test_a_build_and_a_calibration_never_take_each_others_name(pictrait, collected, built):
    assert "is a calibration" in refusal_of(pictrait, "quiz", "build", "mine", "--name", collected[0]["quiz"])
    assert "no calibration of this study" in refusal_of(pictrait, "study", "calibrate", "mine", "--name", "mine")


def test_an_evaluation_takes_a_range_for_each_trait_and_the_settings_that_its_consent_speaks_of(
    server, pictrait, built
):
    pictrait("quiz", "build", "mine", "--name", "ranged", "--questions", 2)
    fieldwork = server.connect("quiz").stub(FieldworkServiceStub)
    kept = {"participant_ids": "required", "allowed_origins": ["https://example.org"], "retention_days": 9}
    fieldwork.UpdateFieldwork(UpdateFieldworkRequest(quiz="ranged", fieldwork={**kept, "quota": 5}))
    assert "does not fit" in refusal_of(pictrait, "quiz", "evaluate", "ranged", "--range", "extraversion=0,100")
    (made,) = pictrait.json("quiz", "evaluate", "ranged", "--range", "extraversion=0:8")
    assert [(one["lowest"], one["highest"]) for one in made["traits"][:2]] == [(0, 8), (1, 7)]
    settings = fieldwork.GetFieldwork(GetFieldworkRequest(quiz=made["name"]))
    assert ({name: getattr(settings, name) for name in kept}, settings.quota) == (kept, 0)


def test_the_report_on_real_people_needs_a_key_and_is_sandboxed(server, pictrait, built, tmp_path):
    pictrait("quiz", "report", "mine", "--version", 1, "--out", tmp_path / "report.html")
    path, key = f"{server.url}/v1/quizzes/mine/report.html?version=1", {"Authorization": f"Bearer {server.admin_key}"}
    page = httpx.get(path, headers=key, timeout=60)
    assert page.content == (tmp_path / "report.html").read_bytes()
    assert "data:image/webp" in page.text
    assert page.headers["content-security-policy"].startswith("sandbox;")
    assert httpx.get(path).status_code == 401
    assert httpx.get(f"{server.url}/v1/publishedQuizzes/mine/report.html").status_code == 404
    (data,) = pictrait.json("quiz", "report", "mine", "--version", 1)
    assert data["forms"][0]["traits"][0] == built["traits"]["extraversion"]


def test_an_evaluation_gives_table_3_and_a_version_that_rests_on_its_people(pictrait, evaluated, tmp_path):
    name, people = evaluated
    result = pictrait.json("quiz", "analyze", name)[0]["result"]
    everyone, consistent = result["everyone"], result["consistent"]
    assert (everyone["people"], consistent["people"], consistent["fit_mean"]) == (44, 40, 6)
    assert everyone["fit_mean"] == pytest.approx((40 * 6 + 4) / 44)
    row = consistent["traits"][0]
    truth = (np.array([extraversion(texts) for _, texts in people]) - 4) * 8 / 6
    assert (row["trait"], row["baseline_rmse"]) == ("extraversion", pytest.approx(truth.std()))
    assert 0 < row["forms_rmse"] < row["baseline_rmse"]

    (new,) = pictrait.json("quiz", "show", "mine", "--version", result["new_version"])
    assert (new["evidence"], new["people"]) == ("unverified", 40)
    assert {name for name, trait in new["traits"].items() if trait["validated"]} == LINKED
    assert new["traits"]["extraversion"]["rmse"] * 8 / 6 == pytest.approx(row["rmse"])
    pictrait("quiz", "report", "mine", "--out", tmp_path / "report.html")
    assert "may have been built on some of them" in (tmp_path / "report.html").read_text()
    assert new["verdict"][0] in pictrait("quiz", "evaluations", "mine").stdout
    assert "held-out" not in pictrait("quiz", "show", name).stdout
    assert (new["analysis_count"], len(new["details"])) == (1, 5)
    assert 0 <= new["tap_rates"]["low"] < new["tap_rates"]["high"] <= 1
    pictrait("quiz", "analyze", name)
    assert "analyzed 2 times" in pictrait("quiz", "show", "mine").stdout


def test_a_rehearsal_scores_as_served_and_is_never_real_evidence_nor_makes_real_weights_public(
    server, pictrait, crowd, built
):
    pictrait("quiz", "evaluate", "mine", "--name", "trial", "--questionnaire", "tipi", "--simulated")
    pictrait("quiz", "publish", "trial")
    assert "needs 30 people" in pictrait("quiz", "analyze", "trial", status=1).stderr
    people = crowd.take("trial", range(300, 332))
    result = pictrait.json("quiz", "analyze", "trial", "--recalibrate")[0]["result"]
    errors = [attempt.result.traits["extraversion"].score - extraversion(texts) for attempt, texts in people]
    assert result["everyone"]["traits"][0]["rmse"] == pytest.approx(np.sqrt(np.mean(np.square(errors))) * 8 / 6)
    assert result["evidence"] == pictrait.json("quiz", "show", "mine")[0]["evidence"] == "simulated"
    pictrait("quiz", "publish", "mine")
    assert httpx.get(f"{server.url}/v1/publishedQuizzes/mine/report.html").status_code == 404
    assert pictrait.json("quiz", "evaluate", "mine")[0]["simulated"]
    pictrait("quiz", "rollback", "mine")


def test_a_participant_counts_once_in_a_study_and_never_in_its_evaluation(pictrait, crowd, collected, built):
    (second,) = pictrait.json("study", "calibrate", "mine", "--name", "second", "--questionnaire", "tipi")
    pictrait("quiz", "evaluate", "mine", "--version", 1, "--name", "old-hands", "--questionnaire", "tipi")
    for quiz in (second["quiz"], "old-hands"):
        pictrait("quiz", "fieldwork", quiz, "--participant-ids", "optional")
        pictrait("quiz", "publish", quiz)
    for quiz in (collected[0]["quiz"], second["quiz"], "old-hands"):
        crowd.take(quiz, [400], participant="again-")
    (progress,) = pictrait.json("study", "progress", "mine")
    assert progress["people"] == 61
    assert "already counts were left out: 1" in str(progress["notes"])
    assert pictrait.json("quiz", "build", "mine", "--name", "once", "--questions", 2)[0]["people"] == 61
    assert "not new, and were left out: 1" in refusal_of(pictrait, "quiz", "analyze", "old-hands")


def test_a_composed_question_keeps_its_prompt_in_the_built_quiz(server, pictrait, collected):
    poles = ("--question", "cat-02.jpg,cat-03.jpg", "--prompt", "Which are like you?")
    pictrait("study", "calibrate", "mine", "--name", "poles", "--questionnaire", "tipi", *poles)
    pictrait("quiz", "build", "mine", "--name", "with-poles", "--questions", 2)
    first, second = get_version(server.connect("quiz"), "with-poles").content.forms[0].questions
    assert (first.prompt, len(first.options), second.prompt) == ("Which are like you?", 2, "")


def test_a_pinned_question_keeps_the_wording_that_the_study_gave_it(server, pictrait, collected):
    pictures = "cat-04.jpg,espresso-04.jpg"
    (question,) = pictrait.json("study", "questions", "mine", "--add", pictures, "--prompt", "Which is your morning?")
    pictrait("quiz", "build", "mine", "--name", "worded", "--questions", 2, "--pin", pictures)
    pictrait("study", "questions", "mine", "--remove", question["id"])
    pictrait("quiz", "build", "mine", "--name", "worded", "--questions", 2)
    for number in (1, 2):
        pinned = get_version(server.connect("quiz"), "worded", number).content.forms[0].questions[0]
        assert (pinned.pinned, pinned.prompt) == (True, "Which is your morning?")
    assert "Give a --question" in refusal_of(pictrait, "study", "calibrate", "mine", "--prompt", "Which?")


def test_a_calibrations_questions_about_the_person_become_covariates(pictrait, crowd, collected):
    asked = ("--covariate", "age", "--covariate", "country|Where do you live?|Spain|Peru")
    (plan,) = pictrait.json("study", "calibrate", "mine", "--name", "about", "--questionnaire", "tipi", *asked)
    pictrait("quiz", "publish", "about")
    crowd.take("about", range(500, 536))
    (quiz,) = pictrait.json("quiz", "build", "mine", "--name", "by-country", "--questions", 2, "--norms-by", "country")
    assert (plan["text_items"], quiz["covariates"]) == (12, ["age", "country"])
    # A third declined, and no age band has ten people.
    assert {group["group"]: group["people"] for group in quiz["details"][0]["groups"]} == {"Peru": 12, "Spain": 12}
    assert "needs a question" in refusal_of(pictrait, "study", "calibrate", "mine", "--plan", "--covariate", "country")


def test_someone_who_was_imported_does_not_count_again_in_a_calibration(pictrait, crowd, tmp_path):
    pictrait("images", "restyle", "--out", tmp_path / "photos", "--styles", 7)
    (tmp_path / "people.csv").write_text("person,grit\np1,2\np2,4\n")
    (tmp_path / "favorites.csv").write_text("person,image\np1,cat-01\np2,cat-02\n")
    tables = ("--people", tmp_path / "people.csv", "--favorites", tmp_path / "favorites.csv")
    pictrait("study", "import", "both", "--images", tmp_path / "photos", *tables)
    (plan,) = pictrait.json("study", "calibrate", "both", "--questionnaire", "tipi")
    pictrait("quiz", "fieldwork", plan["quiz"], "--participant-ids", "optional")
    pictrait("quiz", "publish", plan["quiz"])
    crowd.take(plan["quiz"], [2, 3], participant="p")
    (progress,) = pictrait.json("study", "progress", "both")
    assert progress["people"] == 1
    assert "already counts were left out: 1" in str(progress["notes"])
