"""The Pictures API."""

from collections.abc import AsyncIterator
from functools import partial

from google.protobuf.empty_pb2 import Empty

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.api.trainer.v1 import pictures_pb2 as pb
from pictrait.api.trainer.v1.pictures_pb2_grpc import PicturesServiceServicer
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.hosting import Context
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.paging import MAX_PAGE_SIZE
from pictrait.runtime.thread_pool import Threads
from pictrait.trainer.studies.pictures.add_job import add_photos, check_addition
from pictrait.trainer.studies.pictures.composed_questions import compose_question
from pictrait.trainer.studies.pictures.thumbnails import thumbnail
from pictrait.trainer.studies.workbench import Workbench

_MAX_CHARACTERS = 1000
_MAX_SEARCH = 200
# A gallery asks for a hundred at once, and each holds a whole photo in memory.
_THUMBNAILS_AT_ONCE, _THUMBNAILS_WAITING = 4, 1000


class PicturesServicer(PicturesServiceServicer):
    def __init__(self, bench: Workbench, jobs: JobQueue) -> None:
        self._bench = bench
        self._add = jobs.define("add-photos", pb.AddPhotosRequest, partial(add_photos, bench))
        self._rendering = Threads("thumbnails", _THUMBNAILS_AT_ONCE, _THUMBNAILS_WAITING)

    def AddPhotos(self, request: pb.AddPhotosRequest, context: Context) -> Job:
        check_addition(self._bench, request)
        return self._add(request, request.request_id)

    def ListConcepts(self, request: pb.ListConceptsRequest, context: Context) -> pb.ListConceptsResponse:
        # It needs SciPy, which is imported on first use so that the service starts quickly.
        from pictrait.trainer.studies.pictures.concept_list import list_concepts

        return list_concepts(self._bench, request)

    def ListPictures(self, request: pb.ListPicturesRequest, context: Context) -> pb.ListPicturesResponse:
        if len(request.search) > _MAX_SEARCH:
            raise InvalidInputError(f"The search is longer than {_MAX_SEARCH} characters. Shorten it.")
        return self._bench.pictures.page(self._bench.studies.summary(request.study), request)

    async def GetThumbnail(
        self, request: pb.GetThumbnailRequest, context: Context
    ) -> AsyncIterator[pb.GetThumbnailResponse]:
        webp = await self._rendering.run(thumbnail, self._bench, request.study, request.picture, request.large)
        yield pb.GetThumbnailResponse(chunk=webp)

    def UpdatePicture(self, request: pb.UpdatePictureRequest, context: Context) -> pb.Picture:
        changes: dict[str, str | bool] = {"excluded": request.excluded} if request.HasField("excluded") else {}
        for field in ("alt", "credit"):
            if len(text := " ".join(getattr(request, field).split())) > _MAX_CHARACTERS:
                raise InvalidInputError(f"The {field} text is longer than {_MAX_CHARACTERS:,} characters. Shorten it.")
            if request.HasField(field):
                changes[field] = text
        return self._bench.pictures.update(request.study, [request.picture], changes)[0]

    def ExcludePictures(self, request: pb.ExcludePicturesRequest, context: Context) -> pb.ExcludePicturesResponse:
        if not 0 < len(request.pictures) <= MAX_PAGE_SIZE:
            raise InvalidInputError(f"Name 1 to {MAX_PAGE_SIZE:,} pictures at a time, not {len(request.pictures):,}.")
        changed = self._bench.pictures.update(request.study, request.pictures, {"excluded": not request.undo})
        return pb.ExcludePicturesResponse(pictures=changed)

    def ComposeQuestion(self, request: pb.ComposeQuestionRequest, context: Context) -> pb.StudyQuestion:
        return compose_question(self._bench, request)

    def ListQuestions(self, request: pb.ListQuestionsRequest, context: Context) -> pb.ListQuestionsResponse:
        study = self._bench.studies.summary(request.study)
        return pb.ListQuestionsResponse(questions=self._bench.pictures.questions(study.name))

    def DeleteQuestion(self, request: pb.DeleteQuestionRequest, context: Context) -> Empty:
        self._bench.pictures.delete_question(request.study, request.question)
        return Empty()
