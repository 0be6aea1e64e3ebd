"""The installed `pictrait` command, run as a user runs it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

EXECUTABLE = Path(sys.executable).with_name("pictrait")


def wait_until_ready(url, seconds=600):
    """The demo prints its link before it has built its simulated quizzes."""
    deadline = time.monotonic() + seconds
    while not httpx.get(f"{url}/readyz").is_success:
        assert time.monotonic() < deadline
        time.sleep(0.5)


class Command:
    def __init__(self, home, executable=EXECUTABLE, **environment):
        self.home, self.executable = home, executable
        self.environment = {**os.environ, "PICTRAIT_HOME": str(home), **environment}

    def __call__(self, *arguments, status=0):
        command = [self.executable, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, status=0):
        """A value for each line printed."""
        return [json.loads(line) for line in self(*arguments, "--json", status=status).stdout.splitlines()]

    def start(self, *arguments, **streams):
        # A test run in the background ignores Ctrl-C, and its children would too.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        command = [self.executable, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, text=True, **streams)

    @contextmanager
    def serving(self, *arguments):
        """Yields the process and the address that it prints."""
        with self.start(*arguments, "--port", "0", stdout=subprocess.PIPE) as process:
            try:
                links = (re.search(r"http://[\d.:]+", line) for line in process.stdout)
                yield process, next(filter(None, links))[0]
            finally:
                process.terminate()
