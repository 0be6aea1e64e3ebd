"""`python -m benchmarks.interfaces [GROUP...]`.

The floor of HTTP, and of the command, is the gRPC call's time plus that of an empty call of its own. The other
benchmarks hold the services' work against peers.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.interfaces.clients import OverGrpc, OverHttp
from benchmarks.interfaces.features import EMPTY, Features
from benchmarks.measure import duration
from pictrait.runtime.services import SERVICES
from tests.e2e.command import Command
from tests.server import running

GROUPS = ("photos", "faces", "face_models", "studies", "new_quizzes", "research", "attempts")


def seconds_of(run, feature):
    inputs, start = feature.prepare(), time.perf_counter()
    run(feature, inputs)
    return time.perf_counter() - start


def measure(feature, ways):
    """Median seconds of each way, which take turns after one warm-up."""
    seconds_of(ways[0], feature)
    turns = [[seconds_of(way, feature) for way in ways] for _ in range(feature.rounds)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def main(groups):
    with tempfile.TemporaryDirectory() as folder, running(Path(folder, "home"), *SERVICES) as server:
        pictrait, grpc, http = Command(Path(folder, "home")), OverGrpc(server), OverHttp(server)
        ways = [
            lambda feature, inputs: feature.over_api(grpc, *inputs),
            lambda feature, inputs: feature.over_api(http, *inputs),
            lambda feature, inputs: pictrait(*feature.command(*inputs)),
        ]
        empty = measure(EMPTY, ways)
        print("| Work | gRPC | HTTP | Command |")
        print(f"| {EMPTY.name} | {' | '.join(map(duration, empty))} |", flush=True)
        features = Features(Path(folder), pictrait, server)
        for group in groups:
            for feature in getattr(features, group)():
                work, *others = measure(feature, ways)
                cells = [
                    f"{duration(seconds)}, {seconds / (work + hop):.1f}x"
                    for seconds, hop in zip(others, empty[1:], strict=True)
                ]
                print(f"| {feature.name} | {duration(work)} | {' | '.join(cells)} |", flush=True)


main(sys.argv[1:] or GROUPS)
