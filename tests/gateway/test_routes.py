import re
from importlib.resources import files

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc import StatusCode

from pictrait.gateway.api.route_table import ROUTES
from tests.gateway.calls import problem


def test_every_rpc_has_a_route():
    protos = FileDescriptorSet.FromString((files("pictrait.api") / "descriptors.binpb").read_bytes()).file
    rpcs = {f"/{file.package}.{api.name}/{rpc.name}" for file in protos for api in file.service for rpc in api.method}
    assert {route.rpc.path for route in ROUTES} == rpcs


def test_every_call_that_openapi_says_needs_a_key_refuses_a_stranger(anyone):
    keyed = [
        (verb, re.sub(r"{\w+}", "1", path))
        for path, verbs in anyone.get("/openapi.json").json()["paths"].items()
        for verb, operation in verbs.items()
        if operation["security"] == [{"key": []}]
    ]
    assert len(keyed) == sum(route.role != "anyone" for route in ROUTES)
    for verb, path in keyed:
        problem(anyone.request(verb, path), 401)


def test_openapi_is_whole_and_carries_the_protos_comments(anyone):
    response = anyone.get("/openapi.json")
    document = response.json()
    schemas = document["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', response.text)) == set(schemas)
    names = [operation["operationId"] for verbs in document["paths"].values() for operation in verbs.values()]
    assert len(set(names)) == len(ROUTES)
    answer = document["paths"]["/v1/attempts/{attempt_id}/answers/{question_id}"]["put"]
    assert "on disk" in answer["description"]
    assert answer["security"] == [{"attempt": []}]
    assert schemas["AnswerRequest"]["properties"].keys() == {"options", "milliseconds", "minimal"}
    assert schemas["Attempt"]["properties"]["history"]["description"] == "The answered questions, in order."
    assert "history" in schemas["Attempt"]["required"]
    assert "result" not in schemas["Attempt"]["required"]


def test_openapi_gives_http_statuses_and_not_those_of_grpc(anyone):
    response = anyone.get("/openapi.json")
    start = response.json()["paths"]["/v1/quizzes/{quiz}/attempts"]["post"]
    assert "status 409 if the quiz is closed" in start["description"]
    names = "|".join(code.name for code in StatusCode if code.name != "OK")
    assert re.findall(rf'(?<!")\b(?:{names})\b', response.text) == []


def test_a_key_can_be_made_used_and_revoked(site, anyone, admin):
    key = admin.post("/v1/keys", json={"label": "app", "role": "predictor"}).json()
    anyone.headers["Authorization"] = f"Bearer {key['secret']}"
    assert anyone.get("/v1/services").json() == {"services": {"quiz": site.addresses["quiz"]}}
    problem(anyone.get("/v1/quizzes"), 403)
    assert admin.delete(f"/v1/keys/{key['id']}").status_code == 204
    assert key["id"] not in [each["id"] for each in admin.get("/v1/keys").json()["keys"]]


def test_a_version_read_as_json_can_be_sent_back_published_and_deleted(anyone, admin):
    content = admin.get("/v1/quizzes/plain/versions/1").json()["content"]
    assert admin.post("/v1/quizzes/copy/versions", json={"content": content}).json()["content"] == content
    problem(anyone.get("/v1/quizzes/copy"), 404)
    assert admin.post("/v1/quizzes/copy:publish").json()["quiz"]["live_version"] == 1
    anyone.post("/v1/quizzes/copy/attempts", json={"consent": True})
    problem(admin.delete("/v1/quizzes/copy"), 409)
    assert admin.delete("/v1/quizzes/copy?force=true").status_code == 204


def test_an_app_on_any_site_may_call_for_faces_and_read_a_refusal_but_nothing_else(anyone):
    origin = {"Origin": "https://app.example"}
    asking = {**origin, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    assert anyone.options("/v1/faces:predict", headers=asking).headers["access-control-allow-origin"] == "*"
    refusal = anyone.post("/v1/faces:predict", headers=origin)
    assert (refusal.status_code, refusal.headers["access-control-allow-origin"]) == (401, "*")
    assert "access-control-allow-origin" not in anyone.options("/v1/tokens", headers=asking).headers
