"""From a folder to a model, with simulated raters who judge how light each photo is."""

import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

from tests.faces.service import simulated_files
from tests.gateway.calls import answer, bearer, start
from tests.server import running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "quiz", "trainer", "faces", "gateway") as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    (folder / "photos").mkdir()
    photos, table = simulated_files()
    for name, data in {**photos, "bad.jpg": b"no photo", "copy.png": photos["0.png"]}.items():
        (folder / "photos" / name).write_bytes(data)
    (folder / "ratings.csv").write_bytes(table.replace(b"gloomy", b"raza"))
    return folder


@pytest.fixture
def pictrait(server, folder):
    def run(line, terminal=None):
        environment = {**os.environ, "PICTRAIT_HOME": str(server.settings.home)}
        command = [Path(sys.executable).with_name("pictrait"), *line.split()]
        streams = {"stdin": terminal or subprocess.DEVNULL} | dict.fromkeys(
            ("stdout", "stderr"), terminal or subprocess.PIPE
        )
        return subprocess.run(command, cwd=folder, env=environment, text=True, check=False, timeout=900, **streams)

    return run


@pytest.fixture
def anyone(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def questions_of(attempt):
    return [attempt["question"], *attempt["upcoming"]]


def rate(client, attempt, rating_of):
    for question in questions_of(attempt):
        picture = client.get(question["picture"]["image_url"]).raise_for_status()
        light = np.asarray(Image.open(io.BytesIO(picture.content))).mean()
        option = question["options"][rating_of(light, question["text"]) - 1]
        answer(client, attempt, question["id"], [option["id"]]).raise_for_status()


def test_ratings_are_collected_measured_and_trained_on(pictrait, anyone, folder):
    rng = np.random.default_rng(0)

    def simulated_rating(light, question):
        direction = 1 if "bright" in question else -1
        return int(np.clip(round(4 + direction * (light - 100) / 30 + rng.normal()), 1, 7))

    made = pictrait("faces collect light --images photos --attributes bright,gloomy --faces-per-rater 20 --consented")
    assert "2 of the photos were left out" in made.stderr, made.stderr
    assert "cannot be told yet" in pictrait("faces ratings light").stdout
    pictrait("quiz publish light")
    attempts = [start(anyone, "light") for _ in range(14)]
    assert {attempt["total"] for attempt in attempts} == {16}
    for attempt in attempts[:12]:
        rate(anyone, attempt, simulated_rating)
    rate(anyone, attempts[12], lambda *_: 7)

    report = json.loads(pictrait("faces ratings light --json --target 0.9 --out table.csv").stdout)
    table = pd.read_csv(folder / "table.csv")
    assert table.groupby(["attribute", "image"]).size().tolist() == [3] * 64
    for row in report["attributes"]:
        by_face = table[table.attribute == row["name"]].groupby("image").rating.apply(list)
        assert row["reliability"] == pytest.approx(1 - 1 / stats.f_oneway(*by_face).statistic)
        assert (row["raters"], row["more_raters"] > 0) == (6, row["reliability"] < 0.9)
    assert report["raters_left_out"] == 1

    trained = pictrait("faces train mine --images photos --task light --cropped --steps 2 --json")
    assert trained.returncode == 0, trained.stderr
    learned = {each["name"]: each["r"] > 0.6 for each in json.loads(trained.stdout)["attributes"]}
    assert learned == {"bright": True, "gloomy": True}


def test_a_face_goes_only_to_an_unfinished_attempt_that_rates_it(pictrait, anyone, server):
    collect = "faces collect private --images photos --attributes kind --faces-per-rater 16 --publish"
    assert "--consented" in pictrait(collect).stderr
    assert pictrait(f"{collect} --consented").returncode == 0
    assert anyone.get("/v1/quizzes/private").json()["cover"] == []
    one, other = start(anyone, "private"), start(anyone, "private")
    address = one["question"]["picture"]["image_url"]
    assert "no-store" in anyone.get(address).raise_for_status().headers["cache-control"]
    assert anyone.get(f"/pictures/{address.rpartition('/')[2]}.webp").status_code == 404
    assert anyone.get(address.replace(one["id"], other["id"])).status_code == 404
    rate(anyone, one, lambda *_: 1)
    assert anyone.get(address).status_code == 404

    images = [{"name": f"{at}.png", "sha256": "0" * 64} for at in range(10)]
    valid = {"images": images, "attributes": ["kind"], "pictured_people_consented": True}
    for name, change, words in (
        ("new", {"pictured_people_consented": False}, "everyone pictured"),
        ("new", {"attributes": ["religious"]}, "does not judge religion"),
        ("private", {}, "Choose another name"),
    ):
        refusal = anyone.post(f"/v1/ratingTasks/{name}", json=valid | change, headers=bearer(server.admin_key))
        assert words in refusal.json()["detail"]
    pictrait("quiz pack private --out private.pictrait")
    assert "one version" in pictrait("quiz unpack private private.pictrait").stderr


def test_a_person_at_a_terminal_sees_the_attributes_and_can_refuse(pictrait):
    person, terminal = pty.openpty()
    os.write(person, b"n\n")
    done = pictrait("faces train refused --images photos --ratings ratings.csv --cropped", terminal)
    os.close(terminal)
    with os.fdopen(person, "rb", buffering=0) as screen:
        shown = b""
        while b"Nothing was trained" not in shown:
            shown += screen.read(65536)
    assert done.returncode == 1
    assert b"The attributes are: bright, raza." in shown
    assert "refused" not in pictrait("faces list").stdout
