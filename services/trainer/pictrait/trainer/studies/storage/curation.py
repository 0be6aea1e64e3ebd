"""Carries what a researcher did to a study's pictures over to the pictures that replace them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pictrait.runtime.database.connecting import Row
from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.studies.storage.pictures import StudyImage


class Curation:
    """A picture's successor is the same file under any name, or else a new (say, retouched) file of its name."""

    def __init__(self, earlier: Sequence[StudyImage], new: Sequence[StudyImage]) -> None:
        self._earlier = {image.sha256: image for image in earlier}
        self._new = new
        kept = {image.sha256 for image in new}
        changed = {image.name: image.sha256 for image in new if image.sha256 not in self._earlier}
        self._successors = {
            image.sha256: image.sha256 if image.sha256 in kept else changed.get(image.name) for image in earlier
        }

    def pictures(self) -> list[StudyImage]:
        """The new pictures, with the earlier exclusions, and the earlier captions where they bring none."""
        predecessors = {successor: self._earlier[sha256] for sha256, successor in self._successors.items()}
        curated = []
        for image in self._new:
            before = predecessors.get(image.sha256, image)
            credit = image.credit or before.credit
            curated.append(replace(image, credit=credit, alt=image.alt or before.alt, excluded=before.excluded))
        return curated

    def question(self, row: Row) -> dict[str, Any]:
        """A composed question's row, with the new pictures."""
        for sha256 in row.pictures:
            if self._successors[sha256] is None:
                raise PreconditionError(
                    f"A composed question shows {self._earlier[sha256].name}, which is not among these photos, so "
                    "nothing was imported. Add that photo, or remove the question from the study."
                )
        return {**row._asdict(), "pictures": [self._successors[sha256] for sha256 in row.pictures]}

    def notes(self) -> list[str]:
        gone, changed, notes = [], [], []
        for sha256, successor in self._successors.items():
            image = self._earlier[sha256]
            if successor is None:
                gone.append(image.name)
            elif successor != sha256 and (image.credit or image.alt):
                changed.append(image.name)
        if gone:
            notes.append(f"Pictures that are not among these photos left the study: {len(gone):,}, such as {gone[0]}.")
        if changed:
            notes.append(
                f"New files took over the credit and alt text that their names had: {len(changed):,}, such as "
                f"{changed[0]}."
            )
        return notes
