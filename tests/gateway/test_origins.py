"""Sites that are nearly listed, or listed for something else, get nothing."""

import re

import pytest

from pictrait.gateway.api.route_table import ROUTES
from tests.gateway.calls import problem, start
from tests.gateway.test_fieldwork import ALLOW, FRIEND, preflight
from tests.quiz.samples import publish_sample


@pytest.fixture(autouse=True)
def listed(site, admin):
    publish_sample(site.connect("quiz"), "hosted")
    admin.patch("/v1/quizzes/hosted/fieldwork", json={"fieldwork": {"allowed_origins": [FRIEND]}}).raise_for_status()


@pytest.mark.parametrize(
    "origin", [f"{FRIEND}.test", f"{FRIEND}:8443", "http://friend.example", "https://my.friend.example", "null"]
)
def test_an_origin_must_match_exactly(anyone, origin):
    problem(preflight(anyone, "POST", "/v1/quizzes/hosted/attempts", origin), 403)


def test_leave_to_call_on_one_quizs_attempt_is_not_remembered_for_anothers(anyone):
    own, other = (f"/v1/attempts/{start(anyone, quiz)['id']}" for quiz in ("hosted", "plain"))
    assert preflight(anyone, "GET", own, FRIEND).status_code == 204
    problem(preflight(anyone, "GET", other, FRIEND), 403)


def test_another_port_or_subdomain_of_our_own_site_needs_listing_too(anyone):
    neighbor = {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"}
    problem(anyone.post("/v1/quizzes/hosted/attempts", json={"consent": True}, headers=neighbor), 403)


def test_a_cache_is_told_that_the_reply_depends_on_the_origin(anyone):
    assert "Origin" in anyone.get("/v1/quizzes/hosted", headers={"Origin": FRIEND}).headers["vary"]


def test_no_other_site_may_read_a_keyed_call_but_those_for_faces(anyone):
    readable = [
        route.path
        for route in ROUTES
        if route.role != "anyone"
        and ALLOW in anyone.request(route.verb, re.sub(r"{\w+}", "1", route.path), headers={"Origin": FRIEND}).headers
    ]
    assert readable
    assert [path for path in readable if not path.startswith("/v1/faces")] == []
