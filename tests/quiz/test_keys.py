import stat
import time

import grpc
import pytest
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from pictrait.api.keys.v1 import keys_pb2 as pb
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.api.quiz.v1 import quizzes_pb2
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime import clock
from pictrait.runtime.errors import UnauthenticatedError
from pictrait.runtime.keys.guard import Guard
from pictrait.runtime.keys.roles import least_role
from pictrait.runtime.keys.store import KeyStore
from pictrait.runtime.settings import Settings
from tests.infra.servers import scaled_settings
from tests.server import eventually, refused, running


@pytest.fixture
def keys(admin):
    return admin.stub(KeysServiceStub)


def is_accepted(server, secret):
    try:
        server.connect("quiz", secret).stub(KeysServiceStub).CheckKey(pb.CheckKeyRequest())
    except grpc.RpcError as failure:
        return failure.code() is not grpc.StatusCode.UNAUTHENTICATED
    return True


def test_the_first_start_makes_an_admin_key_for_its_owner_alone_and_stores_only_its_hash(tmp_path):
    with running(tmp_path, "quiz") as server:
        assert stat.S_IMODE((tmp_path / "admin.key").stat().st_mode) == 0o600
        assert not any(server.admin_key.encode() in path.read_bytes() for path in (tmp_path / "databases").iterdir())


def test_a_role_allows_its_own_calls_and_no_more(server, keys):
    viewer = server.connect("quiz", keys.CreateKey(pb.CreateKeyRequest(label="reader", role="viewer")).secret)
    assert not viewer.stub(QuizzesServiceStub).ListQuizzes(quizzes_pb2.ListQuizzesRequest()).quizzes
    with refused("PERMISSION_DENIED", "researcher"):
        viewer.stub(QuizzesServiceStub).PublishQuiz(quizzes_pb2.PublishQuizRequest(quiz="any"))
    with refused("PERMISSION_DENIED", "admin"):
        viewer.stub(KeysServiceStub).CreateKey(pb.CreateKeyRequest(label="more", role="admin"))


def test_revoking_a_key_also_ends_its_tokens(server, keys):
    key = keys.CreateKey(pb.CreateKeyRequest(label="app", role="predictor"))
    token = server.connect("quiz", key.secret).stub(KeysServiceStub).MintToken(pb.MintTokenRequest())
    assert is_accepted(server, token.secret)
    keys.RevokeKey(pb.RevokeKeyRequest(id=key.id))
    eventually(lambda: not is_accepted(server, key.secret) and not is_accepted(server, token.secret))
    assert key.id not in [each.id for each in keys.ListKeys(pb.ListKeysRequest()).keys]


def test_a_token_expires_and_cannot_mint_another(server, keys):
    token = keys.MintToken(pb.MintTokenRequest(lifetime_seconds=2))
    with refused("PERMISSION_DENIED"):
        server.connect("quiz", token.secret).stub(KeysServiceStub).MintToken(pb.MintTokenRequest())
    eventually(lambda: not is_accepted(server, token.secret))


def test_deleting_the_admin_key_file_replaces_the_key_at_the_next_start(tmp_path):
    with running(tmp_path, "quiz") as server:
        old = server.admin_key
        server.kill("quiz")
        (tmp_path / "admin.key").unlink()
        server.start("quiz")
        assert (is_accepted(server, old), is_accepted(server, server.admin_key)) == (False, True)


def test_a_key_that_calls_too_often_is_slowed(tmp_path):
    with running(tmp_path, "quiz", PICTRAIT_KEY_CALLS_PER_SECOND="0.01") as server:
        keys = server.connect("quiz").stub(KeysServiceStub)
        keys.CheckKey(pb.CheckKeyRequest())
        with refused("RESOURCE_EXHAUSTED"):
            keys.CheckKey(pb.CheckKeyRequest())


def test_a_replaced_service_key_outlasts_a_rolling_restart_and_a_replaced_admin_key_does_not(tmp_path, postgres, s3):
    old = scaled_settings(postgres, s3)
    new = old | {f"PICTRAIT_{kind}_KEY": kind * 8 for kind in ("ADMIN", "SERVICE")}
    with running(tmp_path / "old", "quiz", **old), running(tmp_path / "new", "quiz", **new) as server:
        secrets = [settings[f"PICTRAIT_{kind}_KEY"] for settings in (old, new) for kind in ("ADMIN", "SERVICE")]
        assert [is_accepted(server, secret) for secret in secrets] == [False, True, True, True]


def test_a_session_stands_for_its_key_cannot_prolong_itself_and_ends_at_once(server, keys):
    key = keys.CreateKey(pb.CreateKeyRequest(label="her", role="viewer"))
    as_key = server.connect("quiz", key.secret).stub(KeysServiceStub)
    session, other = (as_key.StartSession(pb.StartSessionRequest()) for _ in range(2))
    as_session = server.connect("quiz", session.secret).stub(KeysServiceStub)
    known_as = as_session.CheckKey(pb.CheckKeyRequest())
    assert (known_as.id, known_as.role) == (key.id, "viewer")
    assert session.expire_time.seconds == pytest.approx(time.time() + 12 * 3600, abs=120)
    assert [each.label for each in keys.ListKeys(pb.ListKeysRequest()).keys].count("her") == 1
    with refused("FAILED_PRECONDITION", "Sign in with an API key"):
        as_session.StartSession(pb.StartSessionRequest())
    with refused("FAILED_PRECONDITION", "revoke"):
        as_key.EndSession(pb.EndSessionRequest())
    as_session.EndSession(pb.EndSessionRequest())
    assert [is_accepted(server, each.secret) for each in (session, other, key)] == [False, True, True]


def test_a_revoked_key_and_its_session_are_refused_after_two_seconds(server, keys):
    key = keys.CreateKey(pb.CreateKeyRequest(label="leaving", role="viewer"))
    session = server.connect("quiz", key.secret).stub(KeysServiceStub).StartSession(pb.StartSessionRequest())
    assert is_accepted(server, key.secret)
    keys.RevokeKey(pb.RevokeKeyRequest(id=key.id))
    time.sleep(2)
    assert [is_accepted(server, each.secret) for each in (key, session)] == [False, False]


@pytest.mark.asyncio
async def test_a_session_ends_by_itself_after_twelve_hours(tmp_path, monkeypatch):
    store, now = KeyStore(Settings(home=tmp_path)), clock.now()
    _, secret = store.start_session(store.create("her", "viewer")[0])
    guard = Guard(store, calls_per_second=100)
    monkeypatch.setattr(clock, "now", lambda: now + int(11.9 * 3600e6))
    await guard.admit(secret, "viewer")
    monkeypatch.setattr(clock, "now", lambda: now + int(12.1 * 3600e6))
    with pytest.raises(UnauthenticatedError, match="expired"):
        await guard.admit(secret, "viewer")
    store.database.close()


def test_the_homes_keys_have_their_own_roles_and_cannot_be_revoked(keys):
    roles = {key.id: key.role for key in keys.ListKeys(pb.ListKeysRequest()).keys}
    assert (roles["home-admin"], roles["home-service"]) == ("admin", "researcher")
    with refused("FAILED_PRECONDITION", "restart"):
        keys.RevokeKey(pb.RevokeKeyRequest(id="home-service"))


def test_a_key_has_a_real_role_and_a_token_lives_a_day_at_most(keys):
    for role in ("anyone", "visitor", "Admin"):
        with refused("INVALID_ARGUMENT", "not a role"):
            keys.CreateKey(pb.CreateKeyRequest(label="odd", role=role))
    with refused("INVALID_ARGUMENT", "86,400"):
        keys.MintToken(pb.MintTokenRequest(lifetime_seconds=86_401))


def test_a_method_that_names_no_role_is_for_admins():
    file = FileDescriptorProto(name="unmarked.proto", package="unmarked", message_type=[{"name": "Nothing"}])
    file.service.add(name="Service").method.add(name="Call", input_type="Nothing", output_type="Nothing")
    descriptor_pool.Default().Add(file)
    assert least_role("/unmarked.Service/Call") == "admin"
