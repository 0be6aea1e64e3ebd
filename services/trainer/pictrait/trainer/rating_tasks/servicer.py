"""The Rating Tasks API.

Modules that need SciPy or numba are imported on first use, so that the service starts quickly.
"""

import asyncio
from collections.abc import AsyncIterator

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import rating_tasks_pb2 as pb
from pictrait.api.trainer.v1.rating_tasks_pb2_grpc import RatingTasksServiceServicer
from pictrait.runtime.errors import AlreadyExistsError, InvalidInputError, NotFoundError
from pictrait.runtime.files.transfer import CHUNK_BYTES
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import RunningJob
from pictrait.tables.writing import write_csv
from pictrait.trainer.rating_tasks.ratings import Rating, TaskRatings, read_ratings
from pictrait.trainer.rating_tasks.request import check_request
from pictrait.trainer.studies.quiz_client import get_version
from pictrait.trainer.studies.workbench import Workbench

_DEFAULT_TARGET = 0.8


class RatingTasksServicer(RatingTasksServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        self._create = jobs.define("create-rating-task", pb.CreateRatingTaskRequest, self._run_creation)

    def CreateRatingTask(self, request: pb.CreateRatingTaskRequest, context: Context) -> Job:
        check_request(request)
        # The quiz service refuses it too, once the job gets there. A retry finds the name taken by its own job.
        if not request.request_id:
            self._refuse_taken_name(request.quiz)
        self._bench.files.secure(request.images)
        return self._create(request, request.request_id)

    def GetRaterAgreement(self, request: pb.GetRaterAgreementRequest, context: Context) -> pb.RaterAgreement:
        from pictrait.trainer.rating_tasks.report import rater_agreement

        target = request.target or _DEFAULT_TARGET
        if not 0 < target < 1:
            raise InvalidInputError(f"The target is {target:g}. Give a reliability above 0 and below 1, such as 0.8.")
        return rater_agreement(self._ratings(request.quiz), target)

    async def ExportRatings(
        self, request: pb.ExportRatingsRequest, context: Context
    ) -> AsyncIterator[pb.ExportRatingsResponse]:
        table = await asyncio.to_thread(lambda: write_csv(Rating._fields, self._ratings(request.quiz).ratings))
        for start in range(0, len(table), CHUNK_BYTES):
            yield pb.ExportRatingsResponse(chunk=table[start : start + CHUNK_BYTES])

    def _ratings(self, quiz: str) -> TaskRatings:
        with self._bench.connect("quiz") as quiz_service:
            return read_ratings(quiz_service, quiz)

    def _refuse_taken_name(self, quiz: str) -> None:
        with self._bench.connect("quiz") as quiz_service:
            try:
                get_version(quiz_service, quiz)
            except NotFoundError:
                return
        raise AlreadyExistsError(f'There is already a quiz or a rating task "{quiz}". Choose another name.')

    def _run_creation(self, request: pb.CreateRatingTaskRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.rating_tasks.job import create_rating_task

        return create_rating_task(self._bench, request, job)
