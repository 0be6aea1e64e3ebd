"""Every RPC and every HTTP route against every kind of caller that must not reach it."""

import re

import grpc
import httpx
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from pictrait.api.keys.v1 import keys_pb2
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.gateway.api.route_table import ROUTES
from pictrait.gateway.app import create_app
from pictrait.gateway.backend import Backend
from pictrait.gateway.settings import GatewaySettings
from pictrait.runtime.keys.roles import KEY_ROLES, ROLES, least_role
from pictrait.runtime.services import GRPC_SERVICES, SERVICES
from tests.gateway.calls import bearer, start
from tests.quiz.samples import publish_sample
from tests.server import eventually, running

KEYED = [route for route in ROUTES if route.role != "anyone"]
# These are written out, so that opening something to more callers takes a change here too.
OPEN_TO_ANYONE = {
    *("GetPublishedQuiz", "ListPublishedQuizzes", "GetPublicReportPage", "GetPreviewPicture", "CheckOrigin"),
    *("StartAttempt", "GetAttempt", "Answer", "RateFit", "DownloadAttempt", "DeleteAttempt"),
}
OPEN_PATHS = {
    *("/", "/q/{quiz}", "/q/{quiz}/about", "/pictures/{name}", "/faces", "/docs", "/openapi.json"),
    *("/static/{name:path}", "/static/swagger/{name:path}", "/healthz", "/readyz"),
    *("/console", "/console/{place:path}", "/console/static/{name:path}"),
}
FOR_VISITORS = {"CheckKey", "PredictPhoto", "PredictPhotos", "ExplainPhoto", "PrepareBackbone"}
FOR_PREDICTORS = {"MintToken", "ListServices", "AnalyzeImage", "AnalyzeImages", "GetModel", "GetFaceModel"}
CHANGES_BELOW_RESEARCHER = {
    *("StartPreview", "MintToken", "AnalyzeImage", "AnalyzeImages", "PredictPhoto", "PredictPhotos", "ExplainPhoto"),
    *("StartSession", "EndSession", "PrepareBackbone"),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), *SERVICES) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=30, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def secrets(server):
    """By role, and "revoked": an admin key that the quiz service had accepted."""
    keys = server.connect("quiz").stub(KeysServiceStub)
    secrets = {role: keys.CreateKey(keys_pb2.CreateKeyRequest(label=role, role=role)).secret for role in KEY_ROLES}
    secrets["visitor"] = keys.MintToken(keys_pb2.MintTokenRequest()).secret
    revoked = keys.CreateKey(keys_pb2.CreateKeyRequest(label="gone", role="admin"))
    check = server.connect("quiz", revoked.secret).stub(KeysServiceStub).CheckKey
    check(keys_pb2.CheckKeyRequest())
    keys.RevokeKey(keys_pb2.RevokeKeyRequest(id=revoked.id))
    eventually(lambda: check.future(keys_pb2.CheckKeyRequest()).code() is grpc.StatusCode.UNAUTHENTICATED)
    return secrets | {"revoked": revoked.secret}


def outsiders(secrets, role):
    """Each secret that falls short of the role, with the status that it must get."""
    unknown = {"": "UNAUTHENTICATED", secrets["revoked"]: "UNAUTHENTICATED"}
    return unknown | {secrets[lower]: "PERMISSION_DENIED" for lower in ROLES[1 : ROLES.index(role)]}


def methods_served(server, service):
    """As the running service lists them, so that one with no route is found too."""
    database = server.connect(service).stub(ProtoReflectionDescriptorDatabase)
    pool = DescriptorPool(database)
    return [f"/{api}/{rpc.name}" for api in database.get_services() for rpc in pool.FindServiceByName(api).methods]


def any_path(route):
    return re.sub(r"{[^}]+}", "1", route.path)


def test_only_what_a_respondent_needs_is_open_to_anyone():
    assert {route.name for route in ROUTES if route not in KEYED} == OPEN_TO_ANYONE


def test_only_a_researcher_can_change_anything_and_only_an_admin_can_reach_keys():
    changes = {route.name for route in KEYED if route.verb != "GET" and route.role not in ("researcher", "admin")}
    assert changes == CHANGES_BELOW_RESEARCHER
    assert {route.name for route in KEYED if route.role == "admin"} == {"ListKeys", "CreateKey", "RevokeKey"}


def test_no_one_below_a_viewer_can_read_studies_quizzes_or_results():
    def open_to(role):
        return {route.name for route in KEYED if route.role == role}

    assert open_to("visitor") == FOR_VISITORS
    assert open_to("predictor") == FOR_PREDICTORS


def test_the_gateway_serves_no_path_but_the_open_ones_and_those_walked_here(server):
    served = {route.path for route in create_app(Backend(server.settings, GatewaySettings())).routes}
    assert served == {route.path for route in ROUTES} | OPEN_PATHS | {"/console/session", "/console/v1/{call:path}"}


def test_every_rpc_refuses_a_missing_key_a_revoked_key_and_each_lower_role(server, secrets):
    served = {service: methods_served(server, service) for service in GRPC_SERVICES}
    assert all(route.rpc.path in served[route.rpc.service] for route in ROUTES)
    for service, methods in served.items():
        with grpc.insecure_channel(server.addresses[service]) as channel:
            for method in methods:
                if method.startswith("/grpc.health.") or method.rpartition("/")[2] in OPEN_TO_ANYONE:
                    continue
                for secret, status in outsiders(secrets, least_role(method)).items():
                    metadata = [("authorization", f"Bearer {secret}")] if secret else []
                    call = channel.stream_stream(method)(iter([b""]), metadata=metadata, timeout=30)
                    assert call.code().name == status, (service, method)


def test_every_route_refuses_a_missing_key_a_revoked_key_and_each_lower_role(client, secrets):
    for route in KEYED:
        for secret, status in outsiders(secrets, route.role).items():
            response = client.request(route.verb, any_path(route), headers=bearer(secret) if secret else {})
            assert response.json()["code"] == status, (route.verb, route.path)


def test_the_console_signs_in_no_one_below_a_viewer(client, secrets):
    for secret, status in outsiders(secrets, "viewer").items():
        assert client.post("/console/session", headers=bearer(secret) if secret else {}).json()["code"] == status


def test_every_route_refuses_the_same_through_the_console(server, client, secrets):
    def walk(headers, routes, status):
        for route in routes:
            response = client.request(route.verb, f"/console{any_path(route)}", headers=headers)
            assert response.json()["code"] == status, (route.verb, route.path)

    def sign_in(secret):
        return {"X-Console-Session": client.post("/console/session", headers=bearer(secret)).json()["session"]}

    admin = bearer(server.admin_key)
    walk(admin, ROUTES, "UNAUTHENTICATED")
    for role in ("viewer", "researcher"):
        above = [route for route in KEYED if ROLES.index(route.role) > ROLES.index(role)]
        walk(sign_in(secrets[role]) | admin, above, "PERMISSION_DENIED")
    key = client.post("/v1/keys", json={"label": "leaving", "role": "admin"}, headers=admin).json()
    session = sign_in(key["secret"])
    client.delete(f"/v1/keys/{key['id']}", headers=admin)
    eventually(lambda: client.get("/console/v1/keys", headers=session).status_code == 401)
    walk(session, KEYED, "UNAUTHENTICATED")


def test_every_call_on_an_attempt_refuses_all_but_its_own_token(server, client):
    publish_sample(server.connect("quiz"), "plain")
    attempt, other = start(client), start(client)
    routes = [route for route in ROUTES if "attempt_id" in route.path_fields]
    assert len(routes) == 5
    for route in routes:
        path = route.path.format(attempt_id=attempt["id"], question_id=attempt["question"]["id"])
        assert client.request(route.verb, path).status_code == 401, route.name
        for secret in (other["token"], server.admin_key):
            assert client.request(route.verb, path, headers=bearer(secret)).status_code == 403, route.name
    assert client.get(f"/v1/attempts/{attempt['id']}", headers=bearer(attempt["token"])).status_code == 200
