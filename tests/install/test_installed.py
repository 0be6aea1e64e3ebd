"""Pictrait as a stranger installs it: into a new environment with no lock file, and run outside the checkout."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from pictrait.concepts.classifier.spec import classifier_spec
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings
from tests.e2e.command import Command, wait_until_ready
from tests.faces.photos import as_file, portrait_pixels
from tests.runtime.inference.hub import running_hub

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def pip(environment):
    return lambda *arguments: subprocess.run([environment / "bin/pip", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(pip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    return next(folder.iterdir())


@pytest.fixture
def pictrait(environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(tmp_path / "home", executable=environment / "bin/pictrait")


@pytest.fixture
def hub():
    """Serves the default models as the real hub does, from the copies on this machine."""
    specs = classifier_spec(), backbone_spec()
    folders = {spec.revision: find_weights(spec, Settings.load().cache).folder for spec in specs}
    with running_hub(folders[specs[0].revision], folders) as hub:
        yield hub


def run_both_jobs(pictrait):
    with pictrait.serving("demo") as (_, url):
        assert httpx.post(f"{url}/v1/quizzes/big-five/attempts", json={"consent": True}).is_success
        wait_until_ready(url)
        assert httpx.post(f"{url}/v1/quizzes/demo/attempts", json={"consent": True}).json()["total"] == 25
        for page in ("/q/demo", "/console/", "/docs", "/v1/publishedQuizzes/demo/report.html"):
            assert httpx.get(url + page, follow_redirects=True, timeout=60).status_code == 200
    Path("face.jpg").write_bytes(as_file(portrait_pixels(), "JPEG"))
    [face] = pictrait.json("faces", "predict", "face.jpg")[0]["faces"]
    assert face["perceived"]["happy"]["low"] < face["perceived"]["happy"]["high"]


def test_without_extras_a_command_that_needs_a_service_says_what_to_install(pip, wheel, pictrait):
    pip("install", wheel)
    for command in (["demo"], ["serve"], ["quiz", "list"], ["migrate"], ["triton", "repository", "models"]):
        assert "[all]" in pictrait(*command, status=1).stderr


def test_with_no_torch_and_empty_caches_the_demo_runs_and_a_face_is_explained(pip, wheel, pictrait, environment, hub):
    pip("install", "--no-compile", f"{wheel}[serve]")
    assert not list(environment.glob("lib/*/site-packages/torch*"))
    pictrait.environment |= hub.environment(Path.cwd())
    run_both_jobs(pictrait)
    pictrait("faces", "explain", "face.jpg", "--attribute", "happy", "--out", "maps")
    assert list(Path("maps").glob("*.png"))
    assert any(call.startswith("/xorbs/") for call in hub.calls)
    assert hub.sent < 500e6
    models = [path for folder in ("downloads", "cache") for path in Path(folder).rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_size for path in models) < 800e6

    Path("ratings.csv").write_text("image,happy\nface.jpg,1\n")
    refusal = pictrait("faces", "train", "mine", "--images", "maps", "--ratings", "ratings.csv", status=1).stderr
    assert "needs torch" in refusal
    assert "[all]" in refusal


def test_from_a_git_url_the_demo_and_a_face_prediction_run(pip, pictrait, tmp_path):
    # A repository of the files as they are now, since the checkout's last commit may be older.
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path / "pictrait.git"], check=True)
    git = ["git", "--git-dir", tmp_path / "pictrait.git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["add", "--all"], ["commit", "--quiet", "--no-gpg-sign", "--message", "All"]):
        subprocess.run([*git, "--work-tree", ".", *step], cwd=CHECKOUT, check=True)
    pip("uninstall", "--yes", "pictrait")
    pip("install", "--no-compile", f"pictrait[all] @ git+file://localhost{tmp_path}/pictrait.git")
    run_both_jobs(pictrait)
