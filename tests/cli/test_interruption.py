"""Signals at awkward moments. Each case is a process that signals itself, so that the moment is exact."""

import subprocess
import sys

START = """
import signal, time
from signal import SIGINT, SIGTERM, raise_signal
from pictrait.cli.interruption import Interrupted, uninterrupted, watch_signals
signal.signal(SIGINT, signal.default_int_handler)
watch_signals()
"""


def outcome(code):
    done = subprocess.run([sys.executable, "-u", "-c", START + code], capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.returncode, done.stdout.split()


def test_a_signal_while_a_job_is_submitted_waits_until_the_job_can_be_cancelled():
    assert outcome("""
from types import SimpleNamespace
from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.cli.job_progress import run_job

def start(request):
    raise_signal(SIGTERM)
    return Job(id="trainer-1")

def cancel(request, timeout):
    raise_signal(SIGINT)
    print(request.id)
    return Job(state="cancelled")

try:
    run_job(SimpleNamespace(stub=lambda api: SimpleNamespace(CancelJob=cancel)), start, None)
except Interrupted as end:
    print(end.number, end.__notes__[0].split()[-1])
""") == (0, ["trainer-1", "15", "cancelled."])


def test_a_later_second_signal_ends_a_command_that_is_stuck():
    assert outcome("""
with uninterrupted():
    raise_signal(SIGINT)
    time.monotonic = lambda now=time.monotonic(): now + 3
    raise_signal(SIGINT)
    print("stuck")
""") == (130, [])


def test_a_signal_within_a_finalizer_is_not_lost():
    assert outcome("""
class Dying:
    def __del__(self):
        raise_signal(SIGINT)

try:
    Dying()
    time.sleep(30)
except Interrupted:
    print("interrupted")
""") == (0, ["interrupted"])
