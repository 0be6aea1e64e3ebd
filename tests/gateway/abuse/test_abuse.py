"""Schemathesis against every operation of the gateway's own OpenAPI document, with all services running."""

import httpx
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from pictrait.gateway.api.openapi import document
from pictrait.gateway.api.route_table import ROUTES
from pictrait.runtime.services import SERVICES
from tests.gateway.abuse.cases import awkward_cases, grounded, valid_case
from tests.gateway.abuse.stock import ended, make_stock
from tests.gateway.abuse.valid import valid_fields
from tests.gateway.calls import bearer
from tests.server import running

_CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
_GENERATED_CASES = 5
# Their jobs are cancelled. All other jobs are followed to their end.
_LONG = {"BuildQuiz", "RunPaperExperiments", "PlanStudy", "TrainFaceModel", "EvaluateFaceModel", "RunFacePaper"}
# Deletions come last, since the other calls need what they delete.
_OPERATIONS = sorted(
    (
        (verb, operation["operationId"])
        for verbs in document(ROUTES)["paths"].values()
        for verb, operation in verbs.items()
    ),
    key=lambda operation: operation[0] == "delete",
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("abuse"), *SERVICES) as server:
        yield server


@pytest.fixture(scope="module")
def admin(site):
    with httpx.Client(base_url=site.url, headers=bearer(site.admin_key), timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def valid(site, admin):
    return valid_fields(make_stock(site, admin))


@pytest.fixture(scope="module")
def schema(admin):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_dict(admin.get("/openapi.json").json(), config=config)


@pytest.fixture(scope="module")
def session():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.mark.parametrize(("verb", "name"), _OPERATIONS, ids=[name for _, name in _OPERATIONS])
def test_no_call_meets_a_server_error_or_breaks_the_schema(site, admin, schema, session, valid, verb, name):
    operation, fields, statuses = schema.find_operation_by_id(name), valid[name], set()

    def send(case):
        secret = fields.get("token", site.admin_key)
        credential = bearer(secret() if callable(secret) else secret)
        response = case.call_and_validate(site.url, session, credential, _CHECKS, timeout=120)
        statuses.add(response.status_code)
        if response.status_code == 200 and verb == "post" and "done" in (job := response.json()):
            job = admin.post(f"/v1/jobs/{job['id']}:cancel").json() if name in _LONG else ended(admin, job)
            assert job["error_status"] != "INTERNAL", case.body
        return response

    @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode))
    @settings(max_examples=_GENERATED_CASES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    def send_generated(case):
        send(grounded(case, fields))

    if verb != "delete":
        response = send(valid_case(operation, fields))
        assert response.status_code in {200, 204}, response.text
    for case in awkward_cases(operation, fields):
        send(case)
    send_generated()
    send(valid_case(operation, fields))
    # Or the calls have named nothing real, or lost their key, and tested only the refusal of that.
    assert statuses & {200, 204}
    assert 401 not in statuses
