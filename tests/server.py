"""Real services, as the processes that `pictrait serve` starts, on a home of their own."""

import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import grpc
import pytest

from pictrait.api.jobs.v1.jobs_pb2 import WatchJobRequest
from pictrait.api.jobs.v1.jobs_pb2_grpc import JobsServiceStub
from pictrait.runtime.channels import Connection
from pictrait.runtime.child_services import Children
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.readiness import wait_until_ready
from pictrait.runtime.services import SERVICES
from pictrait.runtime.settings import Settings


class Server:
    def __init__(self, home, environment):
        for_clients = {name: environment.get(f"PICTRAIT_{name.upper()}") for name in ("admin_key", "tls_ca")}
        self.settings = Settings(home=home, **for_clients)
        self.environment = {
            "PICTRAIT_HOME": str(home),
            "PICTRAIT_LOG_LEVEL": "warning",
            **{f"PICTRAIT_PORTS__{service.upper()}": "0" for service in SERVICES},
            **environment,
        }
        self.children = Children(self.environment)
        self.addresses = {}
        self._connections = []

    def start(self, *services):
        for service in services:
            self.children.start(service)
        for service in services:
            self.wait_for(service)

    def wait_for(self, service):
        self.addresses[service] = wait_until_ready(service, self.settings, partial(self.children.has_ended, service))

    def kill(self, service):
        process = self.children.processes.pop(service)
        process.kill()
        process.communicate()

    @property
    def url(self):
        return f"http://{self.addresses['gateway']}"

    @property
    def admin_key(self):
        return home_key(self.settings, "admin")

    def connect(self, service, key=None):
        """A `Connection`, with the admin key unless another is given."""
        self._connections.append(
            Connection(self.addresses[service], self.admin_key if key is None else key, self.settings)
        )
        return self._connections[-1]

    def close(self):
        for connection in self._connections:
            connection.close()
        self.children.close()


def peak_bytes(process_id="self"):
    """The most memory that a process has held. Unlike getrusage's figure, it does not start from the parent's."""
    return 1024 * int(Path(f"/proc/{process_id}/status").read_text().partition("VmHWM:")[2].split()[0])


def reset_peak(process_id):
    Path(f"/proc/{process_id}/clear_refs").write_text("5")


@contextmanager
def running(home, *services, **environment):
    server = Server(home, environment)
    try:
        server.start(*services)
        yield server
    finally:
        server.close()


@contextmanager
def refused(status, *words):
    """The call in the block must fail with this gRPC status, and with a message that holds these words."""
    with pytest.raises(grpc.RpcError) as failure:
        yield
    assert failure.value.code().name == status, failure.value.details()
    for word in words:
        assert word in failure.value.details()


def finished(connection, job):
    """Waits for a job to end, and returns it."""
    *_, last = connection.stub(JobsServiceStub).WatchJob(WatchJobRequest(id=job.id), timeout=300)
    return last


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return outcome
