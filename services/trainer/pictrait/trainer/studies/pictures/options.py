"""A study's pictures as the options of a question: rendered, uploaded, described and credited."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.imaging.render import renditions
from pictrait.runtime.channels import Connection
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.progress import Progress
from pictrait.trainer.studies.pictures.alt_text import describe
from pictrait.trainer.studies.storage.analyses import AnalyzedPool
from pictrait.trainer.studies.storage.studies import StoredStudy
from pictrait.trainer.studies.workbench import Workbench

Sizes = dict[int, list[pb.Rendition]]
"""By position in the study's pool."""

_PICTURES_PER_UPLOAD = 32


def send_pictures(
    bench: Workbench, quiz_service: Connection, study: StoredStudy, shown: Iterable[int], progress: Progress
) -> Sizes:
    pictures = sorted(set(shown))
    limits = {"max_bytes": bench.settings.max_image_bytes, "max_pixels": bench.settings.max_image_pixels}
    images = [File(name=study.images[picture].name, sha256=study.images[picture].sha256) for picture in pictures]
    sent: Sizes = {}
    with ThreadPoolExecutor(usable_cores()) as threads:
        for start in range(0, len(pictures), _PICTURES_PER_UPLOAD):
            progress(start / len(pictures), "Rendering pictures")
            some = images[start : start + _PICTURES_PER_UPLOAD]
            rendered = list(threads.map(lambda image: renditions(bench.image(image), image.name, **limits), some))
            files = iter(upload(quiz_service, [("picture.webp", size.data) for sizes in rendered for size in sizes]))
            for picture, sizes in zip(pictures[start:], rendered, strict=False):
                sent[picture] = [
                    pb.Rendition(sha256=next(files).sha256, width=size.width, height=size.height) for size in sizes
                ]
    return sent


def options_of(
    question_id: str, pictures: Sequence[int], study: StoredStudy, analyzed: AnalyzedPool, sizes: Sizes
) -> Iterator[pb.FormOption]:
    descriptions = describe(analyzed.pool.features[list(pictures)], analyzed.pool.feature_names)
    for position, (picture, description) in enumerate(zip(pictures, descriptions, strict=True), 1):
        image = study.images[picture]
        yield pb.FormOption(
            id=f"{question_id}-{position}",
            image=image.name,
            renditions=sizes[picture],
            alt=image.alt or description,
            credit=image.credit or analyzed.credits[picture],
        )
