"""Runs the timings of docs/performance.md, each in a process of its own. Nothing else should be running."""

import subprocess
import sys

AGAINST_PEERS = ("classifier", "features", "folder", "vgbdt", "ratings_build", "faces", "tables", "answers")
AS_USERS_CALL_IT = ("commands", "interfaces", "taste")
AT_TEN_TIMES = ("attempts", "scale", "faces_service large")

for name in (*AGAINST_PEERS, *AS_USERS_CALL_IT, *AT_TEN_TIMES):
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", *f"benchmarks.{name}".split()], check=True)
