"""A reader's terminal, in which every address leads to the test's own server."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pictrait.runtime.services import USUAL_PORTS
from tests.docs.pages import calls_of

# The only programs on the PATH, so that a page cannot run any other unnoticed.
RUN = ("pictrait", "python", "curl", "jq", "cat", "head", "mkdir", "sed", "base64", "tr", "grpcurl")
# Passed over: they set up or check the project itself. test_references.py looks at what they name.
PASSED_OVER = ("make", "pip", "pytest", "source", "git")
# A block that has one of these needs a cluster or an administrator, and is left to tests/deploy.
CLUSTER = ("docker", "helm", "kubectl", "rclone", "pg_dump", "pg_restore", "sudo")

_FUNCTIONS = r"""
set -o errtrace -o pipefail -o nounset
trap 'echo "failed: $BASH_COMMAND" >> "$FAILURES"' ERR

curl() { command curl --fail-with-body --noproxy '*' --connect-to "::$GATEWAY" "$@"; }
python() { [[ $* == "-m benchmarks"* ]] || command python "$@"; }
pictrait() {
  case "$1 ${2-}" in
    # The server is running already, and the others take minutes. Each has tests of its own.
    "serve "* | "demo "* | "experiment "* | "faces paper" | "triton "*) ;;
    # Smaller defaults. An option that the page gives comes later, and wins.
    "quiz build") command pictrait quiz build --questions 4 "${@:3}" ;;
    # The study `pairs` has a key, which sets its length.
    "study calibrate") [[ $3 == pairs ]] || set -- "$1" "$2" --minutes 4 "${@:3}"; command pictrait "$@" ;;
    "faces train") command pictrait faces train --steps 2 "${@:3}" ;;
    *) command pictrait "$@" ;;
  esac
}
"""
_END = "end of the command, with status "


def pointed_at(server, code):
    for service, port in USUAL_PORTS.items():
        code = re.sub(rf"(127\.0\.0\.1|localhost):{port}\b", server.addresses[service], code)
    return code


class Shell:
    def __init__(self, server, folder, scratch):
        self._server, self._failures = server, scratch / "failures"
        self._failures.touch()
        (scratch / "bin").mkdir()
        for program in RUN:
            path = shutil.which(program, path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
            if not path and program == "grpcurl":
                continue  # Few have it, so only the page that uses it is skipped.
            if not path:
                pytest.skip(f"the manual's commands need {program}")
            (scratch / "bin" / program).write_text(f'#!/bin/sh\nexec "{path}" "$@"\n')
            (scratch / "bin" / program).chmod(0o700)
        variables = {"PATH": str(scratch / "bin"), "FAILURES": str(self._failures), "no_proxy": "*"}
        self._bash = subprocess.Popen(
            [shutil.which("bash")],
            cwd=folder,
            env={**os.environ, **variables, "GATEWAY": server.addresses["gateway"]},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self.run(_FUNCTIONS + "".join(f"{program}() {{ :; }}\n" for program in PASSED_OVER))

    def run(self, command):
        """Returns what it printed. Any part of it that fails, even within `$(...)`, fails the test."""
        local = pointed_at(self._server, command).replace(".venv/bin/", "")
        self._refuse_other_servers(local)
        if calls_of("grpcurl", command) and not shutil.which("grpcurl"):
            pytest.skip("this page's commands need grpcurl")
        print(f'{{\n{local}\n}} < /dev/null; echo "\n{_END}$?"', file=self._bash.stdin, flush=True)
        printed = line = ""
        for line in self._bash.stdout:
            if line.startswith(_END):
                break
            printed += line
        assert (line, self._failures.read_text()) == (f"{_END}0\n", ""), f"{command}\n{printed}"
        return printed

    def _refuse_other_servers(self, command):
        """curl needs no check: whatever it is given, it connects to the gateway."""
        named = re.findall(r"(?:--server[ =]|PICTRAIT_SERVER=)(\S+)", command)
        named += [call[1] for call in calls_of("python", command) if "examples/" in call[0]]
        named += [word for call in calls_of("grpcurl", command) for word in call if re.fullmatch(r"\S+:\d+", word)]
        for address in named:
            ours = address.removeprefix("http://") in self._server.addresses.values()
            assert ours or address.startswith("$"), f"write the usual address, such as 127.0.0.1:8053: {command}"

    def close(self):
        self._bash.communicate()
