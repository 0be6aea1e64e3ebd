"""A service whose one job a test can steer through files, for testing the runtime on its own.

It borrows the trainer's BuildQuiz RPC: `study` is a folder, and `method` says how the job behaves.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path

from pictrait.api.trainer.v1 import trainer_pb2, trainer_pb2_grpc
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.files.servicer import host_files
from pictrait.runtime.hosting import Host
from pictrait.runtime.jobs import servicer
from pictrait.runtime.jobs.schema import MIGRATIONS
from pictrait.runtime.jobs.servicer import host_jobs

servicer.RESEND_SECONDS = 0.2


def work(request, job):
    folder = Path(request.study)
    with (folder / "starts").open("a") as starts:
        starts.write("x")
    if request.method == "refuse":
        raise InvalidInputError("The toy is broken.")
    if request.method == "crash":
        raise RuntimeError("a secret detail")
    if request.method == "outage" and (folder / "starts").read_text() == "x":
        raise UnavailableError("A peer is restarting.")
    if request.method == "die":
        os._exit(1)
    if request.method == "share":
        parts = [
            trainer_pb2.BuildQuizRequest(study=request.study, seed=number, title="a private name" * 3)
            for number in range(4)
        ]
        results = job.share_out("toy", parts, lambda done: job.progress(done, "Sharing"))
        return {"workers": " ".join(sorted({result["worker"] for result in results}))}
    if request.method == "threaded":
        with ThreadPoolExecutor() as threads:
            threads.submit(job.progress, 0.25, "In a thread").result()
    while request.method in ("silent", "threaded", "save") and not (folder / "go").exists():
        time.sleep(0.02)
    if request.method == "save":
        try:
            job.commit()
            with (folder / "saved").open("a") as saved:
                saved.write(f"{os.getpid()} ")
        finally:
            (folder / f"left-{os.getpid()}").touch()
    if request.method == "commit":
        job.commit()
    try:
        while not (folder / "go").exists():
            job.progress(0.5, "Waiting for the word")
            time.sleep(0.02)
    finally:
        (folder / "left").touch()
    return {"made": "something", "worker": str(os.getpid())}


class Servicer(trainer_pb2_grpc.TrainerServiceServicer):
    def __init__(self, jobs):
        self._submit = jobs.define("toy", trainer_pb2.BuildQuizRequest, work)

    def BuildQuiz(self, request, context):
        return self._submit(request, request.request_id)

    def GetStudy(self, request, context):
        time.sleep(float(request.study))
        return trainer_pb2.Study(name="slow")


@asynccontextmanager
async def open_service(host: Host):
    def check():
        if (host.settings.home / "sick").exists():
            raise OSError("sick")

    jobs = host_jobs(host, Database(host.settings, "toy", MIGRATIONS))
    host.add(trainer_pb2_grpc.add_TrainerServiceServicer_to_server, Servicer(jobs), trainer_pb2.DESCRIPTOR)
    host_files(host, set)
    host.require(check)
    jobs.start()
    yield
