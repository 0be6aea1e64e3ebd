"""Puts the trainer service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pictrait.api.trainer.v1 import (
    calibration_pb2,
    evaluation_pb2,
    experiments_pb2,
    exports_pb2,
    pictures_pb2,
    rating_tasks_pb2,
    reports_pb2,
    trainer_pb2,
)
from pictrait.api.trainer.v1.calibration_pb2_grpc import add_CalibrationServiceServicer_to_server
from pictrait.api.trainer.v1.evaluation_pb2_grpc import add_EvaluationServiceServicer_to_server
from pictrait.api.trainer.v1.experiments_pb2_grpc import add_ExperimentsServiceServicer_to_server
from pictrait.api.trainer.v1.exports_pb2_grpc import add_ExportsServiceServicer_to_server
from pictrait.api.trainer.v1.pictures_pb2_grpc import add_PicturesServiceServicer_to_server
from pictrait.api.trainer.v1.rating_tasks_pb2_grpc import add_RatingTasksServiceServicer_to_server
from pictrait.api.trainer.v1.reports_pb2_grpc import add_ReportsServiceServicer_to_server
from pictrait.api.trainer.v1.trainer_pb2_grpc import add_TrainerServiceServicer_to_server
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.files.servicer import SWEEP_SECONDS, host_files
from pictrait.runtime.hosting import Host
from pictrait.runtime.jobs import schema as job_schema
from pictrait.runtime.jobs.servicer import host_jobs
from pictrait.trainer.collecting.export_servicer import ExportsServicer
from pictrait.trainer.collecting.servicer import CalibrationServicer
from pictrait.trainer.experiments.servicer import ExperimentsServicer
from pictrait.trainer.rating_tasks.servicer import RatingTasksServicer
from pictrait.trainer.servicer import TrainerServicer
from pictrait.trainer.studies.pictures.servicer import PicturesServicer
from pictrait.trainer.studies.storage.analyses import AnalysisStore
from pictrait.trainer.studies.storage.pictures import PictureStore
from pictrait.trainer.studies.storage.schema import MIGRATIONS
from pictrait.trainer.studies.storage.studies import StudyStore
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.servicer import EvaluationServicer
from pictrait.trainer.validation.report.servicer import ReportsServicer


@asynccontextmanager
async def open_service(host: Host) -> AsyncIterator[None]:
    database = Database(host.settings, "trainer", MIGRATIONS, job_schema.MIGRATIONS)
    studies = StudyStore(database)
    files = host_files(host, studies.files_in_use)
    jobs = host_jobs(host, database)
    bench = Workbench(
        host.settings,
        files,
        studies,
        AnalysisStore(database),
        PictureStore(database),
        database,
        jobs.store.open_requests,
    )
    host.add(add_TrainerServiceServicer_to_server, TrainerServicer(bench, jobs), trainer_pb2.DESCRIPTOR)
    host.add(add_PicturesServiceServicer_to_server, PicturesServicer(bench, jobs), pictures_pb2.DESCRIPTOR)
    host.add(add_CalibrationServiceServicer_to_server, CalibrationServicer(bench, jobs), calibration_pb2.DESCRIPTOR)
    host.add(add_ExportsServiceServicer_to_server, ExportsServicer(bench), exports_pb2.DESCRIPTOR)
    host.add(add_ReportsServiceServicer_to_server, ReportsServicer(bench), reports_pb2.DESCRIPTOR)
    host.add(add_EvaluationServiceServicer_to_server, EvaluationServicer(bench, jobs), evaluation_pb2.DESCRIPTOR)
    host.add(add_ExperimentsServiceServicer_to_server, ExperimentsServicer(bench, jobs), experiments_pb2.DESCRIPTOR)
    host.add(add_RatingTasksServiceServicer_to_server, RatingTasksServicer(bench, jobs), rating_tasks_pb2.DESCRIPTOR)
    host.require(database.check)
    host.repeat(bench.sweep_analyses, SWEEP_SECONDS)
    jobs.start()
    yield
