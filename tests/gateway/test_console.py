"""The console's session: it takes both halves, from the console's own pages, to act as a key."""

import pytest

from tests.server import running


def sign_in(client, key, **headers):
    return client.post("/console/session", headers={"Authorization": f"Bearer {key}", **headers})


def key_with(admin, role):
    return admin.post("/v1/keys", json={"label": "console test", "role": role}).json()["secret"]


@pytest.fixture
def half(site, anyone):
    """Signs `anyone` in, and gives the half that the page keeps."""
    return sign_in(anyone, site.admin_key).json()["session"]


def test_a_session_gets_what_its_key_gets(anyone, admin, half):
    expected = admin.get("/v1/quizzes/plain/versions").json()
    assert anyone.get("/console/v1/quizzes/plain/versions", headers={"X-Console-Session": half}).json() == expected
    assert anyone.get("/console/v1/quizzes/plain/versions", params={"session": half}).json() == expected


def test_neither_half_is_the_key_or_works_alone(site, anyone, half):
    (cookie,) = anyone.cookies.values()
    joined = bytes(a ^ b for a, b in zip(bytes.fromhex(cookie), bytes.fromhex(half), strict=True))
    assert site.admin_key.encode() not in (bytes.fromhex(cookie), bytes.fromhex(half), joined)
    for guess in ("", "zz", "00" * len(site.admin_key)):
        assert anyone.get("/console/v1/keys", headers={"X-Console-Session": guess}).status_code == 401
    assert anyone.delete("/console/session").status_code == 204
    assert anyone.get("/console/v1/keys", headers={"X-Console-Session": half}).status_code == 401


def test_signing_out_ends_the_session_on_every_gateway(site, anyone, half, tmp_path):
    (cookie,) = anyone.cookies.jar
    session = {"X-Console-Session": half}
    # As behind a load balancer.
    copied = session | {"Cookie": f"{cookie.name}={cookie.value}", "Host": anyone.base_url.netloc.decode()}
    with running(tmp_path, "gateway", PICTRAIT_ADDRESSES__QUIZ=site.addresses["quiz"]) as replica:
        calls = [f"{gateway.url}/console/v1/keys" for gateway in (site, replica)]
        assert [anyone.get(call, headers=copied).status_code for call in calls] == [200, 200]
        assert anyone.delete("/console/session", headers=session).status_code == 204
        assert [anyone.get(call, headers=copied).status_code for call in calls] == [401, 401]
    assert anyone.delete("/console/session", headers=copied).status_code == 204


def test_a_change_needs_the_header_that_no_form_can_send(anyone, half):
    body = {"label": "forged", "role": "admin"}
    assert anyone.post("/console/v1/keys", params={"session": half}, json=body).status_code == 401
    for verb, call in (("DELETE", "quizzes/none"), ("PATCH", "quizzes/none/fieldwork")):
        assert anyone.request(verb, f"/console/v1/{call}", params={"session": half}).status_code == 401


def test_each_session_has_a_half_of_its_own(site, anyone, half):
    assert sign_in(anyone, site.admin_key).json()["session"] != half
    assert anyone.get("/console/v1/keys", headers={"X-Console-Session": half}).status_code == 401


@pytest.mark.parametrize("sender", ["cross-site", "same-site"])
def test_calls_from_other_sites_are_refused(site, anyone, half, sender):
    foreign = {"Sec-Fetch-Site": sender}
    assert anyone.get("/console/v1/keys", params={"session": half}, headers=foreign).status_code == 403
    assert sign_in(anyone, site.admin_key, **foreign).status_code == 403
    assert anyone.delete("/console/session", headers=foreign).status_code == 403


def test_the_cookie_is_hidden_from_scripts_and_kept_to_https_where_there_is_any(site, anyone):
    cookie = sign_in(anyone, site.admin_key, Origin="https://quiz.example.org").headers["set-cookie"]
    assert {"HttpOnly", "SameSite=strict", "Secure", "Path=/console"} <= set(cookie.split("; "))


def test_a_session_has_only_its_keys_role(anyone, admin):
    assert sign_in(anyone, key_with(admin, "predictor")).status_code == 403
    session = {"X-Console-Session": sign_in(anyone, key_with(admin, "viewer")).json()["session"]}
    assert anyone.delete("/console/v1/quizzes/plain", headers=session).status_code == 403


def test_the_page_allows_no_inline_code_no_markup_from_strings_and_no_framing(anyone):
    policy = anyone.get("/console/studies/any").headers["content-security-policy"]
    wanted = {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"}
    assert wanted <= set(policy.split("; "))
    assert "unsafe" not in policy
