"""From a key to a published quiz, and on to one that was tested. Every respondent is simulated."""

import csv
import io
import json

import numpy as np
import pytest

from tests.trainer.service.calls import OTHERS, finish, uploaded

PHOTOS = {f"photo{number}.jpg": data for number, data in enumerate(OTHERS[:6])}
PAIR = "Which is more like you?"
KEY = """image,question,caption,trait,direction,pole
photo0.jpg,1,high: a party,extraversion,high,
photo1.jpg,1,low: a book,extraversion,low,
photo2.jpg,2,low: a walk,extraversion,low,
photo3.jpg,2,high: a stage,extraversion,high,
photo4.jpg,What do you do next?,high: try again,grit,high,Dogged
photo5.jpg,What do you do next?,low: move on,grit,low,Easygoing
"""


def author(http, quiz, key=KEY, photos=PHOTOS, **settings):
    table, *images = uploaded(http, {"key.csv": key.encode(), **photos})
    body = {"authored": {"key": table, "images": images, **settings}}
    return finish(http, http.post(f"/quizzes/{quiz}:new", json=body))


def take(http, quiz, choose):
    """choose: gives a question's chosen options."""
    attempt = http.post(f"/quizzes/{quiz}/attempts", json={"consent": True}).json()
    token = {"Authorization": f"Bearer {attempt['token']}"}
    while question := attempt.get("question"):
        assert "direction" not in json.dumps(question)
        body = {"options": [option["id"] for option in choose(question)], "milliseconds": 3000}
        attempt = http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).json()
    return attempt


def outgoing_quitter(question):
    def fits(caption):
        return caption in ("high: a party", "high: a stage", "low: move on")

    if question["format"] == "rate":
        return [question["options"][-1 if fits(question["text"]) else 0]]
    return [option for option in question["options"] if fits(option["text"])]


@pytest.mark.parametrize("question_format", ["pick-one", "like-any", "rate"])
def test_it_is_published_with_no_people_and_shows_only_leans(http, question_format):
    assert not author(http, question_format, format=question_format).get("error")
    assert "untested" in http.post(f"/quizzes/{question_format}:publish", json={}).json()["warnings"][0]
    assert "untested" in http.get(f"/quizzes/{question_format}").json()["notice"]
    attempt = take(http, question_format, outgoing_quitter)
    result = attempt["result"]
    assert (result["evidence"], result["traits"], result["headline"]) == ("authored", {}, "Outgoing and easygoing")
    assert "untested" in result["notice"]
    assert "percentile" not in json.dumps(result)
    assert {name: lean["side"] for name, lean in result["leans"].items()} == {"extraversion": "high", "grit": "low"}
    assert attempt["history"][-1]["prompt"] == "What do you do next?"
    captions = {option["id"]: option["text"] for question in attempt["history"] for option in question["options"]}
    captions |= {question["id"]: question.get("text") for question in attempt["history"]}
    lean = result["leans"]["extraversion"]
    assert [captions[one] for one in lean["high_end"]["chosen"]] == ["high: a party", "high: a stage"]
    assert lean["low_end"] == {"name": "Reserved", "pictures": 2, "chosen": []}

    http.post(f"/quizzes/{question_format}/attempts", json={"consent": True})
    export = http.get(f"/quizzes/{question_format}/attempts:export").content.decode("utf-8-sig")
    finished, begun = csv.DictReader(io.StringIO(export))
    assert (float(finished["extraversion_lean"]), float(finished["grit_lean"]), begun["grit_lean"]) == (1, -1, "")
    assert "Untested" in finished["notice"]
    assert "grit_percentile" not in finished


def test_a_faulty_key_or_photo_makes_nothing(http):
    assert 'row 3, column "direction"' in author(http, "faulty", KEY.replace("n,low", "n,down", 1))["error"]
    assert "photo0.jpg" in author(http, "faulty", photos=PHOTOS | {"photo0.jpg": b"words"})["error"]
    assert http.get("/studies/faulty").status_code == http.get("/quizzes/faulty/versions").status_code == 404


def test_a_second_try_shows_the_new_file_of_a_name_and_needs_no_other_photos(http):
    author(http, "again")
    assert "photo0 (2).jpg" in author(http, "again", photos=PHOTOS | {"photo0.jpg": OTHERS[6]})["result"]["notes"]
    first = http.get("/quizzes/again/versions/2").json()["content"]["forms"][0]["questions"][0]
    assert {option["image"] for option in first["options"]} == {"photo0 (2).jpg", "photo1.jpg"}
    assert author(http, "again", KEY.replace("a book", "a nap"), photos={})["result"]["version"] == "3"


def test_it_never_takes_over_another_kind_of_quiz(http):
    author(http, "own")
    job = finish(http, http.post("/studies/own/calibrations", json={}))
    assert "another quiz" in author(http, job["result"]["quiz"])["error"]
    assert "Choose another name" in finish(http, http.post("/studies/own/calibrations", json={"quiz": "own"}))["error"]


def test_a_calibration_asks_the_keys_questions_and_says_which_traits_it_cannot_test(http):
    author(http, "planned")
    plan = http.post("/studies/planned:planCalibration", json={}).json()
    assert (plan["forms"], plan["pictures"]) == (1, 6)
    assert any('no score on the key\'s "grit"' in note for note in plan["notes"])
    assert http.post("/studies/planned:planCalibration", json={"design": {"format": "rate"}}).status_code == 400
    finish(http, http.post("/studies/planned/calibrations", json={}))
    authored, calibration = (
        http.get(f"/quizzes/{quiz}/versions/1").json()["content"]["forms"][0]["questions"]
        for quiz in ("planned", "planned-calibration")
    )
    for question in (*authored, *calibration):
        question["options"] = [(option["image"], option["text"]) for option in question["options"]]
    assert calibration == authored


def test_people_who_end_with_a_questionnaire_test_the_key_and_its_wrong_pictures_are_named(http):
    (items,) = uploaded(http, {"own.csv": b"text,scale,reversed\nI talk a lot.,Extraversion,no\n"})
    backwards = KEY.replace("walk,extraversion,low", "walk,E,high").replace("stage,extraversion,high", "stage,E,low")
    made = author(http, "tested", backwards, questionnaire={"items": items})["result"]
    assert "grit" in made["notes"]
    http.post("/quizzes/tested:publish", json={}).raise_for_status()

    def person(level):
        def choose(question):
            if question["format"] == "text":
                return [question["options"][level]]
            return [one for one in question["options"] if one["text"].startswith("high") == (level > 2)]

        return choose

    for number in range(32):
        assert take(http, "tested", person([0, 1, 3, 4][number % 4]))["result"]["leans"]
    assert http.get("/studies/tested/progress").json()["real_people"] == 32
    assert not finish(http, http.post("/studies/tested:buildQuiz", json={})).get("error")
    notes = http.get("/quizzes/tested/versions/2").json()["content"]["report"]["notes"]
    assert {note.split()[0] for note in notes if "runs against its key" in note} == {"photo2.jpg", "photo3.jpg"}
    report = http.get("/quizzes/tested/report.json").json()
    assert "answered these very questions" in report["verdict"][-1]
    assert "These people answered the quiz's own questions, and" in report["methods_paragraph"]
    assert "There is no form B: every picture has a fixed place in form A." in notes
    assert all(" picture points to higher " in item["words"] for item in report["questions"]["items"][:2])
    shorter = {"quiz": "untaught", "questions": 2, "ignore_key": True}
    assert not finish(http, http.post("/studies/tested:buildQuiz", json=shorter)).get("error")
    content = http.get("/quizzes/untaught/versions/1").json()["content"]
    assert len(content["forms"][0]["questions"]) == 2
    assert "The key's directions had no part in the scores." in content["report"]["notes"]
    assert "stop collecting" in http.post("/quizzes/tested:publish", json={}).json()["warnings"][0]
    http.delete("/studies/tested").raise_for_status()
    outgoing = take(http, "tested", person(4))
    assert [question["prompt"] for question in outgoing["history"]][1:] == [PAIR, "What do you do next?"]
    assert (outgoing["result"]["evidence"], outgoing["result"]["leans"]) == ("replayed", {})
    assert "other people who took this quiz" in outgoing["result"]["notice"]
    assert outgoing["result"]["traits"]["Extraversion"]["score"] > 4


@pytest.mark.parametrize("question_format", ["like-any", "rate"])
def test_answers_from_elsewhere_build_the_keys_questions_in_its_words(http, question_format):
    quiz = f"imported-{question_format}"
    author(http, quiz, format=question_format)
    levels = {f"person{number}": number % 5 for number in range(40)}
    people = "person,extraversion\n" + "".join(f"{person},{level}\n" for person, level in levels.items())
    rng = np.random.default_rng(0)
    signs = dict(zip(PHOTOS, (1, -1, -1, 1, 0, 0), strict=True))
    ratings = "person,image,rating\n" + "".join(
        f"{person},{name},{4 + sign * (level - 2) + rng.integers(-1, 2)}\n"
        for person, level in levels.items()
        for name, sign in signs.items()
    )
    tables = uploaded(http, {"people.csv": people.encode(), "ratings.csv": ratings.encode()})
    imported = finish(http, http.post(f"/studies/{quiz}:import", json={"people": tables[0], "ratings": tables[1]}))
    assert not imported.get("error")
    assert not finish(http, http.post(f"/studies/{quiz}:buildQuiz", json={})).get("error")

    def words(version):
        questions = http.get(f"/quizzes/{quiz}/versions/{version}").json()["content"]["forms"][0]["questions"]
        return sorted(
            (one["prompt"], one["text"], sorted(each["text"] for each in one["options"])) for one in questions
        )

    assert words(2) == words(1)
    report = http.get(f"/quizzes/{quiz}/report.json").json()
    assert report["forms"][0]["traits"][0]["r"] > 0.7
    assert "derived from their ratings" in report["methods_paragraph"]
    assert "No picture clearly runs against its key." in report["notes"]

    (again,) = uploaded(http, {"again.csv": ratings.replace("person1,", "stranger,").encode()})
    replayed = http.post(f"/quizzes/{quiz}:replay", json={"ratings": again}).raise_for_status().json()
    assert [one["person"] for one in replayed["people"] if not one["in_study"]] == ["stranger"]
    assert "someone in the quiz's study: 39" in " ".join(replayed["notes"])
