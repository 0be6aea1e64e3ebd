"""The Face Models API."""

from collections import Counter

from google.protobuf.empty_pb2 import Empty

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceServicer
from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.faces.jobs.face_jobs import FaceJobs, Request
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.storage.models import changeable
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.extras import require_torch
from pictrait.runtime.hosting import Context

_MOST_STEPS, _MOST_EPOCHS, _LONGEST_TEXT = 100_000, 1000, 1000


class FaceModelsServicer(FaceModelsServiceServicer):
    def __init__(self, bench: Workbench, jobs: FaceJobs) -> None:
        self._bench = bench
        self._jobs = jobs

    def ListFaceModels(self, request: pb.ListFaceModelsRequest, context: Context) -> pb.ListFaceModelsResponse:
        models, token = self._bench.models.page(request)
        return pb.ListFaceModelsResponse(models=map(self._with_limit, models), next_page_token=token)

    def GetFaceModel(self, request: pb.GetFaceModelRequest, context: Context) -> pb.FaceModel:
        return self._with_limit(self._bench.models.get(request.model))

    def CheckRatings(self, request: pb.CheckRatingsRequest, context: Context) -> pb.CheckRatingsResponse:
        # Imported on first use, so that a prediction does not wait for the readers of tables.
        from pictrait.faces.jobs.rated_photos import ratings_in

        _check_names(request.photos)
        return pb.CheckRatingsResponse(attributes=ratings_in(self._bench, request.photos).attributes)

    def TrainFaceModel(self, request: pb.TrainFaceModelRequest, context: Context) -> Job:
        require_torch("Training a face model")
        changeable(request.model)
        if request.new_model:
            self._bench.models.refuse_taken_name(request.model)
        _check_range("steps", request.steps, _MOST_STEPS)
        _check_range("The length of the terms", len(request.terms), _LONGEST_TEXT)
        return self._submit(request)

    def RollBackFaceModel(self, request: pb.RollBackFaceModelRequest, context: Context) -> pb.FaceModel:
        self._bench.models.roll_back(request.model, request.version)
        return self._with_limit(self._bench.models.get(request.model))

    def DeleteFaceModel(self, request: pb.DeleteFaceModelRequest, context: Context) -> Empty:
        self._bench.models.delete(request.model, request.version if request.HasField("version") else None)
        return Empty()

    def EvaluateFaceModel(self, request: pb.EvaluateFaceModelRequest, context: Context) -> Job:
        # Fixed now, so that a job which resumes after a roll-back goes on with the same version.
        request.version = self._bench.models.load(request.model, request.version).number
        return self._submit(request)

    def RunFacePaper(self, request: pb.RunFacePaperRequest, context: Context) -> Job:
        require_torch("Running the face paper")
        _check_range("epochs", request.epochs, _MOST_EPOCHS)
        _check_range("The length of the title", len(request.title), _LONGEST_TEXT)
        return self._submit(request)

    def ListFaceReports(self, request: pb.ListFaceReportsRequest, context: Context) -> pb.ListFaceReportsResponse:
        reports, token = self._bench.reports.page(request)
        return pb.ListFaceReportsResponse(reports=reports, next_page_token=token)

    def GetFaceReport(self, request: pb.GetFaceReportRequest, context: Context) -> pb.FaceReport:
        return self._bench.reports.get(request.report)

    def DeleteFaceReport(self, request: pb.DeleteFaceReportRequest, context: Context) -> Empty:
        self._bench.reports.delete(request.report)
        return Empty()

    def _with_limit(self, model: pb.FaceModel) -> pb.FaceModel:
        model.max_image_bytes = self._bench.settings.max_image_bytes
        return model

    def _submit(self, request: Request) -> Job:
        _check_names(request.photos)
        self._bench.files.secure([*request.photos.ratings, *request.photos.images])
        return self._jobs.submit(request)


def _check_names(photos: pb.RatedPhotos) -> None:
    for kind, files in (("photos", photos.images), ("tables of ratings", photos.ratings)):
        if not files:
            raise InvalidInputError(f"There are no {kind}. Upload them, and name them in `photos`.")
        name, count = Counter(file.name for file in files).most_common(1)[0]
        if count > 1:
            raise InvalidInputError(f'{count} {kind} are named "{name}". Give each a name of its own.')


def _check_range(what: str, value: int, most: int) -> None:
    if not 0 <= value <= most:
        raise InvalidInputError(f"{what} is {value:,}, and must be from 0 to {most:,}.")
