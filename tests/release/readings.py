"""What a user can read back from an archived installation. Each reading is a function that returns JSON values.

The release's own readings are archived, and the tests compare today's with them. They run in the order of `READINGS`,
since the later ones add to the installation.
"""

import csv
import hashlib

import numpy as np
from PIL import Image

from pictrait.faces.finding.geometry import Face, crop


def open_jobs(installation, made, inputs):
    """These were running or waiting when the server was killed."""
    return {
        quiz: {
            "state": installation.wait_for_job(job)["state"],
            "versions": len(installation.get(f"/v1/quizzes/{quiz}/versions")["versions"]),
        }
        for quiz, job in made["open_jobs"].items()
    }


def finished_jobs(installation, made, inputs):
    listed = {job["id"] for host in ("trainer", "faces") for job in installation.get(f"/v1/{host}/jobs")["jobs"]}
    return {job: {**installation.get(f"/v1/jobs/{job}"), "listed": job in listed} for job in made["jobs"]}


def keys(installation, made, inputs):
    checks = {
        name: installation.http.get("/v1/keys:check", headers={"Authorization": f"Bearer {secret}"})
        for name, secret in made["keys"].items()
    }
    return {
        "listed": installation.get("/v1/keys"),
        "roles": {name: reply.json().get("role", reply.status_code) for name, reply in checks.items()},
    }


def studies(installation, made, inputs):
    reading = {"progress": installation.get("/v1/studies/collected/progress")}
    for study in made["studies"]:
        for part in ("", "/concepts", "/pictures?page_size=100"):
            reading[study + part] = installation.get(f"/v1/studies/{study}{part}")
    return reading


def quizzes(installation, made, inputs):
    reading = {"evaluations": installation.get("/v1/quizzes/calibrated/evaluations")}
    for quiz in made["quizzes"]:
        for part in ("", "/versions", "/fieldwork", "/statistics"):
            reading[quiz + part] = installation.get(f"/v1/quizzes/{quiz}{part}")
        del reading[f"{quiz}/statistics"]["count_time"]
        for number in range(1, 1 + len(reading[f"{quiz}/versions"]["versions"])):
            reading[f"{quiz}/versions/{number}"] = installation.get(f"/v1/quizzes/{quiz}/versions/{number}")
    return reading


def attempts(installation, made, inputs):
    return {
        "stored": {quiz: installation.get(f"/v1/quizzes/{quiz}/attempts?page_size=100") for quiz in made["quizzes"]},
        "copies": {
            attempt["person"]: installation.get(f"/v1/attempts/{attempt['id']}/copy", attempt["token"])
            for attempt in made["attempts"]
        },
    }


def exports(installation, made, inputs):
    reading = {}
    for quiz in made["quizzes"]:
        for layout in ("wide", "long"):
            table = installation.request("GET", f"/v1/quizzes/{quiz}/attempts:export?layout={layout}").content
            reading[f"{quiz}/{layout}"] = list(csv.DictReader(table.decode("utf-8-sig").splitlines()))
    return reading


def replays(installation, made, inputs):
    ratings = inputs / "newcomers" / "ratings.csv"
    return {
        quiz: installation.command.json("quiz", "replay", quiz, "--ratings", ratings)
        for quiz in ("taste-like-any", "vgbdt")
    }


def resumed_attempts(installation, made, inputs):
    reading = {}
    for stored in made["attempts"]:
        attempt = installation.get(f"/v1/attempts/{stored['id']}", stored["token"])
        if "question" in attempt:
            reading[stored["person"]] = installation.answer(attempt | stored, stored["person"])
    return reading


def new_attempts(installation, made, inputs):
    """A calibration is left out, since it gives its forms in turn."""
    return {quiz: _take(installation, quiz) for quiz in made["quizzes"] if quiz != "calibration"}


def packed_quizzes(installation, made, inputs):
    reading = {}
    for file in sorted(inputs.glob("*.pictrait")):
        quiz = f"unpacked-{file.stem}"
        installation.command("quiz", "unpack", quiz, file)
        installation.post(f"/v1/quizzes/{quiz}:publish")
        content = installation.get(f"/v1/quizzes/{quiz}/versions/1")["content"]
        reading[quiz] = {"content": content, "attempt": _take(installation, quiz)}
    return reading


def face_models(installation, made, inputs):
    return {"model": installation.get("/v1/faces/models/light"), "reports": installation.get("/v1/faces/reports")}


# The square that 3aae027 cut from the portrait, when its scores were recorded.
FIRST_RELEASES_FRAME = Face(x=127.036, y=133.634, size=135.863, tilt=3.527)


def face_scores(installation, made, inputs):
    """Of a cropped picture, since only those keep their scores when the detector changes."""
    with Image.open(inputs / "portrait.png") as portrait:
        Image.fromarray(crop(np.asarray(portrait), FIRST_RELEASES_FRAME)).save(inputs / "crop.png")
    photo = (inputs / "crop.png", "--cropped", "--model", "light")
    (prediction,) = installation.command.json("faces", "predict", *photo)
    (face,) = prediction["faces"]
    installation.command("faces", "explain", *photo, "--attribute", "bright", "--out", inputs)
    with Image.open(inputs / "crop-bright-all-raw.png") as picture:
        colors = np.asarray(picture.convert("RGB").resize((8, 8)))
    ends = ("score", "low", "high")
    return {
        "scores": {name: {end: scores[end] for end in ends} for name, scores in face["perceived"].items()},
        "map": (colors - colors.mean(axis=(0, 1))).ravel().tolist(),
    }


def rebuild(installation, made, inputs):
    (built,) = installation.command.json("quiz", "build", "rated", "--name", "taste-like-any", "--questions", 4)
    return built


def _take(installation, quiz):
    attempt = installation.answer(installation.start_attempt(quiz, form="A"), "simulated-newcomer")
    pictures = {
        size["url"]: hashlib.sha256(installation.request("GET", size["url"]).content).hexdigest()
        for question in attempt["history"]
        for option in question["options"]
        for size in option["sizes"]
    }
    asked = [question["id"] for question in attempt["history"]]
    return {"asked": asked, "pictures": pictures, "result": attempt["result"]}


READINGS = [
    open_jobs,
    finished_jobs,
    keys,
    studies,
    quizzes,
    attempts,
    exports,
    replays,
    resumed_attempts,
    new_attempts,
    packed_quizzes,
    face_models,
    face_scores,
    rebuild,
]
