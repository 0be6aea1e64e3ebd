import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.faces.alterations import masked
from tests.faces.photos import BLANK, PORTRAIT_FACE, as_file, portrait_pixels
from tests.faces.service import simulated_files


@pytest.fixture
def pictrait(tmp_path):
    (tmp_path / "me.png").write_bytes(as_file(portrait_pixels()))

    def run(line, **variables):
        environment = {**os.environ, "PICTRAIT_HOME": str(tmp_path / "home"), **variables}
        command = [Path(sys.executable).with_name("pictrait"), "faces", *line.split()]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_predict_gives_a_line_for_each_file_and_needs_neither_torch_nor_dbos(pictrait, tmp_path, engine):
    (tmp_path / "blank.png").write_bytes(as_file(BLANK))
    (tmp_path / "bad.jpg").write_bytes(b"no photo")
    done = pictrait("predict me.png bad.jpg blank.png --json", PYTHONPROFILEIMPORTTIME="1")
    me, bad, blank = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, me["file"], bad.keys(), blank["faces"]) == (1, "me.png", {"file", "error"}, [])
    [face] = me["faces"]
    happy = face["perceived"]["happy"]
    assert happy["low"] < happy["score"] < happy["high"]
    assert happy["percentile"] > 50
    assert (len(face["box"]), face["too_small"], face["covered"], face["cut_out"]) == (4, False, False, False)
    assert "nothing about the person" in me["notice"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "cv2" in imported
    assert not imported & ({"dbos", "sklearn"} | ({"torch"} if "CPU" in engine.description else set()))


def test_a_masked_sideways_face_is_turned_and_flagged_and_its_detector_is_named(pictrait, tmp_path, test_data):
    photo = np.rot90(masked(portrait_pixels(), PORTRAIT_FACE))
    (tmp_path / "masked.png").write_bytes(as_file(photo))
    yunet = {"PICTRAIT_DETECTOR": str(test_data / "yunet")}
    record = json.loads(pictrait("predict masked.png --json", **yunet).stdout)
    [face] = record["faces"]
    assert (record["detector"], face["covered"]) == ("yunet", True)
    assert face["tilt"] == pytest.approx(-90, abs=15)
    assert "seems to be covered" in pictrait("predict masked.png", **yunet).stdout


def test_explain_writes_the_regions_overlay_and_the_papers_maps(pictrait, tmp_path):
    done = pictrait("explain me.png --attribute happy --out maps")
    assert "small network" in done.stdout, done.stderr
    assert done.stdout.index("mouth") < done.stdout.index("paper's maps")
    assert [Image.open(path).size for path in (tmp_path / "maps").glob("me-happy-*.jpg")] == [(256, 256)] * 4
    assert len(list((tmp_path / "maps").glob("me-happy-*-raw.png"))) == 3


def test_a_photo_with_no_face_is_told_to_be_upright_before_cropped_is_offered(pictrait, tmp_path):
    (tmp_path / "blank.png").write_bytes(as_file(BLANK))
    error = pictrait("explain blank.png --attribute happy --out maps").stderr
    assert error.index("upright") < error.index("--cropped")


def test_a_model_is_trained_on_chosen_attributes_listed_and_deleted(pictrait, tmp_path):
    photos, table = simulated_files()
    (tmp_path / "photos").mkdir()
    for name, data in photos.items():
        (tmp_path / "photos" / name).write_bytes(data)
    (tmp_path / "ratings.csv").write_bytes(table)
    (tmp_path / "other.csv").write_bytes(table.replace(b"bright", b"shiny"))
    (tmp_path / "noise.csv").write_text("image,odd\n" + "".join(f"{at}.png,{at % 2}\n" for at in range(32)))
    tables = "--ratings ratings.csv --ratings noise.csv"
    done = pictrait(f"train light --images photos {tables} --attributes Bright,odd --cropped --steps 2")
    assert 'Not learned: "odd".' in done.stderr
    perceived = json.loads(pictrait("predict me.png --model light --json").stdout)["faces"][0]["perceived"]
    assert (perceived["bright"]["unlearned"], perceived["odd"]["unlearned"]) == (False, True)
    assert pictrait("predict me.png --model light").stdout.count("not learned") == 1
    assert "--attributes" in pictrait("evaluate light --images photos --ratings other.csv").stderr
    assert "light, version 1" in done.stdout, done.stderr
    assert '"race" was skipped' in done.stderr
    starter, light = map(json.loads, pictrait("list --json").stdout.splitlines())
    assert starter["name"] == "starter"
    assert [each["name"] for each in light["versions"][0]["attributes"]] == ["bright", "odd"]
    assert pictrait("delete light").returncode == 0
    assert list((tmp_path / "home/blobs/faces/models").iterdir()) == []
