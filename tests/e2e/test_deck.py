"""From `quiz new` to a pictures-only quiz. Every respondent is simulated, though they pose as real."""

import httpx
import numpy as np
import pytest

from pictrait.trainer.studies.quiz_client import get_version
from tests.e2e.command import Command
from tests.e2e.crowd import Crowd
from tests.quiz.samples import BIG_FIVE
from tests.server import running

SAYS_SO = "to build a quiz made of pictures alone"
PEOPLE = 70


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "quiz", "trainer", "concepts", "gateway") as server:
        yield server


@pytest.fixture(scope="module")
def pictrait(server):
    return Command(server.settings.home)


@pytest.fixture(scope="module")
def photos(pictrait, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos") / "photos"
    pictrait("images", "restyle", "--out", folder, "--styles", 6)
    return folder


@pytest.fixture(scope="module")
def collected(server, pictrait, photos):
    (made,) = pictrait.json("quiz", "new", "mine", "--images", photos, "--consent", "Ours.")
    pictrait("quiz", "publish", "mine")
    return made, [attempt for attempt, _ in Crowd(server.connect("quiz"), photos).take("mine", range(PEOPLE))]


def test_the_deck_is_published_and_taken_with_no_model(tmp_path):
    pictrait = Command(tmp_path / "home", PICTRAIT_CACHE=str(tmp_path / "cache"), HF_HUB_OFFLINE="1")
    assert pictrait.json("quiz", "new", "ready") == [{"quiz": "ready", "version": 1}]
    assert not pictrait("quiz", "publish", "ready").stderr
    with pictrait.serving("serve", "gateway", "quiz") as (_, url):
        assert SAYS_SO not in httpx.get(f"{url}/v1/quizzes/ready").json()["consent"]
        attempt = httpx.post(f"{url}/v1/quizzes/ready/attempts", json={"consent": True}).json()
        token = {"Authorization": f"Bearer {attempt['token']}"}
        assert httpx.get(url + attempt["question"]["picture"]["image_url"]).headers["content-type"] == "image/webp"
        while question := attempt.get("question"):
            address = f"{url}/v1/attempts/{attempt['id']}/answers/{question['id']}"
            attempt = httpx.put(address, json={"options": [question["options"][4]["id"]]}, headers=token).json()
    assert attempt["answered"] <= 20
    assert set(attempt["result"]["traits"]) == set(BIG_FIVE)
    assert not list(tmp_path.glob("cache/**/*.onnx"))


def test_everyone_gets_a_result_and_is_counted_for_the_study(server, pictrait, collected):
    made, attempts = collected
    assert made["picture_questions"] == 8
    assert all(set(attempt.result.traits) == set(BIG_FIVE) for attempt in attempts)
    assert len({attempt.form for attempt in attempts}) > 1
    consent = httpx.get(f"{server.url}/v1/quizzes/mine").json()["consent"]
    assert consent.startswith("Ours.")
    assert SAYS_SO in consent

    (progress,) = pictrait.json("study", "progress", "mine")
    assert (progress["real_people"], progress["people_still_needed"]) == (PEOPLE, made["people_needed"] - PEOPLE)
    shown = {name: np.mean([attempt.result.traits[name].score for attempt in attempts]) for name in BIG_FIVE}
    assert {scale["scale"]: scale["mean"] for scale in progress["scales"]} == pytest.approx(shown)


def test_a_simulated_attempt_cannot_pass_for_a_real_one(server, collected):
    start = {"consent": True, "participant_id": "simulated-1"}
    assert httpx.post(f"{server.url}/v1/quizzes/mine/attempts", json=start).status_code == 400


def test_an_evaluation_of_it_asks_no_picture_questions(server, pictrait, collected):
    name = pictrait.json("quiz", "evaluate", "mine")[0]["name"]
    content = get_version(server.connect("quiz"), name).content
    assert {question.format for question in content.forms[0].follow_up} == {"text"}
    assert SAYS_SO not in content.consent


def test_either_method_builds_a_pictures_only_quiz_from_the_attempts(server, pictrait, collected):
    (paper,) = pictrait.json("quiz", "build", "mine", "--name", "paper", "--method", "vgbdt", "--questions", 5)
    (taste,) = pictrait.json("quiz", "build", "mine", "--questions", 4)
    assert (paper["people"], taste["people"], taste["version"]) == (PEOPLE, PEOPLE, 2)
    assert {question["format"] for question in taste["questions"]} == {"like-any"}
    assert taste["traits"]["extraversion"]["validated"]
    assert not taste["traits"]["openness"]["validated"]
    assert get_version(server.connect("quiz"), "mine").content.consent == "Ours."
    assert "stop collecting" in pictrait("quiz", "publish", "mine").stderr
    assert "another quiz" in pictrait("quiz", "new", "paper", status=1).stderr


def test_an_evaluation_renorms_the_deck_and_its_pages_say_what_they_rest_on(server, pictrait, photos):
    pictrait("quiz", "new", "renormed")
    pictrait("quiz", "publish", "renormed", "--listed")
    assert "flatters" in httpx.get(f"{server.url}/q/renormed/about").text
    name = pictrait.json("quiz", "evaluate", "renormed")[0]["name"]
    pictrait("quiz", "publish", name)
    Crowd(server.connect("quiz"), photos).take(name, range(35))
    pictrait("quiz", "analyze", name, "--recalibrate")
    pictrait("quiz", "publish", "renormed")
    [(attempt, _)] = Crowd(server.connect("quiz"), photos).take("renormed", [99])
    assert attempt.result.evidence == "observed"
    assert {trait.scale for trait in attempt.result.traits.values()} == {"mini-ipip, rescaled to 1 to 6"}
    assert "volunteers" not in attempt.result.notice
    assert "flatters" not in httpx.get(f"{server.url}/q/renormed/about").text


def test_deleting_the_study_leaves_the_link_open(server, pictrait, collected):
    pictrait("study", "delete", "mine")
    assert httpx.post(f"{server.url}/v1/quizzes/mine/attempts", json={"consent": True}).is_success
