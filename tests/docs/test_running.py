"""Runs each page's shell and Python blocks from top to bottom, against one real server."""

import re
import shutil
from contextlib import closing

import pandas
import pytest

from pictrait.api.quiz.v1.quizzes_pb2 import DeleteQuizRequest, ListQuizzesRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import DeleteStudyRequest, ListStudiesRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.runtime.services import SERVICES
from tests.docs import reader
from tests.docs.pages import PAGES, ROOT, Page, commands_in, each
from tests.docs.shell import CLUSTER, Shell, pointed_at
from tests.e2e.command import Command
from tests.e2e.crowd import Crowd
from tests.server import running

TUTORIAL = Page(ROOT / "docs" / "tutorial.md")


def runnable_blocks(page):
    blocks = page.blocks("sh", "python")
    return [(language, code) for language, code in blocks if not re.search(rf"(?m)(^|\()({'|'.join(CLUSTER)}) ", code)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), *SERVICES) as server:
        yield server


@pytest.fixture(scope="module")
def pictrait(server):
    return Command(server.settings.home)


@pytest.fixture(scope="module")
def files(pictrait, tmp_path_factory):
    reader.make_files(pictrait, folder := tmp_path_factory.mktemp("files"))
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def shell(server, folder, tmp_path, monkeypatch):
    for name, value in {"PICTRAIT_HOME": str(server.settings.home), "PICTRAIT_KEY": server.admin_key}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("KEY", server.admin_key)
    monkeypatch.delenv("PICTRAIT_SERVER", raising=False)
    with closing(Shell(server, folder, tmp_path)) as shell:
        yield shell
    quizzes, trainer = (
        server.connect("quiz").stub(QuizzesServiceStub),
        server.connect("trainer").stub(TrainerServiceStub),
    )
    for quiz in quizzes.ListQuizzes(ListQuizzesRequest()).quizzes:
        quizzes.DeleteQuiz(DeleteQuizRequest(quiz=quiz.name, force=True))
    for study in trainer.ListStudies(ListStudiesRequest()).studies:
        trainer.DeleteStudy(DeleteStudyRequest(study=study.name))


@pytest.mark.parametrize(
    "command",
    [
        "pictrait quiz show none",
        "python examples/take_quiz_grpc.py ADDRESS demo",
        "X=$(curl -s http://127.0.0.1:8000/v1/quizzes/none | jq .) true",
        "wc",
    ],
)
def test_a_command_that_fails_is_noticed(shell, command):
    with pytest.raises(AssertionError):
        shell.run(command)


@each([page for page in PAGES if runnable_blocks(page) and page.path != TUTORIAL.path])
def test_a_pages_blocks_run(page, shell, server, pictrait, files, folder):
    all_code = "".join(code for _, code in runnable_blocks(page))
    # Only a study needs every style of each photo.
    styles = None if re.search(r"study |studies/", all_code) else shutil.ignore_patterns("*-0[1-9].jpg", "*-1?.jpg")
    shutil.copytree(files, folder, symlinks=True, ignore=styles, dirs_exist_ok=True)
    if "faces train" in all_code:
        reader.add_rated_faces(folder)
    reader.add_studies_and_quizzes(all_code, pictrait, server, files)
    names = reader.python_names(files)
    for language, code in runnable_blocks(page):
        if language == "python":
            local = pointed_at(server, code)
            assert set(re.findall(r"(?:_channel\(.|https?://)([^/\"']+)", local)) <= set(server.addresses.values())
            exec(local, names)
            continue
        for command in commands_in(code):
            # The page's reader has taken the quiz in a browser by now. A crowd's ids end in their seeds.
            for quiz, prefix, seed in re.findall(r"quizzes/(\S+)/results:find\?participant_id=([\w-]+)(\d)", command):
                Crowd(server.connect("quiz"), files / "photos").take(quiz, [int(seed)], participant=prefix)
            shell.run(command)
            for quiz in re.findall(r"quiz publish (\S+-(?:calibration|evaluation)\S*)", command):
                Crowd(server.connect("quiz"), files / "photos").take(quiz, range(40), participant=quiz)


def test_the_tutorial_leads_from_an_empty_folder_to_the_results_of_a_validated_quiz(shell, server, folder):
    printed = ""
    for command in TUTORIAL.shell_commands():
        printed += shell.run(command)
        if command == "pictrait serve":
            shell.run(f"python {ROOT}/examples/take_quiz_http.py {server.url} first")
    (attempt,) = pandas.read_csv(folder / "results.csv").to_dict("records")
    assert [value for column, value in attempt.items() if column.endswith("_validated")] == [1] * 5
    assert "simulated" in attempt["notice"]
    assert "1 started, 1 finished" in printed
    assert all(column in printed for column in ("RMSE", "guessing the mean", "validated"))
    assert all((folder / name).exists() for name in TUTORIAL.inline_code() if name.endswith(".html"))
