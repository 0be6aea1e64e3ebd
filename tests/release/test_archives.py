"""What a release stored must open whole today, and score as it did. `make_archive.py` makes the archives."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest

from tests.e2e.command import EXECUTABLE
from tests.release import readings
from tests.release.differences import differences
from tests.release.installation import reopened

ARCHIVES = sorted(Path(__file__).with_name("archives").glob("*.tar.xz"))
INSTALLATIONS = {
    f"{archive.name.removesuffix('.tar.xz')}-{database}": (archive, database)
    for archive in ARCHIVES
    for database in ("sqlite", "postgresql")
}
EXACT_READINGS = [reading for reading in readings.READINGS if reading not in (readings.face_scores, readings.rebuild)]


class Archived:
    """An archived installation, served by today's code."""

    def __init__(self, folder, installation):
        self.installation = installation
        self._folder = folder
        self._made = json.loads((folder / "made.json").read_text())
        self._released = json.loads((folder / "readings.json").read_text())

    def then_and_now(self, reading):
        return self._released[reading.__name__], reading(self.installation, self._made, self._folder / "inputs")


@pytest.fixture(scope="module", params=INSTALLATIONS)
def archived(request, tmp_path_factory):
    archive, database = INSTALLATIONS[request.param]
    postgres = request.getfixturevalue("postgres") if database == "postgresql" else None
    unpacked = tmp_path_factory.mktemp("release")
    with tarfile.open(archive) as tar:
        tar.extractall(unpacked)
    with reopened(unpacked / database, EXECUTABLE, postgres) as installation:
        yield Archived(unpacked / database, installation)


def test_there_is_an_archive():
    assert ARCHIVES


@pytest.mark.parametrize("reading", EXACT_READINGS, ids=lambda reading: reading.__name__)
def test_reads_as_it_did(archived, reading):
    assert list(differences(*archived.then_and_now(reading)))[:20] == []


def test_a_stored_face_model_scores_and_explains_as_it_did(archived):
    then, now = archived.then_and_now(readings.face_scores)
    # The backbone runs in 8 bits, which each processor rounds in its own way. The allowance is 2% of the scale.
    for attribute, scale in {"bright": 70, "gloomy": 5.6}.items():
        assert now["scores"][attribute] == pytest.approx(then["scores"][attribute], abs=0.02 * scale)
    assert np.corrcoef(now["map"], then["map"])[0, 1] > 0.9


def test_a_stored_study_builds_a_quiz_about_as_good_as_it_did(archived):
    then, now = archived.then_and_now(readings.rebuild)
    assert (now["version"], now["people"], now["evidence"]) == (then["version"], then["people"], then["evidence"])
    assert "cat-01.jpg" not in json.dumps(now["questions"])
    # The method may change, but people who were read back in another order would bring r down to 0.
    assert mean_r(now) > 0.7 * mean_r(then) > 0.2


@pytest.mark.parametrize("quiz", ["taste-pick-one", "vgbdt", "calibrated"])
def test_a_stored_version_has_a_report_with_its_pictures(archived, quiz):
    assert "data:image/webp" in archived.installation.request("GET", f"/v1/quizzes/{quiz}/report.html?version=1").text


def mean_r(build):
    return sum(trait["r"] for trait in build["traits"].values()) / len(build["traits"])
