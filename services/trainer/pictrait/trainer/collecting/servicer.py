"""The Calibration API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.api.trainer.v1.calibration_pb2_grpc import CalibrationServiceServicer
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.trainer.collecting.shown_scales import shown_scales
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN
from pictrait.trainer.studies.questionnaires.choice import chosen_instrument
from pictrait.trainer.studies.workbench import Workbench


class CalibrationServicer(CalibrationServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        self._create = jobs.define("create-calibration", pb.CreateCalibrationRequest, self._run_creation)

    def ListQuestionnaires(
        self, request: pb.ListQuestionnairesRequest, context: Context
    ) -> pb.ListQuestionnairesResponse:
        return pb.ListQuestionnairesResponse(
            questionnaires=[
                pb.QuestionnaireSummary(
                    name=name,
                    title=one.title,
                    items=len(one.instrument.items),
                    scales=one.instrument.scales,
                    needs_wording=one.needs_wording,
                    source=one.source,
                )
                for name, one in BUILT_IN.items()
            ]
        )

    def PlanCalibration(self, request: pb.PlanCalibrationRequest, context: Context) -> pb.CalibrationPlan:
        from pictrait.trainer.collecting.plan import plan_calibration

        return plan_calibration(self._bench, request)

    def CreateCalibration(self, request: pb.CreateCalibrationRequest, context: Context) -> Job:
        self._bench.studies.summary(request.study)
        checked_name(request.quiz or request.study, "quiz")
        if request.replace_version and not request.publish:
            raise InvalidInputError("`replace_version` goes with `publish`. Set both, or neither.")
        shown_scales(request.design, chosen_instrument(self._bench, request.design.questionnaire))
        return self._create(request, request.request_id)

    def GetCalibrationProgress(
        self, request: pb.GetCalibrationProgressRequest, context: Context
    ) -> pb.CalibrationProgress:
        from pictrait.trainer.collecting.progress import calibration_progress

        return calibration_progress(self._bench, request.study)

    def _run_creation(self, request: pb.CreateCalibrationRequest, job: RunningJob) -> dict[str, str]:
        from pictrait.trainer.collecting.job import create_calibration

        return create_calibration(self._bench, request, job)
