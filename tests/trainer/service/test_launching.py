"""Launching calibrations and evaluations, and deleting them."""

import pytest

from tests.quiz.samples import publish, publish_sample, sample_content
from tests.trainer.service.calls import CAT, ESPRESSO, add, finish, uploaded

RANGES = {"lowest": 1, "highest": 5}


@pytest.fixture
def study(http, request):
    name = request.node.name[5:40]
    add(http, name, {"a.png": CAT, "b.png": ESPRESSO})
    http.post(f"/studies/{name}/questions", json={"pictures": ["a", "b"], "prompt": "Which?"}).raise_for_status()
    return name


def calibrate(http, study, **fields):
    request = {"publish": True, "design": {"questionnaire": {"name": "tipi"}}, **fields}
    return finish(http, http.post(f"/studies/{study}/calibrations", json=request))


def evaluate(http, quiz, **fields):
    traits = http.get(f"/quizzes/{quiz}/versions/1").json()["content"]["traits"]
    request = {"publish": True, "ranges": [{"name": trait["name"], **RANGES} for trait in traits], **fields}
    return finish(http, http.post(f"/quizzes/{quiz}/evaluations", json=request))


def start(http, quiz, participant_id=""):
    return http.post(f"/quizzes/{quiz}/attempts", json={"consent": True, "participant_id": participant_id})


def take(http, quiz, participant_id="", first=0):
    attempt = start(http, quiz, participant_id).raise_for_status().json()
    token = {"Authorization": f"Bearer {attempt['token']}"}
    for place, question in enumerate([attempt["question"], *attempt["upcoming"]]):
        body = {"options": [question["options"][(first + place) % 2]["id"]], "milliseconds": 5000}
        http.put(f"/attempts/{attempt['id']}/answers/{question['id']}", json=body, headers=token).raise_for_status()


def live(http, quiz):
    return http.get(f"/quizzes/{quiz}/versions").json()["live_version"]


def test_the_job_publishes_the_studys_questions_and_replaces_a_running_version_only_if_told_to(http, study):
    quiz = calibrate(http, study)["result"]["quiz"]
    assert start(http, quiz).json()["question"]["prompt"] == "Which?"
    assert "is running" in calibrate(http, study)["error"]
    assert calibrate(http, study, replace_version=1, design={"minutes": 7})["error"] == ""
    assert "Version 2" in calibrate(http, study, replace_version=1)["error"]
    assert calibrate(http, study, publish=False)["result"]["version"] == "3"
    assert live(http, quiz) == 2
    assert http.get(f"/studies/{study}").json()["calibrations"][1]["design"]["minutes"] == 7


def test_a_rehearsal_has_its_own_link_quota_and_count(http, study):
    real = calibrate(http, study)["result"]["quiz"]
    http.patch(f"/quizzes/{real}/fieldwork", json={"fieldwork": {"quota": 1}}).raise_for_status()
    rehearsal = calibrate(http, study, simulated=True)["result"]["quiz"]
    assert (rehearsal, live(http, real)) == (f"{study}-rehearsal", 1)
    for quiz, counts in ((rehearsal, (0, 1)), (real, (1, 1))):
        take(http, quiz)
        progress = http.get(f"/studies/{study}/progress").json()
        assert (progress["real_people"], progress["simulated_people"]) == counts
    for quiz, simulated in ((real, True), (rehearsal, False)):
        assert "never shares" in calibrate(http, study, quiz=quiz, simulated=simulated, publish=False)["error"]


def test_deleting_a_study_closes_its_links_and_keeps_their_answers(http, study):
    answered, unused = (calibrate(http, study, simulated=simulated)["result"]["quiz"] for simulated in (False, True))
    take(http, answered)
    http.delete(f"/studies/{study}").raise_for_status()
    assert not start(http, answered).is_success
    assert len(http.get(f"/quizzes/{answered}/attempts").json()["attempts"]) == 1
    assert http.get(f"/quizzes/{unused}/versions").status_code == 404

    add(http, study, {"a.png": CAT, "b.png": ESPRESSO})
    assert http.get(f"/studies/{study}/questions").json()["questions"] == []
    assert "was deleted" in calibrate(http, study, design={"questions": [{"pictures": ["a", "b"]}]})["error"]


def test_an_evaluation_is_published_refuses_another_consent_and_goes_with_its_quiz(http, server):
    publish_sample(server.connect("quiz"), "judged")
    assert evaluate(http, "judged", simulated=True)["result"]["quiz"] == "judged-rehearsal-1"
    name = evaluate(http, "judged", consent="Old words")["result"]["quiz"]
    assert evaluate(http, "judged", consent="Old words")["result"]["quiz"] == name
    assert "another consent" in evaluate(http, "judged", consent="New words")["error"]

    http.delete(f"/quizzes/{name}").raise_for_status()
    assert http.get(f"/evaluations/{name}").status_code == 404
    assert [one["name"] for one in http.get("/quizzes/judged/evaluations").json()["evaluations"]] == [
        "judged-rehearsal-1"
    ]
    evaluate(http, "judged", consent="New words")
    assert start(http, name).is_success
    assert http.get(f"/quizzes/{name}").json()["consent"] == "New words"


def test_deleting_a_quiz_closes_the_link_of_its_evaluation(http, server):
    publish_sample(server.connect("quiz"), "dropped")
    name = evaluate(http, "dropped")["result"]["quiz"]
    assert start(http, name).is_success
    http.delete("/quizzes/dropped").raise_for_status()
    assert not start(http, name).is_success
    publish_sample(server.connect("quiz"), "dropped")
    assert http.get("/quizzes/dropped/evaluations").json()["evaluations"] == []


def test_a_simulated_id_that_would_not_be_stored_cannot_pass_for_a_real_person(http, study):
    body = {"consent": True, "participant_id": "Simulated-1"}
    for simulated in (False, True):
        quiz = calibrate(http, study, simulated=simulated)["result"]["quiz"]
        assert http.post(f"/quizzes/{quiz}/attempts", json=body).is_success == simulated


def test_returning_people_stay_out_of_an_evaluation_whatever_their_case_and_after_deletion(http, server, study):
    calibration = calibrate(http, study)["result"]["quiz"]
    content = sample_content(server.connect("quiz"))
    content.report.study = study
    publish(server.connect("quiz"), "retaken", content)
    for quiz in (calibration, "retaken"):
        http.patch(f"/quizzes/{quiz}/fieldwork", json={"fieldwork": {"participant_ids": "required"}})
    take(http, calibration, "Alice")
    evaluation = evaluate(http, "retaken")["result"]["quiz"]
    for person in ("ALICE", "bob"):
        take(http, evaluation, person)

    def too_few():
        return finish(http, http.post(f"/evaluations/{evaluation}:analyze", json={}))["error"]

    assert "are not new, and were left out: 1." in too_few()
    http.delete(f"/studies/{study}").raise_for_status()
    assert "are not new, and were left out: 1." in too_few()


def test_an_evaluation_has_its_own_report_and_is_observed_only_if_everyone_could_be_checked(http, server, study):
    calibration = calibrate(http, study)["result"]["quiz"]
    content = sample_content(server.connect("quiz"), formats=("pick-one",))
    content.report.study = study
    publish(server.connect("quiz"), "checked", content)
    http.patch("/quizzes/checked/fieldwork", json={"fieldwork": {"participant_ids": "optional"}})
    evaluation = evaluate(http, "checked", questionnaires=[{"name": "tipi"}])["result"]["quiz"]
    assert "Analyze its answers" in http.get(f"/quizzes/{evaluation}/report.json").json()["detail"]
    for number in range(30):
        take(http, evaluation, f"person{number}", first=number)

    def analyzed():
        assert not finish(http, http.post(f"/evaluations/{evaluation}:analyze", json={"keep_careless": True}))["error"]
        result = http.get(f"/evaluations/{evaluation}").json()["result"]
        report = http.get(f"/quizzes/{evaluation}/report.json").json()
        assert (report["version"], report["verdict"]) == (result["new_version"], result["verdict"])
        assert ("built on some of them" in report["verdict"][-1]) == (report["evidence"] == "unverified")
        return report["evidence"], " ".join(result["notes"])

    assert analyzed()[0] == "observed"
    take(http, evaluation)
    evidence, notes = analyzed()
    assert evidence == "unverified"
    assert "could not be checked for being new: 1." in notes
    take(http, calibration)
    assert "study who gave no participant id: 1." in analyzed()[1]
    http.delete(f"/studies/{study}").raise_for_status()
    assert "study is not here" in analyzed()[1]


def test_the_people_on_whom_a_version_was_recalibrated_are_not_new_to_it_or_to_later_versions(http, server):
    content = sample_content(server.connect("quiz"), formats=("pick-one",))
    content.report.study = ""
    publish(server.connect("quiz"), "refit", content)
    http.patch("/quizzes/refit/fieldwork", json={"fieldwork": {"participant_ids": "optional"}})

    def evaluated(version, people):
        # These people's answers hardly vary, so the versions that were fitted to them need narrow scales.
        narrow = {"ranges": [{"name": trait.name, "lowest": 2, "highest": 4} for trait in content.traits]}
        job = evaluate(
            http, "refit", version=version, questionnaires=[{"name": "tipi"}], **(narrow if version > 1 else {})
        )
        assert not job["error"]
        name = job["result"]["quiz"]
        for number, person in enumerate(people):
            take(http, name, person, first=number)
        return name

    def analyze(name, **fields):
        return finish(http, http.post(f"/evaluations/{name}:analyze", json={"keep_careless": True, **fields}))["error"]

    def found(name):
        assert not analyze(name)
        result = http.get(f"/evaluations/{name}").json()["result"]
        return result["evidence"], result["everyone"]["people"]

    first = evaluated(1, [f"early{number}" for number in range(30)])
    assert not analyze(first, recalibrate=True)
    second = evaluated(2, ["EARLY0", *(f"late{number}" for number in range(30))])
    assert found(second) == ("observed", 30)
    # Version 3 keeps the lines of version 2, and nothing in it was fitted to the second evaluation's people.
    assert "are not new, and were left out: 1." in analyze(evaluated(3, ["early1", "late1"]))
    take(http, first)
    assert found(second) == ("unverified", 30)
    http.delete(f"/quizzes/{first}", params={"force": True}).raise_for_status()
    assert found(second) == ("unverified", 31)


def test_an_evaluation_needs_a_range_only_for_the_traits_that_were_imported(http, server, study):
    calibrate(http, study)
    tables = {"people.csv": b"person,E\nx,1\ny,2\n", "favorites.csv": b"person,image\nx,a\ny,b\n"}
    people, favorites = uploaded(http, tables)
    finish(http, http.post(f"/studies/{study}:import", json={"people": people, "favorites": favorites}))
    content = sample_content(server.connect("quiz"))
    content.report.study = study
    publish(server.connect("quiz"), "mixed", content)
    assert '"extraversion" ran from' in evaluate(http, "mixed", ranges=[])["error"]
    assert evaluate(http, "mixed", ranges=[{"name": "extraversion", **RANGES}])["error"] == ""
