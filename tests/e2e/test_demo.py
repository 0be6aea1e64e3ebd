import os
import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from pictrait.runtime.discovery import find
from pictrait.runtime.services import SERVICES
from pictrait.runtime.settings import Settings
from tests.e2e.api_examples import prefilled_calls
from tests.e2e.command import Command, wait_until_ready
from tests.quiz.samples import BIG_FIVE
from tests.server import eventually


@pytest.fixture(scope="module")
def pictrait(tmp_path_factory):
    return Command(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def demo(pictrait):
    """Run again after Ctrl-C in its first build."""
    with pictrait.start("demo", "--no-serve", stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith("Validating"))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().splitlines()[-1] == "Interrupted. The job was cancelled."
    return pictrait.json("demo", "--no-serve")[0]


def answer(url, attempt, token):
    path = f"/v1/attempts/{attempt['id']}/answers/{attempt['question']['id']}"
    body = {"options": [attempt["question"]["options"][0]["id"]]}
    return httpx.put(url + path, json=body, headers={"Authorization": f"Bearer {token}"}).raise_for_status().json()


def test_the_demo_is_a_validated_big_five_quiz_of_25_questions_that_says_it_is_simulated(demo):
    pictures = [option for question in demo["questions"] for option in question["options"]]
    assert [len(question["options"]) for question in demo["questions"]] == [5] * 25
    assert len(set(pictures)) == 125
    assert (demo["quiz"], demo["evidence"], tuple(demo["traits"])) == ("demo", "simulated", BIG_FIVE)
    assert all(trait["validated"] and trait["rmse"] < trait["baseline_rmse"] for trait in demo["traits"].values())


def test_the_demo_adds_a_taste_quiz_of_ten_questions(demo):
    taste = demo["taste"]
    assert (taste["quiz"], taste["method"], len(taste["questions"])) == ("demo-taste", "taste", 10)
    assert all(trait["validated"] for trait in taste["traits"].values())


def test_the_link_comes_with_the_deck_and_readiness_with_the_simulated_quizzes(tmp_path):
    with Command(tmp_path).serving("demo") as (_, url):
        assert httpx.post(f"{url}/v1/quizzes/big-five/attempts", json={"consent": True}).is_success
        assert httpx.get(f"{url}/readyz").status_code == 503
        wait_until_ready(url)
        assert httpx.get(f"{url}/v1/quizzes/demo-taste").is_success


def test_a_second_demo_serves_the_same_quiz_and_its_link_leads_there(pictrait, demo):
    with pictrait.serving("demo") as (_, url):
        home = httpx.get(url).text
        assert home.index("/q/big-five") < home.index("/q/demo")
        assert httpx.get(f"{url}/v1/quizzes/big-five").json()["version"] == 1
        report = httpx.get(f"{url}/v1/publishedQuizzes/demo-taste/report.html", timeout=60).text
        assert "vGBDT" in report
        assert '<section class="questions">' not in report
        assert httpx.get(f"{url}/v1/quizzes/demo").json()["version"] == 1
        assert pictrait.json("quiz", "show", "demo", "--server", url)[0]["questions"] == demo["questions"]


def test_an_attempt_is_finished_after_the_server_is_killed_midway(pictrait, demo):
    with pictrait.serving("serve", "gateway", "quiz") as (server, url):
        attempt = httpx.post(f"{url}/v1/quizzes/demo/attempts", json={"consent": True}).json()
        token = attempt["token"]
        for _ in range(12):
            attempt = answer(url, attempt, token)
        children = Path(f"/proc/{server.pid}/task/{server.pid}/children")
        for process in (server.pid, *map(int, children.read_text().split() if children.exists() else ())):
            os.kill(process, signal.SIGKILL)
    with pictrait.serving("serve", "gateway", "quiz") as (_, url):
        resumed = httpx.get(f"{url}/v1/attempts/{attempt['id']}", headers={"Authorization": f"Bearer {token}"}).json()
        assert resumed == attempt
        assert httpx.get(url + attempt["question"]["options"][0]["image_url"]).headers["content-type"] == "image/webp"
        for _ in range(13):
            attempt = answer(url, attempt, token)
    assert set(attempt["result"]["traits"]) == set(BIG_FIVE)
    assert "mean nothing" in attempt["result"]["notice"]
    assert attempt["id"] in pictrait("quiz", "export", "demo").stdout


def test_the_services_end_with_a_parent_that_is_killed(pictrait):
    settings = Settings(home=pictrait.home)
    with pictrait.serving("serve", "gateway", "quiz") as (server, _):
        assert find("quiz", settings)
        server.kill()
    eventually(lambda: not any(find(service, settings) for service in SERVICES))


def test_the_homes_key_is_not_sent_to_another_server(pictrait, tmp_path):
    with pictrait.serving("serve", "gateway", "quiz") as (_, url):
        assert "PICTRAIT_KEY" in Command(tmp_path)("quiz", "list", "--server", url, status=1).stderr
        secret = pictrait.json("key", "create", "a colleague", "--role", "viewer")[0]["secret"]
        colleague = Command(tmp_path, PICTRAIT_KEY=secret)
        assert colleague.json("--server", url, "quiz", "list") == pictrait.json("quiz", "list")
        assert "researcher" in colleague("quiz", "publish", "demo", "--server", url, status=1).stderr


def test_the_examples_in_the_api_docs_succeed_as_they_stand(pictrait, demo):
    # Neither has anything filled in. One would download a model, and the other takes a console's session for its key.
    left_out = {"PrepareBackbone", "EndSession"}
    headers = {"Authorization": f"Bearer {(pictrait.home / 'admin.key').read_text().strip()}"}
    replies = {}
    with pictrait.serving("serve") as (_, url), httpx.Client(base_url=url, headers=headers, timeout=120) as client:
        for name, call in prefilled_calls(client.get("/openapi.json").json()):
            if name in left_out:
                continue
            replies[name] = reply = client.request(**call)
            is_job = reply.is_success and call["method"] == "post" and "done" in reply.json()
            if name == "NewQuiz":
                assert client.get(f"/v1/jobs/{reply.json()['id']}:wait").json()["state"] == "succeeded"
            elif is_job:
                client.post(f"/v1/jobs/{reply.json()['id']}:cancel")
    assert {"StartAttempt", "ListResults", "UpdateFieldwork", "BuildQuiz", "CreateKey"} <= set(replies)
    assert {name: reply.text for name, reply in replies.items() if not reply.is_success} == {}
