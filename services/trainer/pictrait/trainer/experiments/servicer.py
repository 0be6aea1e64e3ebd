"""The Experiments API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import experiments_pb2 as pb
from pictrait.api.trainer.v1.experiments_pb2_grpc import ExperimentsServiceServicer
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import RunningJob
from pictrait.trainer.experiments.request import check_source, effects_of, repeats_of
from pictrait.trainer.studies.workbench import Workbench


class ExperimentsServicer(ExperimentsServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        self._paper = jobs.define("paper-experiments", pb.RunPaperExperimentsRequest, self._run_paper)
        self._plan = jobs.define("plan-study", pb.PlanStudyRequest, self._run_plan)

    def RunPaperExperiments(self, request: pb.RunPaperExperimentsRequest, context: Context) -> Job:
        repeats_of(request)
        self._bench.studies.summary(request.study)
        return self._paper(request, request.request_id)

    def PlanStudy(self, request: pb.PlanStudyRequest, context: Context) -> Job:
        effects_of(request)
        check_source(request)
        if request.study:
            self._bench.studies.summary(request.study)
        return self._plan(request, request.request_id)

    def _run_paper(self, request: pb.RunPaperExperimentsRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.experiments.jobs import run_paper

        return run_paper(self._bench, request, job)

    def _run_plan(self, request: pb.PlanStudyRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.experiments.jobs import plan_study

        return plan_study(self._bench, request, job)
