"""Questions that a researcher puts together by hand."""

from collections.abc import Sequence

from pictrait.api.trainer.v1.pictures_pb2 import ComposeQuestionRequest, StudyQuestion
from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS
from pictrait.trainer.studies.pictures.finder import PictureFinder
from pictrait.trainer.studies.storage.pictures import StudyImage
from pictrait.trainer.studies.workbench import Workbench

MAX_PROMPT = 300


def compose_question(bench: Workbench, request: ComposeQuestionRequest) -> StudyQuestion:
    images = bench.pictures.all(bench.studies.summary(request.study).name)
    pictures = PictureFinder(images).find(request.pictures, "The question")
    check_question("The question", pictures, request.prompt, images)
    return bench.pictures.compose(request.study, [images[picture].sha256 for picture in pictures], request.prompt)


def check_question(place: str, pictures: Sequence[int], prompt: str, images: Sequence[StudyImage]) -> None:
    """pictures: positions among the study's `images`."""
    if not 2 <= len(pictures) <= MAX_OPTIONS:
        raise InvalidInputError(f"{place} needs 2 to {MAX_OPTIONS} pictures, not {len(pictures)}.")
    if len(prompt) > MAX_PROMPT:
        raise InvalidInputError(f"{place}: the prompt is longer than {MAX_PROMPT} characters. Shorten it.")
    for picture in pictures:
        name = images[picture].name
        if images[picture].excluded:
            raise InvalidInputError(f"{place}: {name} is excluded. Include it, or do without this question.")
        if pictures.count(picture) > 1:
            raise InvalidInputError(f"{place} shows {name} twice. Choose different pictures.")
