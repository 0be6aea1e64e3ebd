"""The Evaluation API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from functools import partial

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import evaluation_pb2 as pb
from pictrait.api.trainer.v1.evaluation_pb2_grpc import EvaluationServiceServicer
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import RunningJob
from pictrait.trainer.studies.quiz_client import same_version
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.creation_job import check_evaluation, create_evaluation
from pictrait.trainer.validation.evaluations.store import EvaluationStore, no_such_evaluation


class EvaluationServicer(EvaluationServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        self._store = EvaluationStore(bench.database)
        self._create = jobs.define("create-evaluation", pb.CreateEvaluationRequest, partial(create_evaluation, bench))
        self._analyze = jobs.define("analyze-evaluation", pb.AnalyzeEvaluationRequest, self._run_analysis)

    def CreateEvaluation(self, request: pb.CreateEvaluationRequest, context: Context) -> Job:
        check_evaluation(request)
        return self._create(request, request.request_id)

    def AnalyzeEvaluation(self, request: pb.AnalyzeEvaluationRequest, context: Context) -> Job:
        self._store.evaluation(request.evaluation)
        return self._analyze(request, request.request_id)

    def GetEvaluation(self, request: pb.GetEvaluationRequest, context: Context) -> pb.Evaluation:
        evaluation = self._store.evaluation(request.evaluation)
        with self._bench.connect("quiz") as quiz_service:
            if not same_version(quiz_service, evaluation.name, 1, evaluation.create_time):
                raise no_such_evaluation(evaluation.name)
        return evaluation

    def ListEvaluations(self, request: pb.ListEvaluationsRequest, context: Context) -> pb.ListEvaluationsResponse:
        evaluations, token = self._store.evaluations(request.quiz, request)
        with self._bench.connect("quiz") as quiz_service:
            # The quiz service tells nobody when a quiz is deleted.
            standing = [
                one
                for one in evaluations
                if same_version(quiz_service, one.name, 1, one.create_time)
                and same_version(quiz_service, one.quiz, one.version, one.version_time)
            ]
        return pb.ListEvaluationsResponse(evaluations=standing, next_page_token=token)

    def _run_analysis(self, request: pb.AnalyzeEvaluationRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.validation.evaluations.analysis_job import analyze_evaluation

        return analyze_evaluation(self._bench, request, job)
