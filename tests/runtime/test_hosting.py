import socket
import subprocess
import time

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from pictrait.api.trainer.v1.trainer_pb2 import GetStudyRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.runtime.channels import Connection
from pictrait.runtime.discovery import find
from pictrait.runtime.errors import PreconditionError, UnavailableError
from pictrait.runtime.ports import listen
from pictrait.runtime.settings import Settings
from tests.infra.servers import program
from tests.server import eventually, refused


def test_health_needs_no_key_and_follows_the_services_checks(toy):
    health = toy.connect("toy", key="").stub(HealthStub)

    def status():
        return HealthCheckResponse.ServingStatus.Name(health.Check(HealthCheckRequest()).status)

    assert status() == "SERVING"
    (toy.settings.home / "sick").touch()
    eventually(lambda: status() == "NOT_SERVING")
    (toy.settings.home / "sick").unlink()
    eventually(lambda: status() == "SERVING")


def test_reflection_lists_the_apis_to_a_caller_with_a_key(toy):
    def listed(key):
        stub = toy.connect("toy", key).stub(ServerReflectionStub)
        (response,) = stub.ServerReflectionInfo(iter([ServerReflectionRequest(list_services="")]))
        return {service.name for service in response.list_services_response.service}

    assert {"pictrait.api.jobs.v1.JobsService", "pictrait.api.files.v1.FilesService"} <= listed(toy.admin_key)
    with refused("UNAUTHENTICATED"):
        listed("")


def test_a_call_ends_at_its_deadline(toy):
    with refused("DEADLINE_EXCEEDED"):
        toy.connect("toy").stub(TrainerServiceStub).GetStudy(GetStudyRequest(study="1"), timeout=0.1)


def test_a_call_under_way_is_answered_before_the_service_stops(run_toy, tmp_path):
    with run_toy(tmp_path) as server:
        stub = server.connect("toy").stub(TrainerServiceStub)
        stub.GetStudy(GetStudyRequest(study="0"))
        call = stub.GetStudy.future(GetStudyRequest(study="1.5"))
        time.sleep(0.5)
        process = server.children.processes["toy"]
        process.terminate()
        assert call.result().name == "slow"
        assert process.wait() == 0


def test_a_killed_service_is_not_found_at_its_old_address(run_toy, tmp_path):
    with run_toy(tmp_path) as server:
        assert find("toy", server.settings).startswith("127.0.0.1:")
        server.kill("toy")
        assert find("toy", server.settings) is None


def test_a_port_that_is_taken_is_an_error_that_says_so(run_toy, tmp_path, capfd):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(PreconditionError, match=f"port {port}"):
            listen("quiz", Settings(ports={"quiz": port}), lambda port: socket.create_server(("127.0.0.1", port)))
        with run_toy(tmp_path) as server:
            server.kill("toy")
            server.children.environment["PICTRAIT_PORTS__TOY"] = str(port)
            with pytest.raises(UnavailableError):
                server.start("toy")
    assert "the port is in use" in capfd.readouterr().err


def test_with_tls_only_a_client_that_trusts_the_certificate_gets_through(run_toy, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subject = ["-subj", "/CN=toy", "-addext", "subjectAltName=IP:127.0.0.1"]
    make = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", cert, "-keyout", key]
    subprocess.run([*make, *subject], check=True, capture_output=True)
    tls = {"PICTRAIT_TLS_CERT": str(cert), "PICTRAIT_TLS_KEY": str(key), "PICTRAIT_TLS_CA": str(cert)}
    with run_toy(tmp_path / "home", **tls) as server:
        assert server.connect("toy").stub(TrainerServiceStub).GetStudy(GetStudyRequest(study="0")).name == "slow"
        with refused("UNAVAILABLE"):
            Connection(server.addresses["toy"], "", Settings()).stub(HealthStub).Check(HealthCheckRequest())
