"""The Trainer API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from functools import partial

from google.protobuf.empty_pb2 import Empty

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.api.trainer.v1.parts_pb2 import AnalysisPart
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceServicer
from pictrait.runtime.errors import InvalidInputError, NotFoundError, TooLargeError
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.trainer.builds.request import check_build
from pictrait.trainer.studies.column_roles import list_columns
from pictrait.trainer.studies.deletion import delete_study
from pictrait.trainer.studies.import_job import check_import, import_study
from pictrait.trainer.studies.pictures.analysis import ANALYSIS_PART, analyze_part, check_photos
from pictrait.trainer.studies.storage.pictures import BY_CONCEPT, BY_FOLDER
from pictrait.trainer.studies.workbench import Workbench

_MAX_SIMULATED_RATINGS = 10_000_000


class TrainerServicer(TrainerServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        jobs.define(ANALYSIS_PART, AnalysisPart, partial(analyze_part, bench))
        self._import = jobs.define("import-study", pb.ImportStudyRequest, partial(import_study, bench))
        self._build = jobs.define("build-quiz", pb.BuildQuizRequest, self._run_build)
        self._new = jobs.define("new-quiz", pb.NewQuizRequest, self._run_new_quiz)
        self._simulate = jobs.define("simulate-study", pb.SimulateStudyRequest, self._run_simulation)

    def CreateStudy(self, request: pb.CreateStudyRequest, context: Context) -> pb.Study:
        return self._bench.studies.create(checked_name(request.study, "study"))

    def UpdateStudy(self, request: pb.UpdateStudyRequest, context: Context) -> pb.Study:
        if request.grouping not in (BY_CONCEPT, BY_FOLDER):
            raise InvalidInputError(f'"{request.grouping[:80]}" is not a grouping. Use {BY_CONCEPT} or {BY_FOLDER}.')
        self._bench.studies.group_by(request.study, request.grouping)
        return self._bench.studies.summary(request.study)

    def ImportStudy(self, request: pb.ImportStudyRequest, context: Context) -> Job:
        check_import(self._bench, request)
        return self._import(request, request.request_id)

    def ListColumns(self, request: pb.ListColumnsRequest, context: Context) -> pb.ListColumnsResponse:
        return list_columns(self._bench, request)

    def GetStudy(self, request: pb.GetStudyRequest, context: Context) -> pb.Study:
        return self._bench.studies.summary(request.study)

    def ListStudies(self, request: pb.ListStudiesRequest, context: Context) -> pb.ListStudiesResponse:
        studies, token = self._bench.studies.page(request)
        return pb.ListStudiesResponse(studies=studies, next_page_token=token)

    def DeleteStudy(self, request: pb.DeleteStudyRequest, context: Context) -> Empty:
        from pictrait.trainer.validation.evaluations.returning_people import mark_returning_people

        mark_returning_people(self._bench, request.study)
        had_uploads = self._bench.release_uploads(request.study)
        try:
            delete_study(self._bench, request.study)
        except NotFoundError:
            # An import that failed leaves its files, but no study.
            if not had_uploads:
                raise
        return Empty()

    def BuildQuiz(self, request: pb.BuildQuizRequest, context: Context) -> Job:
        check_build(self._bench, request)
        return self._build(request, request.request_id)

    def NewQuiz(self, request: pb.NewQuizRequest, context: Context) -> Job:
        checked_name(request.quiz, "quiz")
        if request.HasField("authored"):
            from pictrait.trainer.authoring.job import check_authoring

            check_authoring(self._bench, request)
        elif request.study:
            self._bench.studies.summary(request.study)
        return self._new(request, request.request_id)

    def SimulateStudy(self, request: pb.SimulateStudyRequest, context: Context) -> Job:
        check_photos(request.images)
        if request.ratings and request.people * len(request.images) > _MAX_SIMULATED_RATINGS:
            raise TooLargeError(f"That would be over {_MAX_SIMULATED_RATINGS:,} ratings. Use fewer people or photos.")
        return self._simulate(request, request.request_id)

    def RestyleImages(self, request: pb.RestyleImagesRequest, context: Context) -> pb.RestyleImagesResponse:
        from pictrait.trainer.studies.pictures.restyled_photos import restyle_images

        return restyle_images(self._bench, request)

    def ReplayQuiz(self, request: pb.ReplayQuizRequest, context: Context) -> pb.ReplayQuizResponse:
        from pictrait.trainer.validation.replay import replay_quiz

        return replay_quiz(self._bench, request)

    def _run_build(self, request: pb.BuildQuizRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.builds.job import build_version

        return build_version(self._bench, request, job)

    def _run_new_quiz(self, request: pb.NewQuizRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.authoring.job import author_quiz
        from pictrait.trainer.deck.job import new_quiz

        return (author_quiz if request.HasField("authored") else new_quiz)(self._bench, request, job)

    def _run_simulation(self, request: pb.SimulateStudyRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.studies.simulation_job import simulate_study

        return simulate_study(self._bench, request, job)
