import pytest
from google.protobuf.json_format import MessageToDict

from pictrait.api.quiz.v1.attempts_pb2 import GetAttemptRequest
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceStub
from tests.gateway.calls import answer, bearer, problem, start
from tests.quiz.samples import publish_sample


def test_a_respondent_takes_a_quiz_in_five_calls(anyone):
    quiz = anyone.get("/v1/quizzes/plain").json()
    assert quiz["length"] == 3
    attempt = start(anyone)
    assert (attempt["answered"], attempt["total"], attempt["history"]) == (0, 3, [])
    for number in (1, 2, 3):
        reply = answer(anyone, attempt, f"a{number}", [f"a{number}-4"])
        assert reply.status_code == 200
    finished = reply.json()
    assert "question" not in finished
    assert "token" not in finished
    assert finished["result"]["traits"]["openness"]["score"] == pytest.approx(1 + 3.4 / 2)
    path, token = f"/v1/attempts/{attempt['id']}", bearer(attempt["token"])
    assert anyone.get(path, headers=token).json() == finished
    assert anyone.put(f"{path}/fit", json={"rating": 6}, headers=token).json()["result"]["fit_rating"] == 6
    assert anyone.delete(path, headers=token).status_code == 204
    problem(anyone.get(path, headers=token), 404)


def test_the_fast_json_of_an_attempt_equals_protobufs_own_at_every_step(site, anyone):
    publish_sample(site.connect("quiz"), "mixed", formats=("pick-one", "like-any", "text", "like-any"))
    attempt = start(anyone, "mixed")
    stub = site.connect("quiz", attempt["token"]).stub(AttemptsServiceStub)
    steps = [("a1", ["a1-2"]), ("a2", []), ("a1", ["a1-0"]), ("a3", ["a3-1"]), ("a4", ["a4-0", "a4-3"])]
    for question, options in steps:
        sent = answer(anyone, attempt, question, options).json()
        message = stub.GetAttempt(GetAttemptRequest(attempt_id=attempt["id"]))
        assert sent == MessageToDict(
            message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
    assert "result" in sent


def test_a_minimal_reply_keeps_the_next_question_and_empties_the_lists(anyone):
    attempt = start(anyone)
    whole = answer(anyone, attempt, "a1", ["a1-0"]).json()
    minimal = answer(anyone, attempt, "a1", ["a1-0"], Prefer="return=minimal").json()
    assert len(whole["history"]) == len(whole["upcoming"]) == 1
    assert minimal == whole | {"history": [], "upcoming": []}


def test_the_services_refusals_keep_their_meaning(anyone):
    mine, theirs = start(anyone), start(anyone)
    assert "a1" in problem(answer(anyone, mine, "a3", ["a3-0"]), 409)
    assert "not an option" in problem(answer(anyone, mine, "a1", ["a2-0"]), 400)
    problem(anyone.get(f"/v1/attempts/{theirs['id']}", headers=bearer(mine["token"])), 403)
    unsigned = anyone.get(f"/v1/attempts/{mine['id']}")
    assert "token" in problem(unsigned, 401)
    assert unsigned.headers["www-authenticate"] == "Bearer"


def test_a_picture_is_served_for_ever_and_only_from_the_public_prefix(site, anyone, admin):
    picture = anyone.get(start(anyone)["question"]["options"][0]["image_url"])
    assert picture.content[8:12] == b"WEBP"
    assert picture.headers["content-type"] == "image/webp"
    assert "immutable" in picture.headers["cache-control"]
    assert picture.headers["x-content-type-options"] == "nosniff"
    [private] = admin.post("/v1/quiz/files", content=b"not published").json()["files"]
    problem(anyone.get(f"/pictures/{private['sha256']}.webp"), 404)
    problem(anyone.get("/pictures/%2E%2E"), 404)
    (site.settings.home / "blobs/public/stray.webp").write_bytes(b"not named by a hash")
    problem(anyone.get("/pictures/stray.webp"), 404)
