"""Has the concepts service analyze the photos that it has not analyzed before."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence

from pictrait.api.concepts.v1 import concepts_pb2 as pb
from pictrait.api.concepts.v1.concepts_pb2_grpc import ConceptsServiceStub
from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.trainer.v1.parts_pb2 import AnalysisPart
from pictrait.runtime.errors import InvalidInputError, PreconditionError, TooLargeError
from pictrait.runtime.files.store import not_uploaded
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import Progress
from pictrait.trainer.studies.workbench import Workbench

ANALYSIS_PART = "analyze-photos"
_PHOTOS_PER_PART = 250
_SAVE_EVERY = 50


def check_photos(photos: Sequence[File]) -> None:
    if not photos:
        raise InvalidInputError("There are no photos. Give a folder of JPEG, PNG, WebP, HEIC or similar files.")
    name, count = Counter(photo.name for photo in photos).most_common(1)[0]
    if count > 1:
        raise InvalidInputError(f'{count} photos are named "{name}". Give each a name of its own.')


def analyze(
    bench: Workbench, photos: Sequence[File], job: RunningJob, progress: Progress
) -> tuple[pb.Model, dict[str, str]]:
    """Stores an analysis of each readable photo. Returns their model and, by hash, why each other photo has none."""
    first_of: dict[str, File] = {}
    for photo in photos:
        first_of.setdefault(photo.sha256, photo)
    for sha256 in bench.files.missing(first_of):
        raise not_uploaded(first_of[sha256].name)
    with bench.connect("concepts") as connection:
        model = connection.stub(ConceptsServiceStub).GetModel(pb.GetModelRequest())
    known, distinct = bench.analyses.known(list(first_of), model), list(first_of.values())
    # Cut from all the photos, not just the new ones, so that a job that starts again finds the same parts.
    slices = (distinct[start : start + _PHOTOS_PER_PART] for start in range(0, len(distinct), _PHOTOS_PER_PART))
    parts = [
        AnalysisPart(photos=some, model=model) for some in slices if any(photo.sha256 not in known for photo in some)
    ]
    if not parts:
        return model, {}
    total = sum(len(part.photos) for part in parts)
    results = job.share_out(
        ANALYSIS_PART, parts, lambda done: progress(done, f"Analyzing photos ({done * total:,.0f} of {total:,})")
    )
    return model, {sha256: error for unreadable in results for sha256, error in unreadable.items()}


def analyze_part(bench: Workbench, part: AnalysisPart, job: RunningJob) -> dict[str, str]:
    known = bench.analyses.known([photo.sha256 for photo in part.photos], part.model)
    new = [photo for photo in part.photos if photo.sha256 not in known]
    with bench.connect("concepts") as connection:
        return _analyze_new(bench, connection.stub(ConceptsServiceStub), part.model, new, job.progress)


def _analyze_new(
    bench: Workbench, concepts: ConceptsServiceStub, model: pb.Model, photos: Sequence[File], progress: Progress
) -> dict[str, str]:
    unreadable: dict[str, str] = {}
    sent: deque[str] = deque()
    failures: list[Exception] = []

    def requests() -> Iterator[pb.AnalyzeImagesRequest]:
        for photo in photos:
            try:
                image = bench.image(photo)
            except TooLargeError as error:
                unreadable[photo.sha256] = str(error)
            except Exception as error:
                # gRPC would swallow it, and report only that the requests failed.
                failures.append(error)
                return
            else:
                sent.append(photo.sha256)
                yield pb.AnalyzeImagesRequest(image=image, name=photo.name)

    unsaved: dict[str, pb.Analysis] = {}
    try:
        for done, response in enumerate(concepts.AnalyzeImages(requests())):
            sha256 = sent.popleft()
            if response.HasField("error"):
                unreadable[sha256] = response.error
            elif response.analysis.model_version != model.version:
                raise PreconditionError("The concepts service changed its model during this job. Start it again.")
            else:
                unsaved[sha256] = response.analysis
            if len(unsaved) >= _SAVE_EVERY:
                bench.analyses.save(unsaved, model)
                unsaved.clear()
            progress(done / len(photos), "Analyzing photos")
    finally:
        # Also after a cancel or an outage, so that the next try goes on from here.
        bench.analyses.save(unsaved, model)
    if failures:
        raise failures[0]
    return unreadable
