"""From the names or ids in a request to a study's pictures."""

from collections.abc import Iterable, Sequence

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.images import ImageIndex
from pictrait.trainer.studies.storage.pictures import StudyImage


class PictureFinder:
    """Finds a study's pictures by id, or by name as a table would."""

    def __init__(self, images: Sequence[StudyImage]) -> None:
        self._by_id = {image.sha256: position for position, image in enumerate(images)}
        self._by_name = ImageIndex([image.name for image in images])

    def find(self, pictures: Iterable[str], place: str) -> list[int]:
        try:
            return [self._by_id[one] if one in self._by_id else self._by_name.find(one) for one in pictures]
        except InvalidInputError as problem:
            raise InvalidInputError(f"{place}: {problem}") from None
