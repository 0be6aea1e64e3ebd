"""Services as child processes, which end when their parent does."""

import os
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.extras import not_installed

_STOP_SECONDS = 10

_DEFAULT_ENVIRONMENT = {
    # gRPC's own lines repeat, less clearly, errors that reach the user anyway.
    "GRPC_VERBOSITY": "NONE",
}


class Children:
    def __init__(self, environment: Mapping[str, str]) -> None:
        """environment: variables that the children get beside this process's own."""
        self.environment = {**_DEFAULT_ENVIRONMENT, **os.environ, **environment}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, service: str) -> None:
        if sys.platform == "win32":
            raise PreconditionError("The services run on Linux and macOS. Use WSL, or name a server with --server.")
        if not find_spec("uvloop"):  # Without the packages that all services share, the child could not say so.
            raise not_installed("uvloop")
        self.processes[service] = subprocess.Popen(
            # -P keeps a stray file in the working folder from standing in for a module.
            [sys.executable, "-P", "-m", "pictrait.runtime.process", service, "--until-stdin-closes"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=self.environment,
            # Ctrl-C must reach the parent alone, which may have a job to cancel before the services go.
            start_new_session=True,
        )

    def has_ended(self, service: str) -> bool:
        return service in self.processes and self.processes[service].poll() is not None

    def close(self) -> None:
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            try:
                process.communicate(timeout=_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
