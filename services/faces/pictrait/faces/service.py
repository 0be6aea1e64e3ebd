"""Puts the faces service together."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pictrait.api.faces.v1 import faces_pb2, models_pb2
from pictrait.api.faces.v1.faces_pb2_grpc import add_FacesServiceServicer_to_server
from pictrait.api.faces.v1.models_pb2_grpc import add_FaceModelsServiceServicer_to_server
from pictrait.faces.jobs.face_jobs import FaceJobs, files_of_open_jobs
from pictrait.faces.jobs.servicer import FaceModelsServicer
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.serving.allowances import Allowances
from pictrait.faces.serving.backbone import SharedBackbone
from pictrait.faces.serving.predictor import Predictor
from pictrait.faces.serving.servicer import FacesServicer
from pictrait.faces.settings import FacesSettings, configured_detector, configured_spec
from pictrait.faces.storage.models import ModelStore
from pictrait.faces.storage.reports import ReportStore
from pictrait.faces.storage.schema import MIGRATIONS
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.files.servicer import host_files
from pictrait.runtime.hosting import Host
from pictrait.runtime.inference.opening import host_network, is_converted
from pictrait.runtime.jobs import schema as job_schema
from pictrait.runtime.jobs.servicer import host_jobs

_SWEEP_SECONDS = 300


@asynccontextmanager
async def open_service(host: Host) -> AsyncIterator[None]:
    settings = FacesSettings.load()
    # Read when torch loads. Its threads would otherwise spin on the cores that predictions need during training.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if settings.detector:
        await asyncio.to_thread(configured_detector)  # A wrong folder stops the start, and not each photo.
    spec = configured_spec()
    backbone = SharedBackbone(lambda progress: host_network(host, spec, progress))
    if settings.preload_backbone or host.settings.database_url or host.settings.triton_address:
        await backbone.load()  # A replica must not be sent calls that its warm neighbors could answer at once.
    elif not host.settings.private_run and is_converted(host, spec):
        backbone.load()  # Otherwise the first photo does: many who serve quizzes never send one.

    database = Database(host.settings, "faces", MIGRATIONS, job_schema.MIGRATIONS)
    reports = ReportStore(database)
    files = host_files(host, lambda: files_of_open_jobs(database) | reports.files_in_use())
    bench = Workbench(host.settings, files, ModelStore(database, files.blobs), reports, backbone)
    queue = host_jobs(host, database)
    jobs = FaceJobs(bench, queue)
    host.add(add_FaceModelsServiceServicer_to_server, FaceModelsServicer(bench, jobs), models_pb2.DESCRIPTOR)
    host.require(database.check)
    host.repeat(jobs.sweep_checkpoints, _SWEEP_SECONDS)

    cores = usable_cores()
    servicer = FacesServicer(Predictor(bench.models, backbone, cores), Allowances(host, settings, cores), backbone)
    host.add(add_FacesServiceServicer_to_server, servicer, faces_pb2.DESCRIPTOR)
    queue.start()
    yield
