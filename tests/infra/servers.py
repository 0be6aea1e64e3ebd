"""Real PostgreSQL and S3 servers on loopback, with throw-away data."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.server import eventually

S3_CREDENTIALS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret", "AWS_REGION": "us-east-1"}


def program(name, *other_folders):
    """Its path. Skips the test if it is not installed."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, other_folders)]))
    return found or pytest.skip(f"{name} is not installed")


def free_ports(count):
    with ExitStack() as sockets:
        return [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _postgres_program(name):
    return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class PostgresServer:
    def __init__(self, folder):
        self._pg_ctl = _postgres_program("pg_ctl")
        self._folder = folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        (self.port,) = free_ports(1)
        if self._user:
            shutil.chown(folder, self._user)
        self.control("initdb", "-o", "-A trust -E UTF8 -U postgres --no-sync")

    def control(self, *arguments):
        command = [self._pg_ctl, "-s", "-w", "-D", self._folder / "data", *arguments]
        # The `user` argument would make Python fork, which is unsafe beside gRPC's threads.
        as_user = [program("runuser", "/usr/sbin"), "-u", self._user, "--"] if self._user else []
        subprocess.run([*as_user, *command], cwd=self._folder, check=True)

    def start(self):
        self.control("start", "-l", self._folder / "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self._folder}")

    def stop(self):
        self.control("stop", "-m", "immediate")

    def new_database(self):
        server, name = f"postgresql://postgres@127.0.0.1:{self.port}", f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def dump(self, url, file):
        subprocess.run([_postgres_program("pg_dump"), "--no-owner", "--file", file, url], check=True)

    def restore(self, file, url):
        command = [_postgres_program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", file, url]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = PostgresServer(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def running_s3():
    """SeaweedFS. Yields the `AWS_*` variables that reach it."""
    parts = [f"{part}.port{grpc}" for part in ("master", "volume", "filer", "s3") for grpc in ("", ".grpc")]
    ports = dict(zip(parts, free_ports(len(parts)), strict=True))
    variables = {**S3_CREDENTIALS, "AWS_ENDPOINT": f"http://127.0.0.1:{ports['s3.port']}", "AWS_ALLOW_HTTP": "true"}
    flags = ["-ip=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=100", "-s3"]
    flags += ["-s3.port.iceberg=0", *(f"-{part}={port}" for part, port in ports.items())]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = [program("weed"), "server", f"-dir={folder}", *flags]
        with subprocess.Popen(command, env=os.environ | variables, cwd=folder, stdout=log, stderr=log) as process:
            try:
                eventually(lambda: _takes_a_file(variables), seconds=120)
                yield variables
            finally:
                process.kill()


def scaled_settings(postgres, s3):
    """The variables for an empty installation on those servers."""
    return {
        **s3,
        "PICTRAIT_DATABASE_URL": postgres.new_database(),
        "PICTRAIT_BLOBS_URL": f"s3://pictrait/{secrets.token_hex(4)}",
        "PICTRAIT_ADMIN_KEY": secrets.token_hex(32),
        "PICTRAIT_SERVICE_KEY": secrets.token_hex(32),
    }


def open_s3(variables, url="s3://pictrait"):
    config = {name.lower(): variables[name] for name in (*S3_CREDENTIALS, "AWS_ENDPOINT")}
    return S3Store.from_url(url, config=config, client_options={"allow_http": True}, retry_config={"max_retries": 0})


def _takes_a_file(variables):
    with suppress(BaseError, OSError):
        return open_s3(variables).put("ready", b"yes")
    return False
