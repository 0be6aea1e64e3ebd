"""The commands that write tables and compare, run against one server."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pictrait.api.faces.v1.faces_pb2 import Explanation, FaceMap, Perceived
from pictrait.cli.commands.faces.averages import MapAverages
from pictrait.cli.commands.faces.compare import difference
from pictrait.cli.commands.faces.tables import RegionTable
from pictrait.faces.network.pictures import in_color
from tests.faces.photos import BLANK, as_file, pair, portrait_pixels
from tests.server import running

REGIONS = ["hair", "forehead", "eyes", "nose", "cheeks", "mouth", "chin"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with running(home, "faces"):
        yield home


@pytest.fixture
def faces(home, tmp_path):
    (tmp_path / "in").mkdir()
    photos = {"=me.png": as_file(portrait_pixels()), "two.png": as_file(pair()), "blank.png": as_file(BLANK)}
    for name, data in (photos | {"bad.jpg": b"no photo"}).items():
        (tmp_path / "in" / name).write_bytes(data)

    def run(line, folder=tmp_path):
        command = [Path(sys.executable).with_name("pictrait"), "faces", *line.split()]
        environment = {**os.environ, "PICTRAIT_HOME": str(home)}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)

    return run


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_the_table_of_scores_accounts_for_every_photo_and_starts_no_formula(faces, tmp_path):
    done = faces("predict . --out ../scores.csv --json", tmp_path / "in")
    rows = rows_of(tmp_path / "scores.csv")
    assert done.returncode == 1
    assert [(row["file"], row["face"], bool(row["problem"])) for row in rows] == [
        ("'=me.png", "1", False),
        ("bad.jpg", "", True),
        ("blank.png", "", True),
        ("two.png", "1", False),
        ("two.png", "2", False),
    ]
    printed = json.loads(done.stdout.splitlines()[-1])["faces"][1]["perceived"]["happy"]
    assert (float(rows[-1]["happy_score"]), float(rows[-1]["happy_low"])) == (printed["score"], printed["low"])
    assert (rows[0]["model"], rows[0]["version"]) == ("starter", "1")


@pytest.mark.parametrize("line", ["predict in --out in/two.png", "explain in --attribute happy --out in/maps"])
def test_no_output_replaces_a_photo_or_passes_for_one(faces, tmp_path, line):
    assert "Give a" in faces(line).stderr
    assert (tmp_path / "in" / "two.png").read_bytes() == as_file(pair())


def test_a_folder_is_explained_past_its_bad_photos_into_tables_and_average_maps(faces, tmp_path):
    done = faces("explain in --attribute happy --out maps --json")
    me, bad, blank, two = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, list(me["regions"]), "error" in bad, "error" in blank) == (1, REGIONS, True, True)
    assert Image.open(tmp_path / two["overlay"]).size == (448, 256)

    rows = rows_of(tmp_path / "maps" / "regions.csv")
    assert len(rows) == 2 * 16 + 2
    mouths = [float(row["mouth"]) for row in rows if row["attribute"] == "happy"]
    assert mouths == [me["regions"]["mouth"], two["regions"]["mouth"]]
    summaries = {(row["attribute"], row["region"]): row for row in rows_of(tmp_path / "maps" / "regions-summary.csv")}
    assert float(summaries["happy", "mouth"]["mean"]) == pytest.approx(np.mean(mouths), abs=0.01)
    assert [Image.open(path).size for path in (tmp_path / "maps").glob("average-happy-*.png")] == [(80, 80)] * 3


def test_the_summary_of_regions_says_which_figures_to_distrust():
    table = RegionTable()
    regions = [{"attribute": name, "points": [{"region": "mouth", "points": 2}]} for name in ("warm", "odd")]
    for covered in (True, False, False):
        face = {"covered": covered, "perceived": {"warm": {}, "odd": {"unlearned": True}}}
        table.add("a.jpg", 1, Explanation(prediction={"faces": [face]}, regions=regions))
    found = [(each.attribute, each.faces, each.flagged, each.unlearned) for each in table.summaries()]
    assert found == [("warm", 3, 1, 0), ("odd", 3, 1, 1)]


def test_a_person_is_told_what_the_ends_of_a_scale_mean(faces):
    assert "(feminine)" in faces("explain in --attribute gender --out maps").stdout
    assert "(feminine)" in faces("compare in/=me.png in/two.png").stdout


def test_an_average_map_is_colored_as_a_single_one_is():
    maps = np.random.default_rng(0).normal(size=(3, 20, 20, 3)).astype(np.float32)
    averages = MapAverages()
    for each in maps:
        averages.add([FaceMap(kind="all", values=each.ravel().tolist())])
    [(_, png)] = averages.pictures()
    assert np.abs(np.asarray(Image.open(io.BytesIO(png)), int) - in_color(maps.mean(axis=0))).max() <= 1


def test_two_photos_of_one_face_do_not_clearly_differ(faces):
    done = faces("compare in/=me.png in/two.png --json")
    result = json.loads(done.stdout)
    a, b = (result[side]["faces"][0]["perceived"]["smart"]["score"] for side in "ab")
    assert result["differences"]["smart"]["difference"] == pytest.approx(b - a, abs=1e-3)
    assert all(each["low"] < 0 < each["high"] for each in result["differences"].values())
    assert "The largest is compared" in done.stderr
    assert "no face was found" in faces("compare in/=me.png in/blank.png").stderr


def test_the_interval_of_a_difference_covers_nine_in_ten_simulated_pairs():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 100, (4000, 2))
    ratings = scores + rng.normal(0, 5, scores.shape)
    margin = 1.645 * 5
    covered = []
    for two, (a, b) in zip(scores, ratings, strict=True):
        found = difference(*(Perceived(score=s, low=max(0, s - margin), high=min(100, s + margin)) for s in two))
        covered.append(found.low <= b - a <= found.high)
    assert np.mean(covered) == pytest.approx(0.9, abs=0.015)
