"""What the pages expect a reader to have already. The photos are the samples, and all people are simulated."""

import re
import shutil

import numpy as np
import pandas
from PIL import Image

from tests.docs.pages import ROOT
from tests.faces.photos import as_file, portrait_pixels
from tests.faces.service import OTHER_TOP, simulated_files
from tests.quiz.samples import publish_sample
from tests.trainer.pools import made_up_pool


def make_files(pictrait, folder):
    photos = folder / "photos"
    pictrait("images", "restyle", "--out", photos, "--styles", 20)
    pictrait("study", "simulate", "--images", photos, "--people", 200, "--out", folder)
    new = folder / "new"
    pictrait("study", "simulate", "--images", photos, "--people", 5, "--seed", 1, "--ratings", "--out", new)
    (new / "ratings.csv").rename(folder / "new-ratings.csv")
    (folder / "more").mkdir()
    for name in ("photo.jpg", "more/portrait.jpg"):
        (folder / name).write_bytes(as_file(portrait_pixels(), "JPEG"))
    shutil.make_archive(folder / "more", "zip", folder / "more")
    for name, photo in (("cat.jpg", "cat-00.jpg"), ("dog.jpg", "dahlia-00.jpg")):
        shutil.copy(photos / photo, folder / name)
    (folder / "key.csv").write_text("\n".join(_key_rows()))
    (folder / "examples").symlink_to(ROOT / "examples")


def _key_rows():
    yield "image,question,trait,direction"
    for style in range(6):
        yield f"dahlia-0{style}.jpg,{style},extraversion,high"
        yield f"cat-0{style}.jpg,{style},extraversion,low"


def add_rated_faces(folder):
    shutil.rmtree(folder / "photos")
    for name, ratings, (faces, table) in (
        ("photos", "ratings.csv", simulated_files()),
        ("others", "others.csv", simulated_files(OTHER_TOP)),
    ):
        (folder / name).mkdir()
        for face, data in faces.items():
            (folder / name / face).write_bytes(data)
        (folder / ratings).write_bytes(table)


def add_studies_and_quizzes(code, pictrait, server, files):
    """Those that the code uses and does not make."""
    tables = ("--people", files / "people.csv", "--favorites", files / "favorites.csv")
    for study in set(re.findall(r"(?:studies/|study \w+ |quiz build )(demo|pets)\b", code)):
        if re.search(rf"study (add|import) {study}\b", code):
            continue
        if f"study calibrate {study}" in code:
            pictrait("study", "add", study, files / "photos")
        else:
            pictrait("study", "import", study, "--images", files / "photos", *tables)
    if re.search(r"\bdemo\b", code):
        publish_sample(server.connect("quiz"), "demo")


def python_names(files):
    """What the Python blocks take as given."""
    pixels = np.asarray(Image.open(files / "cat.jpg"))
    return {"pixels": pixels, "pool": made_up_pool(), "pandas": pandas}
