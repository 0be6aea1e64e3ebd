import csv
import signal
import subprocess

import httpx
import numpy as np
import pytest

from pictrait.imaging.samples import sample_photos
from tests.e2e.command import Command
from tests.quiz.samples import BIG_FIVE


@pytest.fixture(scope="module")
def pictrait(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("home"))
    with command.serving("serve") as (_, command.url):
        yield command


@pytest.fixture(scope="module")
def folder(pictrait, tmp_path_factory):
    """Restyled photos, with the tables of simulated people in `study` and of others like them in `fresh`."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "originals").mkdir()
    for sample in sample_photos():
        (folder / "originals" / f"{sample.name}.png").write_bytes(sample.data)
    pictrait("images", "restyle", "--images", folder / "originals", "--out", folder / "photos", "--styles", 16)
    simulate = ("study", "simulate", "--images", folder / "photos", "--signal", 0.9)
    pictrait(*simulate, "--people", 600, "--out", folder / "study")
    pictrait(*simulate, "--people", 300, "--out", folder / "fresh", "--seed", 1, "--ratings")
    return folder


def import_arguments(name, folder, **files):
    files = {
        "images": folder / "photos",
        **{t: folder / "study" / f"{t}.csv" for t in ("people", "favorites")},
        **files,
    }
    return ["study", "import", name, *(part for flag, path in files.items() for part in (f"--{flag}", path))]


def read_people(table):
    with table.open(encoding="utf-8-sig") as opened:
        return list(csv.DictReader(opened))


@pytest.fixture(scope="module")
def study(pictrait, folder):
    return pictrait.json(*import_arguments("mine", folder))[0]


def test_an_import_reports_what_it_stored(study, folder):
    openness = [float(row["openness"]) for row in read_people(folder / "study" / "people.csv")]
    assert (study["people"], study["images"], study["simulated"]) == (600, 192, True)
    assert study["preferences"] == len(read_people(folder / "study" / "favorites.csv"))
    assert study["traits"]["openness"]["mean"] == pytest.approx(np.mean(openness))
    assert study["traits"]["openness"]["sd"] == pytest.approx(np.std(openness, ddof=1))


def test_a_quiz_predicts_fresh_people_even_after_its_study_is_deleted(pictrait, folder):
    pictrait(*import_arguments("brief", folder))
    (quiz,) = pictrait.json("quiz", "build", "brief", "--name", "short", "--questions", 10, "--method", "vgbdt")
    pictrait("study", "delete", "brief")
    assert "simulated" in pictrait("quiz", "publish", "short").stderr
    replayed = pictrait.json("quiz", "replay", "short", "--ratings", folder / "fresh" / "ratings.csv")
    scores, people = {row["person"]: row["scores"] for row in replayed}, read_people(folder / "fresh" / "people.csv")
    pairs = [[(float(row[trait]), scores[row["person"]][trait]) for row in people] for trait in BIG_FIVE]
    assert len(quiz["questions"]) == 10
    assert np.mean([np.corrcoef(np.transpose(pair))[0, 1] for pair in pairs]) > 0.25


def test_an_adaptive_quiz_is_replayed_and_a_text_covariate_gets_norms(pictrait, folder, tmp_path):
    lines = (folder / "study" / "people.csv").read_text("utf-8-sig").splitlines()
    lands = ["land", *["Peru", "Chad"] * 300]
    (tmp_path / "people.csv").write_text("".join(f"{line},{land}\n" for line, land in zip(lines, lands, strict=True)))
    pictrait(*import_arguments("lands", folder, people=tmp_path / "people.csv"), "--covariates", "land")
    assert "not a covariate" in pictrait("quiz", "build", "lands", "--norms-by", "age", status=1).stderr
    pictrait("quiz", "build", "lands", "--questions", 5, "--adaptive", "--norms-by", "land")
    (report,) = pictrait.json("quiz", "report", "lands")
    assert {(one["group"], one["people"]) for one in report["details"][0]["groups"]} == {("Peru", 300), ("Chad", 300)}
    replayed = pictrait.json("quiz", "replay", "lands", "--ratings", folder / "fresh" / "ratings.csv")
    assert {row["answered"] for row in replayed} == {5}


def test_a_traits_words_go_from_the_import_to_the_respondents_result(pictrait, folder, tmp_path):
    lines = (folder / "study" / "people.csv").read_text("utf-8-sig").replace("openness", "wonder").splitlines()
    ages = ["age", 999, *[20, 30, 40] * 200]
    (tmp_path / "people.csv").write_text("".join(f"{line},{age}\n" for line, age in zip(lines, ages, strict=False)))
    importing = import_arguments("worded", folder, people=tmp_path / "people.csv")
    assert "--missing 999" in " ".join(pictrait(*importing, status=1).stderr.split())
    words = ("--describe", "wonder=Delight in the new", "--poles", "wonder=Settled,Curious")
    (study,) = pictrait.json(*importing, "--missing", 999, *words)
    assert (len(study["traits"]), study["covariates"]) == (5, ["age"])
    pictrait("quiz", "build", "worded", "--questions", 5, "--poles", "wonder=Rooted,Roving")
    pictrait("quiz", "publish", "worded")
    with httpx.Client(base_url=f"{pictrait.url}/v1", trust_env=False) as http:
        attempt = http.post("/quizzes/worded/attempts", json={"consent": True}).json()
        http.headers["Authorization"] = f"Bearer {attempt['token']}"
        while question := attempt.get("question"):
            answer = {"options": [question["options"][0]["id"]]}
            attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=answer).json()
    wonder = attempt["result"]["traits"]["wonder"]
    assert (wonder["low_pole"], wonder["high_pole"]) == ("Rooted", "Roving")
    assert "Delight in the new" in str(wonder)


def test_a_replay_names_pictures_without_ratings_and_refuses_misspelled_ones(pictrait, folder, tmp_path):
    pictrait(*import_arguments("spelled", folder))
    pictrait("quiz", "build", "spelled", "--questions", 3, "--method", "vgbdt")
    header, *rows = (folder / "fresh" / "ratings.csv").read_text("utf-8-sig").splitlines(keepends=True)
    replay = ("quiz", "replay", "spelled", "--ratings", table := tmp_path / "ratings.csv")
    table.write_text("".join([header, *(row for row in rows if "-0" in row.split(",")[1]), "Source: our panel\n"]))
    notes = " ".join(pictrait(*replay).stderr.split())
    assert all(part in notes for part in ("Nobody rated", "Source: our panel"))
    table.write_text("".join([header, *(row.replace("-1", " 1") for row in rows)]))
    error = " ".join(pictrait(*replay, status=1).stderr.split())
    assert all(part in error for part in ("Nobody rated", "fit no picture", "Fix the names"))


def test_restyling_replaces_its_own_pictures_but_never_a_photo(pictrait, folder, tmp_path):
    restyle = ("images", "restyle", "--images", folder / "originals", "--out", tmp_path, "--styles", 1)
    pictrait(*restyle)
    pictrait(*restyle)
    (tmp_path / "cat-00.jpg").write_bytes(b"my own")
    assert "cat-00.jpg" in pictrait(*restyle, status=1).stderr
    assert (tmp_path / "cat-00.jpg").read_bytes() == b"my own"


def test_a_bad_table_is_named_with_its_row_and_imports_nothing(pictrait, folder, tmp_path):
    (tmp_path / "likes.csv").write_text("person,image\nsimulated-0-00001,cat-01.jpg\nnobody,cat-02.jpg\n")
    error = pictrait(*import_arguments("bad", folder, favorites=tmp_path / "likes.csv"), status=1).stderr
    assert 'likes.csv, row 3, column "person"' in error
    assert "no study" in pictrait("study", "show", "bad", status=1).stderr


def test_a_study_is_replaced_only_when_asked(pictrait, study, folder):
    pictrait(*import_arguments("mine", folder))
    other = import_arguments("mine", folder, **{t: folder / "fresh" / f"{t}.csv" for t in ("people", "favorites")})
    assert "replace" in pictrait(*other, status=1).stderr
    assert pictrait.json("study", "show", "mine") == [study]


def test_a_broken_photo_stops_an_import_only_if_someone_chose_it_and_a_tiny_study_says_what_it_lacks(
    pictrait, folder, tmp_path
):
    cat = (folder / "photos" / "cat-00.jpg").read_bytes()
    for name, data in {"cat.jpg": cat, "copy.jpg": cat, "broken.jpg": cat[:500]}.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "people.csv").write_text("person,grit\n007,1\n7,2\n")
    files = {"images": tmp_path, "people": tmp_path / "people.csv", "favorites": tmp_path / "likes.csv"}
    files["favorites"].write_text("person,image\n007,cat.jpg\n7,broken.jpg\n")
    assert "broken.jpg" in pictrait(*import_arguments("tiny", folder, **files), status=1).stderr
    files["favorites"].write_text("person,image\n007,cat.jpg\n007,copy.jpg\n7,copy.jpg\n")
    (tiny,) = pictrait.json(*import_arguments("tiny", folder, **files))
    assert (tiny["people"], tiny["images"], tiny["preferences"], tiny["simulated"]) == (2, 1, 2, False)
    assert "broken.jpg" in tiny["notes"][0]
    assert "at least" in pictrait("quiz", "build", "tiny", status=1).stderr


def test_photos_that_were_analyzed_are_not_analyzed_again(pictrait, study, folder):
    assert "Analyzing" not in pictrait(*import_arguments("again", folder)).stderr


def test_analyze_gives_a_line_for_each_file_in_order_and_goes_on_after_a_bad_one(pictrait, folder, tmp_path):
    (tmp_path / "empty.jpg").touch()
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(80_000_000)
    files = [
        tmp_path / "huge.jpg",
        tmp_path / "empty.jpg",
        folder / "originals" / "espresso.png",
        tmp_path / "gone.jpg",
    ]
    lines = pictrait.json("concepts", "analyze", *files, status=1)
    assert [line["file"] for line in lines] == list(map(str, files))
    assert [file.name in line.get("error", "") for file, line in zip(files, lines, strict=True)] == [1, 1, 0, 1]
    assert len(lines[2]["features"]) == 82
    assert "espresso" in [concept["name"] for concept in lines[2]["concepts"]]


@pytest.mark.parametrize("signals", [(signal.SIGINT, signal.SIGINT), (signal.SIGTERM,), ()])
def test_ctrl_c_sigterm_and_a_closed_pipe_each_cancel_the_commands_job(pictrait, study, signals):
    with pictrait.start("quiz", "build", "mine", "--name", "stopped", stderr=subprocess.PIPE) as process:
        if signals:
            process.stderr.readline()
            for number in signals:
                process.send_signal(number)
            assert process.stderr.read().splitlines()[-1] == "Interrupted. The job was cancelled."
        else:
            process.stderr.close()
    assert process.returncode == (-signals[0] if signals else 1)
    assert pictrait.json("job", "list")[0]["state"] == "cancelled"
    assert "no quiz" in pictrait("quiz", "show", "stopped", status=1).stderr


def test_two_commands_at_once_on_a_home_with_no_server_both_finish(folder, tmp_path):
    alone = Command(tmp_path)
    files = {"images": folder / "originals", "people": tmp_path / "people.csv", "favorites": tmp_path / "likes.csv"}
    files["people"].write_text("person,grit\na,1\n")
    files["favorites"].write_text("person,image\na,cat\n")
    processes = [alone.start(*import_arguments(name, folder, **files)) for name in ("one", "two")]
    assert [process.wait() for process in processes] == [0, 0]
    assert [study["name"] for study in alone.json("study", "list")] == ["one", "two"]


def test_real_ratings_import_and_build(pictrait, test_data):
    oasis = test_data / "oasis"
    tables = ("--people", oasis / "people.csv", "--ratings", oasis / "ratings.csv")
    (study,) = pictrait.json("study", "import", "oasis", "--images", oasis / "images", *tables)
    (quiz,) = pictrait.json("quiz", "build", "oasis", "--method", "vgbdt")
    assert (study["people"], study["images"], len(study["traits"])) == (366, 197, 3)
    assert study["covariates"] == ["age", "gender"]
    assert (quiz["evidence"], len(quiz["questions"])) == ("replayed", 15)
