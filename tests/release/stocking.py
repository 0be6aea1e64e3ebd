"""Fills an installation with one of everything that Pictrait stores. All its people are simulated."""

import csv

import numpy as np
from PIL import Image

from tests.faces.photos import as_file, portrait_pixels
from tests.faces.service import simulated_files

# Each quiz, with its study and the options of its build.
BUILDS = {
    "taste-like-any": ("rated", "--format", "like-any", "--norms-by", "country", "--poles", "openness=Plain,Curious"),
    "taste-pick-one": ("favored", "--format", "pick-one", "--title", "¿Qué fotos te gustan?"),
    "adaptive-like-any": ("rated", "--adaptive", "--stop-at", 0.7),
    "adaptive-pick-one": ("favored", "--adaptive"),
    "vgbdt": ("favored", "--method", "vgbdt"),
    "calibrated": ("collected",),
}
CALIBRATION, EVALUATION = "calibration", "evaluation"
FIELDWORK = {
    "participant_ids": "optional",
    "participant_parameter": "PID",
    "redirect_urls": ["https://example.org/done?id={participant_id}"],
    "quota": 500,
    "close_time": "2200-01-01T00:00:00Z",
    "closed_message": "The study is full.",
    "allowed_origins": ["https://example.org"],
    # The unfinished attempts must outlive the month in which they were made.
    "unfinished_days": 0,
}
PICTURE_SIDE = 64


def stock(installation, inputs):
    """Writes the photos and tables to `inputs`. Returns the names, ids and tokens by which to find everything again."""
    pictrait = installation.command
    _write_inputs(pictrait, inputs)
    _add_studies(pictrait, inputs)
    attempts = _calibrate(installation)
    for quiz, (study, *options) in BUILDS.items():
        pictrait("quiz", "build", study, "--name", quiz, "--questions", 4, "--options", 4, *options)
        attempts += _field(installation, quiz, people=3)
    attempts += _evaluate(installation)
    pictrait("quiz", "pack", "taste-like-any", "--out", inputs / "taste.pictrait")
    pictrait("quiz", "pack", "vgbdt", "--out", inputs / "vgbdt.pictrait")
    rated_faces = ("--images", inputs / "faces", "--ratings", inputs / "faces.csv", "--cropped")
    pictrait("faces", "train", "light", *rated_faces, "--steps", 20)
    pictrait("faces", "evaluate", "light", *rated_faces)
    failed = installation.post("/v1/studies/rated:buildQuiz", quiz="never", exclude_pictures=["missing.jpg"])
    assert installation.wait_for_job(failed["id"])["state"] == "failed"
    return {
        "studies": ["rated", "favored", "collected"],
        "quizzes": [*BUILDS, CALIBRATION, EVALUATION],
        "attempts": attempts,
        "keys": _add_keys(installation),
        "jobs": [job["id"] for host in ("trainer", "faces") for job in installation.get(f"/v1/{host}/jobs")["jobs"]],
    }


def _write_inputs(pictrait, inputs):
    pictrait("images", "restyle", "--out", inputs / "photos", "--styles", 6)
    for path in (inputs / "photos").iterdir():
        with Image.open(path) as photo:
            # The EXIF data holds the photo's credit.
            photo.resize((PICTURE_SIDE, PICTURE_SIDE)).save(path, exif=photo.getexif())
    simulate = ("study", "simulate", "--images", inputs / "photos", "--signal", 0.9, "--ratings")
    pictrait(*simulate, "--people", 200, "--out", inputs)
    pictrait(*simulate, "--people", 8, "--seed", 1, "--out", inputs / "newcomers")
    _add_countries(inputs / "people.csv")

    faces, ratings = simulated_files()
    (inputs / "faces").mkdir()
    for name, png in faces.items():
        (inputs / "faces" / name).write_bytes(png)
        with Image.open(inputs / "faces" / name) as face:
            face.resize((PICTURE_SIDE, PICTURE_SIDE)).save(inputs / "faces" / name)
    (inputs / "faces.csv").write_bytes(ratings)
    (inputs / "portrait.png").write_bytes(as_file((portrait_pixels() * 0.8).astype(np.uint8)))


def _add_countries(people):
    header, *rows = csv.reader(people.read_text(encoding="utf-8-sig").splitlines())
    with people.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*header, "country"])
        writer.writerows([*row, ("Perú", "Spain")[number % 2]] for number, row in enumerate(rows))


def _add_studies(pictrait, inputs):
    common = ("--images", inputs / "photos", "--people", inputs / "people.csv", "--covariates", "country")
    pictrait("study", "import", "rated", *common, "--ratings", inputs / "ratings.csv")
    pictrait("study", "import", "favored", *common, "--favorites", inputs / "favorites.csv")
    pictrait("study", "add", "collected", inputs / "photos")
    pictrait("study", "picture", "rated", "cat-01.jpg", "--exclude")
    pictrait("study", "picture", "rated", "cat-02.jpg", "--alt", "A tabby cat")


def _calibrate(installation):
    options = ("--questionnaire", "tipi", "--covariate", "age", "--people", 40, "--simulated")
    installation.command("study", "calibrate", "collected", "--name", CALIBRATION, *options)
    return _field(installation, CALIBRATION, people=40)


def _evaluate(installation):
    """The analysis adds a second version to the quiz, which is published and then rolled back."""
    pictrait = installation.command
    pictrait("quiz", "evaluate", "calibrated", "--name", EVALUATION, "--questionnaire", "tipi", "--simulated")
    attempts = _field(installation, EVALUATION, people=32)
    pictrait("quiz", "analyze", EVALUATION)
    pictrait("quiz", "publish", "calibrated", "--version", 2)
    pictrait("quiz", "rollback", "calibrated")
    return attempts


def _field(installation, quiz, people):
    """Publishes a quiz, which that many people finish and one more leaves. Returns the last three attempts."""
    installation.request("PATCH", f"/v1/quizzes/{quiz}/fieldwork", {"fieldwork": FIELDWORK})
    installation.post(f"/v1/quizzes/{quiz}:publish", listed=quiz in BUILDS)
    groups = installation.get(f"/v1/quizzes/{quiz}")["groups"] or [""]
    attempts = []
    for number in range(people + 1):
        person = f"simulated-{quiz}-{number}"
        attempt = installation.start_attempt(quiz, participant_id=person, group=groups[number % len(groups)])
        answered = installation.answer(attempt, person, until=1 if number == people else None)
        if answered.get("result", {}).get("traits"):
            fit = {"rating": 1 + number % 7}
            installation.request("PUT", f"/v1/attempts/{attempt['id']}/fit", fit, attempt["token"])
        attempts.append({"id": attempt["id"], "token": attempt["token"], "person": person})
    return attempts[-3:]


def _add_keys(installation):
    keys = {role: installation.post("/v1/keys", label=f"a {role}", role=role) for role in ("viewer", "researcher")}
    keys["revoked"] = installation.post("/v1/keys", label="revoked", role="admin")
    installation.request("DELETE", f"/v1/keys/{keys['revoked']['id']}")
    return {name: key["secret"] for name, key in keys.items()}
